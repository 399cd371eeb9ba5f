"""A recipe as Python source that builds the same effect."""

from __future__ import annotations

import base64
import builtins
import io
import keyword
import re
import textwrap
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import motes
from motes._kinds_file import module_of
from motes.formats import Recipe, is_grid
from motes.images import Sprite, as_sprite
from motes.params import (
    Choice,
    Curve,
    Frozen,
    Product,
    Ref,
    Sum,
    Table,
    Value,
    curve_options,
    describe,
    even_times,
    operands_of,
    params_of,
    traits_of,
)
from motes.particles import StandardParticle
from motes.simulation import Effect, Emitter

_WIDTH = 80
_LONGEST_LITERAL = 256  # entries of a table

_UNPACK = '''def unpack(text):
    """An array, from its compressed .npy file."""
    return numpy.load(io.BytesIO(zlib.decompress(base64.b64decode(text))))
'''


def as_python(recipe: Recipe) -> str:
    """A module that leaves the effect in the variable `effect`."""
    return _PythonPrinter(recipe).module()


def value_as_python(value: Any) -> str:
    """An expression for one value, which refers to no emitter."""
    return _PythonPrinter(Recipe())._source(value)


def _bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    items = list(items)
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= _WIDTH and "\n" not in line:
        return line
    if all(len(item) < 24 and "=" not in item for item in items):
        kept_whole = " ".join(f"{item},".replace(" ", "\0") for item in items)
        body = textwrap.fill(kept_whole, _WIDTH, break_on_hyphens=False).replace("\0", " ")
    else:
        body = "\n".join(f"{item}," for item in items)
    return f"{opening}\n{textwrap.indent(body, '    ')}\n{closing}"


def _without_peers(node: Frozen) -> dict[str, Any]:
    params = params_of(node.cls)
    return {name: v for name, v in node.given().items() if not traits_of(params[name]).peers}


def _import(module: str, names: set[str]) -> str:
    if not all(part.isidentifier() for part in module.split(".")):  # such as my-kinds.py
        return "\n".join(f"{name} = __import__({module!r}).{name}" for name in sorted(names))
    listed = _bracketed("(", sorted(names), ")")
    return f"from {module} import " + (listed if "\n" in listed else listed[1:-1])


