"""The pieces of the results panel."""

import qtawesome
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QVBoxLayout

from insonate_app.window import theme
from insonate_core.assessment.results import DopplerFrame
from insonate_core.criteria.verdicts import Finding, Verdict
from insonate_core.reports import wording
from insonate_core.terms import Criterion


def show_text(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


class Row(QFrame):
    """Can be pointed at and activated, by mouse or keyboard."""

    pointed = Signal(bool)
    activated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "row")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(6, 5, 6, 5)
        self.grid.setVerticalSpacing(1)
        self.grid.setColumnStretch(1, 1)

    def event(self, event: QEvent) -> bool:
        kind = QEvent.Type
        enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.type() in (kind.Enter, kind.FocusIn, kind.Leave, kind.FocusOut):
            self.pointed.emit(event.type() in (kind.Enter, kind.FocusIn))
        elif enter and event.type() == kind.ShortcutOverride:
            event.accept()
        elif event.type() == kind.MouseButtonRelease or (enter and event.type() == kind.KeyPress):
            self.activated.emit()
            return True
        return super().event(event)


class VerdictRow(Row):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._icon = name, QLabel()
        self.verdict: Verdict | None = None
        self._value, self._reason = theme.label(role="strong", wrap=False), theme.label(role="muted")
        self._advice = theme.label(role="advice")
        self.grid.addWidget(self._icon, 0, 0)
        self.grid.addWidget(theme.label(name, "strong", wrap=False), 0, 1)
        self.grid.addWidget(self._value, 0, 2, Qt.AlignmentFlag.AlignRight)
        self.grid.addWidget(self._reason, 1, 1, 1, 2)
        self.grid.addWidget(self._advice, 2, 1, 1, 2)

    def set(self, verdict: Verdict) -> None:
        if self.verdict is None or (verdict.outcome, verdict.pending) != (self.verdict.outcome, self.verdict.pending):
            colour = theme.MUTED if verdict.pending else theme.OUTCOME_COLOURS[verdict.outcome]
            icon = "mdi6.timer-sand" if verdict.pending else theme.OUTCOME_ICONS[verdict.outcome]
            self._icon.setPixmap(qtawesome.icon(icon, color=colour).pixmap(20, 20))
            self._value.setStyleSheet(f"color: {colour}")
        self.verdict = verdict
        self._value.setText(verdict.value)
        self._reason.setText(verdict.reason)
        show_text(self._advice, verdict.advice)
        self.setAccessibleName(f"{self._name}: {verdict.outcome}. {verdict.reason} {verdict.advice}")


class Alarm(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "alarm")
        self.headline, self._detail = theme.label(role="strong"), theme.label()
        layout = QVBoxLayout(self)
        layout.addWidget(self.headline)
        layout.addWidget(self._detail)

    def set(self, findings: tuple[Finding, ...], where: str = "") -> None:
        self.setVisible(bool(findings))
        self.headline.setText("\n".join(f"!  {finding.headline}" for finding in findings))
        self._detail.setText(" ".join(filter(None, [where, *(finding.detail for finding in findings)])))


class Verdicts(QFrame):
    """Findings above the five verdicts, or a brain plane's verdict."""

    pointed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.alarm, self.brain, self._numbers = Alarm(), VerdictRow("Brain"), theme.label(role="strong")
        self.rows = {criterion: VerdictRow(criterion.capitalize()) for criterion in Criterion}
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        for widget in (self.alarm, *self.rows.values(), self.brain, self._numbers):
            layout.addWidget(widget)
        layout.addStretch()
        for criterion, row in self.rows.items():
            row.pointed.connect(lambda on, criterion=criterion: self.pointed.emit(criterion if on else None))
        self.set(None, None)

    def set(self, frame: DopplerFrame | None, brain: Verdict | None) -> None:
        self.alarm.set(frame.findings if frame else ())
        verdicts = {row: frame.criteria[criterion] if frame else None for criterion, row in self.rows.items()}
        for row, verdict in (verdicts | {self.brain: brain}).items():
            row.setVisible(verdict is not None)
            if verdict:
                row.set(verdict)
        values = wording.measurements(frame)[:2] if frame else []
        self._numbers.setText("    ".join(f"{name} {ours}" for name, ours, _ in values))


class PlaneRow(Row):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._picture, self.where = QLabel(alignment=Qt.AlignmentFlag.AlignCenter), theme.label(role="muted")
        self._picture.setFixedSize(100, 75)
        self._picture.setStyleSheet("background: black")
        self.grid.addWidget(self._picture, 0, 0, 2, 1)
        self.grid.addWidget(theme.label(name, "strong"), 0, 1, Qt.AlignmentFlag.AlignBottom)
        self.grid.addWidget(self.where, 1, 1, Qt.AlignmentFlag.AlignTop)

    def set(self, frame: int | None, picture: QImage | None = None) -> None:
        self.where.setText("✗ Not seen" if frame is None else f"✓ Best at frame {frame + 1}")
        self.setCursor(Qt.CursorShape.ArrowCursor if frame is None else Qt.CursorShape.PointingHandCursor)
        pixmap, ratio = QPixmap(), self.devicePixelRatio()
        if picture:
            mode = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            pixmap = QPixmap.fromImage(picture.scaled(self._picture.size() * ratio, *mode))
            pixmap.setDevicePixelRatio(ratio)
        self._picture.setPixmap(pixmap)
