"""The gestational age, and the PI on its reference chart."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QPushButton, QWidget

from insonate_app.window import theme
from insonate_app.window.rows import show_text
from insonate_app.window.session import Session
from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.errors import InsonateError
from insonate_core.gestation import gestation_words, parse_gestation
from insonate_core.reports import wording
from insonate_core.spectrum.centiles import DAYS, TITLES, Centile, pi_at
from insonate_core.terms import Chart
from insonate_core.thresholds import HIGH_CENTILE

_LINES = 5, 50, HIGH_CENTILE


class Centiles(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._offered, self._drawn = session, 0, tuple[object, ...]()
        self.age, self.chart, self.offer = QLineEdit(placeholderText="Age: weeks+days"), QComboBox(), QPushButton()
        self.age.setAccessibleName("Gestational age")
        self.chart.addItems([TITLES[chart] for chart in Chart])
        self.note, self.plot = theme.label(), pg.PlotWidget(background=theme.PANEL)
        self.plot.setFixedHeight(150)
        self.plot.setMouseEnabled(x=False, y=False)
        self.plot.setMenuEnabled(False)
        self.plot.hideButtons()
        self.plot.setAccessibleName("PI against weeks of gestation")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.addWidget(self.age, 0, 0)
        grid.addWidget(self.chart, 0, 1)
        for widget in (self.offer, self.note, self.plot):
            grid.addWidget(widget, grid.rowCount(), 0, 1, 2)
        for control in (self.chart, self.offer):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.age.editingFinished.connect(self._typed)
        self.chart.activated.connect(self._typed)
        self.offer.clicked.connect(lambda: self._date(self._offered))
        session.selected.connect(lambda: self.age.setModified(False))

    def _typed(self) -> None:
        """An age that was half typed when the scan changed belongs to neither scan."""
        entry, edited = self._session.current, self.age.isModified()
        try:
            typed = parse_gestation(self.age.text()) if self.age.text().strip() else None
        except InsonateError as error:
            show_text(self.note, str(error))
            return
        self.age.setModified(False)
        self._date(typed if edited or not entry else entry.labels.gestation_days)
        self.age.clearFocus()

    def _date(self, days: int | None) -> None:
        if entry := self._session.current:
            chart = list(Chart)[self.chart.currentIndex()] if days else Chart.INTERGROWTH
            self._session.edit(replace(entry.labels, gestation_days=days, chart=chart), "Set gestational age")

    def set(self, assessment: Assessment, frame: DopplerFrame) -> None:
        self.setVisible(frame.spectrum is not None)
        labels, self._offered = assessment.labels, assessment.offered_gestation_days or 0
        if not self.age.isModified():
            self.age.setText(gestation_words(labels.gestation_days) if labels.gestation_days else "")
            show_text(self.note, wording.centile_note(frame))
        if labels.gestation_days:  # otherwise the last chart stays chosen, for the next age typed
            self.chart.setCurrentIndex(list(Chart).index(labels.chart))
        self.offer.setVisible(bool(self._offered and not labels.gestation_days))
        self.offer.setText(f"Confirm {gestation_words(self._offered)}, from the scan")
        self.plot.setVisible(bool(frame.centile and frame.centile.value is not None))
        if frame.centile and self._drawn != (frame.centile,):
            self._drawn = (frame.centile,)
            self._draw(frame.centile)

    def _draw(self, centile: Centile) -> None:
        self.plot.clear()
        days = DAYS[centile.chart]
        for line in _LINES:
            pen = pg.mkPen(theme.MUTED, dash=None if line == 50 else [4, 3])
            self.plot.plot([day / 7 for day in days], [pi_at(centile.chart, day, line) for day in days], pen=pen)
            self.plot.addItem(name := pg.TextItem(f"{line}th", theme.MUTED, anchor=(0, 0.5)))
            name.setPos(days[-1] / 7, pi_at(centile.chart, days[-1], line))
        high = (centile.value or 0) > HIGH_CENTILE
        marker = {"symbol": "t1" if high else "o", "symbolBrush": theme.RED if high else theme.ACCENT}
        self.plot.plot([centile.gestation_days / 7], [centile.pi], **marker)
        self.plot.setXRange(days[0] / 7, days[-1] / 7 + 2.5)
