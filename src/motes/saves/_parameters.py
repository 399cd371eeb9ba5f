"""Emitters' parameters in a saved game.

Numbers and values have the form that they have in effect files. Kinds, behaviours, shapes, images
and tables are each listed once and referred to by number, so what was shared is shared again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from motes._spelling import brief
from motes.grids import Grid, lodging_of
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import (
    Declared,
    Param,
    Table,
    construct,
    params_of,
    read_quantity,
    traits_of,
    values_of,
    write_quantity,
)
from motes.particles import Particle, Settings, default_angle, follow_normal
from motes.saves._document import JsonObject, SavedNumber
from motes.saves._game_things import GameThings
from motes.shapes import Targets, holds_shapes
from motes.simulation import Emitter, hold, label_of, loaded_from, set_loaded_from, settings_of

_PLAIN = (str, bool, int, float)
_MOST_CELLS = 2**28
_NATURAL_WIDTH = SavedNumber("width", low=1e-6)


class ParameterWriter:
    """A writer of emitters' settings, and of the lists that they refer to."""

    def __init__(self, emitters: Iterable[Emitter], things: GameThings) -> None:
        self.emitters = list(emitters)  # it grows, as links lead to emitters that are in no world
        self.numbers = {emitter: number for number, emitter in enumerate(self.emitters)}
        self.lists: dict[str, list[Any]] = {"objects": [], "images": [], "tables": []}
        self._things, self._label = things, ""
        self._references: dict[int, dict[str, int]] = {}

    def number_of(self, emitter: Emitter) -> int:
        if emitter not in self.numbers:
            self.numbers[emitter] = len(self.emitters)
            self.emitters.append(emitter)
        return self.numbers[emitter]

    def grid(self, grid: Grid) -> dict[str, int]:
        reference: dict[str, int] = self._value(grid, "a grid")
        return reference

    def emitter(self, emitter: Emitter) -> dict[str, Any]:
        self._label = label_of(emitter)
        data: dict[str, Any] = {"values": self._values(settings_of(emitter))}
        if self._things.shared is not None:
            data["files"] = self._things.write_object(loaded_from(emitter), "")
        if type(emitter) is not Emitter:
            data |= self._things.write_class(type(emitter))
            if attributes := getattr(emitter, "__dict__", None):
                what = f"the attributes of each {type(emitter).__name__}"
                data["attributes"] = self._things.write_object(attributes, what)
        return data

    def _values(self, owner: Declared) -> dict[str, Any]:
        """Those that were ever given."""
        data, values = {}, values_of(owner)
        for name, param in params_of(owner).items():
            value = values[name]
            implied = name == "angle" and isinstance(owner, Particle) and _is_implied(owner)
            if value is not param.default and not implied:
                holder = self._label if isinstance(owner, Settings) else type(owner).__name__
                write = self._own_object if param.type is object else self._value
                data[name] = write(value, f"{name} of {holder}")
        return data

    def _own_object(self, value: Any, what: str) -> Any:
        if value is None or (type(value) in _PLAIN and value == value and value not in _ENDLESS):
            return value
        return self._things.write_object(value, what)

    def _value(self, value: Any, what: str) -> Any:
        if isinstance(value, Emitter):
            return {"emitter": self.number_of(value)}
        if isinstance(value, Declared | Sprite | Table):
            if id(value) not in self._references:
                self._references[id(value)] = self._list(value, what)
            return self._references[id(value)]
        if type(value) is tuple and any(isinstance(item, Declared | Emitter) for item in value):
            return [self._value(item, what) for item in value]
        try:
            return None if value is None else write_quantity(value, float)
        except TypeError:
            return self._things.write_object(value, what)

    def _list(self, value: Declared | Sprite | Table, what: str) -> dict[str, int]:
        """An object comes after those that it holds."""
        data: dict[str, Any]
        if isinstance(value, Sprite | Table) and self._things.shared is not None:
            noun = "table" if isinstance(value, Table) else "image"
            data = self._things.write_object(value, what)  # as neither ever changes
        elif isinstance(value, Table):
            noun, data = "table", {"entries": value.array}
        elif isinstance(value, Sprite):
            noun, data = "image", {"pixels": value.frames, "width": float(value.natural_width)}
            data = {"name": value.source} if isinstance(value.source, str) else data
        elif isinstance(value, Targets):
            noun, data = "object", self._targets(value, what)
        else:
            noun = "object"
            data = self._things.write_class(type(value)) | {"values": self._values(value)}
            if isinstance(value, Grid):
                arrays = {"numbers": value.array, "first_numbers": lodging_of(value).start}
                data |= {
                    name: a
                    for name, a in arrays.items()
                    if a is not None and a.view(np.int32).any()
                }
        self.lists[f"{noun}s"].append(data)
        return {noun: len(self.lists[f"{noun}s"]) - 1}

    def _targets(self, targets: Targets, what: str) -> dict[str, Any]:
        data = self._things.write_class(type(targets))
        # An empty list is one that the game means to fill, and will have to give again.
        if self._things.shared is None and holds_shapes(targets) and len(targets):
            return data | {"shapes": [self._value(shape, what)["object"] for shape in targets]}
        return data | {"things": self._things.write_object(targets, f"the Targets in {what}")}


