"""The quiz: place a gate, give five verdicts, and then see the answer."""

import secrets
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QGridLayout, QHBoxLayout, QPushButton, QRadioButton, QWidget

from insonate_app.drawing.evidence import draw_evidence
from insonate_app.drawing.pictures import as_qimage
from insonate_app.drawing.sketch import Sketch
from insonate_app.window import theme
from insonate_app.window.dialogs import save_file
from insonate_app.window.lane import Lane
from insonate_app.window.session import Session
from insonate_app.window.viewer import Viewer
from insonate_core.errors import InsonateError, UnreadableScan
from insonate_core.folders import write_atomically
from insonate_core.geometry import Box, Point
from insonate_core.models import Models
from insonate_core.scans import scan_files
from insonate_core.teaching.scores import GATE, Question, Scores
from insonate_core.terms import Criterion, Outcome

_SAID = Outcome.PASS, Outcome.FAIL


def _next_question(paths: Iterator[Path] | None, models: Models) -> Question:
    from insonate_core.teaching.quiz import real_question, simulated_question

    if paths is None:
        return simulated_question(secrets.randbits(32))
    for path in paths:
        try:
            if question := real_question(path, models):
                return question
        except UnreadableScan:
            continue
    raise InsonateError("There are no more Doppler scans in that folder.")


class QuizPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane, self.scores, self._answered = session, Lane(self), Scores(), False
        self._paths: Iterator[Path] | None = None
        self.question: Question | None = None
        self.gate: Point | None = None
        self.viewer, self.prompt, self._tally = Viewer(), theme.label(role="task"), theme.label(role="muted")
        self.groups = {criterion: QButtonGroup(self) for criterion in Criterion}
        self.marks = {name: theme.label(role="muted") for name in (GATE, *Criterion)}
        self.check, side = QPushButton("Check"), QWidget()
        side.setFixedWidth(320)
        grid, layout = QGridLayout(side), QHBoxLayout(self)
        layout.addWidget(self.viewer, 1)
        layout.addWidget(side)
        grid.addWidget(self.prompt, 0, 0, 1, 3)
        grid.addWidget(self.marks[GATE], 1, 0, 1, 3)
        for criterion, group in self.groups.items():
            grid.addWidget(theme.label(criterion.capitalize(), "strong"), row := grid.rowCount(), 0)
            for number, outcome in enumerate(_SAID):
                group.addButton(button := QRadioButton(outcome.capitalize()), number)
                grid.addWidget(button, row, 1 + number)
            grid.addWidget(self.marks[criterion], row + 1, 0, 1, 3)
        grid.addWidget(self.check, grid.rowCount(), 0, 1, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        grid.addWidget(self._tally, grid.rowCount(), 0, 1, 3)
        choices = {
            "Use generated cases": partial(self.use, None),
            "Use my own folder…": self._choose,
            "Export the scores…": self._export,
        }
        for text, act in choices.items():
            grid.addWidget(choice := QPushButton(text), grid.rowCount(), 0, 1, 3)
            choice.clicked.connect(lambda _=False, act=act: act())
        self.check.clicked.connect(lambda: self.ask() if self._answered else self._mark())
        self.viewer.pointed.connect(self._place)
        self.viewer.draw = self._draw

    def showEvent(self, event: QShowEvent) -> None:
        if self.question is None and not self._lane.busy:
            self.ask()

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Quiz on a folder"):
            self.use(Path(folder))

    def use(self, folder: Path | None) -> None:
        self._paths = scan_files([folder]) if folder else None
        self.ask()

    def ask(self) -> None:
        self.question, self.gate, self._answered = None, None, False
        self.viewer.set(QImage())
        self.prompt.setText("Preparing a case…")
        self.check.setText("Check")
        self.check.setEnabled(False)
        for mark in self.marks.values():
            mark.clear()
        for group in self.groups.values():
            group.setExclusive(False)
            for button in group.buttons():
                button.setChecked(False)
            group.setExclusive(True)
        self._lane.run(partial(_next_question, self._paths, self._session.models), self._show, self.prompt.setText)

    def _show(self, question: Question) -> None:
        self.question = question
        self.viewer.set(as_qimage(question.image))
        self.prompt.setText("Judge the scan as it was taken, and click where you would put the gate.")
        self.check.setEnabled(True)

    def _place(self, point: Point) -> None:
        if not self._answered:
            self.gate = point
            self.viewer.update()

    def _mark(self) -> None:
        if not (question := self.question):
            return
        said = {c: _SAID[group.checkedId()] for c, group in self.groups.items() if group.checkedId() >= 0}
        marks, self._answered = self.scores.mark(question, self.gate, said), True
        for name, label in self.marks.items():
            label.setText(question.explain(name, marks.get(name)))
        self.prompt.setText(
            "The answer."
            if question.scored
            else "Insonate's own answer. No trainer has confirmed it, so it is not scored."
        )
        self._tally.setText(f"{self.scores.right.total()} of {self.scores.asked.total()} right so far")
        self.check.setText("Next case")
        self.viewer.update()

    def _draw(self, sketch: Sketch) -> None:
        if self.gate:
            sketch.corners(box := Box.around(self.gate, 22 * sketch.px), theme.PINK, 2)
            sketch.tag((box.x0, box.centre[1]), "yours", theme.PINK, dx=-1)
        if self.question and self._answered:
            draw_evidence(sketch, self.question.frame, len(self.question.image))

    def _export(self) -> None:
        save_file(self, "Export the scores", "scores.csv", lambda path: write_atomically(path, self.scores.as_csv()))
