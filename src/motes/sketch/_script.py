"""Scripted input: lines of text, as the pygame events that a person would have caused."""

from __future__ import annotations

import functools
import math
import os
import re
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from motes._spelling import suggest
from motes.sketch._display import import_pygame

Script: TypeAlias = str | os.PathLike[str]
"""The text itself, or the path of a file."""

BUTTONS = {1: "left", 2: "middle", 3: "right"}
_MAX_BYTES = 32 << 20
_FORMS = {
    "move": "X Y",
    "click": "[X Y] [BUTTON]",
    "mousedown": "[X Y] [BUTTON]",
    "mouseup": "[X Y] [BUTTON]",
    "scroll": "AMOUNT",
    "key": "NAME",
    "keydown": "NAME",
    "keyup": "NAME",
}


class Cue(NamedTuple):
    """One scripted pygame event, and its time."""

    time: float
    type: int
    attributes: dict[str, Any]  # a button's position is left to the moment when it is used


@functools.cache
def key_codes() -> dict[str, int]:
    """By pygame's constants, since `pygame.key.name` varies with its version and the keyboard."""
    constants = vars(import_pygame().constants)
    return {name[2:].lower(): code for name, code in sorted(constants.items()) if name[:2] == "K_"}


@functools.cache
def key_names() -> dict[int, str]:
    return {code: name for name, code in key_codes().items()}


def read_script(script: Script) -> list[Cue]:
    """In order of time. A mistake raises `ValueError` with its line."""
    if isinstance(script, str):
        label, text = "the input script", script
    else:
        label = os.fspath(script)
        if Path(script).stat().st_size > _MAX_BYTES:
            raise ValueError(f"{label} is larger than the limit of {_MAX_BYTES >> 20} MB")
        try:
            text = Path(script).read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{label} is not UTF-8 text") from None
    cues = []
    for number, line in enumerate(text.splitlines(), 1):
        for entry in filter(str.strip, line.partition("#")[0].split(";")):
            try:
                cues += _cues_of(entry)
            except ValueError as error:
                raise ValueError(f"{label}, line {number}: {error}") from None
    return sorted(cues, key=lambda cue: cue.time)


def _cues_of(entry: str) -> list[Cue]:
    pygame = import_pygame()
    when, *words = entry.lower().split()
    time = _number(when)
    if time is None or time < 0 or not words:
        raise ValueError(
            f"expected seconds and then an action, as in '0.5 click 100 80', not {entry.strip()!r}"
        )
    action, arguments = words[0], re.findall(r"[^\s,]+", " ".join(words[1:]))
    if action not in _FORMS:
        raise ValueError(f"there is no action {action!r}{suggest(action, _FORMS)}")
    numbers = [_number(argument) for argument in arguments]
    if action.startswith("key") and len(arguments) == 1:
        kinds, attributes = [pygame.KEYDOWN, pygame.KEYUP], _key(arguments[0])
        return [Cue(time, kind, attributes) for kind in _halves(action, kinds)]
    if action == "scroll" and len(numbers) == 1 and None not in numbers:
        return [Cue(time, pygame.MOUSEWHEEL, {"x": 0, "y": numbers[0]})]
    if action == "move" and len(numbers) == 2 and None not in numbers:
        return [Cue(time, pygame.MOUSEMOTION, {"pos": tuple(numbers)})]
    if action in ("click", "mousedown", "mouseup"):
        button = 1
        if arguments and arguments[-1] in BUTTONS.values():
            button = next(code for code, name in BUTTONS.items() if name == arguments[-1])
            numbers.pop()
        if len(numbers) in (0, 2) and None not in numbers:
            moves = [Cue(time, pygame.MOUSEMOTION, {"pos": tuple(numbers)})] if numbers else []
            kinds = _halves(action, [pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP])
            return moves + [Cue(time, kind, {"button": button}) for kind in kinds]
    raise ValueError(f"write 'SECONDS {action} {_FORMS[action]}', not {entry.strip()!r}")


def _halves(action: str, both: list[int]) -> list[int]:
    """Of a press and a release, those that an action stands for."""
    return both[:1] if action.endswith("down") else both[1:] if action.endswith("up") else both


def _key(name: str) -> dict[str, Any]:
    if name not in key_codes():
        hint = suggest(name, key_codes())
        hint = hint if hint.endswith("?") else "; use the name of a pygame K_ constant"
        raise ValueError(f"there is no key {name!r}{hint}")
    typed = name if len(name) == 1 else ""
    return {"key": key_codes()[name], "mod": 0, "scancode": 0, "unicode": typed}


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
