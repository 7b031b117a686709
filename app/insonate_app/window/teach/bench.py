"""The virtual scanner, with its knobs and the verdicts on its screen."""

import time
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSlider, QWidget

from insonate_app.drawing.evidence import Evidence
from insonate_app.drawing.pictures import as_qimage
from insonate_app.drawing.sketch import Sketch
from insonate_app.window import theme
from insonate_app.window.lane import Lane
from insonate_app.window.rows import Verdicts, show_text
from insonate_app.window.viewer import Viewer
from insonate_core.assessment.results import DopplerFrame
from insonate_core.criteria.verdicts import Verdict
from insonate_core.geometry import Image, Point
from insonate_core.teaching import scene
from insonate_core.teaching.controls import Controls, Fetus
from insonate_core.teaching.lessons import Lesson
from insonate_core.teaching.scanner import Scanner
from insonate_core.terms import Criterion, Exam


class Knob(NamedTuple):
    words: str
    least: float
    most: float
    step: float


KNOBS = {
    "tilt_deg": Knob("Probe tilt {:.0f}°", -45, 45, 1),
    "scale_cm_s": Knob("Scale {:.0f} cm/s", 8, 120, 1),
    "baseline": Knob("Baseline {:.0%} down", 0.4, 0.94, 0.02),
    "sweep_s": Knob("Sweep {:.1f} s", 1, 7, 0.1),
    "gain": Knob("Gain {:.0%}", 0.2, 2, 0.05),
    "wall_filter_hz": Knob("Wall filter {:.0f} Hz", 30, 800, 10),
    "power": Knob("Output power {:.0%}", 0.1, 1, 0.05),
    "slide_mm": Knob("Slide {:.0f} mm", -25, 25, 1),
}
_FRAME_MS = 33
_MET_FOR = 3  # judgements in a row, so that passing through the answer does not end a task


def judge(scanner: Scanner, image: Image) -> tuple[DopplerFrame | None, Verdict | None]:
    from insonate_core.teaching.judging import judge_screen

    return judge_screen(scanner, image)


class Bench(QWidget):
    judged = Signal(float)
    """With the clock's time at which the frame was drawn."""

    def __init__(self) -> None:
        super().__init__()
        self._drawing, self._judging, self._timer = Lane(self), Lane(self), QTimer(self, interval=_FRAME_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.scanner, self._met, self._time_s = Scanner(Controls()), 0, 0.0
        self._lesson: Lesson | None = None
        self.frame: DopplerFrame | None = None
        self.image: Image | None = None
        self.judged_on: Scanner | None = None
        self._focus: Criterion | None = None
        self._shown_s = self._judged_s = 0.0
        self.viewer, self.verdicts, self.task = Viewer(), Verdicts(), theme.label(role="task")
        self.fetus, self.frozen = QComboBox(), QCheckBox("Freeze")
        self.fetus.addItems([f"Fetus: {fetus}" for fetus in Fetus])
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in KNOBS}
        self._labels = {name: theme.label(role="muted", wrap=False) for name in KNOBS}
        grid = QGridLayout(self)
        grid.addWidget(self.task, 0, 0, 1, 5)
        grid.addWidget(self.viewer, 1, 0, 1, 4)
        grid.addWidget(self.verdicts, 1, 4, 3, 1)
        for index, (name, knob) in enumerate(KNOBS.items()):
            slider, (row, column) = self.sliders[name], divmod(index, 4)
            slider.setRange(round(knob.least / knob.step), round(knob.most / knob.step))
            slider.setAccessibleName(knob.words.partition(" {")[0])
            slider.valueChanged.connect(lambda value, n=name, k=knob: self._change(**{n: value * k.step}))
            grid.addWidget(self._labels[name], 2 + 2 * row, column)
            grid.addWidget(slider, 3 + 2 * row, column)
            grid.setColumnStretch(column, 1)
        grid.addWidget(self.fetus, 4, 4)
        grid.addWidget(self.frozen, 5, 4)
        self.verdicts.setFixedWidth(300)
        self.fetus.activated.connect(lambda index: self._change(fetus=list(Fetus)[index]))
        self.viewer.pointed.connect(self._move_gate)
        self.verdicts.pointed.connect(lambda criterion: setattr(self, "_focus", criterion))
        self.viewer.draw = self._draw
        self._timer.timeout.connect(self._tick)
        self.start(None)

    def start(self, lesson: Lesson | None) -> None:
        self._lesson, self._met, self.frame = lesson, 0, None
        controls = lesson.failing.controls if lesson else Controls()
        for name, slider in self.sliders.items():
            slider.setValue(round(getattr(controls, name) / KNOBS[name].step))
            wanted = name == "tilt_deg" or (name == "slide_mm") == (controls.exam is Exam.BRAIN)
            slider.setVisible(wanted)
            self._labels[name].setVisible(wanted)
        self.fetus.setCurrentIndex(list(Fetus).index(controls.fetus))
        self.fetus.setVisible(lesson is None)
        self._change(**vars(controls))
        show_text(self.task, f"Task: {lesson.task}" if lesson else "")

    def _change(self, **changes: Any) -> None:
        self.scanner = Scanner(replace(self.scanner.controls, **changes))
        for name, label in self._labels.items():
            label.setText(KNOBS[name].words.format(getattr(self.scanner.controls, name)))

    def _move_gate(self, point: Point) -> None:
        if scene.AREA.contains(point):
            self._change(gate=scene.to_scene(point, self.scanner.controls.tilt_deg))

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        still = self.frozen.isChecked() or self.scanner.controls.exam is Exam.BRAIN
        self._time_s += _FRAME_MS / 1000 * (not still)
        if not (still and self.judged_on is self.scanner and (self._lesson is None or self._met in (0, _MET_FOR))):
            self._drawing.run(partial(self._render, self.scanner, self._time_s), self._show, self.task.setText)

    def _render(self, scanner: Scanner, time_s: float) -> tuple[float, QImage]:
        """On the drawing lane."""
        image, drawn_at = scanner.frame(time_s), time.monotonic()
        done = partial(self._judged, scanner, image, time_s, drawn_at)
        self._judging.run(partial(judge, scanner, image), done, self.task.setText)
        return time_s, as_qimage(image)

    def _show(self, drawn: tuple[float, QImage]) -> None:
        self._shown_s = drawn[0]
        self.viewer.set(drawn[1])

    def _judged(
        self,
        scanner: Scanner,
        image: Image,
        time_s: float,
        drawn_at: float,
        answer: tuple[DopplerFrame | None, Verdict | None],
    ) -> None:
        (self.frame, brain), self.image, self.judged_on, self._judged_s = answer, image, scanner, time_s
        self.verdicts.set(self.frame, brain)
        self.viewer.update()
        if self._lesson and self._met < _MET_FOR and scanner is self.scanner:
            self._met = (self._met + 1) * self._lesson.is_met(
                scanner.controls, self.frame, brain.outcome if brain else None
            )
            if self._met == _MET_FOR:
                self.task.setText(f"✓ Done. {self._lesson.task}")
        self.judged.emit(drawn_at)

    def _draw(self, sketch: Sketch) -> None:
        if self.frame and (scanner := self.judged_on):
            evidence = Evidence(sketch, self.frame, scene.SIZE[1], self._focus)
            evidence.gate()
            evidence.spectrum(moved_px=scanner.scrolled_px(self._judged_s) - scanner.scrolled_px(self._shown_s))
