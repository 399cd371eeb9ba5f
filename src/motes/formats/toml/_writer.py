"""Prints a recipe as an effect file, with the images and tables that must lie beside it."""

from __future__ import annotations

import hashlib
import io
import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from motes._atomic import patiently, refuse_replacing, replacing
from motes._optional import needed_for
from motes.compiler import warn
from motes.formats.common._errors import (
    MAX_BYTES,
    MAX_EMITTERS,
    MAX_FRAMES,
    EffectError,
    EffectWarning,
    brief,
    check_depth,
    check_limit,
)
from motes.formats.common._recipe import Recipe
from motes.formats.toml._file import sniff
from motes.formats.toml._layout import text_of
from motes.formats.toml._reader import BUILT_IN, FORMAT, TEXT_TYPES, Data, usual_class
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import Declared, Frozen, Param, Ref, Table, params_of, traits_of, write_quantity
from motes.particles import Settings, StandardParticle
from motes.shapes import Targets
from motes.simulation import Emitter

_INLINE_ENTRIES = 1024


def write(recipe: Recipe, path: Path, origins: Iterable[Path]) -> None:
    """Only what differs from the defaults. Warns of callbacks and targets, which are left out."""
    check_limit(len(recipe.emitters), MAX_EMITTERS, "emitters")
    printer = _TomlPrinter(recipe, path)
    data = {"format": FORMAT, "y_up": True} if recipe.y_up else {"format": FORMAT}
    emitters = [printer.emitter(key) for key in recipe.emitters]
    check_depth(_depth_of(emitters))
    earlier = _earlier_text(path)
    new = {file: held for file, held in printer.companions.items() if not _holds(file, held)}
    refuse_replacing(new if earlier is not None else [path, *new], origins)
    filters = {"filter": list(map(printer.filter, recipe.filters))} if recipe.filters else {}
    content = text_of({**data, "emitter": emitters, **filters}, earlier or "").encode()
    if len(content) > MAX_BYTES:
        raise EffectError(f"a file holds at most {MAX_BYTES >> 20} MB")
    with ExitStack() as files:  # which finishes the effect's own file last
        for target, written in {path: content, **new}.items():
            files.enter_context(replacing(target)).write_bytes(written)


def _depth_of(data: Any) -> int:
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return 1 + max(map(_depth_of, items), default=0)


def _earlier_text(path: Path) -> str | None:
    """None unless there is a motes file. If there is one but it cannot be read, this raises."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        return None
    content = patiently(path.read_bytes)
    if path.resolve().suffix.lower() != ".toml" and not sniff(content.removeprefix(BOM_UTF8)):
        return None
    return content.decode("utf-8-sig", "replace")


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _set_aside(values: Data, clashing: Iterable[str], under: str) -> Data:
    """Move the names that would mean something else into a table of their own."""
    aside = {name: values.pop(name) for name in clashing if name in values}
    return values | {under: aside} if aside else values


def _can_be_saved(item: Any) -> bool:
    """Without its targets a behaviour would do something else, so it is left out with them."""
    if isinstance(item, Frozen) and any(isinstance(v, Targets) for v in item.values.values()):
        problem = "a file cannot hold Targets of the game's own objects"
        warn(f"{item.cls.__name__} is not saved: {problem}", EffectWarning)
        return False
    return True


class _TomlPrinter:
    """A printer of one recipe's emitters, as the plain data that TOML holds."""

    def __init__(self, recipe: Recipe, path: Path) -> None:
        self.recipe, self.path = recipe, path
        self.classes: dict[str, type] = {}
        self.companions: dict[Path, bytes] = {}

    def emitter(self, key: int) -> Data:
        kind, own, params = self.recipe.arguments(key)
        own = _set_aside(self.values(Settings, own), params_of(kind.cls), "settings")
        params = _set_aside(self.values(kind.cls, params), ["settings"], "params")
        first = {"name": own.pop("name")} if "name" in own else {}
        if kind.cls is not StandardParticle:
            first["kind"] = self.class_name(kind.cls)
        last = {"behaviors": own.pop("behaviors")} if "behaviors" in own else {}
        return first | own | params | last

    def filter(self, node: Frozen) -> Data:
        return {"type": self.class_name(node.cls)} | self.values(node.cls, node.given())

    def class_name(self, cls: type) -> str:
        name = cls.__name__
        if name not in self.classes and BUILT_IN.get(name, cls) is not cls:
            warn(f"{name} has a built-in's name: load the file with kinds=[{name}]", EffectWarning)
        if self.classes.setdefault(name, cls) is not cls:
            raise EffectError(f"the effect uses two classes named {name}; rename one of them")
        return name

    def values(self, owner: type[Declared], values: Data) -> Data:
        data = {}
        for name, value in values.items():
            try:
                data[name] = self.value(params_of(owner)[name], value)
            except TypeError:
                warn(f"{name} is not saved: a file cannot hold {brief(value)}", EffectWarning)
        return data

    def value(self, param: Param[Any, Any], value: Any) -> Any:
        if value is None:
            return False if param.type in TEXT_TYPES else "none"
        if param.type is object or isinstance(value, Targets):  # one of shapes would be Frozen
            raise TypeError
        if isinstance(value, Sprite):
            return self.image(value)
        if isinstance(value, Table):
            return self.table(value.array)
        if isinstance(value, Ref):
            name, emitters = self.recipe[value.key, "name"], self.recipe.emitters
            unique = name and sum(other["name"] == name for other in emitters.values()) == 1
            return name if unique else list(emitters).index(value.key) + 1
        if isinstance(value, Frozen):
            data = {} if value.cls is usual_class(param) else {"type": self.class_name(value.cls)}
            values = self.values(value.cls, value.given())
            return data | _set_aside(values, ["type", "params"], "params")
        if traits_of(param).many and issubclass(param.type, Declared | Emitter):
            return [self.value(param, item) for item in value if _can_be_saved(item)]
        return write_quantity(value)

    def image(self, sprite: Sprite) -> Any:
        origin = sprite.source
        if isinstance(origin, str):
            return origin
        if origin is not None and (origin.is_file() or sprite.frames is as_sprite("dot").frames):
            with suppress(ValueError):  # on another drive
                name = Path(os.path.relpath(origin, self.path.parent.resolve())).as_posix()
                return f"./{name}" if name in BUILT_IN_SPRITES else name
        check_limit(len(sprite.parts or sprite.frames), MAX_FRAMES, "frames")
        names = [self.image(part) for part in sprite.parts] or list(map(self.png, sprite.frames))
        return names if len(names) > 1 else names[0]

    def png(self, pixels: Any) -> str:
        with needed_for("Saving an effect's image"):
            from PIL import Image

        buffer = io.BytesIO()
        Image.fromarray(pixels).save(buffer, "PNG")
        return self.companion(buffer.getvalue(), ".png")

    def table(self, array: Any) -> Any:
        if array.size > _INLINE_ENTRIES:
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            return self.companion(buffer.getvalue(), ".npy")
        if array.dtype.kind == "f":  # the shortest decimals that give the same float32
            array = array.astype(str).astype(float)
        return array.tolist()

    def companion(self, content: bytes, suffix: str) -> str:
        """Named after its content, so that none that an earlier save needs is changed."""
        name = f"{self.path.stem}-{hashlib.sha256(content).hexdigest()[:8]}{suffix}"
        self.companions[self.path.with_name(name)] = content
        return name
