"""What is known of functions that cannot be looked into, because they are written in C."""

from __future__ import annotations

import array
import collections
import enum
import random
import re
import types
import weakref
from collections.abc import ItemsView, KeysView, ValuesView
from typing import Any

import numpy as np

from motes.compiler import is_library


class Manner(enum.Enum):
    """How a call is dealt with while tracing."""

    PURE = enum.auto()  # its result follows from its arguments, so it is made again at each step
    GETTER = enum.auto()  # it only looks at something, so likewise
    TRANSPARENT = enum.auto()  # it uses its arguments only as Python code would
    CHANGES_SELF = enum.auto()  # as `list.append`
    EFFECT = enum.auto()  # it is made for what it does, so it is left out
    RANDOM = enum.auto()
    PYTHON = enum.auto()  # it is traced like the method itself
    UNKNOWN = enum.auto()


CONTAINERS = (list, dict, set, collections.deque)
"""These can hold stand-ins and traced numbers."""

_VALUES = (
    *(tuple, frozenset, str, bytes, bytearray, range, int, float, array.array),
    *(np.ndarray, np.generic, KeysView, ValuesView, ItemsView, types.MappingProxyType),
)
_PYGAME_VALUES = ("Vector2", "Vector3", "Rect", "FRect", "Color")
_PURE_MODULES = (
    *("math", "cmath", "numpy", "_bisect", "colorsys", "statistics", "copy", "fractions"),
    *("pygame.math", "motes.math"),
)
_TRANSPARENT_MODULES = (
    *("builtins", "itertools", "functools", "_functools", "operator", "_operator"),
    *("collections", "_collections", "types", "_heapq", "_abc", "contextlib", "dataclasses"),
)
_CHANGES_SELF = re.compile(
    r"(append|extend|pop)(left)?|insert|remove|clear|sort|reverse|add|discard|popitem|setdefault"
    r"|(\w+_)?update|move_to_end|fill|put|resize|partition|scale_to_length|from_polar|\w+_ip"
)
_EFFECTS = re.compile(
    r"(play|stop|pause|unpause|fadeout|set|write|flush|put|post|send|save|dump|print|pprint|log"
    r"|debug|info|warn|warning|error|blit|fill|draw|flip|kill|quit|exit|sleep|wait|delay|input"
    r"|copyto|apply|schedule|dispatch_event)(_\w+)?"
)
_EFFECT_MODULES = ("logging", "pygame.draw", "pygame.gfxdraw")


def is_value(thing: Any) -> bool:
    """Whether it is nothing but its contents, so that a copy would serve as well."""
    if isinstance(thing, _VALUES + CONTAINERS):
        return True
    return any(_is_pygame_value(base) for base in type(thing).__mro__)


def _is_pygame_value(kind: type) -> bool:
    return kind.__name__ in _PYGAME_VALUES and kind.__module__.startswith("pygame")


def receiver_of(function: Any) -> Any:
    """The object whose method it is, or None."""
    receiver = getattr(function, "__self__", None)
    return None if isinstance(receiver, types.ModuleType) else receiver


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def manner_of(function: Any) -> Manner:
    receiver, name = receiver_of(function), name_of(function)
    module = _module_of(function, receiver)
    in_python = isinstance(getattr(function, "__func__", function), types.FunctionType)
    if isinstance(receiver, random.Random) or _within(module, ("numpy.random", "secrets")):
        makes_generator = isinstance(function, type) or name == "default_rng"
        return Manner.TRANSPARENT if makes_generator else Manner.RANDOM
    if in_python and not is_library(module):
        return Manner.PYTHON
    if is_value(receiver) and not in_python:
        changes = _CHANGES_SELF.fullmatch(name) or _changes_oddly(receiver, name)
        return Manner.CHANGES_SELF if changes else Manner.PURE
    if isinstance(function, type):
        makes_value = _is_pygame_value(function) or _within(module, _PURE_MODULES)
        if makes_value:
            return Manner.PURE
        is_harmless = _within(module, (*_TRANSPARENT_MODULES, "random", "decimal", "array"))
        return Manner.TRANSPARENT if is_harmless else Manner.UNKNOWN
    if _within(module, _EFFECT_MODULES):
        return Manner.EFFECT
    if _within(module, _PURE_MODULES):
        return Manner.EFFECT if name in ("copyto", "put", "save", "savetxt") else Manner.PURE
    if _EFFECTS.fullmatch(name):
        return Manner.EFFECT
    if isinstance(function, weakref.ref):
        return Manner.GETTER
    if hasattr(function, "cache_info"):  # from functools.cache
        return Manner.PURE
    if in_python:
        return Manner.PYTHON
    if receiver is None and _within(module, _TRANSPARENT_MODULES):
        return Manner.TRANSPARENT
    looks = (
        name.startswith(("get_", "is_", "overlap", "count")) and name != "get_rel"
    )  # which resets
    return Manner.GETTER if looks else Manner.UNKNOWN


def _changes_oddly(receiver: Any, name: str) -> bool:
    """These give a new object on a vector."""
    is_rect = hasattr(receiver, "topleft")
    return (name == "rotate" and isinstance(receiver, CONTAINERS)) or (
        name == "normalize" and is_rect
    )


def _module_of(function: Any, receiver: Any) -> str:
    if isinstance(function, np.ufunc):
        return "numpy"
    if module := getattr(function, "__module__", None):
        return str(module)
    if receiver is None:
        return str(getattr(function, "__objclass__", type(function)).__module__)
    return (receiver if isinstance(receiver, type) else type(receiver)).__module__


def _within(module: str, packages: tuple[str, ...]) -> bool:
    return any(module == package or module.startswith(package + ".") for package in packages)
