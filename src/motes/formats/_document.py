"""Effects as plain data, and back. Everything here follows from the `Param` declarations.

The data is what a TOML file holds, except that images and tables may still be objects.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from motes._spelling import suggest
from motes.compiler import warn
from motes.formats._errors import (
    MAX_BEHAVIORS,
    MAX_DEPTH,
    MAX_EMITTERS,
    MAX_FRAMES,
    EffectError,
    EffectWarning,
    brief,
)
from motes.formats._quantities import Place, PlacedError, read_quantity, write_quantity
from motes.formats._source import BadImageError, Source
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import (
    BUILT_IN_GROUPS,
    Declared,
    Param,
    Table,
    changed_values,
    check_value,
    params_of,
    traits_of,
    values_of,
)
from motes.particles import OWN_PARAMS, Behavior, Flipbook, Particle, Settings, StandardParticle
from motes.shapes import Shape
from motes.simulation import Effect, Emitter, hold, points_up, settings_of

FORMAT = 1
Data = dict[str, Any]
AnyDeclared = TypeVar("AnyDeclared", bound=Declared)

_TEXT = (str, Sprite, Emitter)  # for these "none" could be a real value, so None is written false


import_module("motes.behaviors")  # which registers them
BUILT_IN: dict[str, type[Declared]] = {cls.__name__: cls for cls in BUILT_IN_GROUPS}
"""Every class that a file can name unaided: kinds, behaviours, shapes, `Burst` and the like."""


def to_data(effect: Effect | Emitter) -> Data:
    """Only what differs from the defaults. Warns of callbacks and targets, which are left out."""
    if isinstance(effect, Emitter):  # whose numbers are in the convention of its world, if any
        effect = Effect(effect, y_up=points_up(effect))
    writer = _Writer(effect.emitters)
    return {
        "format": FORMAT,
        **({"y_up": True} if effect.y_up else {}),
        "emitter": [writer.emitter(emitter) for emitter in effect.emitters],
    }


def from_data(
    data: Mapping[str, Any], kinds: Iterable[type] = (), source: Source | None = None
) -> Effect:
    """`source` is the file that relative paths start from. A mistake raises `EffectError`."""
    return _Reader(named_classes(kinds), source or Source(Path("effect"))).effect(data)


def named_classes(kinds: Iterable[type]) -> dict[str, type[Declared]]:
    own: dict[str, type[Declared]] = {}
    for cls in [kinds] if isinstance(kinds, type) else kinds:
        if not (isinstance(cls, type) and issubclass(cls, Declared)):
            raise TypeError(f"kinds takes a list of kind and behaviour classes, not {cls!r}")
        if own.setdefault(cls.__name__, cls) is not cls:
            raise ValueError(f"kinds has two classes named {cls.__name__}")
    return BUILT_IN | own


def _usual_class(param: Param[Any, Any]) -> type[Any]:
    """The class that needs no `type`."""
    return Flipbook if param.type is Sprite else param.type


def _launches_along_normal(kind: type[Particle], along_normal: object) -> bool:
    """Whether the default of `angle` is 0, as it is for `Emitter(along_normal=True)`."""
    return (
        along_normal is True
        and params_of(kind).get("angle") is params_of(StandardParticle)["angle"]
    )


def _set_aside(values: Data, clashing: Iterable[str], under: str) -> Data:
    """Move the names that would mean something else into a table of their own."""
    aside = {name: values.pop(name) for name in clashing if name in values}
    return values | {under: aside} if aside else values


class _Writer:
    def __init__(self, emitters: tuple[Emitter, ...]) -> None:
        self.emitters = emitters
        self.classes: dict[str, type] = {}

    def emitter(self, emitter: Emitter) -> Data:
        kind, settings = settings_of(emitter).params, settings_of(emitter)
        params, own = changed_values(kind), changed_values(settings)
        del own["params"]
        if _launches_along_normal(type(kind), settings.along_normal):
            params["angle"] = values_of(kind)["angle"]
            if params["angle"] == 0:
                del params["angle"]
        own = _set_aside(self.values(settings, own), params_of(kind), "settings")
        data = {"name": own.pop("name")} if "name" in own else {}
        if type(kind) is not StandardParticle:
            data["kind"] = self.class_name(type(kind))
        last = {"behaviors": own.pop("behaviors")} if "behaviors" in own else {}
        return data | own | _set_aside(self.values(kind, params), ["settings"], "params") | last

    def class_name(self, cls: type) -> str:
        name = cls.__name__
        if name not in self.classes and BUILT_IN.get(name, cls) is not cls:
            warn(f"{name} has a built-in's name: load the file with kinds=[{name}]", EffectWarning)
        if self.classes.setdefault(name, cls) is not cls:
            raise EffectError(f"the effect uses two classes named {name}; rename one of them")
        return name

    def values(self, owner: Declared, values: Data) -> Data:
        data = {}
        for name, value in values.items():
            try:
                data[name] = self.value(params_of(owner)[name], value)
            except TypeError:
                warn(f"{name} is not saved: a file cannot hold {brief(value)}", EffectWarning)
        return data

    def value(self, param: Param[Any, Any], value: Any) -> Any:
        if value is None:
            return False if param.type in _TEXT else "none"
        if param.type is object:
            raise TypeError
        if isinstance(value, Sprite | Table):
            return value
        if isinstance(value, Emitter):
            name = settings_of(value).name
            unique = name and sum(settings_of(other).name == name for other in self.emitters) == 1
            return name if unique else self.emitters.index(value) + 1
        if isinstance(value, Declared):
            cls = type(value)
            data = {} if cls is _usual_class(param) else {"type": self.class_name(cls)}
            values = self.values(value, changed_values(value))
            return data | _set_aside(values, ["type", "params"], "params")
        if traits_of(param).many and issubclass(param.type, Declared | Emitter):
            return [self.value(param, item) for item in value]
        return write_quantity(value)


@contextmanager
def _blaming(place: Place) -> Iterator[None]:
    try:
        yield
    except PlacedError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise PlacedError(str(error), place) from None


def _table(data: Any, place: Place) -> Data:
    if not isinstance(data, Mapping):
        raise PlacedError(f"expected a table such as {{ key = value }}, not {brief(data)}", place)
    return dict(data)


class _Reader:
    def __init__(self, classes: dict[str, type[Declared]], source: Source) -> None:
        self.classes, self.source = classes, source
        self.built: dict[int, Emitter] = {}
        self.unfinished: list[int] = []

    def effect(self, data: Mapping[str, Any]) -> Effect:
        version = data.get("format")
        if type(version) is not int or version < 1:
            found = "" if version is None else f", not format = {brief(version)}"
            raise PlacedError(f"a motes effect file starts with format = 1{found}", ("format",))
        if version > FORMAT:
            raise EffectError(
                f"the file is in format {version}, which is newer than this version of motes can "
                f"read (format {FORMAT}); upgrade motes"
            )
        known = ("format", "y_up", "emitter")
        for name in data:
            if name not in known:
                hint = "; it belongs under [[emitter]]"
                misplaced = name in OWN_PARAMS or name in params_of(StandardParticle)
                hint = hint if misplaced else suggest(name, known)
                raise PlacedError(f"unknown name {brief(name)}{hint}", (name,))
        tables = data.get("emitter")
        if not isinstance(tables, list):
            raise EffectError("each emitter starts with a line [[emitter]], and this file has none")
        if len(tables) > MAX_EMITTERS:
            raise EffectError(f"there are more emitters than the limit of {MAX_EMITTERS:,}")
        self.tables = [_table(table, ("emitter", index)) for index, table in enumerate(tables)]
        self.names = [self.name_of(table, ("emitter", i)) for i, table in enumerate(self.tables)]
        emitters = [self.emitter(index) for index in range(len(tables))]
        with _blaming(("y_up",)):
            return Effect(*emitters, y_up=data.get("y_up", False))

    def kind_of(self, table: Data, place: Place) -> type[Particle]:
        return self.class_named(table.get("kind", "StandardParticle"), Particle, (*place, "kind"))

    def name_of(self, table: Data, place: Place) -> Any:
        own = _table(table.get("settings", {}), (*place, "settings"))
        taken = "name" in params_of(self.kind_of(table, place))
        return own.get("name", None if taken else table.get("name"))

    def class_named(self, name: Any, family: type[Any], place: Place) -> type[Any]:
        fitting = {
            key: cls
            for key, cls in self.classes.items()
            if issubclass(cls, family) and not (family is Behavior and issubclass(cls, Particle))
        }
        if isinstance(name, str) and name in fitting:
            return fitting[name]
        noun = {Particle: "kind", Behavior: "behaviour"}.get(family, family.__name__.lower())
        hint = suggest(str(name)[:80].title(), fitting)
        own = " (pass a class of your own to load in kinds=)" * issubclass(family, Behavior)
        raise PlacedError(f"unknown {noun} {brief(name)}{hint}{own}", place)

    def emitter(self, index: int) -> Emitter:
        if index in self.built:
            return self.built[index]
        self.unfinished.append(index)
        place, table = ("emitter", index), dict(self.tables[index])
        kind = self.kind_of(table, place)
        table.pop("kind", None)
        params = self.values(kind, table.pop("params", {}), (*place, "params"), params_of(kind))
        own = self.values(Emitter, table.pop("settings", {}), (*place, "settings"), OWN_PARAMS)
        for name, value in self.values(Emitter, table, place, OWN_PARAMS | params_of(kind)).items():
            (params if name in params_of(kind) else own)[name] = value
        if _launches_along_normal(kind, own.get("along_normal")):
            params.setdefault("angle", 0)
        if self.source.image is not None:
            params["image"] = self.source.image
        emitter = self.built[index] = Emitter.__new__(Emitter)
        with _blaming(place):
            hold(emitter, Settings(_made(kind, params), **own))
        self.unfinished.pop()
        return emitter

    def values(
        self, owner: type, data: Any, place: Place, params: Mapping[str, Param[Any, Any]]
    ) -> Data:
        values = {}
        for name, item in _table(data, place).items():
            if name not in params:
                message = f"{owner.__name__} has no parameter {brief(name)}"
                raise PlacedError(message + suggest(name[:80], params), (*place, name))
            if name == "image" and owner is Emitter and self.source.image is not None:
                continue
            with _blaming((*place, name)):
                values[name] = self.value(params[name], item, (*place, name))
                check_value(params[name], values[name])  # here, so that the error has its place
        return values

    def value(self, param: Param[Any, Any], data: Any, place: Place) -> Any:
        if param.type is object:
            raise ValueError(f"{param.name} can only be set from Python")
        if param.optional and (data is False if param.type in _TEXT else data == "none"):
            return None
        if not (traits_of(param).many and issubclass(param.type, Declared | Emitter)):
            return self.item(param, data, place)
        if not isinstance(data, list):
            raise TypeError(f"{param.name} is a list: start each with [[emitter.{param.name}]]")
        if param.type is Behavior and len(data) > MAX_BEHAVIORS:
            raise ValueError(f"there are more behaviours than the limit of {MAX_BEHAVIORS}")
        return [self.item(param, item, (*place, index)) for index, item in enumerate(data)]

    def item(self, param: Param[Any, Any], data: Any, place: Place) -> Any:
        if len(place) + len(self.unfinished) > MAX_DEPTH:
            raise ValueError(f"the nesting is deeper than the limit of {MAX_DEPTH}")
        if isinstance(data, Sprite | Table):
            return data
        if param.type is Emitter:
            return self.link(data)
        if param.type is Sprite and not (traits_of(param).nests and isinstance(data, Mapping)):
            return self.image(data)
        if param.type is Table and isinstance(data, str):
            return self.array(data)
        if issubclass(_usual_class(param), Declared):
            return self.object(_usual_class(param), _table(data, place), place)
        if param.type is float and isinstance(data, list) and not traits_of(param).many:
            raise TypeError(
                f"{param.name} takes a number, not a list; to vary it, write "
                f"{{ range = {brief(data)} }} or {{ curve = {brief(data)} }}"
            )
        return data if param.type is Table else read_quantity(data, place)

    def object(self, cls: type[Declared], table: Data, place: Place) -> Declared:
        if "type" in table:
            cls = self.class_named(table.pop("type"), cls, (*place, "type"))
        elif cls in (Behavior, Shape):
            example = "Circle" if cls is Shape else "Bounce"
            raise PlacedError(f'a type is needed, such as type = "{example}"', place)
        values = self.values(cls, table.pop("params", {}), (*place, "params"), params_of(cls))
        values |= self.values(cls, table, place, params_of(cls))
        with _blaming(place):
            return _made(cls, values)

    def link(self, data: Any) -> Emitter:
        if type(data) is int and 1 <= data <= len(self.tables):
            index = data - 1
        elif isinstance(data, str) and self.names.count(data) == 1:
            index = self.names.index(data)
        elif isinstance(data, str) and data in self.names:
            raise ValueError(f"several emitters are named {brief(data)}")
        else:
            names = [name for name in self.names if isinstance(name, str)]
            raise ValueError(f"no emitter is named {brief(data)}{suggest(str(data)[:80], names)}")
        if index in self.unfinished:
            raise ValueError(f"sub-emitters cannot form a cycle, as {brief(data)} would")
        return self.emitter(index)

    def image(self, data: Any) -> Sprite:
        if isinstance(data, list):
            if len(data) > MAX_FRAMES:
                raise ValueError(f"there are more frames than the limit of {MAX_FRAMES:,}")
            return as_sprite([self.image(frame) for frame in data])
        if isinstance(data, Sprite) or (isinstance(data, str) and data in BUILT_IN_SPRITES):
            return as_sprite(data)
        if not isinstance(data, str):
            raise TypeError(f"an image is a built-in sprite's name or a path, not {brief(data)}")
        path = self.source.folder / data.replace("\\", "/")
        if not path.suffix and not self.source.depend_on(path):
            raise ValueError(f"unknown image {brief(data)}{suggest(data[:80], BUILT_IN_SPRITES)}")
        try:
            return self.source.sprite(path)
        except BadImageError as trouble:
            dot = self.source.soft_dot(data, trouble)
            return Sprite(dot.frames, path.absolute(), dot.natural_width)  # saving keeps the path

    def array(self, name: str) -> Any:
        path = self.source.folder / name.replace("\\", "/")
        if not self.source.depend_on(path):
            raise ValueError(f"the table {brief(name)} is missing")
        try:
            return np.lib.format.open_memmap(path, mode="r")
        except Exception:  # a damaged header can fail in the tokeniser, the parser or the mapping
            raise ValueError(f"the table {brief(name)} is not a NumPy .npy file") from None


def _made(cls: type[AnyDeclared], values: Data) -> AnyDeclared:
    """A file holds the parameters, which a user's own `__init__` need not take as they are."""
    made = cls.__new__(cls)
    Declared.__init__(made, **values)
    return made
