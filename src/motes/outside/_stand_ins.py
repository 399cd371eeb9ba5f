"""What a method is handed, while it is traced, in the place of outside numbers and objects.

Each forwards all that is done with it to a `Follower`, which decides what that means.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from motes.compiler import FollowedNumber, Number, Type, type_of
from motes.outside._reads import Read

BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "matmul": operator.matmul,
    "truediv": operator.truediv,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "divmod": divmod,
    "pow": operator.pow,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "lshift": operator.lshift,
    "rshift": operator.rshift,
}
OPERATORS: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": function for name, function in BINARY.items()},
    **{f"__{name}__": getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")},
    **{f"__{name}__": getattr(operator, name) for name in ("neg", "pos", "abs", "invert")},
    **{f"__{name}__": getattr(math, name) for name in ("trunc", "floor", "ceil")},
    "__round__": round,
}
REFLECTED = {f"__r{name}__": function for name, function in BINARY.items()}
IN_PLACE = tuple(f"__i{name}__" for name in BINARY)
CONVERSIONS: dict[str, Callable[..., Any]] = {
    "__float__": float,
    "__int__": int,
    "__index__": operator.index,
    "__hash__": hash,
    "__str__": str,
    "__repr__": repr,
    "__format__": format,
    "__len__": len,
}
"""Python insists on a plain result from these, so the graph comes to depend on it."""

_OTHERS = "bool call iter reversed next getitem setitem delitem contains enter exit"
_SPECIAL = (*OPERATORS, *REFLECTED, *IN_PLACE, *CONVERSIONS, *(f"__{n}__" for n in _OTHERS.split()))


class Keeper(Protocol):
    """A `Follower`, as its stand-ins see it."""

    def special(self, stand_in: Any, name: str, arguments: Any, keywords: Any) -> Any: ...
    def attribute(self, stand_in: Any, name: str) -> Any: ...
    def assign(self, stand_in: Any, name: str, value: Any) -> None: ...
    def compute(self, function: Callable[..., Any], *operands: Any) -> Any: ...
    def number_as_input(self, read: Read, type: Type) -> Any: ...


class Original:
    """What a stand-in stands for."""

    def __init__(self, keeper: Keeper, read: Read, value: Any, is_own: bool = False) -> None:
        self.keeper, self.read, self.value = keeper, read, value
        self.is_own = is_own  # made by the method, which may therefore change it
        self.receiver: Any = None  # of a method written in C, the stand-in that it was taken from
        # What the path being run has done to it. The real object is left alone.
        self.written: dict[str, Any] = {}
        self.contents: Any = None  # of a container that was changed


class StandIn:
    """The base of all stand-ins. `isinstance` sees the class of the real thing as well."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return original_of(self).keeper.attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        original_of(self).keeper.assign(self, name, value)

    def __delattr__(self, name: str) -> None:
        original_of(self).keeper.assign(self, name, None)


def original_of(stand_in: Any) -> Original:
    base: Any = type if issubclass(type(stand_in), type) else object
    original: Original = base.__getattribute__(stand_in, "_original")
    return original


def is_stand_in(value: Any) -> bool:
    return issubclass(type(value), StandIn)


def _forwarding(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return original_of(self).keeper.special(self, name, arguments, keywords)

    return method


def _number_operator(function: Callable[..., Any], reflected: bool) -> Callable[..., Any]:
    def method(self: Any, *others: Any) -> Any:
        if others and (isinstance(others[0], Number) or not type_of(others[0])):
            return NotImplemented  # the other operand has its own way with a plain number
        operands = (*others, self) if reflected else (self, *others)
        return original_of(self).keeper.compute(function, *operands)

    return method


class OutsideNumber(StandIn, FollowedNumber):
    """A plain number whose value is left open.

    Arithmetic among plain numbers is done by Python, at each step, just as it is written. Only on
    meeting a particle's value does the result become a 32-bit input, as a constant would.
    It is no subclass of `float`, as C code would then take its value unseen.
    """

    __slots__ = ("_original",)

    def as_number(self, type: Type) -> Any:
        return original_of(self).keeper.number_as_input(original_of(self).read, type)

    def compute(self, function: Callable[..., Any], *operands: Any) -> Any:
        return original_of(self).keeper.compute(function, *operands)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return original_of(self).keeper.special(self, "__array_ufunc__", (ufunc, *inputs), options)


for _name, _function in (OPERATORS | REFLECTED).items():
    setattr(OutsideNumber, _name, _number_operator(_function, _name in REFLECTED))
for _name in (*CONVERSIONS.keys() - {"__len__"}, "__bool__"):
    setattr(OutsideNumber, _name, _forwarding(_name))


class _ClassStandIn(StandIn, type):
    """Stands for a class, and is one, as `match` and `isinstance` require."""

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, original_of(cls).value)

    def __subclasscheck__(cls, other: type) -> bool:
        real = original_of(other).value if is_stand_in(other) else other
        return issubclass(real, original_of(cls).value)


@functools.lru_cache(maxsize=256)
def _class_for(real: type) -> type:
    """A class with just the special methods of the real one, so that it passes the same tests."""
    present = [n for n in _SPECIAL if any(vars(base).get(n) for base in real.__mro__)]
    members: dict[str, Any] = {name: _forwarding(name) for name in present}
    if issubclass(real, type):
        members["__getitem__"] = _forwarding("__getitem__")
        return type(real.__name__, (_ClassStandIn,), members)
    if "__getitem__" in members and "__len__" in members:
        members.setdefault("__iter__", _forwarding("__iter__"))
    if hasattr(real, "__array_ufunc__"):
        members["__array_ufunc__"] = OutsideNumber.__array_ufunc__
    kind = type(real.__name__, (StandIn,), {**members, "__slots__": ("_original",)})
    for family in (Sequence, Mapping):  # for `match`
        if issubclass(real, family):
            family.register(kind)
    return kind


def stand_in_for(original: Original, is_number: bool = False) -> Any:
    kind: Any = OutsideNumber if is_number else _class_for(type(original.value))  # type: ignore[arg-type]
    if issubclass(kind, type):
        return type.__new__(kind, original.value.__name__, (), {"_original": original})
    stand_in = object.__new__(kind)
    object.__setattr__(stand_in, "_original", original)
    return stand_in
