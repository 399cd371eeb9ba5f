"""An effect as immutable data, so that undoing is going back to an earlier value."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from motes.params import Declared, changed_values, check_value, packed, params_of
from motes.particles import Settings
from motes.simulation import Effect, Emitter, hold, settings_of

Address: TypeAlias = tuple[Any, ...]
"""An emitter's key, then parameter names and list indices: `(2, "behaviors", 0, "radius")`."""


@dataclass(frozen=True)
class Ref:
    """Stands for an emitter of the same recipe."""

    key: int


@dataclass(frozen=True)
class Node:
    """A `Declared` object: its class, and the values that are not its defaults.

    A value whose parameter the class has lost is kept, in case a reload brings it back.
    """

    cls: type[Declared]
    values: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.default(name)

    def default(self, name: str) -> Any:
        return freeze(params_of(self.cls)[name].default, {})

    def given(self) -> dict[str, Any]:
        """The values that the class takes, in the order that it declares them."""
        return {name: self.values[name] for name in params_of(self.cls) if name in self.values}

    def with_value(self, name: str, value: Any) -> Node:
        param = params_of(self.cls)[name]
        if not any(isinstance(item, Node | Ref) for item in items_of(value)):
            value = check_value(param, value)
        values = {**self.values, name: value}
        if not param.required and value == self.default(name):
            del values[name]
        return Node(self.cls, values)

    def walk(self, address: Address = ()) -> Iterator[tuple[Address, Node]]:
        """This node and all within it, each with its address."""
        yield address, self
        for name in self.cls._nesting:
            value = self[name]
            if isinstance(value, Node):
                yield from value.walk((*address, name))
            elif type(value) is tuple:
                for index, item in enumerate(value):
                    if isinstance(item, Node):
                        yield from item.walk((*address, name, index))

    @functools.cached_property
    def links(self) -> list[int]:
        """The keys of the emitters that it refers to, at any depth."""
        values = (value for _, node in self.walk() for value in node.given().values())
        return [item.key for value in values for item in items_of(value) if isinstance(item, Ref)]


def items_of(value: Any) -> tuple[Any, ...]:
    return value if type(value) is tuple else (value,)


def freeze(value: Any, keys: Mapping[Emitter, int]) -> Any:
    if isinstance(value, Declared):
        return Node(type(value), {n: freeze(v, keys) for n, v in changed_values(value).items()})
    if isinstance(value, Emitter) and value in keys:
        return Ref(keys[value])
    if type(value) is tuple:
        return tuple(freeze(item, keys) for item in value)
    return value


def thaw(value: Any, emitter_of: Callable[[int], Emitter]) -> Any:
    if isinstance(value, Node):
        built = value.cls.__new__(value.cls)  # a class's own __init__ may take other arguments
        Declared.__init__(built, **{n: thaw(v, emitter_of) for n, v in value.given().items()})
        return built
    if isinstance(value, Ref):
        return emitter_of(value.key)
    if type(value) is tuple:
        return tuple(thaw(item, emitter_of) for item in value)
    return value


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, Node):
        value = Node(value.cls, {name: _mapped(v, change) for name, v in value.values.items()})
    elif type(value) is tuple:
        value = tuple(_mapped(item, change) for item in value)
    return change(value)


def _replaced(holder: Any, address: Address, value: Any) -> Any:
    if not address:
        return value
    step = address[0]
    inner = _replaced(holder[step], address[1:], value)
    if isinstance(holder, Node):
        return holder.with_value(step, inner)
    return (*holder[:step], inner, *holder[step + 1 :])


@dataclass(frozen=True, eq=False)
class Recipe:
    """Each emitter's `Settings` in drawing order, under a key that outlasts edits."""

    emitters: Mapping[int, Node] = field(default_factory=dict)
    y_up: bool = False

    @classmethod
    def of(cls, effect: Effect) -> Recipe:
        keys = {emitter: key for key, emitter in enumerate(effect.emitters)}
        return cls({key: freeze(settings_of(e), keys) for e, key in keys.items()}, effect.y_up)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Recipe)
            and self.y_up == other.y_up
            and list(self.emitters.items()) == list(other.emitters.items())
        )

    def __getitem__(self, address: Address) -> Any:
        value: Any = self.emitters
        for step in address:
            value = value[step]
        return value

    def with_value(self, address: Address, value: Any) -> Recipe:
        key = address[0]
        node = _replaced(self.emitters[key], address[1:], value)
        return replace(self, emitters={**self.emitters, key: node})

    def mapped(self, change: Callable[[Any], Any]) -> Recipe:
        """With every value and node, from the inside out, passed through `change`."""
        return replace(self, emitters={k: _mapped(n, change) for k, n in self.emitters.items()})

    def title(self, key: int) -> str:
        name: str = self.emitters[key]["name"]
        return name or f"Emitter {list(self.emitters).index(key) + 1}"

    def parents(self, key: int) -> list[int]:
        return [parent for parent, node in self.emitters.items() if key in node.links]

    def build_emitters(self) -> dict[int, Emitter]:
        """Raises whatever the engine would for these values."""
        built: dict[int, Emitter] = {}

        def emitter_of(key: int, ancestors: tuple[int, ...] = ()) -> Emitter:
            if key in ancestors:
                names = " -> ".join(map(self.title, (*ancestors[ancestors.index(key) :], key)))
                raise ValueError(f"sub-emitters cannot form a cycle, as these would: {names}")
            if key not in built:
                settings: Settings = thaw(
                    self.emitters[key], lambda child: emitter_of(child, (*ancestors, key))
                )
                built[key] = Emitter.__new__(Emitter)
                hold(built[key], settings)
            return built[key]

        emitters = {key: emitter_of(key) for key in self.emitters}
        for emitter in emitters.values():
            packed(settings_of(emitter))  # which checks what is derived
        return emitters

    def build(self) -> Effect:
        return Effect(*self.build_emitters().values(), y_up=self.y_up)
