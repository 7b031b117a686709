"""Colours and type: dark and calm, like a reading room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from insonate_app.drawing import colours
from insonate_core.terms import Outcome, Quality

BACKGROUND, PANEL, RAISED, LINE = "#0c0e11", "#15181d", "#20252c", "#2e353e"
TEXT, MUTED, ACCENT = colours.TEXT, colours.MUTED, colours.ACCENT
GREEN, AMBER, RED, ALARM, PINK = colours.GREEN, colours.AMBER, colours.RED, "#b3202a", "#f59ae6"

OUTCOME_COLOURS = {Outcome.PASS: GREEN, Outcome.FAIL: RED, Outcome.UNKNOWN: AMBER}
OUTCOME_ICONS = {
    Outcome.PASS: "mdi6.check-circle",
    Outcome.FAIL: "mdi6.close-circle",
    Outcome.UNKNOWN: "mdi6.help-circle",
}
QUALITY_COLOURS = {Quality.QUALIFIED: GREEN, Quality.UNSURE: AMBER, Quality.UNQUALIFIED: RED}

_STYLE = f"""
QWidget {{ font-size: 13px; }}
QListView, QScrollArea {{ border: none; background: {PANEL}; }}
QStatusBar, QMenuBar {{ background: {PANEL}; }}
QStatusBar::item {{ border: none; }}
QToolBar {{ border: none; background: {PANEL}; spacing: 2px; padding: 2px; }}
QToolButton {{ border: none; border-radius: 4px; padding: 4px 7px; }}
QToolButton:hover {{ background: {RAISED}; }}
QToolButton:checked {{ background: {LINE}; color: {ACCENT}; }}
QRadioButton::indicator, QCheckBox::indicator {{ width: 12px; height: 12px; border: 1px solid {MUTED}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QRadioButton::indicator:checked, QCheckBox::indicator:checked {{ background: {ACCENT}; }}
QPushButton {{ padding: 6px 14px; }}
QSplitter::handle {{ background: {LINE}; }}
[role="heading"] {{ color: {MUTED}; font-size: 11px; font-weight: 600; padding-top: 6px; }}
[role="title"] {{ font-size: 22px; font-weight: 600; }}
[role="hint"] {{ font-size: 30px; font-weight: 600; color: {ACCENT}; }}
[role="task"] {{ font-size: 16px; background: {RAISED}; border-radius: 6px; padding: 8px; }}
[role="prose"] {{ font-size: 15px; }}
[role="strong"] {{ font-size: 14px; font-weight: 600; }}
[role="muted"] {{ color: {MUTED}; font-size: 12px; }}
[role="advice"] {{ color: {ACCENT}; }}
[role="warning"] {{ color: {AMBER}; }}
[role="alarm"] {{ background: {ALARM}; border-radius: 6px; }}
[role="notice"] {{ background: #4a3b10; }}
[role="row"] {{ border-radius: 6px; }}
[role="row"]:hover, [role="row"]:focus {{ background: {RAISED}; }}
"""


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    palette, role = QPalette(QColor(RAISED), QColor(PANEL)), QPalette.ColorRole
    chosen = {
        role.Base: BACKGROUND,
        role.Highlight: "#25577a",
        role.HighlightedText: TEXT,
        role.PlaceholderText: MUTED,
    }
    for name, colour in (chosen | dict.fromkeys((role.Text, role.WindowText, role.ButtonText), TEXT)).items():
        palette.setColor(name, QColor(colour))
    for name in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor("#5b646f"))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """Always plain text, so that a file's name or a user's note can never be taken for markup."""
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    return widget
