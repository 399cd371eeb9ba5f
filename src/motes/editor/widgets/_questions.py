"""The few questions that stop the user."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Button = QMessageBox.StandardButton


def ask(parent: QWidget, text: str, answers: dict[Button, str]) -> Button:
    """The first answer is the default; closing the box is `Cancel`, which must be among them."""
    box = QMessageBox(parent)
    box.setWindowTitle("motes")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    for button, caption in answers.items():
        box.addButton(button).setText(caption)
    box.setDefaultButton(next(iter(answers)))
    box.setEscapeButton(Button.Cancel)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def choose_file(parent: QWidget, title: str, only: str, folder: Path | str = "") -> Path | None:
    """An existing file among those that the filter `only` shows; None if cancelled."""
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(folder), only)
    return Path(chosen) if chosen else None


def choose_output(parent: QWidget, title: str, suggested: Path) -> Path | None:
    """A file to write, which always has the suggested one's suffix; None if cancelled."""
    suffix = suggested.suffix
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), f"*{suffix}")
    if chosen.lower().endswith(suffix):
        return Path(chosen)
    path = Path(chosen + suffix)
    return path if chosen and may_replace(parent, path) else None


def may_replace(parent: QWidget, path: Path) -> bool:
    """For a file that is about to be written, and that the file dialog did not ask about."""
    answers = {Button.Cancel: "Cancel", Button.Yes: "Replace"}
    text = f"{path.name} exists. Replace it?"
    return not path.exists() or ask(parent, text, answers) == Button.Yes
