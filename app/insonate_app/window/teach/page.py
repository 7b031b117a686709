"""Teach mode's contents, and the page that is chosen from them."""

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QStackedWidget, QWidget

from insonate_app.window.session import Session
from insonate_app.window.teach.bench import Bench
from insonate_app.window.teach.lesson import LessonPage
from insonate_app.window.teach.quiz import QuizPage
from insonate_core.teaching.lessons import Lesson, lessons


class TeachPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.bench, self.lesson, self.quiz = Bench(), LessonPage(), QuizPage(session)
        self.contents, self._pages = QListWidget(), QStackedWidget()
        self.contents.addItems(
            ["Virtual scanner", *(f"{n}  {one.title}" for n, one in enumerate(lessons(), 1)), "Quiz"]
        )
        self.contents.setFixedWidth(200)
        self.contents.setWordWrap(True)
        self.contents.setSpacing(5)
        for page in (self.bench, self.lesson, self.quiz):
            self._pages.addWidget(page)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.contents)
        layout.addWidget(self._pages)
        self.contents.setCurrentRow(0)
        self.contents.currentRowChanged.connect(self._open)
        self.contents.clicked.connect(
            lambda index: self._open(index.row()) if index.row() and self.bench.isVisible() else None
        )
        self.lesson.task_wanted.connect(self._try)

    def _open(self, row: int) -> None:
        if row == 0:
            self._try(None)
        elif row <= len(lessons()):
            self.lesson.set(lessons()[row - 1])
            self._pages.setCurrentWidget(self.lesson)
        else:
            self._pages.setCurrentWidget(self.quiz)

    def _try(self, lesson: Lesson | None) -> None:
        self.bench.start(lesson)
        self._pages.setCurrentWidget(self.bench)
