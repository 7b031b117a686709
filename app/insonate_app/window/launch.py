"""Starting the window."""

import os
import sys
from collections.abc import Callable

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from insonate_app.faults import logged
from insonate_app.window.main import MainWindow
from insonate_app.window.theme import apply_theme
from insonate_core.errors import InsonateError
from insonate_resources import ICON


def launch(begin: Callable[[MainWindow], object]) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise InsonateError("There is no display for the window; `insonate assess FILE` works without one.")
    application = QApplication(["Insonate"])
    application.setWindowIcon(QIcon(str(ICON)))
    application.setDesktopFileName("insonate")
    apply_theme(application)
    window = MainWindow()
    sys.excepthook = lambda _, error, __: window.session.said.emit(logged(error))
    window.show()
    begin(window)
    return application.exec()
