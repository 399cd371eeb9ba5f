"""Declared objects as immutable data: the one tree that files, the editor and printers share."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from motes.params._declared import Declared
from motes.params._links import Linkable

AnyDeclared = TypeVar("AnyDeclared", bound=Declared)

Address: TypeAlias = tuple[Any, ...]
"""An emitter's key, then parameter names and list indices: `(2, "behaviors", 0, "radius")`."""


@dataclass(frozen=True)
class Ref:
    """A link to an emitter, by its key."""

    key: int


@dataclass(frozen=True)
class Frozen:
    """A `Declared` object as a node of the tree: its class, and the values that are not defaults.

    A value whose parameter the class has lost is kept, in case a reload brings it back.
    """

    cls: type[Declared]
    values: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.default(name)

    def default(self, name: str) -> Any:
        return freeze(self.cls._params[name].default, {})

    def given(self) -> dict[str, Any]:
        """The values that the class takes, in the order that it declares them."""
        return {name: self.values[name] for name in self.cls._params if name in self.values}

    def with_value(self, name: str, value: Any) -> Frozen:
        param = self.cls._params[name]
        if not any(isinstance(item, Frozen | Ref) for item in _items_of(value)):
            value = param._check(value)
        values = {**self.values, name: value}
        if not param.required and value == self.default(name):
            del values[name]
        return Frozen(self.cls, values)

    def walk(self, address: Address = ()) -> Iterator[tuple[Address, Frozen]]:
        """This node and all within it, each with its address."""
        yield address, self
        for name in self.cls._nesting:
            value = self[name]
            if isinstance(value, Frozen):
                yield from value.walk((*address, name))
            elif type(value) is tuple:
                for index, item in enumerate(value):
                    if isinstance(item, Frozen):
                        yield from item.walk((*address, name, index))

    @functools.cached_property
    def links(self) -> list[int]:
        """The keys of the emitters that it gives birth in, at any depth. Peers are not such."""
        return [
            item.key
            for _, node in self.walk()
            for name, value in node.given().items()
            if not node.cls._params[name]._traits.peers
            for item in _items_of(value)
            if isinstance(item, Ref)
        ]


def _items_of(value: Any) -> tuple[Any, ...]:
    return value if type(value) is tuple else (value,)


def freeze(value: Any, keys: Mapping[Any, int]) -> Any:
    """Any value as data. The emitters in `keys` become `Ref`s."""
    if isinstance(value, Declared):
        if (values := value._to_freeze()) is None:
            return value
        return Frozen(type(value), {name: freeze(each, keys) for name, each in values.items()})
    if isinstance(value, Linkable) and value in keys:
        return Ref(keys[value])
    if type(value) is tuple:
        return tuple(freeze(item, keys) for item in value)
    return value


def thaw(value: Any, emitters: Mapping[int, Linkable]) -> Any:
    """New objects from frozen data, whose `Ref`s are keys of `emitters`."""
    if isinstance(value, Frozen):
        return construct(value.cls, {n: thaw(v, emitters) for n, v in value.given().items()})
    if isinstance(value, Ref):
        return emitters[value.key]
    if type(value) is tuple:
        return tuple(thaw(item, emitters) for item in value)
    return value


def construct(cls: type[AnyDeclared], values: Mapping[str, Any]) -> AnyDeclared:
    """An object with these parameters, which its class's own `__init__` need not take."""
    made = cls.__new__(cls)
    Declared.__init__(made, **values)
    return made


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Frozen data with every value and node, from the inside out, passed through `change`."""
    if isinstance(value, Frozen):
        value = Frozen(value.cls, {name: mapped(v, change) for name, v in value.values.items()})
    elif type(value) is tuple:
        value = tuple(mapped(item, change) for item in value)
    return change(value)


def replaced(holder: Any, address: Address, value: Any) -> Any:
    """Frozen data with another value at an address within it."""
    if not address:
        return value
    step = address[0]
    inner = replaced(holder[step], address[1:], value)
    if isinstance(holder, Frozen):
        return holder.with_value(step, inner)
    return (*holder[:step], inner, *holder[step + 1 :])