class _PythonPrinter:
    """A printer of one recipe as a module, which gathers the imports and data that it needs."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._imports: defaultdict[str, set[str]] = defaultdict(set)
        self._taken = {"effect", "unpack", "numpy", "io", "zlib", "base64"}
        self._taken |= {*dir(builtins), *keyword.kwlist}
        self._variables: dict[int, str] = {}
        self._arrays: dict[int, str] = {}
        self._grids: dict[str, str] = {}
        self._data: list[str] = []
        self._statements: list[str] = []

    def module(self) -> str:
        arguments = [self._emitter(key) for key in self._recipe.emitters]
        for key in self._recipe.emitters:
            self._name_peers(key)
        if self._recipe.y_up:
            arguments.append("y_up=True")
        if self._recipe.filters:
            arguments += self._keywords({"filters": self._recipe.filters})
        last = f"effect = {self._call(Effect, arguments)}"
        head = ["\n".join(_import(*item) for item in sorted(self._imports.items()))]
        if self._data:
            modules = "import base64\nimport io\nimport zlib\n\nimport numpy"
            head = [modules, *head, f"\n{_UNPACK}", *self._data]
        return "\n\n".join([*head, *self._statements, last]) + "\n"

    def _class(self, cls: type[Any]) -> str:
        name = cls.__name__
        module = "motes" if getattr(motes, name, None) is cls else module_of(cls)
        self._imports[module].add(name)
        return name

    def _call(self, cls: type[Any], arguments: Iterable[str]) -> str:
        return _bracketed(f"{self._class(cls)}(", arguments, ")")

    def _variable(self, wanted: str) -> str:
        stem = re.sub(r"[^a-z0-9]+", "_", wanted.lower()).strip("_")[:40]
        stem = stem if stem[:1].isalpha() else f"emitter_{stem}".rstrip("_")
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name

    def _keywords(self, values: dict[str, Any]) -> list[str]:
        return [f"{name}={self._source(value)}" for name, value in values.items()]

    def _emitter(self, key: int) -> str:
        if key in self._variables:
            return self._variables[key]
        kind, own, params = self._recipe.arguments(key)
        shadowed = {name: own.pop(name) for name in list(own) if name in params_of(kind.cls)}
        if "along_normal" in shadowed:  # which is set later, and so implies nothing
            params = kind.given()
        last = {"behaviors": own.pop("behaviors")} if "behaviors" in own else {}
        arguments = [] if kind.cls is StandardParticle else [self._class(kind.cls)]
        call = self._call(Emitter, arguments + self._keywords(own | params | last))
        variable = self._variables[key] = self._variable(self._recipe.title(key))
        later = [f"{variable}.settings.{name} = {self._source(v)}" for name, v in shadowed.items()]
        self._statements.append("\n".join([f"{variable} = {call}", *later]))
        return variable

    def _name_peers(self, key: int) -> None:
        """Once every emitter exists, since two may name each other."""
        for address, node in self._recipe.emitters[key].walk():
            steps = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in address)
            for name in node.given().keys() - _without_peers(node).keys():
                peers = self._source(node[name])
                self._statements.append(f"{self._variables[key]}{steps}.{name} = {peers}")

    def _source(self, value: Any) -> str:
        if isinstance(value, Ref):
            return self._emitter(value.key)
        if is_grid(value) and value["name"]:
            return self._grid(value)
        if isinstance(value, Frozen):
            return self._call(value.cls, self._keywords(_without_peers(value)))
        if isinstance(value, Value):
            return self._value(value)
        if isinstance(value, Sprite):
            return self._sprite(value)
        if isinstance(value, Table):
            return self._call(Table, [self._table(value)])
        if type(value) is tuple:
            items = [self._source(item) for item in value]
            if all(isinstance(item, float | Value) for item in value) and len(value) > 1:
                return _bracketed("(", items, ")")
            return _bracketed("[", items, "]")
        if isinstance(value, str) and '"' not in value and "'" not in value:
            return f'"{repr(value)[1:-1]}"'
        return describe(value).replace("'", '"') if isinstance(value, tuple) else describe(value)

    def _grid(self, grid: Frozen) -> str:
        """Those of one name are one, and so need a variable."""
        if (name := grid["name"]) not in self._grids:
            call = self._call(grid.cls, self._keywords(grid.given()))
            self._grids[name] = self._variable(name)
            self._statements.append(f"{self._grids[name]} = {call}")
        return self._grids[name]

    def _value(self, value: Value) -> str:
        operands = operands_of(value)
        parts = [self._source(part) for part in operands]
        if isinstance(value, Sum | Product) and any(isinstance(p, Value) for p in operands):
            return f"({parts[0]} {'+' if isinstance(value, Sum) else '*'} {parts[1]})"
        if isinstance(value, Choice) and value.weights:
            parts += self._keywords({"weights": value.weights})
        if isinstance(value, Curve):
            if value.times != even_times(len(parts), value.ease):
                stops = (f"{describe(t)}: {v}" for t, v in zip(value.times, parts, strict=True))
                parts = [_bracketed("{", stops, "}")]
            parts += self._keywords(curve_options(value))
        return self._call(type(value), parts)

    def _sprite(self, sprite: Sprite) -> str:
        if isinstance(sprite.source, Path) and sprite.frames is as_sprite("dot").frames:
            return '"dot"'  # which stands in for a file that could not be read
        if isinstance(sprite.source, str) or (sprite.source and sprite.source.is_file()):
            return self._source(str(sprite.source))
        if sprite.parts:
            return self._source(sprite.parts)
        return self._packed(sprite, sprite.frames, "pixels")

    def _table(self, table: Table) -> str:
        def literal(entries: Any) -> str:
            if isinstance(entries, list):
                return _bracketed("[", map(literal, entries), "]")
            return repr(entries)

        if table.array.size > _LONGEST_LITERAL:
            return self._packed(table, table.array, "table")
        return literal(table.array.tolist())

    def _packed(self, owner: object, array: NDArray[Any], wanted: str) -> str:
        if id(owner) not in self._arrays:
            file = io.BytesIO()
            np.save(file, array)
            text = base64.b64encode(zlib.compress(file.getvalue())).decode()
            lines = "".join(f'    "{text[at : at + 92]}"\n' for at in range(0, len(text), 92))
            self._arrays[id(owner)] = self._variable(wanted)
            self._data.append(f"{self._arrays[id(owner)]} = unpack(\n{lines})")
        return self._arrays[id(owner)]
