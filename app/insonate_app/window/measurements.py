"""Our measurements beside the scanner's, and the table of beats behind them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHeaderView,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from insonate_app.window import theme
from insonate_app.window.rows import show_text
from insonate_app.window.session import Session
from insonate_core.assessment.results import DopplerFrame
from insonate_core.reports import wording


class Measurements(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(0, 1)
        roles = [("heading",) * 3, *[("muted", "strong", "")] * len(wording.MEASURES)]
        self.cells = [[theme.label(role=role, wrap=False) for role in row] for row in roles]
        for row, labels in enumerate(self.cells):
            for column, label in enumerate(labels):
                grid.addWidget(
                    label, row, column, Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                )
        self.disagreement, self._note = theme.label(role="warning"), theme.label(role="muted")
        self.beats = QPushButton("Beat by beat…", autoDefault=False)
        self.beats.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.beats.clicked.connect(lambda: BeatsDialog(self, session).show())
        for widget in (self.disagreement, self._note, self.beats):
            grid.addWidget(widget, grid.rowCount(), 0, 1, 3)

    def set(self, frame: DopplerFrame) -> None:
        measured = wording.measurements(frame)
        rows = [(wording.vessel(frame).upper(), "OURS" if measured else "", "SCANNER"), *measured]
        for row, labels in enumerate(self.cells):
            for column, label in enumerate(labels):
                show_text(label, rows[row][column] if row < len(rows) and (column < 2 or frame.printed) else "")
        show_text(self.disagreement, wording.disagreement(frame))
        self._note.setText(wording.measurements_note(frame.spectrum))
        self.beats.setVisible(bool(frame.spectrum and frame.spectrum.waveforms))


class BeatsDialog(QDialog):
    """It follows the scan on view. Ticked beats are the ones averaged."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Beat by beat")
        self.resize(720, 360)
        self._session, self.table = session, QTableWidget(0, 1 + len(wording.MEASURES))
        self.table.setHorizontalHeaderLabels(
            ["Averaged", *(f"{n} {u}".strip() for n, u, _ in wording.MEASURES.values())]
        )
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        QVBoxLayout(self).addWidget(self.table)
        self._fill()
        self.table.itemChanged.connect(self._ticked)
        session.changed.connect(self._fill)

    def _fill(self) -> None:
        spectrum = self._session.doppler.spectrum if self._session.doppler else None
        self.table.blockSignals(True)
        self.table.setRowCount(len(spectrum.waveforms) if spectrum else 0)
        for row, beat in enumerate(spectrum.waveforms) if spectrum else ():
            assert spectrum
            values = spectrum.of_beat(beat)
            texts = [wording.number(measure, values.get(measure)) for measure in wording.MEASURES]
            for column, text in enumerate(["clipped" if beat.clipped else beat.clarity, *texts]):
                if (item := self.table.item(row, column)) is None:
                    self.table.setItem(row, column, item := QTableWidgetItem())
                item.setText(text)
                if not column:
                    item.setData(Qt.ItemDataRole.UserRole, beat.peak[0])
                    item.setCheckState(Qt.CheckState.Checked if beat in spectrum.measured else Qt.CheckState.Unchecked)
        self.table.blockSignals(False)

    def _ticked(self, item: QTableWidgetItem) -> None:
        self._session.average(item.data(Qt.ItemDataRole.UserRole), item.checkState() is Qt.CheckState.Checked)
