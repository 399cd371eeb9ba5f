"""The built-in names as a traced method has them.

Most are the real ones, which treat a stand-in as they would any object. These few would see
through it, or would make the graph depend on a number that it can do without.
"""

from __future__ import annotations

import builtins
import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from motes.compiler import current_visit
from motes.outside._stand_ins import OutsideNumber, is_stand_in, original_of
from motes.outside._wrapper import REAL_BUILTINS, NotPlain, Wrapper

OF_THE_USER = "_motes_user_class"
"""The attribute under which a class made for tracing keeps the user's class."""


def wrapper() -> Wrapper | None:
    """The trace in progress. A function that was made during one may be called after it."""
    visit = current_visit.get()
    return visit if isinstance(visit, Wrapper) else None


def _followed(function: Callable[..., Any]) -> Callable[..., Any]:
    """Where its arguments are all plain, it is called again at each step."""

    def follow(*arguments: Any, **keywords: Any) -> Any:
        if (trace := wrapper()) is not None and any(map(is_stand_in, arguments)):
            with contextlib.suppress(NotPlain):
                on_numbers = all(type(a) in (OutsideNumber, int, float) for a in arguments)
                called = trace.recipes.constant(function)
                return trace.wrap(trace.call_of(called, arguments, keywords, on_numbers))
        return function(*arguments, **keywords)

    return follow


class _BuiltinClass(type):
    """Passes for `int`, `float` or `type`, and does something else when it is called."""

    real: type
    make: Callable[..., Any]

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        return cls.make(*arguments, **keywords)

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, cls.real)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, cls.real)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls.real

    def __hash__(cls) -> int:
        return hash(cls.real)


def _class_like(real: type, make: Callable[..., Any]) -> type:
    members = {"real": real, "make": staticmethod(make), "__module__": "builtins"}
    members["dtype"] = np.dtype(real)  # for `astype(int)`
    return type.__new__(_BuiltinClass, real.__name__, (real,), members)


def real_class(value: Any) -> Any:
    """A class, or a tuple of them, without disguises."""
    if type(value) is tuple:
        return tuple(map(real_class, value))
    return original_of(value).value if is_stand_in(value) else REAL_BUILTINS.get(id(value), value)


def _type(*arguments: Any, **keywords: Any) -> Any:
    if len(arguments) != 1 or (trace := wrapper()) is None:
        return type(*arguments, **keywords)
    (value,) = arguments
    if is_stand_in(value):
        kind = trace.pin(trace.recipes.call(type, original_of(value).read))
    else:
        kind = vars(type(value)).get(OF_THE_USER, type(value))
    return DISGUISES.get(kind.__name__) if kind in (int, float) else trace.wrap_constant(kind)


def _isinstance(value: Any, kinds: Any) -> bool:
    if type(value) is OutsideNumber and (trace := wrapper()) is not None:
        read = trace.recipes.call(isinstance, trace.read_of(value), trace.read_of(kinds))
        return trace.test(read)
    return isinstance(value, real_class(kinds))


def _print(*arguments: Any, **keywords: Any) -> None:
    if (trace := wrapper()) is None:
        print(*arguments, **keywords)
    elif trace.against_python:  # as under `if DEBUG:`, which deserves no warning while it is off
        trace.give_up_fork(trace.against_python[-1])
    elif not trace.is_rehearsal:
        trace.caution(
            "print does nothing here, as a method is traced once rather than run for each "
            'particle. Write p.call(print, p.x), or debug with World(engine="python")',
        )


DISGUISES: dict[str, Any] = {
    "int": _class_like(int, _followed(int)),
    "float": _class_like(float, _followed(float)),
    "type": _class_like(type, _type),
    "len": _followed(len),
    "min": _followed(min),
    "max": _followed(max),
    "isinstance": _isinstance,
    "issubclass": lambda kind, kinds: issubclass(real_class(kind), real_class(kinds)),
    "id": lambda value: id(trace.real(value) if (trace := wrapper()) else value),
    "print": _print,
}
REAL_BUILTINS.update({id(ours): getattr(builtins, name) for name, ours in DISGUISES.items()})
