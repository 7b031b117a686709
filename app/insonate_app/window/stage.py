"""The middle of the window: tools, notices, the scan and its timeline."""

from collections.abc import Callable

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolBar, QToolButton, QVBoxLayout, QWidget

from insonate_app.window import theme
from insonate_app.window.canvas import Canvas
from insonate_app.window.session import Session
from insonate_app.window.timeline import Player, Timeline


class Stage(QWidget):
    def __init__(
        self, session: Session, canvas: Canvas, timeline: Timeline, player: Player, settle: Callable[[bool], None]
    ) -> None:
        super().__init__()
        self._session = session
        self.tools = QToolBar(iconSize=QSize(16, 16), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._banner, self.notice = QFrame(), theme.label()
        self._banner.setProperty("role", "notice")
        self.keep_mine, self.take_theirs = QPushButton("Keep mine"), QPushButton("Take theirs")
        self.keep_mine.clicked.connect(lambda: settle(True))
        self.take_theirs.clicked.connect(lambda: settle(False))
        banner = QHBoxLayout(self._banner)
        for stretch, widget in ((1, self.notice), (0, self.keep_mine), (0, self.take_theirs)):
            banner.addWidget(widget, stretch)

        self._transport, self._position = QWidget(), theme.label(role="muted", wrap=False)
        self._play = QToolButton()
        self._play.setIconSize(QSize(26, 26))
        self._play.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._play.setToolTip("Play or pause (Space)")
        self._play.clicked.connect(player.toggle)
        self._position.setMinimumWidth(86)
        self._position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        transport, left = QHBoxLayout(self._transport), QVBoxLayout()
        transport.setContentsMargins(4, 2, 8, 0)
        left.addWidget(self._play, alignment=Qt.AlignmentFlag.AlignHCenter)
        left.addWidget(self._position)
        transport.addLayout(left)
        transport.addWidget(timeline, 1)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for stretch, part in ((0, self.tools), (0, self._banner), (1, canvas), (0, self._transport)):
            layout.addWidget(part, stretch)
        player.playing_changed.connect(self._show_playing)
        session.changed.connect(self._refresh)

    def _show_playing(self, playing: bool) -> None:
        self._play.setIcon(qtawesome.icon("mdi6.pause" if playing else "mdi6.play", color=theme.TEXT))

    def _refresh(self) -> None:
        if not (entry := self._session.current):
            return
        self.notice.setText(" ".join(entry.file.notices if entry.file else ()))
        self._banner.setVisible(bool(self.notice.text()))
        for button in (self.keep_mine, self.take_theirs):
            button.setVisible(bool(entry.file and entry.file.in_conflict))
        self._transport.setVisible(entry.frames > 1)
        if entry.times_s is not None:
            minutes, seconds = divmod(float(entry.times_s[self._session.frame]), 60)
            self._position.setText(f"{self._session.frame + 1} of {entry.frames}\n{minutes:.0f}:{seconds:04.1f}")
