"""One declaration of a parameter, from which its checks, documentation and file form follow."""

from __future__ import annotations

import builtins
import copy
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import (
    Any,
    Generic,
    Literal,
    NamedTuple,
    Self,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
    overload,
)

from motes._spelling import suggest
from motes.color import Color
from motes.compiler import type_of
from motes.params._domain import Domain, Value, changes, describe, finite
from motes.params._links import Link, Linkable
from motes.params._objects import pack_object, pack_peer
from motes.params._packing import Packed, Reading, pack
from motes.params._table import Table
from motes.vector import Vec2, _Pair

NumberValue: TypeAlias = float | Value
VectorValue: TypeAlias = _Pair | Value
ColorValue: TypeAlias = str | Iterable[float | Value] | Value

T = TypeVar("T")
Read = TypeVar("Read", covariant=True)
Write = TypeVar("Write", contravariant=True)

REQUIRED: Any = object()


Affects: TypeAlias = Literal[
    "inputs", "structure", "schedule", "pose", "look", "scene", "room", "nothing"
]
"""What must be brought up to date when a parameter of a running emitter changes.

| | |
|---|---|
| inputs | the numbers that kernels read, and the kernels too if the value takes another form |
| structure | the kernels, which see it only through a `derived` value |
| schedule | when particles are born |
| pose | where the emitter is, and which way it faces |
| look | how its particles are drawn |
| scene | whether, where and in what order the emitter is drawn |
| room | how many particles it may hold |
| nothing | it is read afresh whenever it is needed |
"""


class Traits(NamedTuple):
    """The part of a declaration that only motes' own classes set."""

    affects: Affects = "inputs"
    many: bool = False  # the value is a tuple of the type
    hint: str = ""  # added to an out-of-range error
    convert: Callable[[Any], Any] | None = None  # replaces the type's own check
    nests: bool = False  # `convert` may give a `Declared` object, whatever the type says
    peers: bool = False  # its emitters are only looked at: they are no children, and may name it
    late: bool = False  # added to a released class: keyword-only, and a subclass may own the name
    owner: type[Any] | None = None  # the class that first declared it


class Options(TypedDict, total=False):
    """The keywords of `Param`."""

    min: float
    max: float
    unit: str
    description: str
    choices: Sequence[str]
    optional: bool
    constant: bool
    at_birth: bool


