"""Errors as one message for the person at the editor."""

from __future__ import annotations

import traceback
from pathlib import Path

REFUSALS = (TypeError, ValueError, OSError, ImportError)
"""What motes raises for input that it will not take, with a message that says why."""


def explain(error: BaseException) -> str:
    """The message, with the line of the user's own file that it came from, if it did."""
    places = [
        f"{Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("_motes_file_")
    ]
    if places:
        return f"{places[-1]}: {type(error).__name__}: {error}"
    return str(error) if isinstance(error, REFUSALS) else f"{type(error).__name__}: {error}"
