import csv
import re
import shutil
import subprocess

import pydicom
import pytest
from pydicom import uid
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from driver import LEFT
from files import write_dicom
from insonate_app.cli import main
from insonate_app.window.dashboard import AuditDialog
from insonate_core import Labels, assess
from insonate_core.geometry import Box
from insonate_core.labels.model import Overrule
from insonate_core.labels.store import LabelFile
from insonate_core.reports import wording
from insonate_core.scans import open_scan
from insonate_core.screen.text.ocr import read_words
from insonate_core.simulate.pen import Font
from insonate_core.terms import Criterion, Outcome

NAME = "Quillfeather"
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def run(*command, encoding="utf-8"):
    return subprocess.run(command, capture_output=True, encoding=encoding, check=True)


def seen_in(path):
    """Whatever can be read in the file's bytes, text and pixels."""
    text = path.read_bytes().replace(b"\0", b"").decode("latin-1")
    if path.suffix == ".pdf":
        run("pdftoppm", "-png", "-r", "130", "-singlefile", path, picture := path.parents[1] / "rendered")
        return text + run("pdftotext", path, "-").stdout + seen_in(picture.with_suffix(".png"))
    if path.suffix in (".png", ".mp4"):
        with open_scan(path) as scan:
            image = scan.frame(0)
        text += " ".join(word.text for word in read_words(image, Box.of(image), 0))
    return text


@pytest.fixture
def planted(sample, tmp_path):
    """The name is in the tags, the file's and folder's names, the top band, the image's corner and a note."""

    def plant(word, **tags):
        with open_scan(source := sample(word)) as scan:
            image = scan.frame(0)
        source.unlink()
        for place in ((200, 20), (420, 150)):
            Font((255, 255, 255), 22).write(image, NAME, place)
        (folder := tmp_path / f"{NAME} scans").mkdir(exist_ok=True)
        tags |= {"PatientName": f"{NAME}^Zoë", "PatientID": "H7654321", "SpecificCharacterSet": "ISO_IR 192"}
        tags |= {"StudyInstanceUID": "1.2.3", "SeriesInstanceUID": uid.generate_uid(), "StudyDate": "20260314"}
        path = write_dicom(folder / f"{NAME}-{word}.dcm", image, **tags)
        note = {Criterion.SWEEP: Overrule(Outcome.PASS, f"=as Ms {NAME} moved")}
        LabelFile(path).save(Labels().corrected(0, verdicts=note))
        return path

    return plant


@needs_poppler
def test_a_planted_name_is_in_nothing_outside_private(planted, tmp_path, qapp, capfd):
    path, out = planted("absent", OperatorsName="@Søren"), tmp_path / "out"
    path.with_name(f"{NAME}-broken.png").write_bytes(b"\x89PNG")
    assert main(["audit", str(path.parent), "--out", str(out), "--cores", "1"]) == 0
    for suffix in ("pdf", "png", "mp4"):
        assert main(["report", str(path), "--out", str(out / f"one.{suffix}")]) == 0
    texts = {file.name: seen_in(file) for file in out.iterdir() if file.is_file()} | {
        "log": "".join(capfd.readouterr())
    }
    assert len(texts) == 6
    assert [name for name, text in texts.items() if re.search("quill|feather|7654321", text, re.IGNORECASE)] == []
    assert all("Absent end-diastolic flow" in texts[name] for name in ("one.pdf", "one.png", "report.pdf"))
    assert NAME in (out / "private" / "paths.csv").read_text()
    row = next(csv.DictReader((out / "results.csv").read_text("utf-8-sig").splitlines()))
    assert (row["operator"], row["month"], row["override_notes"]) == ("'@Søren", "2026-03", "'=as Ms [patient] moved")
    assert main(["report", str(path), "--out", str(out / "filed.pdf"), "--identity"]) == 0
    assert f"{NAME} Zoë, ID H7654321" in seen_in(out / "filed.pdf")
    assert re.search(r"Pages: +1\n", run("pdfinfo", out / "filed.pdf").stdout)


@pytest.mark.skipif(not shutil.which("dsrdump"), reason="needs DCMTK")
def test_dcmtk_reads_the_structured_report(planted, tmp_path, qapp):
    path, out = planted("good"), tmp_path / "report.dcm"
    assert main(["report", str(path), "--out", str(out)]) == 0
    dump = run("dsrdump", "+Pc", "+Pu", "+Pl", out, encoding="latin-1")
    assert not re.search("^[WEF]:", dump.stderr, re.MULTILINE), dump.stderr
    assert all(words in dump.stdout for words in ("UNVERIFIED", NAME, "50536004", pydicom.dcmread(path).SOPInstanceUID))
    means = assess(path).doppler.spectrum.means
    assert re.findall(r'NUM:.*?="(.*?)"', dump.stdout) == [wording.number(*pair) for pair in means.items()]
    assert pydicom.dcmread(out).StudyInstanceUID == "1.2.3"


def test_a_report_never_replaces_a_file_and_needs_dicom_for_dicom(sample, tmp_path, qapp, capsys):
    path = sample("good", "a.png")
    assert main(["report", str(path), "--out", str(path)]) == main(["report", str(path), "--out", f"{path}.dcm"]) == 1
    assert re.search("exists already.*\n.*needs a DICOM scan", capsys.readouterr().err)


@needs_poppler
def test_the_window_asks_before_a_pdf_carries_identity(launch, planted, tmp_path, monkeypatch, qtbot):
    user, out = launch(planted("good")), tmp_path / "one.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(out), ""))
    user.press("Ctrl+P")
    user.window.findChild(QMessageBox).defaultButton().click()
    qtbot.waitUntil(out.exists, timeout=60_000)
    assert NAME not in run("pdftotext", out, "-").stdout


def test_a_bar_fills_the_worklist_and_an_age_is_typed_once_for_an_examination(launch, planted, tmp_path, qtbot):
    good, steep = planted("good"), planted("steep")
    user = launch()
    user.window.action("Audit a folder…").trigger()
    dialog = user.window.findChild(AuditDialog)
    dialog.folder.setText(str(good.parent)), dialog.out.setText(str(tmp_path / "out"))
    dialog.start.click()
    qtbot.waitUntil(lambda: bool(dialog.dashboard.bars), timeout=120_000)
    area = next(area for area, tag in dialog.dashboard.bars if tag == ("all", "", "range", "fail"))
    QTest.mouseClick(dialog.dashboard, LEFT, pos=area.center().toPoint())
    user.settle()
    assert [entry.path for entry in user.window.worklist.entries] == [steep]
    user.session.open([good])
    user.settle()
    user.window.worklist.order.setCurrentText("By examination")
    QTest.keyClicks(user.window.panel.centiles.age, "30+1")
    user.window.panel.centiles.age.editingFinished.emit()
    user.settle()
    assert [LabelFile(path).labels.gestation_days for path in (good, steep)] == [211, 211]
    user.session.history.undo()
    user.settle()
    assert [LabelFile(path).labels.gestation_days for path in (good, steep)] == [None, None]
