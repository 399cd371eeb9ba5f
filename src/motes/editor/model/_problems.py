"""Errors as one message for the person at the editor."""

from __future__ import annotations

from pathlib import Path

from motes._kinds_file import place_in_users_file

REFUSALS = (TypeError, ValueError, OSError, ImportError)
"""What motes raises for input that it will not take, with a message that says why."""


def explain(error: BaseException) -> str:
    """The message, with the line of the user's own file that it came from, if it did."""
    if place := place_in_users_file(error):
        return f"{Path(place[0]).name}, line {place[1]}: {type(error).__name__}: {error}"
    return str(error) if isinstance(error, REFUSALS) else f"{type(error).__name__}: {error}"
