import json
import os
import shutil
import subprocess
import sys

import pytest

from insonate_app.cli import main
from insonate_core.labels.model import Labels, Overrule
from insonate_core.labels.store import LabelFile
from insonate_core.terms import Vessel


@pytest.fixture
def run(capsys):
    def insonate(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return insonate


def test_json_has_a_line_for_each_file_and_a_bad_one_stops_nothing(run, sample, tmp_path):
    paths = [sample("absent"), tmp_path / "gone.png", sample("brain")]
    status, out, _ = run("assess", *paths, "--json")
    absent, gone, brain = records = list(map(json.loads, out.splitlines()))
    assert status == 1
    assert [record["path"] for record in records] == list(map(str, paths))
    assert absent.keys() == gone.keys() == brain.keys()
    assert gone["error"] == "The file does not exist."
    assert (absent["spectrum"]["end_diastolic_flow"], absent["spectrum"]["sd"], absent["brain"]) == (
        "absent",
        None,
        None,
    )
    assert list(absent["criteria"]) == ["site", "angle", "clarity", "sweep", "range"]
    assert absent["model"].startswith("gates@")
    assert (brain["criteria"], len(brain["brain"]["scores"])) == (None, brain["frames"])


def test_the_table_puts_findings_above_technique_and_never_says_normal(run, sample):
    out = run("assess", sample("reversed", "[bold]a.webp"), sample("good"))[1]
    assert out.index("[bold]a.webp") < out.index("REVERSED END-DIASTOLIC FLOW") < out.index("Technique")
    assert "normal" not in out.lower()


def test_centiles_need_the_umbilical_artery(run, sample):
    LabelFile(named := sample("good", "named.webp")).save(Labels().corrected(0, vessel=Overrule(Vessel.CEREBRAL)))
    out = run("assess", sample("good"), sample("uterine"), named, "--json", "--ga", "40+0")[1]
    cord, *others = map(json.loads, out.splitlines())
    assert cord["centile"]["value"] > 90
    assert [(other["vessel"], other["centile"]) for other in others] == [("uterine", None), ("cerebral", None)]
    assert {other["criteria"]["site"]["verdict"] for other in others} == {"fail"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["assess", "a.png", "--ga", "32.4"], "weeks and days"),
        (["assess", "a.png", "--model", "gone.safetensors"], "does not exist"),
        (["assess", "a.png", "--model", __file__], "not a model file"),
        (["evaluate", "gates", "gone"], "not a folder"),
    ],
)
def test_a_bad_argument_gets_one_sentence(run, arguments, cause):
    status, _, err = run(*arguments)
    assert (status, len(err.splitlines())) == (1, 1)
    assert cause in err


def test_simulate_train_evaluate_and_assess(run, tmp_path):
    folder, model = tmp_path / "scans", tmp_path / "mine.safetensors"
    assert run("simulate", "doppler", folder, "--count", 6)[0] == 0
    assert "exists already" in run("simulate", "doppler", folder, "--count", 6)[2]
    status, out, _ = run("train", "gates", folder, "--out", model, "--epochs", 2)
    assert status == 0
    assert "Sites found within 10 px" in out
    assert "exists already" in run("train", "gates", folder, "--out", model)[2]
    result = json.loads(run("evaluate", "gates", folder, "--model", model, "--json")[1])
    assert 0.3 < result["sensitivity"] <= result["curve"][-1]["sensitivity"] <= 1
    assert result["angle_error"] < 30
    assert (
        json.loads(run("assess", next(folder.glob("*.png")), "--model", model, "--json")[1])["model"] == result["model"]
    )
    assert len(json.loads(run("evaluate", "gates", folder, "--folds", 2, "--epochs", 1, "--json")[1])["folds"]) == 2


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_a_real_window_shows_before_torch_is_imported_and_assesses_a_scan(sample):
    script = """if True:
        import sys
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
        from insonate_app.cli import main
        from insonate_app.window.main import MainWindow
        assert "torch" not in sys.modules

        def show(window, real=MainWindow.show):
            def report():
                if window.isVisible() and (frame := window.session.doppler) and frame.text:
                    print(QApplication.platformName(), window.windowHandle().isExposed(), frame.met)
                    window.close()
            real(window)
            timer = QTimer(window)
            timer.timeout.connect(report)
            timer.start(100)

        MainWindow.show = show
        sys.exit(main())
    """
    command = ["xvfb-run", "--auto-servernum", sys.executable, "-c", script, sample("good")]
    ran = subprocess.run(
        command, env=os.environ | {"QT_QPA_PLATFORM": "xcb"}, capture_output=True, timeout=180, text=True
    )
    assert (ran.returncode, ran.stdout.split()) == (0, ["xcb", "True", "5"]), ran.stderr
