import csv
import io

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from driver import LEFT
from insonate_app.drawing.pictures import as_array
from insonate_app.window.teach.presentation import Presentation
from insonate_core.labels.model import Labels
from insonate_core.labels.store import LabelFile
from insonate_core.teaching import scene
from insonate_core.teaching.controls import Spot
from insonate_core.teaching.lessons import lessons
from insonate_core.terms import Criterion, Outcome

Key = Qt.Key


@pytest.fixture
def teach(launch):
    window = launch().window
    QTest.keyClick(window, Key.Key_F4)
    return window.modes.teach


def place(viewer, point):
    return viewer.to_widget.map(QPointF(*point)).toPoint()


def drag_gate(spot):
    def drag(bench):
        QTest.mousePress(bench.viewer, LEFT, pos=place(bench.viewer, bench.scanner.gate))
        QTest.mouseMove(bench.viewer, end := place(bench.viewer, scene.to_frame(spot, 0)))
        QTest.mouseRelease(bench.viewer, LEFT, pos=end)

    return drag


def turn(knob, key, times):
    return lambda bench: [QTest.keyClick(bench.sliders[knob], key) for _ in range(times)]


MENDS = {
    "Site": drag_gate(Spot.ALIGNED_ARTERY),
    "Angle": drag_gate(Spot.ALIGNED_ARTERY),
    "Clarity": turn("gain", Key.Key_Right, 14),
    "Sweep": turn("sweep_s", Key.Key_Left, 35),
    "Range": turn("scale_cm_s", Key.Key_Left, 50),
    "True and false absent flow": turn("wall_filter_hz", Key.Key_Home, 1),
    "Keeping exposure low": lambda bench: (
        turn("power", Key.Key_Left, 12)(bench),
        turn("gain", Key.Key_Right, 7)(bench),
    ),
    "Finding the brain planes": turn("slide_mm", Key.Key_Left, 16),
}


@pytest.mark.parametrize(("row", "lesson"), list(enumerate(lessons(), 1)), ids=[lesson.title for lesson in lessons()])
def test_each_task_is_worked_from_fail_to_pass(teach, qtbot, row, lesson):
    teach.contents.setCurrentRow(row)
    qtbot.waitUntil(lambda: not any(viewer.picture.isNull() for viewer in teach.lesson.viewers), timeout=60_000)
    QTest.mouseClick(teach.lesson.start, LEFT)
    bench = teach.bench
    qtbot.waitUntil(lambda: bench.judged_on is bench.scanner, timeout=60_000)
    if lesson.criterion and lesson.most_thermal_index is None:
        assert bench.verdicts.rows[lesson.criterion].verdict.outcome is Outcome.FAIL
    qtbot.wait(500)
    assert bench.task.text().startswith("Task")
    MENDS[lesson.title](bench)
    qtbot.waitUntil(lambda: bench.task.text().startswith("✓"), timeout=30_000)
    if lesson.criterion:
        assert bench.verdicts.rows[lesson.criterion].verdict.outcome is Outcome.PASS


def test_the_quiz_scores_any_valid_gate_and_each_verdict(teach, qtbot):
    teach.contents.setCurrentRow(teach.contents.count() - 1)
    quiz = teach.quiz
    qtbot.waitUntil(lambda: quiz.question is not None, timeout=60_000)
    points = ((x, y) for y in range(100, 400, 6) for x in range(300, 660, 6))
    good = [point for point in points if quiz.question.is_good_gate(point)]
    inner = [(x, y) for x, y in good if {(x - 6, y), (x + 6, y), (x, y - 6), (x, y + 6)} <= set(good)]
    QTest.mouseClick(quiz.viewer, LEFT, pos=place(quiz.viewer, (inner or good)[-1]))
    for group in quiz.groups.values():
        group.button(0).click()
    QTest.mouseClick(quiz.check, LEFT)
    rows = {row["criterion"]: row for row in csv.DictReader(io.StringIO(quiz.scores.as_csv().decode("utf-8-sig")))}
    assert rows["gate"]["right"] == "1"
    for criterion in Criterion:
        answer = quiz.question.answers.get(criterion)
        assert (rows[criterion]["right"], rows[criterion]["asked"]) == (
            f"{answer is Outcome.PASS:d}",
            f"{bool(answer):d}",
        )


def test_a_trainers_folder_is_masked_and_scored_only_where_confirmed(teach, qtbot, sample, tmp_path):
    sample("good"), LabelFile(sample("steep")).save(Labels(done=True))
    files, quiz = {path: path.read_bytes() for path in tmp_path.iterdir()}, teach.quiz
    quiz.use(tmp_path)
    for scored in (False, True):
        qtbot.waitUntil(lambda: quiz.question is not None, timeout=60_000)
        assert not quiz.question.image[:25].any()
        quiz.check.click()
        assert bool(quiz.scores.asked) is scored
        quiz.check.click()
    qtbot.waitUntil(lambda: "no more" in quiz.prompt.text())
    assert files == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_the_presentation_masks_names_and_reveals_one_criterion_at_a_time(launch, sample, qtbot):
    user = launch(sample("steep"))
    user.press("F5")
    view = user.window.findChild(Presentation)
    assert view.isFullScreen()
    assert not as_array(view.viewer.picture)[:25].any()
    for count in range(6):
        assert [":" in row.text() for row in view.rows.values()] == [True] * count + [False] * (5 - count)
        QTest.keyClick(view, Key.Key_Right)
    assert "Lower the scale" in view.detail.text()
