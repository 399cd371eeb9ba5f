"""Errors and warnings that point at the user's own line."""

from __future__ import annotations

import sys
import warnings
from types import FrameType


class TraceError(TypeError):
    """The error for a behaviour that cannot run as vector code. The message has the remedy."""


def users_frame() -> FrameType | None:
    """The innermost caller that is not part of this package or of NumPy."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and is_ours(frame):
        frame = frame.f_back
    return frame


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("motes", "numpy")


def located(message: str, place: tuple[str, int] | None = None) -> TraceError:
    """An error that starts with the user's file and line."""
    if place is None and (frame := users_frame()) is not None:
        place = frame.f_code.co_filename, frame.f_lineno
    return TraceError(f"{place[0]}, line {place[1]}: {message}" if place else message)


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
