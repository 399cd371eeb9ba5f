"""The motes effect file: its text, and the images and tables that lie beside it."""

from __future__ import annotations

import hashlib
import io
import os
import re
import tomllib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from motes._atomic import replacing
from motes.formats._document import from_data, to_data
from motes.formats._errors import MAX_BYTES, MAX_DEPTH, MAX_EMITTERS, MAX_FRAMES, EffectError
from motes.formats._layout import text_of
from motes.formats._quantities import Place, PlacedError
from motes.formats._source import Source
from motes.images import BUILT_IN_SPRITES, Sprite, as_sprite
from motes.params import Table
from motes.simulation import Effect, Emitter

_INLINE_ENTRIES = 1024
_HAND_WRITTEN_BYTES = 100_000
# tomllib takes quadratic time and memory over the parts of a dotted key.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"\.(?:{_PART}\.){{{MAX_DEPTH}}}")
_EMITTER = re.compile(r"\n[ \t]*+\[\[[ \t]*+emitter[ \t]*+]]")
_KEY = re.compile(r"""(?<![\w-])[\w-]++(?=["']?[ \t]*=)""")


def read_toml(content: bytes, source: Source, kinds: Iterable[type]) -> Effect:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise EffectError(f"line {line}: this is not UTF-8 text, as TOML must be") from None
    if _LONG_KEY.search(text):
        raise EffectError(f"the nesting is deeper than the limit of {MAX_DEPTH}")
    if next(islice(_EMITTER.finditer(text), MAX_EMITTERS, None), None):  # before a long parse
        raise EffectError(f"there are more emitters than the limit of {MAX_EMITTERS:,}")
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        raise EffectError(f"not valid TOML: {error}") from None
    try:
        return from_data(data, kinds, source)
    except PlacedError as error:
        line = _line_of(error.place, text)
        raise EffectError(f"line {line}: {error}" if line else str(error)) from None


def _line_of(place: Place, text: str) -> int:
    """The line nearest to a place, or 0. tomllib keeps none, so each key is made to carry its."""
    lines = enumerate(text.split("\n"), 1)
    marked = "\n".join(
        _KEY.sub(rf"\g<0>-at-{n}", line) if "=" in line else line for n, line in lines
    )
    number = 0
    with suppress(ValueError, LookupError, TypeError):
        node: Any = tomllib.loads(marked)
        for step in place:
            if isinstance(step, str) and step not in node:
                step = {key.rpartition("-at-")[0]: key for key in node}[step]
                number = int(step.rpartition("-")[2])
            node = node[step]
            if isinstance(node, dict) and node:
                number = int(next(iter(node)).partition("-at-")[2] or number)
    return number


def write_toml(effect: Effect | Emitter, path: Path) -> None:
    companions = _Companions(path)
    content = text_of(companions.replace_objects(to_data(effect), 0), _earlier_text(path)).encode()
    if len(content) > MAX_BYTES or content.count(b"\n[[emitter]]") > MAX_EMITTERS:
        raise EffectError(
            f"a file holds at most {MAX_EMITTERS:,} emitters and {MAX_BYTES >> 20} MB"
        )
    with ExitStack() as files:  # which finishes the effect's own file last
        for target, data in {path: content, **companions.files}.items():
            files.enter_context(replacing(target)).write_bytes(data)


def _earlier_text(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size < _HAND_WRITTEN_BYTES:
            return path.read_text("utf-8-sig")
    return ""


class _Companions:
    """Files are named after their content, so that none that an earlier save needs is changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[Path, bytes] = {}

    def replace_objects(self, data: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise EffectError(f"the nesting is deeper than the limit of {MAX_DEPTH}")
        if isinstance(data, dict):
            return {key: self.replace_objects(item, depth + 1) for key, item in data.items()}
        if isinstance(data, list):
            return [self.replace_objects(item, depth + 1) for item in data]
        if isinstance(data, Sprite):
            return self.image(data)
        return self.table(data.array) if isinstance(data, Table) else data

    def image(self, sprite: Sprite) -> Any:
        origin = sprite.source
        if isinstance(origin, str):
            return origin
        if origin is not None and (origin.is_file() or sprite.frames is as_sprite("dot").frames):
            with suppress(ValueError):  # on another drive
                name = Path(os.path.relpath(origin, self.path.parent.resolve())).as_posix()
                return f"./{name}" if name in BUILT_IN_SPRITES else name
        parts = sprite.parts
        if len(parts or sprite.frames) > MAX_FRAMES:
            raise EffectError(f"an image has more frames than the limit of {MAX_FRAMES:,}")
        names = [self.image(part) for part in parts] or list(map(self.png, sprite.frames))
        return names if len(names) > 1 else names[0]

    def png(self, pixels: Any) -> str:
        from PIL import Image

        buffer = io.BytesIO()
        Image.fromarray(pixels).save(buffer, "PNG")
        return self.add(buffer.getvalue(), ".png")

    def table(self, array: Any) -> Any:
        if array.size > _INLINE_ENTRIES:
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            return self.add(buffer.getvalue(), ".npy")
        if array.dtype.kind == "f":  # the shortest decimals that give the same float32
            array = array.astype(str).astype(float)
        return array.tolist()

    def add(self, content: bytes, suffix: str) -> str:
        name = f"{self.path.stem}-{hashlib.sha256(content).hexdigest()[:8]}{suffix}"
        self.files[self.path.with_name(name)] = content
        return name
