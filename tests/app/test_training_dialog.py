import pytest
from PySide6.QtCore import QProcess

from insonate_app.window.training import TrainDialog
from insonate_core.clinic.simulated import write_screens
from insonate_core.models import Task, library


@pytest.fixture
def user(launch, tmp_path):
    user = launch(next(iter(list(write_screens(tmp_path, 5, seed=0)))))
    user.window.action("Train…").trigger()
    user.dialog = user.window.findChild(TrainDialog)
    user.dialog.extra_arguments = ["--epochs=2"]
    user.dialog.start.click()
    return user


def test_training_ends_in_a_comparison_and_the_choice_is_remembered(user, launch, qtbot):
    qtbot.waitUntil(lambda: not user.dialog.cancel.isVisible(), timeout=180_000)
    assert user.dialog.table.isVisible(), user.dialog.status.text()
    assert user.dialog.table.item(0, 0).text() == user.dialog.table.item(0, 1).text()
    user.dialog.use.click()
    user.settle()
    assert user.session.current.assessment.model == library()[-1].name
    user.window.close()
    assert launch().session.models[Task.GATES] == library()[-1]


def test_cancel_stops_the_child_and_leaves_no_model(user):
    user.dialog.cancel.click()
    assert user.dialog.process.state() is QProcess.ProcessState.NotRunning
    assert "Cancelled" in user.dialog.status.text()
    assert len(library()) == len(Task)
