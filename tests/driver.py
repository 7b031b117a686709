"""Using the window with real mouse and key events."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from insonate_app.window.lane import Lane

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot

    @property
    def labels(self):
        return self.session.current.labels

    def verdict(self, criterion):
        """As the panel shows it."""
        return self.window.panel.rows[criterion].verdict

    def settle(self):
        calm = 0

        def idle():
            nonlocal calm
            session, lanes = self.session, self.window.findChildren(Lane)
            busy = not session.current or any(lane.busy for lane in lanes) or any(e.stale for e in session.entries)
            calm = 0 if busy else calm + 1
            return calm > 2

        self.qtbot.waitUntil(idle, timeout=120_000)
        self.session.saver.wait()

    def press(self, *sequences):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        for sequence in sequences:
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(sequence))
            self.settle()

    def _place(self, point, widget):
        widget = widget or self.window.canvas
        view = widget.view if widget is self.window.canvas else widget.getViewBox()
        return widget.viewport(), widget.mapFromScene(view.mapViewToScene(QPointF(*map(float, point))))

    def click(self, point, widget=None):
        viewport, where = self._place(point, widget)
        QTest.mouseMove(viewport, where)
        QTest.mouseClick(viewport, LEFT, pos=where)
        self.settle()

    def drag(self, start, end, widget=None, while_held=None):
        viewport, where = self._place(start, widget)
        for step in (self._place(np.add(start, 0.5), widget)[1], where):
            QTest.mouseMove(viewport, step)
            QTest.qWait(15)  # pyqtgraph drops moves that come faster than 100 a second
        QTest.mousePress(viewport, LEFT, pos=where)
        for point in np.linspace(start, end, 5)[1:]:
            QTest.qWait(15)
            QTest.mouseMove(viewport, where := self._place(point, widget)[1])
        if while_held:
            self.settle()
            while_held()
        QTest.mouseRelease(viewport, LEFT, pos=where)
        self.settle()
