"""One lesson: why it matters, and a passing and a failing case side by side."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from insonate_app.drawing.evidence import draw_evidence
from insonate_app.drawing.pictures import as_qimage
from insonate_app.window import theme
from insonate_app.window.lane import Lane
from insonate_app.window.teach.bench import judge
from insonate_app.window.viewer import Viewer
from insonate_core.assessment.results import DopplerFrame
from insonate_core.teaching.lessons import Lesson
from insonate_core.teaching.scanner import Scanner
from insonate_core.terms import Criterion


def _cases(lesson: Lesson) -> list[tuple[QImage, DopplerFrame | None]]:
    scanners = Scanner(lesson.passing.controls), Scanner(lesson.failing.controls)
    return [(as_qimage(image := scanner.frame()), judge(scanner, image)[0]) for scanner in scanners]


class LessonPage(QWidget):
    task_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lane = Lane(self)
        self.lesson: Lesson | None = None
        self._title, self._why, self.start = (
            theme.label(role="title"),
            theme.label(role="prose"),
            QPushButton("Try the task"),
        )
        self.viewers, self._captions = [Viewer(), Viewer()], [theme.label(role="strong"), theme.label(role="strong")]
        grid = QGridLayout(self)
        grid.addWidget(self._title, 0, 0, 1, 2)
        grid.addWidget(self._why, 1, 0, 1, 2)
        for column, colour in enumerate((theme.GREEN, theme.RED)):
            self._captions[column].setStyleSheet(f"color: {colour}")
            grid.addWidget(self.viewers[column], 2, column)
            grid.addWidget(self._captions[column], 3, column)
            grid.setColumnStretch(column, 1)
        grid.addWidget(self.start, 4, 1)
        self.start.clicked.connect(lambda: self.task_wanted.emit(self.lesson))

    def set(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._title.setText(lesson.title)
        self._why.setText(lesson.why)
        for viewer, caption, text in zip(
            self.viewers, self._captions, (f"✓ {lesson.passing.caption}", f"✗ {lesson.failing.caption}"), strict=True
        ):
            caption.setText(text)
            viewer.set(QImage())
        self._lane.run(partial(_cases, lesson), partial(self._show, lesson), self._why.setText)

    def _show(self, lesson: Lesson, cases: list[tuple[QImage, DopplerFrame | None]]) -> None:
        for viewer, (picture, frame) in zip(self.viewers, cases, strict=True) if lesson is self.lesson else ():
            viewer.draw = partial(
                draw_evidence, frame=frame, height=picture.height(), focus=lesson.criterion or Criterion.SWEEP
            )
            viewer.set(picture)