class Param(Generic[Read, Write]):
    """A parameter of a behaviour or a kind: one value per emitter.

    Its type follows from the default: a number (always a float), a pair (`Vec2`), three or four
    numbers or a `Gradient` (`Color`), a bool, a string, a `Table` or a shape. Give `type` where
    there is no default, or it is `None`, or it would mislead: `Param("red", type=Color)`,
    `Param(type=Emitter)`. `type=int` makes a whole number that is fixed when tracing, as strings
    are, so that `range()` can take it. `type=object` holds anything of the game's own.

    min, max: limits for a number, or for each axis of a vector.
    unit, description: for `help()`, the reference and the editor.
    choices: the strings allowed.
    optional: also allow `None`.
    constant: refuse `Range`, `Curve` and the other values.
    at_birth: it is only read in `spawn`, so refuse curves.
    """

    @overload
    def __init__(self: Param[bool, bool], default: bool, **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(self: Param[float, Any], default: float, **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(self: Param[str, Any], default: str, **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(
        self: Param[Vec2, Any], default: tuple[NumberValue, NumberValue], **options: Unpack[Options]
    ) -> None: ...
    @overload
    def __init__(self: Param[Table, Any], default: Table, **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(
        self: Param[Any, Any],
        default: object = ...,
        *,
        type: builtins.type[Any] | None = None,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(
        self, default: Any = REQUIRED, *, type: Any = None, **options: Unpack[Options]
    ) -> None:
        for option in options.keys() - Options.__annotations__.keys():
            raise TypeError(
                f"Param has no option {option!r}{suggest(option, Options.__annotations__)}"
            )
        self.name = "the default"
        self.type: builtins.type[Any] = type or infer_type(default)
        self.min, self.max = options.get("min", -math.inf), options.get("max", math.inf)
        self.unit, self.description = options.get("unit", ""), options.get("description", "")
        self.choices = tuple(options.get("choices", ()))
        self.optional = options.get("optional", False) or default is None
        self.constant, self.at_birth = (
            options.get("constant", False),
            options.get("at_birth", False),
        )
        self.default = default
        self._traits = Traits()

    def _declare(self, owner: builtins.type[Any], name: str) -> None:
        self.name = name
        self._traits = self._traits._replace(owner=self._traits.owner or owner)
        self._domain = Domain(self.type, self.min, self.max, self._traits.hint)
        if not self.required:
            self.default = self._check(self.default)
        facts = [] if self.required else [f"default {describe(self.default)}"]
        if self.unit:
            facts.append(self.unit)
        facts += self._domain.bounds
        if self.choices:
            facts.append(f"one of {', '.join(self.choices)}")
        self.__doc__ = f"{self.description} ({'; '.join(facts) or 'required'})".strip()

    def _with_default(self, default: Any) -> Self:
        twin = copy.copy(self)
        twin.default = default
        return twin

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    def __repr__(self) -> str:
        return f"<Param {self.name}: {self.__doc__}>"

    @overload
    def __get__(self, instance: None, owner: Any = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: Any = None) -> Read: ...
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else instance._values[self.name]

    def __set__(self, instance: Any, value: Write) -> None:
        instance._set(self.name, value)

    def _accepts(self, value: Any) -> bool:
        try:
            self._check(value)
        except (TypeError, ValueError):
            return False
        return True

    def _check(self, value: Any) -> Any:
        if value is None and self.optional:
            return None
        if not self._traits.many:
            return self._check_one(value)
        if not isinstance(value, Iterable) or isinstance(value, str | Linkable):
            raise TypeError(f"{self.name} must be a list of {self.type.__name__}s, not {value!r}")
        return tuple(map(self._check_one, value))

    def _check_one(self, value: Any) -> Any:
        name, kind = self.name, self.type
        if self._traits.convert is not None:
            return self._traits.convert(value)
        if kind in (float, Vec2, Color):
            return self._check_quantity(value)
        if kind is int:
            if not finite(value, name).is_integer():
                raise TypeError(f"{name} must be a whole number, not {value!r}")
            return int(self._domain.within(value, name))
        if kind is bool and type_of(value) == "bool":
            return bool(value)
        if kind is Table and not isinstance(value, Table):
            try:
                return Table(value)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{name}: {error}") from None
        if hasattr(kind, "_coerce"):
            value = kind._coerce(value)
        if not isinstance(value, kind):
            wanted = "True or False" if kind is bool else f"of type {kind.__name__}"
            called = isinstance(value, type) and issubclass(value, kind)
            hint = f"; write {value.__name__}() to make one" if called else ""
            raise TypeError(f"{name} must be {wanted}, not {value!r}{hint}")
        if self.choices and value not in self.choices:
            raise ValueError(f"{name} cannot be {value!r}{suggest(value, self.choices)}")
        return value

    def _check_quantity(self, value: Any) -> Any:
        checked = self._domain.check(value, self.name)
        if self.constant and not isinstance(checked, float | Vec2 | Color):
            raise TypeError(f"{self.name} must be a constant, not {value!r}")
        if self.at_birth and changes(checked):
            hint = f" ({self._traits.hint})" if self._traits.hint else ""
            raise TypeError(f"{self.name} is read once, so it cannot follow a curve{hint}")
        return checked

    def _pack(self, value: Any) -> Packed:
        if self._traits.many and value is not None:
            parts = list(map(pack_peer if self._traits.peers else pack_value, value))
            return pack(_read_many, labels(map(type, value)), parts=parts)
        if self.type in (float, Vec2, Color) and isinstance(value, float | tuple | Value):
            return self._domain.pack(value)
        if self._traits.convert is None and _is_outside(value, self.type):
            return pack_object(value)
        return pack_value(value)


AnyParam = TypeVar("AnyParam", bound=Param[Any, Any])


def with_traits(param: AnyParam, **traits: Any) -> AnyParam:
    """The same parameter, given some of the `Traits`."""
    param._traits = param._traits._replace(**traits)
    return param


def traits_of(param: Param[Any, Any]) -> Traits:
    return param._traits


def check_value(param: Param[Any, Any], value: Any) -> Any:
    """The value in its normal form, or an error that names the parameter."""
    return param._check(value)


def refined(param: Param[Any, Any], other: Param[Any, Any]) -> Param[Any, Any]:
    """A declaration with another's default and text, and the tighter of their limits."""
    twin = param._with_default(other.default)
    twin.min, twin.max = max(param.min, other.min), min(param.max, other.max)
    twin.unit, twin.description = other.unit or param.unit, other.description or param.description
    return twin


def labels(classes: Iterable[type[Any]]) -> tuple[str, ...]:
    """A name for each item that stays the same when items of other classes come and go."""
    seen: Counter[str] = Counter()
    names = []
    for cls in classes:
        seen[kind := cls.__name__] += 1
        names.append(kind if seen[kind] == 1 else f"{kind}#{seen[kind]}")
    return tuple(names)


def infer_type(value: Any) -> type[Any]:
    if isinstance(value, Value):
        return infer_type(value._parts[0])
    if (number := type_of(value)) is not None:
        return bool if number == "bool" else float
    is_object = isinstance(value, str | Table) or hasattr(value, "_is_family")
    sized = hasattr(value, "__len__") and not is_object
    if sized and len(value) in (2, 3, 4) and not hasattr(value, "topleft"):  # not a pygame Rect
        return Vec2 if len(value) == 2 else Color
    for kind in reversed(type(value).__mro__):  # so that any shape can replace a Circle
        if kind in (str, Table) or vars(kind).get("_is_family"):
            return kind
    if value is None:
        return float
    raise TypeError(
        "a Param's default must be a number, a pair, a colour, a bool, a string, a Table, a shape "
        "or an Emitter; without one, give its type, as in Param(type=Shape), "
        "or Param(type=object) for an object of your own"
        + ("" if value is REQUIRED else f". This is {value!r}")
    )


def _is_outside(value: Any, declared: type[Any]) -> bool:
    """Whether it is an object of the game's, which is shared and read afresh at each step."""
    if value is None or isinstance(value, str | int | float | Linkable | Value | Table):
        return False
    if isinstance(value, tuple):
        return not (len(value) in (2, 3, 4) and all(map(type_of, value))) or _has_names(value)
    return declared is object or not hasattr(value, "_pack")


def _has_names(value: tuple[Any, ...]) -> bool:
    return type(value) not in (tuple, Vec2, Color)


def pack_value(value: Any) -> Packed:
    """Pack a checked value by its own type."""
    if isinstance(value, bool):
        return pack(_read_bool, ints=[value])
    if value is None or isinstance(value, str | int):
        return pack(_read_detail, value)
    if isinstance(value, Linkable):
        return pack(_read_link, links=(value,))
    if isinstance(value, Value | float | tuple):
        domain = Domain(infer_type(value))
        return domain.pack(domain.check(value, "a derived value"))
    packed: Packed = value._pack()
    return packed


def _read_bool(reading: Reading) -> Any:
    return reading.number(0, "bool")


def _read_detail(reading: Reading) -> Any:
    return reading.detail


def _read_link(reading: Reading) -> Link:
    return Link(reading.link)


def _read_many(reading: Reading) -> tuple[Any, ...]:
    return tuple(reading.parts(reading.detail))
