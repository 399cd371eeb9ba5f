"""An effect from a file's plain data. Everything here follows from the `Param` declarations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from motes._built_ins import built_in_classes
from motes._spelling import suggest
from motes.filters import Filter, as_filters
from motes.formats.common._errors import (
    MAX_BEHAVIORS,
    MAX_EMITTERS,
    MAX_FRAMES,
    EffectError,
    brief,
    check_depth,
    check_limit,
)
from motes.formats.common._recipe import implied_params
from motes.formats.common._shared_grids import share_grids
from motes.formats.common._source import BadImageError, SourceFile
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import (
    Declared,
    Param,
    Place,
    PlacedError,
    Table,
    check_value,
    construct,
    family,
    params_of,
    read_quantity,
    traits_of,
)
from motes.particles import OWN_PARAMS, Behavior, Flipbook, Particle, Settings, StandardParticle
from motes.shapes import Shape, Targets
from motes.simulation import Effect, Emitter, hold

FORMAT = 1
Data = dict[str, Any]

TEXT_TYPES = (str, Sprite, Emitter)
"""For these "none" could be a real value, so None is written false."""

BUILT_IN: dict[str, type[Declared]] = built_in_classes()
"""Every class that a file can name unaided: kinds, behaviours, shapes, `Burst` and the like."""


def usual_class(param: Param[Any, Any]) -> type[Any]:
    """The class that needs no `type`."""
    return Flipbook if param.type is Sprite else param.type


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


def effect_from(data: Data, source: SourceFile) -> Effect:
    """A mistake raises `EffectError`."""
    version = data.get("format")
    if type(version) is not int or version < 1:
        found = "" if version is None else f", not format = {brief(version)}"
        raise PlacedError(f"a motes effect file starts with format = 1{found}", ("format",))
    if version > FORMAT:
        raise EffectError(
            f"the file is in format {version}, which is newer than this version of motes can "
            f"read (format {FORMAT}); upgrade motes"
        )
    known = ("format", "y_up", "emitter", "filter")
    for name in data:
        if name not in known:
            hint = "; it belongs under [[emitter]]"
            misplaced = name in OWN_PARAMS or name in params_of(StandardParticle)
            hint = hint if misplaced else suggest(name, known)
            raise PlacedError(f"unknown name {brief(name)}{hint}", (name,))
    tables = data.get("emitter")
    if not isinstance(tables, list):
        raise EffectError("each emitter starts with a line [[emitter]], and this file has none")
    check_limit(len(tables), MAX_EMITTERS, "emitters")
    reader = _TomlReader(tables, source)
    labels = {}
    for index, emitter in enumerate(reader.emitters):
        hold(emitter, reader.settings(index))
        labels[emitter] = reader.names[index] or f"emitter[{index + 1}]"
    with _blaming(()):
        family(reader.emitters, labels)
        share_grids(reader.emitters)
    with _blaming(("filter",)):
        filters = reader.filters(data.get("filter", []))
    with _blaming(("y_up",)):
        return Effect(*reader.emitters, y_up=data.get("y_up", False), filters=filters)


class _TomlReader:
    """A maker of emitters from a file's data, which knows the place of each mistake."""

    def __init__(self, tables: list[Any], source: SourceFile) -> None:
        self.classes, self.source = BUILT_IN | source.kinds, source
        self.tables = [_table(table, ("emitter", index)) for index, table in enumerate(tables)]
        self.names = [self.name_of(table, ("emitter", i)) for i, table in enumerate(self.tables)]
        self.emitters = [Emitter.__new__(Emitter) for _ in tables]  # for links to name

    def kind_of(self, table: Data, place: Place) -> type[Particle]:
        return self.class_named(table.get("kind", "StandardParticle"), Particle, (*place, "kind"))

    def name_of(self, table: Data, place: Place) -> Any:
        own = _table(table.get("settings", {}), (*place, "settings"))
        taken = "name" in params_of(self.kind_of(table, place))
        return own.get("name", None if taken else table.get("name"))

    def class_named(self, name: Any, base: type[Any], place: Place) -> type[Any]:
        classes = {key: cls for key, cls in self.classes.items() if issubclass(cls, base)}
        if base is Behavior:
            classes = {key: cls for key, cls in classes.items() if not issubclass(cls, Particle)}
        if isinstance(name, str) and name in classes:
            return classes[name]
        noun = {Particle: "kind", Behavior: "behaviour"}.get(base, base.__name__.lower())
        hint = suggest(str(name)[:80].title(), classes)
        if issubclass(base, Behavior):
            hint += " (pass a class of your own to load in kinds=)"
        raise PlacedError(f"unknown {noun} {brief(name)}{hint}", place)

    def settings(self, index: int) -> Settings:
        place, table = ("emitter", index), dict(self.tables[index])
        kind = self.kind_of(table, place)
        table.pop("kind", None)
        params = self.values(kind, table.pop("params", {}), (*place, "params"), params_of(kind))
        own = self.values(Emitter, table.pop("settings", {}), (*place, "settings"), OWN_PARAMS)
        for name, value in self.values(Emitter, table, place, OWN_PARAMS | params_of(kind)).items():
            (params if name in params_of(kind) else own)[name] = value
        params = implied_params(kind, own.get("along_normal")) | params
        if self.source.image is not None:
            params["image"] = self.source.image
        with _blaming(place):
            return Settings(construct(kind, params), **own)

    def filters(self, tables: Any) -> tuple[Filter, ...]:
        if not isinstance(tables, list):
            raise TypeError("each filter starts with a line [[filter]]")
        placed = [(table, ("filter", index)) for index, table in enumerate(tables)]
        return as_filters([self.object(Filter, _table(*each), each[1]) for each in placed])

    def values(
        self, owner: type, data: Any, place: Place, params: Mapping[str, Param[Any, Any]]
    ) -> Data:
        values = {}
        for name, item in _table(data, place).items():
            if name not in params:
                message = f"{owner.__name__} has no parameter {brief(name)}"
                raise PlacedError(message + suggest(name[:80], params), (*place, name))
            if name == "image" and owner is Emitter and self.source.image is not None:
                self.leave_unread(item)
                continue
            with _blaming((*place, name)):
                values[name] = self.value(params[name], item, (*place, name))
                check_value(params[name], values[name])  # here, so that the error has its place
        return values

    def value(self, param: Param[Any, Any], data: Any, place: Place) -> Any:
        if param.type is object:
            raise ValueError(f"{param.name} can only be set from Python")
        if param.optional and (data is False if param.type in TEXT_TYPES else data == "none"):
            return None
        if not (traits_of(param).many and issubclass(param.type, Declared | Emitter)):
            return self.item(param, data, place)
        if not isinstance(data, list):
            raise TypeError(f"{param.name} is a list: start each with [[emitter.{param.name}]]")
        if param.type is Behavior:
            check_limit(len(data), MAX_BEHAVIORS, "behaviours")
        return [self.item(param, item, (*place, index)) for index, item in enumerate(data)]

    def item(self, param: Param[Any, Any], data: Any, place: Place) -> Any:
        check_depth(len(place))
        if param.type is Emitter:
            return self.link(data)
        if param.type is Sprite and not (traits_of(param).nests and isinstance(data, Mapping)):
            return self.image(data)
        if param.type is Table and isinstance(data, str):
            return self.array(data)
        if param.type is Shape and isinstance(data, list) and not traits_of(param).many:
            return Targets(self.value(params_of(Targets)["things"], data, place))
        if traits_of(param).nests and isinstance(data, Mapping) and data.get("type") == "Targets":
            return self.object(Targets, dict(data), place)
        if issubclass(usual_class(param), Declared):
            return self.object(usual_class(param), _table(data, place), place)
        if param.type is float and isinstance(data, list) and not traits_of(param).many:
            raise TypeError(
                f"{param.name} takes a number, not a list; to vary it, write "
                f"{{ range = {brief(data)} }} or {{ curve = {brief(data)} }}"
            )
        return data if param.type is Table else read_quantity(data, place)

    def object(self, cls: type[Declared], table: Data, place: Place) -> Declared:
        if "type" in table:
            cls = self.class_named(table.pop("type"), cls, (*place, "type"))
        elif cls in (Behavior, Shape, Filter):
            example = "Circle" if cls is Shape else "Bloom" if cls is Filter else "Bounce"
            raise PlacedError(f'a type is needed, such as type = "{example}"', place)
        values = self.values(cls, table.pop("params", {}), (*place, "params"), params_of(cls))
        values |= self.values(cls, table, place, params_of(cls))
        with _blaming(place):
            return construct(cls, values)

    def link(self, data: Any) -> Emitter:
        if type(data) is int and 1 <= data <= len(self.tables):
            return self.emitters[data - 1]
        if isinstance(data, str) and data in self.names:
            if self.names.count(data) > 1:
                raise ValueError(f"several emitters are named {brief(data)}")
            return self.emitters[self.names.index(data)]
        names = [name for name in self.names if isinstance(name, str)]
        raise ValueError(f"no emitter is named {brief(data)}{suggest(str(data)[:80], names)}")

    def image(self, data: Any) -> Sprite:
        if isinstance(data, list):
            check_limit(len(data), MAX_FRAMES, "frames")
            return as_sprite([self.image(frame) for frame in data])
        if not isinstance(data, str):
            raise TypeError(f"an image is a built-in sprite's name or a path, not {brief(data)}")
        if data in BUILT_IN_SPRITES:
            return as_sprite(data)
        path = self.path_of(data)
        if not path.suffix and not self.source.depend_on(path):
            raise ValueError(f"unknown image {brief(data)}{suggest(data[:80], BUILT_IN_SPRITES)}")
        try:
            return self.source.sprite(path)
        except BadImageError as trouble:
            dot = self.source.soft_dot(data, trouble)
            return Sprite(dot.frames, path.absolute(), dot.natural_width)  # saving keeps the path

    def leave_unread(self, image: Any) -> None:
        """Note the files of an image that the caller replaces, as they are still the effect's."""
        image = image.get("image") if isinstance(image, Mapping) else image
        if isinstance(image, list):
            for frame in image:
                self.leave_unread(frame)
        elif isinstance(image, str):
            self.source.depend_on(self.path_of(image))

    def path_of(self, name: str) -> Path:
        return self.source.folder / name.replace("\\", "/")

    def array(self, name: str) -> Any:
        path = self.path_of(name)
        if not self.source.depend_on(path):
            raise ValueError(f"the table {brief(name)} is missing")
        try:
            with self.source.opening(path):
                return np.lib.format.open_memmap(path, mode="r")
        except PermissionError as error:
            raise ValueError(f"the table {brief(name)} cannot be read: {error.strerror}") from None
        except Exception:  # a damaged header can fail in the tokeniser, the parser or the mapping
            raise ValueError(f"the table {brief(name)} is not a NumPy .npy file") from None
