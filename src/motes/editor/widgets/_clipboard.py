"""Copying a value from one control and pasting it in another, in this window or any other."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from motes.editor.model._python import value_as_python
from motes.editor.model._quantities import Slot, parse_number
from motes.params import read_quantity, write_quantity

_PLAIN_DATA = "application/x-motes-value"
_copied: dict[str, Any] = {}
"""The last value by its text, as shapes and images have no plain form that could travel."""


def copy_value(value: Any) -> None:
    """Other programs get it as Python."""
    data, text = QMimeData(), value_as_python(value)
    data.setText(text)
    with suppress(TypeError):
        data.setData(_PLAIN_DATA, json.dumps(write_quantity(value)).encode())
    _copied.clear()
    _copied[text] = value
    QApplication.clipboard().setMimeData(data)


def pasted_value(slot: Slot) -> Any:
    """Still to be checked by its parameter. Plain text may be a number, a colour or a name."""
    data, text = QApplication.clipboard().mimeData(), QApplication.clipboard().text()
    if text in _copied:
        return _copied[text]
    if data is not None and data.hasFormat(_PLAIN_DATA):
        return read_quantity(json.loads(bytes(data.data(_PLAIN_DATA).data())), ())
    if not text.strip():
        raise ValueError("there is nothing to paste: copy a value first")
    text = text.strip()[:200]
    return parse_number(text, slot.unit) if slot.type in (int, float) else text
