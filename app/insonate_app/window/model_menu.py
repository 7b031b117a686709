"""Listing, switching, adding and sharing models. The choice is remembered."""

import shutil
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from insonate_app.window.dialogs import tell
from insonate_app.window.session import Session
from insonate_app.window.training import TrainDialog
from insonate_core.errors import InsonateError
from insonate_core.folders import data_folder
from insonate_core.models import SUFFIX, ModelFile, Models, Task, add_to_library, library, shipped

_FILTER = f"Insonate models (*{SUFFIX})"


class ModelChooser(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._settings = QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat, self)
        for task in Task:
            if path := self._settings.value(f"models/{task}"):
                try:
                    self.use(ModelFile.open(str(path), task))
                except InsonateError as error:
                    self._settings.remove(f"models/{task}")
                    tell(window, f"{error} The shipped model is used instead.")

    def add_menus(self, parent: QMenu) -> None:
        parent.addSeparator()
        for task, title in ((Task.GATES, "Gate model"), (Task.BRAIN, "Brain model")):
            menu = parent.addMenu(title)
            menu.aboutToShow.connect(lambda menu=menu, task=task: self._fill(menu, task))

    def _fill(self, menu: QMenu, task: Task) -> None:
        menu.clear()
        for model in (model for model in library() if model.task is task):
            words = model.name.replace("&", "&&") + ("  (shipped)" if model == shipped(task) else "")
            action = menu.addAction(words, partial(self.use, model))
            action.setCheckable(True)
            action.setChecked(model == self._session.models[task])
        menu.addSeparator()
        menu.addAction("Save a copy to share…", lambda: self._share(self._session.models[task]))

    def use(self, model: ModelFile) -> None:
        self._settings.setValue(f"models/{model.task}", "" if model == shipped(model.task) else str(model.path))
        others = (other for other in self._session.models.chosen if other.task is not model.task)
        self._session.use(Models((*others, model)))

    def add(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Add a model", "", _FILTER)[0]:
            try:
                self.use(add_to_library(Path(path)))
            except (InsonateError, OSError) as error:
                tell(self._window, str(error))

    def _share(self, model: ModelFile) -> None:
        if path := QFileDialog.getSaveFileName(self._window, "Save a copy", model.path.name, _FILTER)[0]:
            try:
                shutil.copyfile(model.path, path)
            except OSError as error:
                tell(self._window, f"The model cannot be saved there ({error.strerror or error}).")

    def train(self) -> None:
        session = self._session
        session.saver.wait()
        folder = session.current.path.parent if session.current else None
        task = Task.BRAIN if session.is_brain else Task.GATES
        dialog = TrainDialog(self._window, session.models, folder, task)
        dialog.chosen.connect(self.use)
        dialog.show()
