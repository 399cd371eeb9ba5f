"""The desktop editor, as `motes edit` opens it. It needs the `editor` extra."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

__all__ = ["main"]


def main(source: str | None = None, kinds: Path | None = None) -> int:
    """Run the editor until its window is closed, and return the exit status.

    source: an effect file or a preset's name; with None it starts at the gallery.
    kinds: a Python file of your own kinds and behaviours, which is run again whenever it is saved.
    """
    if find_spec("PySide6") is None:
        raise ImportError('the editor needs PySide6: pip install "motes[editor]"')
    from motes.editor.widgets._application import run

    return run(source, kinds)
