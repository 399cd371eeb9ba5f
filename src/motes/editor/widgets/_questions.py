"""The few questions that stop the user."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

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


def may_replace(parent: QWidget, path: Path) -> bool:
    """For a file that is about to be written, and that the file dialog did not ask about."""
    answers = {Button.Cancel: "Cancel", Button.Yes: "Replace"}
    return (
        not path.exists() or ask(parent, f"{path.name} exists. Replace it?", answers) == Button.Yes
    )
