"""Errors and warnings that point at the user's own line."""

from __future__ import annotations

import functools
import sys
import traceback
import warnings
from collections import defaultdict
from collections.abc import Iterable
from types import FrameType
from typing import Any

Place = tuple[str, int]
"""A file and a line."""

Caution = tuple[str, Place | None]
"""The text of a `TraceWarning`, and where it belongs."""

_LIBRARIES = (sys.stdlib_module_names - {"__main__"}) | {
    *("numpy", "scipy", "pygame", "pyglet", "arcade", "pymunk", "PIL"),
}
# The modules that lie between a line such as `a * b` and the graph.
_OPERATORS = ("motes.compiler._numbers", "motes.compiler._graph", "motes.outside.")
_shown: dict[str, dict[Any, Any]] = defaultdict(dict)  # what `warnings` remembers, by file


class TraceError(TypeError):
    """A behaviour does something that cannot run as vector code. The message has the remedy."""


class TraceWarning(UserWarning):
    """A behaviour runs, but not as plain Python would. The message has the remedy."""


@functools.cache
def is_motes(module: str | None) -> bool:
    """Whether a module is part of the engine. The demos are programs like any user's."""
    return f"{module}.".startswith("motes.") and not f"{module}.".startswith("motes.demos.")


@functools.cache
def is_library(module: str | None) -> bool:
    return is_motes(module) or str(module).partition(".")[0] in _LIBRARIES


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("motes", "numpy")


def users_place() -> Place | None:
    """The line of the innermost caller that is not part of motes or of a known library."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and is_library(frame.f_globals.get("__name__")):
        frame = frame.f_back
    return frame and (frame.f_code.co_filename, frame.f_lineno)


def is_users_operation() -> bool:
    """Whether the operator being traced stands in the user's own code, rather than in motes'."""
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_OPERATORS):
        frame = frame.f_back
    return not is_motes(frame.f_globals.get("__name__"))


def place_of_error(error: BaseException) -> Place | None:
    """The last line of the user's that an error came through."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if not is_library(frame.f_globals.get("__name__")):
            return frame.f_code.co_filename, line
    return None


def located(message: str, place: Place | None = None) -> TraceError:
    """An error that starts with the user's file and line."""
    place = place or users_place()
    return TraceError(f"{place[0]}, line {place[1]}: {message}" if place else message)


def issue_cautions(cautions: Iterable[Caution]) -> None:
    """Warn, each at a line that has run already."""
    for message, place in cautions:
        file, line = place or users_place() or ("<unknown>", 0)
        warnings.warn_explicit(message, TraceWarning, file, line, registry=_shown[file])


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
