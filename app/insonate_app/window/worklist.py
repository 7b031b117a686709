"""The list of open scans. Those with a finding come first, whatever the order."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QComboBox, QListView, QStyle, QStyledItemDelegate, QVBoxLayout, QWidget

from insonate_app.window import theme
from insonate_app.window.entry import Entry
from insonate_app.window.session import Session
from insonate_core.reports import wording

type Index = QModelIndex | QPersistentModelIndex

_FILTERS: dict[str, Callable[[Entry], bool]] = {
    "All scans": lambda entry: True,
    "Needs a look": lambda entry: entry.needs_a_look,
    "Untouched": lambda entry: entry.progress == "untouched",
    "In progress": lambda entry: entry.progress == "in progress",
    "Done": lambda entry: entry.labels.done,
}


def status(entry: Entry) -> tuple[str, str]:
    """A few words, and their colour."""
    if entry.error:
        return "Cannot be read", theme.RED
    if not (assessment := entry.assessment):
        return "Waiting…", theme.MUTED
    if assessment.findings:
        return f"! {assessment.findings[0].headline}", theme.RED
    if assessment.doppler and assessment.doppler.text is None:
        return "Reading its text…", theme.MUTED
    if assessment.doppler:
        return wording.technique(assessment.doppler), theme.AMBER if assessment.doppler.met < 5 else theme.GREEN
    if brain := assessment.brain:
        return f"Brain: {brain.verdict.value}", theme.OUTCOME_COLOURS[brain.verdict.outcome]
    return "No Doppler", theme.MUTED


class _Rows(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self.exams: dict[str, int] = {}

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{self.entries[index.row()].path.name}: {status(self.entries[index.row()])[0]}"
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(120, 62)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        entry, area = self._rows.entries[index.row()], option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.LINE))
            painter.fillRect(QRect(area.x(), area.y(), 3, area.height()), QColor(theme.ACCENT))
        frame = QRect(area.x() + 8, area.y() + 7, 62, 48)
        painter.fillRect(frame, QColor("black"))
        if entry.thumbnail:
            fitted = QRect(
                frame.topLeft(), entry.thumbnail.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            fitted.moveCenter(frame.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(fitted, entry.thumbnail)
        exam = f"Exam {number}, " if (number := self._rows.exams.get(entry.details.study_uid)) else ""
        lines = (entry.path.name, theme.TEXT), status(entry), (exam + entry.progress * bool(entry.file), theme.MUTED)
        for row, (text, colour) in enumerate(lines):
            font, line = QFont(option.font), QRect(area.x() + 78, area.y() + 5 + 17 * row, area.width() - 82, 18)
            font.setPixelSize(11 if row == 2 else 12)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            elide = Qt.TextElideMode.ElideRight if row else Qt.TextElideMode.ElideMiddle
            painter.drawText(
                line, Qt.AlignmentFlag.AlignVCenter, painter.fontMetrics().elidedText(text, elide, line.width())
            )
        painter.restore()


class Worklist(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._rows, self._filters = session, _Rows(self), dict(_FILTERS)
        self.view, self.filter, self.order = QListView(uniformItemSizes=True), QComboBox(), QComboBox()
        self.view.setModel(self._rows)
        self.view.setItemDelegate(_Painter(self._rows))
        self.view.setAccessibleName("Worklist")
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.filter.addItems(list(_FILTERS))
        self.order.addItems(["By name", "Least sure first", "By examination"])
        self._count, self._soon = theme.label(role="muted"), QTimer(self, singleShot=True, interval=250)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 6)
        layout.addWidget(self.view)
        foot = QVBoxLayout()
        foot.setContentsMargins(8, 0, 8, 0)
        layout.addLayout(foot)
        for widget in (self._count, self.filter, self.order):
            foot.addWidget(widget)
        for box in (self.filter, self.order):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.currentIndexChanged.connect(self.arrange)
        self._soon.timeout.connect(self.arrange)
        self.view.selectionModel().currentChanged.connect(self._picked)
        session.listed.connect(self.arrange)
        session.selected.connect(self._follow)
        session.entry_changed.connect(self._entry_changed)

    @property
    def entries(self) -> list[Entry]:
        return self._rows.entries

    def _entry_changed(self) -> None:
        self.view.viewport().update()
        if not self._soon.isActive():
            self._soon.start()

    def arrange(self) -> None:
        """The scan on view stays listed though it no longer fits the filter, so that the user's place is kept."""
        every, wanted = self._session.entries, self._filters[self.filter.currentText()]
        entries = [entry for entry in every if entry is self._session.current or wanted(entry)]
        if self.order.currentIndex() == 1:
            entries.sort(key=lambda entry: -entry.assessment.doubt if entry.assessment else 1)
        entries.sort(key=lambda entry: not entry.has_findings)
        self._rows.exams = {}
        if self.order.currentIndex() == 2:  # an examination with a finding comes first, whole
            studies = dict.fromkeys(entry.details.study_uid for entry in every if entry.details.study_uid)
            self._rows.exams = {study: number for number, study in enumerate(studies, 1)}
            groups: dict[object, list[Entry]] = {}
            for entry in entries:
                groups.setdefault(entry.details.study_uid or entry, []).append(entry)
            entries = [entry for group in groups.values() for entry in group]
        waiting = sum(entry.stale for entry in every)
        looks = f"{sum(entry.needs_a_look for entry in every)} of {len(every)} need a look"
        self._count.setText(f"{looks}\n{waiting} still to assess" if waiting else looks)
        if entries != self._rows.entries:
            scrolled = self.view.verticalScrollBar().value()
            self._rows.beginResetModel()
            self._rows.entries = entries
            self._rows.endResetModel()
            self._follow()
            self.view.verticalScrollBar().setValue(scrolled)

    def show_only(self, name: str, paths: list[Path]) -> None:
        """Opens those scans, under a filter of their own that replaces the last such."""
        wanted = set(paths)
        self._filters[name] = lambda entry: entry.path in wanted
        self.filter.insertItem(len(_FILTERS), name)
        self.filter.setCurrentIndex(len(_FILTERS))
        self.filter.removeItem(len(_FILTERS) + 1)
        self._session.open(paths)

    def _row(self) -> int:
        return self.entries.index(self._session.current) if self._session.current in self.entries else -1

    def _follow(self) -> None:
        if self._session.current and self._row() < 0:
            self.arrange()
        self.view.setCurrentIndex(self._rows.index(row := self._row()))
        self._session.up_next = next(iter(self.entries[row + 1 : row + 2]), None)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and self.entries[index.row()] is not self._session.current:
            self._session.select(self.entries[index.row()])

    def step(self, by: int) -> None:
        if 0 <= (row := self._row() + by) < len(self.entries):
            self._session.select(self.entries[row])

    def go_to_next(self, wanted: Callable[[Entry], bool], otherwise: str) -> None:
        row = self._row()
        if entry := next(filter(wanted, self.entries[row + 1 :] + self.entries[: max(row, 0)]), None):
            self._session.select(entry)
        else:
            self._session.said.emit(otherwise)
