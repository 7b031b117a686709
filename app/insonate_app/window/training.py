"""Model > Train: a child process trains, and the user then chooses between the old model and the new."""

import json
import sys
from datetime import date
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QProcess, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from insonate_app.window import theme
from insonate_core.models import ModelFile, Models, Task, free_library_path
from insonate_core.reports import evaluation

_COLOURS = theme.ACCENT, theme.GREEN, theme.AMBER, theme.PINK, theme.RED, theme.TEXT, theme.MUTED


class TrainDialog(QDialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, models: Models, folder: Path | None, task: Task) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Train a model")
        self.resize(820, 620)
        self._models, self._losses, self._out = models, dict[str, list[float]](), Path()
        self._cancelled = False
        self.extra_arguments: list[str] = []
        self.task, self.folder = QComboBox(), QLineEdit(str(folder or ""), placeholderText="A folder of labelled scans")
        self.task.addItems(["Gate model", "Brain model"])
        self.task.setCurrentIndex(list(Task).index(task))
        browse, self.start, self.cancel = QPushButton("Browse…"), QPushButton("Train"), QPushButton("Cancel")
        self.keep, self.use = QPushButton("Keep the old model"), QPushButton("Use the new model")
        self.status = theme.label("A fifth of the patients are held back, to compare the old model with the new.")
        self._bar, self.table, self._plots = QProgressBar(), QTableWidget(0, 2), pg.GraphicsLayoutWidget()
        self._plots.setBackground(theme.BACKGROUND)
        self.table.setHorizontalHeaderLabels(["Old model", "New model"])
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setSectionResizeMode(self.table.horizontalHeader().ResizeMode.Stretch)
        self.process = QProcess(self)

        layout, top, bottom = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        for widget in (self.task, self.folder, browse):
            top.addWidget(widget)
        layout.addLayout(top)
        for part in (self.status, self._bar, self._plots, self.table):
            layout.addWidget(part)
        bottom.addStretch()
        for button in (self.start, self.cancel, self.keep, self.use):
            bottom.addWidget(button)
        layout.addLayout(bottom)
        browse.clicked.connect(
            lambda: self.folder.setText(QFileDialog.getExistingDirectory(self) or self.folder.text())
        )
        self.start.clicked.connect(self._train)
        self.cancel.clicked.connect(self._stop)
        self.keep.clicked.connect(self.reject)
        self.use.clicked.connect(self._use)
        self.finished.connect(self._stop)
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.finished.connect(self._ended)
        self._show(self.start)

    def _show(self, *visible: QWidget) -> None:
        for widget in (self.start, self.cancel, self._bar, self.table, self.keep, self.use):
            widget.setVisible(widget in visible)
        for setting in (self.task, self.folder):
            setting.setEnabled(self.start in visible)

    def _train(self) -> None:
        if not self.folder.text().strip():
            self.status.setText("Choose a folder of labelled scans first.")
            return
        task = list(Task)[self.task.currentIndex()]
        start, self._out, self._cancelled = self._models[task], free_library_path(f"{task}-{date.today()}"), False
        arguments = ["train", task, "--json", f"--out={self._out}", f"--model={start.path}", f"--preset={start.preset}"]
        program = [] if getattr(sys, "frozen", False) else ["-Pm", "insonate_app"]  # a bundle is its own program
        self.process.start(sys.executable, [*program, *arguments, *self.extra_arguments, "--", self.folder.text()])
        self.status.setText("Reading the scans…")
        self._bar.setRange(0, 0)
        self._show(self.cancel, self._bar)

    def _stop(self) -> None:
        self._cancelled = True
        self.process.kill()
        self.process.waitForFinished()

    def _read(self) -> None:
        while self.process.canReadLine():
            match json.loads(bytes(self.process.readLine().data())):
                case {"step": step}:
                    self._step(step)
                case {"message": message}:
                    self.status.setText(message)
                case {"result": result}:
                    self._compare(result)

    def _step(self, step: dict[str, Any]) -> None:
        if step["number"] <= self._bar.value() or step["losses"].keys() != self._losses.keys():
            self._losses = {name: [] for name in step["losses"]}
        self._bar.setRange(0, step["of"])
        self._bar.setValue(step["number"])
        self.status.setText("Training…" if step["number"] < step["of"] else "Finishing this stage…")
        self._plots.clear()
        plot = self._plots.addPlot(title="Losses")
        plot.addLegend(offset=(-10, 10))
        for (name, values), colour in zip(self._losses.items(), _COLOURS, strict=False):
            values.append(step["losses"][name])
            plot.plot(values, pen=colour, name=name)

    def _compare(self, result: dict[str, Any]) -> None:
        columns = [evaluation.rows(result[which]) for which in ("old", "new")]
        self.table.setRowCount(len(columns[0]))
        self.table.setVerticalHeaderLabels(list(columns[0]))
        for column, values in enumerate(columns):
            for row, value in enumerate(values.values()):
                self.table.setItem(row, column, QTableWidgetItem(value))
        if "curve" in result["new"]:
            self._plots.clear()
            for measure, title in (("sensitivity", "Sensitivity"), ("angle_error", "Angle error, degrees")):
                plot = self._plots.addPlot(title=title, labels={"bottom": "Distance threshold, px"})
                plot.addLegend(offset=(-10, -10))
                for which, pen in (
                    ("old", pg.mkPen(theme.MUTED, dash=[4, 3])),
                    ("new", pg.mkPen(theme.ACCENT, width=2)),
                ):
                    points = [point for point in result[which]["curve"] if point[measure] is not None]
                    plot.plot([p["threshold_px"] for p in points], [p[measure] for p in points], pen=pen, name=which)
        self.status.setText(
            f"Trained on {result['trained_on']} scans, and measured on {result['new']['scans']} held back. "
            "The new model stays in the Model menu, whichever you choose."
        )
        self.table.setFixedHeight(self.table.verticalHeader().length() + self.table.horizontalHeader().height() + 8)
        self._show(self.table, self.keep, self.use)

    def _ended(self, code: int, status: QProcess.ExitStatus) -> None:
        if self.table.isHidden():
            lines = bytes(self.process.readAllStandardError().data()).decode(errors="replace").strip().splitlines()
            failure = lines[-1].removeprefix("insonate: ") if lines else f"Training stopped, with status {code}."
            self.status.setText(
                "Cancelled. Train again to go on from the last checkpoint." if self._cancelled else failure
            )
            self._show(self.start)

    def _use(self) -> None:
        self.chosen.emit(ModelFile.open(self._out))
        self.accept()
