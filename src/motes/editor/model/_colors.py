"""The colours that are offered as swatches and as palettes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from motes.color import Color, as_color
from motes.editor.model._quantities import contents
from motes.filters import MAX_COLORS
from motes.formats import Recipe
from motes.images import as_sprite
from motes.params import Frozen, Value


def _colors(codes: str) -> tuple[Color, ...]:
    return tuple(as_color(f"#{code}") for code in codes.split())


SWATCHES = _colors("""
    ffffff fff3b0 ffd9a8 ffc2c2 ffc8f4 d9c8ff b8ecff b8ffe4 e2ffb8 c9ccd4
    8a8f9c ffd23c ff9226 f03c32 f050c8 9256ff 3cb4ff 28e0b4 8ce032 a8744a
    000000 b8860b b4460f 86141e 7c1a70 3c1e96 1e46b4 0c6e6e 28701e 3b3e47
""")
"""Rows of ten: pale, full and deep."""

NEUTRALS = _colors("ffffff b4bac8 666c80 22242f")

PALETTES = {
    "Fire": _colors("fffbe0 ffd23c ff9226 e0401e 86141e 3a2a30"),
    "Ice": _colors("ffffff c4f2ff 6ccfff 2f86e8 2a449c 1c2050"),
    "Magic": _colors("ffffff ffc8f4 f06ad8 a43ce0 5a28a8 281850"),
    "Poison": _colors("f8ffd0 c4f04c 6cc434 2c8a44 16503c 14282c"),
    "Greys": NEUTRALS,
}


def colors_in(recipe: Recipe) -> list[Color]:
    """Those that the effect names, each once and opaque."""
    nodes = recipe.emitters.values()
    tints = tuple(node["params"]["color"] for node in nodes)  # which may be white by default
    found = _colors_within((tints, *nodes, *recipe.filters))
    return list(dict.fromkeys(color._replace(a=255.0) for color in found if color.a))


def _colors_within(value: Any) -> Iterator[Color]:
    if isinstance(value, Color):
        if all(isinstance(channel, float | int) for channel in value):
            yield value
    elif isinstance(value, Frozen):
        yield from _colors_within(tuple(value.values.values()))
    elif isinstance(value, Value) or type(value) is tuple:
        for part in contents(value):
            yield from _colors_within(part)


def palette_of(path: Path) -> tuple[Color, ...]:
    """The opaque colours of an image, in reading order."""
    pixels = as_sprite(path).frames.reshape(-1, 4)
    pixels = pixels[pixels[:, 3] == 255]
    firsts = np.sort(np.unique(pixels.view(np.uint32), return_index=True)[1])
    if not 1 <= len(firsts) <= MAX_COLORS:
        raise ValueError(
            f"a palette has 1 to {MAX_COLORS} colours, but {path.name} has {len(firsts):,}"
        )
    return tuple(as_color(pixel) for pixel in pixels[firsts].tolist())