_ENDLESS = (np.inf, -np.inf)


def _is_implied(kind: Particle) -> bool:
    return values_of(kind)["angle"] is default_angle(type(kind), True)


class ParameterReader:
    """A maker of the emitters that a document lists, with their settings and nothing more."""

    def __init__(self, document: JsonObject, things: GameThings) -> None:
        self._things, saved = things, document.sections("emitters")
        self.emitters: list[Emitter] = [object.__new__(self._class_of(each)) for each in saved]
        self.missing: dict[str, None] = {}  # parameters whose objects were left out
        self._cells = 0  # of all the grids
        self._lists: dict[str, list[Any]] = {
            "emitter": self.emitters,
            "image": self._shared_or(_image, document.sections("images")),
            "table": self._shared_or(_table, document.sections("tables")),
            "object": [],
        }
        for each in document.sections("objects"):
            self._lists["object"].append(self._object(each))
        for emitter, each in zip(self.emitters, saved, strict=True):
            settings = self._construct(Settings, each)
            hold(emitter, settings)
            set_loaded_from(emitter, things.read_object(each.section("files"), frozenset()))
            follow_normal(settings.params, False, settings.along_normal)
            if attributes := things.read_object(each.section("attributes")):
                vars(emitter).update(attributes)

    def _shared_or(
        self, read: Callable[[JsonObject], Any], saved: Iterable[JsonObject]
    ) -> list[Any]:
        return [
            self._things.read_object(each) if "shared" in each else read(each) for each in saved
        ]

    def _class_of(self, saved: JsonObject) -> type[Emitter]:
        is_own = "class" in saved or "shared" in saved
        return self._things.read_class(saved, Emitter) if is_own else Emitter

    def _object(self, saved: JsonObject) -> Any:
        cls = self._things.read_class(saved, Declared)
        if issubclass(cls, Targets):
            shared = self._things.read_object(saved.section("things"))
            with saved.blamed():
                shapes = saved.some_of("shapes", self._lists["object"])
                return construct(cls, {"things": shapes}) if shared is None else shared
        made = self._construct(cls, saved)
        if isinstance(made, Grid):
            self._fill(made, saved)
        return made

    def _fill(self, grid: Grid, saved: JsonObject) -> None:
        self._cells += grid.columns * grid.rows
        if self._cells > _MOST_CELLS:  # empty grids take no room in the data
            raise saved.error(f"the grids have over {_MOST_CELLS:,} cells in all")
        if "numbers" in saved:
            grid.array = _numbers(saved, "numbers", grid)
        if "first_numbers" in saved:
            lodging_of(grid).start = _numbers(saved, "first_numbers", grid)

    def grid(self, reference: JsonObject) -> Grid:
        if not isinstance(grid := self._referent(reference), Grid):
            raise reference.error("this is no grid")
        return grid

    def _construct(self, cls: type[Any], saved: JsonObject) -> Any:
        values, params, given = saved.section("values"), params_of(cls), {}
        for name in values:
            if name not in params:
                self._things.leave_out(f"{brief(name)} of {cls.__name__}")
                continue
            with values.blamed(name):
                given[name] = self._value(params[name], values, name)
        with saved.blamed():
            return construct(cls, given)

    def _value(self, param: Param[Any, Any], values: JsonObject, name: str) -> Any:
        data = values.data[name]
        if isinstance(data, dict) and ("left_out" in data or "shared" in data):
            if "left_out" in data and name not in self._things.objects:
                self.missing[name] = None
            otherwise = self._things.objects.get(name, None if param.required else param.default)
            return self._things.read_object(values.section(name), otherwise)
        if data is None or param.type is object:
            return data
        if isinstance(data, dict) and data.keys() & self._lists.keys():
            return self._referent(values.section(name))
        if traits_of(param).many and issubclass(param.type, Declared | Emitter):
            return [self._referent(item) for item in values.sections(name)]
        if param.type is Sprite:  # as a path would have a file read
            raise ValueError(f"expected an image, not {brief(data)}")
        return read_quantity(data, (*values.place, name))

    def _referent(self, reference: JsonObject) -> Any:
        noun = next((noun for noun in self._lists if noun in reference), "object")
        return reference.one_of(noun, self._lists[noun])


def _numbers(saved: JsonObject, name: str, grid: Grid) -> Any:
    numbers = saved.array(name)
    if numbers.shape != (grid.rows, grid.columns) or numbers.dtype != np.float32:
        raise saved.error("these are not the numbers of such a grid", name)
    return numbers


def _image(saved: JsonObject) -> Sprite:
    if "name" in saved:
        if (name := saved.get("name", str)) not in BUILT_IN_SPRITES:
            raise saved.error(f"this version of motes has no sprite {brief(name)}")
        return as_sprite(name)
    with saved.blamed():
        return Sprite(as_sprite(saved.array("pixels")).frames, None, saved.read(_NATURAL_WIDTH))


def _table(saved: JsonObject) -> Table:
    with saved.blamed():
        return Table(saved.array("entries"))
