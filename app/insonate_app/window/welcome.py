"""The empty window."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from insonate_app.window import theme

_LINES = (
    ("Drop scans or a folder here", "title"),
    ("Umbilical artery Doppler or fetal brain video, just as the scanner saved it.", ""),
    ("DICOM, PNG, JPEG, TIFF, BMP, WebP, MP4, AVI or MOV. Nothing leaves this computer.", "muted"),
)


class Welcome(QWidget):
    def __init__(self, choices: dict[str, Callable[[], None]]) -> None:
        super().__init__()
        layout, row = QVBoxLayout(self), QHBoxLayout()
        layout.setSpacing(12)
        layout.addStretch()
        for text, role in _LINES:
            layout.addWidget(theme.label(text, role, wrap=False), alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(row)
        layout.addStretch()
        row.addStretch()
        self.buttons = {text: QPushButton(text) for text in choices}
        for text, button in self.buttons.items():
            button.clicked.connect(choices[text])
            row.addWidget(button)
        row.addStretch()
