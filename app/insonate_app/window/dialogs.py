"""Small dialogs. None blocks: each is opened, and answers through a callback."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from insonate_core.errors import InsonateError
from insonate_core.labels.model import Overrule
from insonate_core.scans.opening import may_be_scan


class OverruleDialog[T: StrEnum](QDialog):
    def __init__(
        self,
        parent: QWidget,
        what: str,
        options: type[T],
        now: Overrule[T] | None,
        done: Callable[[Overrule[T] | None], None],
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Overrule")
        self.setMinimumWidth(420)
        self.choice, self.note = (
            QComboBox(),
            QLineEdit(now.note if now else "", placeholderText="Why? No patient details."),
        )
        self.choice.addItems(["As Insonate found", *(option.capitalize() for option in options)])
        self.choice.setCurrentIndex(list(options).index(now.value) + 1 if now else 0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QFormLayout(self)
        layout.addRow(what, self.choice)
        layout.addRow("Note", self.note)
        layout.addRow(buttons)

        def answer() -> None:
            index = self.choice.currentIndex()
            done(Overrule(list(options)[index - 1], self.note.text().strip()) if index else None)

        self.accepted.connect(answer)


def _question(parent: QWidget, question: str) -> QInputDialog:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Insonate")
    dialog.setLabelText(question)
    return dialog


def ask_whole_number(parent: QWidget, question: str, done: Callable[[int], None]) -> None:
    dialog = _question(parent, question)
    dialog.setIntRange(0, 99)
    dialog.intValueSelected.connect(done)
    dialog.open()


def ask_number(parent: QWidget, question: str, usual: float, done: Callable[[float], None]) -> None:
    dialog = _question(parent, question)
    dialog.setDoubleRange(0.01, 1000)
    dialog.setDoubleValue(usual)
    dialog.doubleValueSelected.connect(done)
    dialog.open()


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent, text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Insonate")
    return box


def tell(parent: QWidget, text: str) -> None:
    box = message_box(parent, text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def save_file(parent: QWidget, title: str, usual_name: str, write: Callable[[Path], None]) -> None:
    """The file gets the usual name's suffix. No picture, clip or DICOM is replaced, as it may be a scan."""
    suffix = Path(usual_name).suffix
    if not (name := QFileDialog.getSaveFileName(parent, title, usual_name, f"{suffix[1:].upper()} (*{suffix})")[0]):
        return
    path = Path(name if name.lower().endswith(suffix) else name + suffix)
    try:
        if path.exists() and (path != Path(name) or may_be_scan(path)):
            raise InsonateError(
                f"{path.name} exists already, and Insonate never writes over a scan: choose another name."
            )
        write(path)
    except OSError as error:
        tell(parent, f"The file cannot be saved there ({error.strerror or error}).")
    except InsonateError as error:
        tell(parent, str(error))


def show_keys(parent: QWidget, rows: Iterable[tuple[str, str, str]]) -> None:
    """Each row is a menu, a command and its keys."""
    dialog, tree, groups = QDialog(parent), QTreeWidget(columnCount=2), dict[str, QTreeWidgetItem]()
    tree.setHeaderHidden(True)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Keys")
    for menu, text, keys in rows:
        QTreeWidgetItem(groups.get(menu) or groups.setdefault(menu, QTreeWidgetItem(tree, [menu])), [text, keys])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    QVBoxLayout(dialog).addWidget(tree)
    dialog.resize(520, 640)
    dialog.show()
