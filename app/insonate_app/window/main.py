"""The main window, which puts the parts together."""

import sys
from importlib.metadata import version
from pathlib import Path

import qtawesome
from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSplitter,
    QToolBar,
    QToolButton,
)

from insonate_app.window import dialogs, theme, workers
from insonate_app.window.actions import Command, Needs, commands
from insonate_app.window.annotator import Annotator
from insonate_app.window.canvas import Canvas
from insonate_app.window.edits import Edits
from insonate_app.window.exports import Exports
from insonate_app.window.lane import Lane
from insonate_app.window.model_menu import ModelChooser
from insonate_app.window.modes import Modes
from insonate_app.window.panel import Panel
from insonate_app.window.samples import copied_samples
from insonate_app.window.session import Session
from insonate_app.window.stage import Stage
from insonate_app.window.timeline import Player, Timeline
from insonate_app.window.welcome import Welcome
from insonate_app.window.worklist import Worklist
from insonate_core.reports import wording

_SHORT_NAMES = {"Vessel direction": "Vessel", "Mark done, and go on": "Done"}


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        sys.setswitchinterval(0.0005)  # a repaint takes the interpreter's lock back from the lanes many times
        self.setAcceptDrops(True)
        self.setWindowTitle("Insonate")
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 1000)))
        self.session = session = Session(self)
        self.annotator, self.player, self.worklist = Annotator(session), Player(session), Worklist(session)
        self.canvas, self.panel = Canvas(session, self.annotator), Panel(session, self.annotator)
        self.timeline, self.edits = Timeline(session, self.annotator, self.player), Edits(self, session, self.worklist)
        self.stage = Stage(session, self.canvas, self.timeline, self.player, self.edits.settle)
        self.models = ModelChooser(self, session)
        self.exports = Exports(self, session, self.worklist)
        self.welcome = Welcome(
            {
                "Open scans…": self.choose_files,
                "Open a folder…": self.choose_folder,
                "Try the simulated samples": self.open_samples,
            }
        )
        columns = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part, width in ((self.worklist, 190), (self.stage, 400), (self.panel, 300)):
            columns.addWidget(part)
            part.setMinimumWidth(width)
        columns.setStretchFactor(1, 1)
        columns.setSizes([230, 810, 326])
        self.modes = Modes(session, self.welcome, columns)
        self.setCentralWidget(self.modes)
        self.device, self._model = (
            theme.label("Loading the models…", "muted", wrap=False),
            theme.label("", "muted", wrap=False),
        )
        self.statusBar().addPermanentWidget(self._model)
        self.statusBar().addPermanentWidget(self.device)
        self.commands: dict[str, tuple[str, Command, QAction]] = {}
        self._build_menus()

        session.selected.connect(self._selected)
        session.changed.connect(self._refresh)
        session.said.connect(lambda text: self.statusBar().showMessage(text, 6000))
        session.held.connect(self.player.pause)
        self.annotator.changed.connect(self._refresh)
        self.modes.currentChanged.connect(self._refresh)
        self.modes.left_live.connect(self.action("Review").trigger)
        self.canvas.prompted.connect(self.statusBar().showMessage)
        self.canvas.menu_wanted.connect(self._context_menu)
        self.canvas.spanned.connect(self.edits.set_scale)
        self.panel.pointed.connect(self.canvas.highlight)
        self.panel.overrule_wanted.connect(self.edits.overrule)
        self._loading = Lane(self)
        QTimer.singleShot(0, self, self._load)  # importing torch would slow the window's first showing
        self._refresh()

    def _load(self) -> None:
        self._loading.run(workers.load, lambda name: self.device.setText(f"Running on: {name}"), self.device.setText)

    def _build_menus(self) -> None:
        for title, items in commands(self).items():
            menu = self.menuBar().addMenu(title)
            for command in items:
                if command is None:
                    menu.addSeparator()
                    continue
                action = menu.addAction(command.text)
                action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
                action.setCheckable(command.toggles)
                action.triggered.connect(lambda on=False, c=command: c.run(on) if c.toggles else c.run())
                self.commands[command.text] = title.replace("&", ""), command, action
            if title == "&Model":
                self.models.add_menus(menu)
        for menu_name, command, action in sorted(self.commands.values(), key=lambda row: row[0] == "File"):
            if command.icon:
                action.setIcon(qtawesome.icon(command.icon, color=theme.TEXT))
                action.setIconVisibleInMenu(False)
                action.setIconText(_SHORT_NAMES.get(command.text, command.text))
                action.setToolTip(f"{command.text} ({command.keys.split()[0]})")
                self.stage.tools.addAction(action)
                if menu_name == "View" and isinstance(button := self.stage.tools.widgetForAction(action), QToolButton):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        modes, switch = QActionGroup(self), QToolBar(self.menuBar())
        for name in ("Review", "Annotate", "Teach"):
            self.action(name).setCheckable(True)
            switch.addAction(modes.addAction(self.action(name)))
        self.action("Review").setChecked(True)
        self.menuBar().setCornerWidget(switch)

    def action(self, text: str) -> QAction:
        return self.commands[text][2]

    def _selected(self) -> None:
        if self.modes.is_teaching or self.modes.is_live:
            self.action("Review").trigger()
        self.modes.show_scans()
        self.canvas.setFocus()
        self.setWindowTitle(f"{self.session.current.path.name} – Insonate" if self.session.current else "Insonate")

    def _refresh(self) -> None:
        session, reviewing = self.session, self.modes.currentWidget() is self.modes.scans
        entry = session.current if reviewing else None
        holds = {
            Needs.SCAN: entry is not None,
            Needs.CLIP: bool(entry and entry.frames > 1),
            Needs.DOPPLER: reviewing and session.is_doppler,
            Needs.BRAIN: reviewing and session.is_brain,
            Needs.LIVE: self.modes.is_live,
            Needs.ANNOTATING: reviewing and self.annotator.active,
        }
        for _, command, action in self.commands.values():
            action.setEnabled(all(holds[need] for need in command.needs))
        self._model.setText(f"Model: {entry.assessment.model}   " if entry and entry.assessment else "")

    def _context_menu(self, where: QPoint) -> None:
        if self.annotator.waveform_x is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(
                [self.action(text) for text in self.commands if text.startswith(("Grade", "Count", "Delete"))]
            )
            menu.popup(where)

    def set_annotating(self, annotating: bool) -> None:
        self.modes.show_scans()
        self.action("Label blind").setChecked(False)
        self.annotator.set_mode(active=annotating, blind=False)
        self.canvas.use(None)

    def cancel(self) -> None:
        self.canvas.use(None)
        self.annotator.clear()

    def step_frame(self, by: int) -> None:
        self.player.pause()
        self.session.seek(self.session.frame + by)

    def go_to_best(self) -> None:
        if self.session.current and (assessment := self.session.current.assessment):
            self.step_frame(
                (assessment.brain.best_frame if assessment.brain else assessment.frame) - self.session.frame
            )

    def choose_files(self) -> None:
        self.session.open(map(Path, QFileDialog.getOpenFileNames(self, "Open scans")[0]))

    def choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder"):
            self.session.open([Path(folder)])

    def open_samples(self) -> None:
        self.session.open([copied_samples()])

    def show_keys(self) -> None:
        keyed = [
            (menu, command.text, action.shortcuts()) for menu, command, action in self.commands.values() if command.keys
        ]
        native = QKeySequence.SequenceFormat.NativeText
        dialogs.show_keys(
            self, [(menu, text, " or ".join(k.toString(native) for k in keys)) for menu, text, keys in keyed]
        )

    def about(self) -> None:
        dialogs.tell(
            self,
            f"Insonate {version('insonate')} judges the quality of obstetric ultrasound scans.\n\n{wording.CAUTION}",
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the scans
        event.accept()
        self.session.open(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._loading.closing and (unsaved := self.session.unsaved()):
            box = dialogs.message_box(
                self, f"Edits to {unsaved[0].path.name} cannot be saved anywhere. Is the disk full?"
            )
            box.setStandardButtons(QMessageBox.StandardButton.Discard | QMessageBox.StandardButton.Cancel)
            box.setDefaultButton(QMessageBox.StandardButton.Cancel)
            if box.exec() != QMessageBox.StandardButton.Discard:
                event.ignore()
                return
        self.hide()
        self.player.pause()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.modes.stop_live()
        self.session.saver.close()
        for lane in self.findChildren(Lane):
            lane.close()
        self.session.close()
