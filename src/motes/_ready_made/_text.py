"""Words and numbers that pop up and float away.

Each letter is a particle, and a frame of a sheet. A sheet has the digits and whatever other letters
the text has, so all numbers in one style share a sprite, a texture and a place in OpenGL's atlas.
"""

from __future__ import annotations

import functools
import math
import unicodedata
from typing import Any

import numpy as np

from motes._ready_made._fonts import Typeface, typeface_of
from motes.behaviors import Mosaic
from motes.color import Color, ColorLike, as_color
from motes.compiler import type_of
from motes.images import Sprite
from motes.params import Curve, Domain, PerCycle, Range, is_drawn_once, values_within
from motes.simulation import Effect, Emitter

MAX_LETTERS = 500
MAX_TEXT_SIZE = 256

_WIDEST, _MOST_TEXELS = 4096, 1 << 23  # of a sheet
_NUMERALS = "0123456789+-.,"
_LAST_LATIN = "\u024f"
_SHARED = {"lifetime", "angle", "speed", "gravity", "drag", "spin", "rotation", "color", "alpha"}
_POP = {0: 0.35, 0.09: 1.3, 0.22: 1}  # shares of the life, and of the size


def floating_text(
    text: str | float,
    *,
    color: Any = "white",
    size: float | None = None,
    font: Any = None,
    outline: ColorLike | None = "#14101e",
    **params: Any,
) -> Effect:
    """An effect in which a text or a number pops up, rises and fades.

    `size` is the height of a digit in px: by default 16, or as a font object has it. `font` is a
    pygame or Pillow font, or the path of a font file; the built-in one has Latin letters. `color`
    multiplies the letters and their `outline`. `params` are the emitter's.
    """
    lines = _as_text(text).split("\n")
    size = None if size is None else Domain(float, 1, MAX_TEXT_SIZE).number(size, "size")
    face, zoom = typeface_of(font, size)
    rim = None if outline is None else as_color(outline, "outline")
    # Other scripts join and reorder their letters, which only a font's own library can do.
    rows = [
        list(line) if font is None or max(line, default="") <= _LAST_LATIN else [line]
        for line in lines
    ]
    used = {letter for row in rows for letter in row}
    if all(len(letter) == 1 for letter in used):
        used.update(_NUMERALS)
    sheet, places = _sheet(face, tuple(sorted(used)), rim)

    points, frames = [], []
    for number, row in enumerate(rows):
        advances = [places[letter][1] for letter in row]
        pen, y = -(sum(advances) // 2), (number - (len(rows) - 1) / 2) * face.line_height
        for letter, advance in zip(row, advances, strict=True):
            if not letter.isspace():
                points.append((pen + places[letter][2], y))
                frames.append(places[letter][0])
            pen += advance
    letters = Mosaic(np.reshape(points, (-1, 2)) / sheet.width, frames=np.array(frames), rigid=True)
    if params or any(values_within(color)):
        emitter = _emitter(sheet, zoom, params | {"color": color, "burst": len(frames)})
    else:
        emitter = _usual_emitter(sheet, zoom, as_color(color, "color"), len(frames)).copy()
    emitter.behaviors.append(letters)
    return Effect(emitter)


def _emitter(sheet: Sprite, zoom: float, params: dict[str, Any]) -> Emitter:
    pop = {time: sheet.width * zoom * share for time, share in _POP.items()}
    defaults: dict[str, Any] = {
        "name": "text",
        "image": sheet,
        "size": Curve(pop, ease="out"),
        "layer": 1,
        "lifetime": 0.9,
        "angle": PerCycle(Range(-108, -72)),
        "speed": 190,
        "drag": 5,
        "gravity": (0, -50),
        "alpha": Curve({0: 1, 0.7: 1, 1: 0}),
    }
    for name in params.keys() & _SHARED:  # one draw for all the letters, or they would differ
        if any(values_within(params[name])) and is_drawn_once(params[name]):
            params[name] = PerCycle(params[name])
    return Emitter(**defaults | params)


@functools.lru_cache(maxsize=256)
def _usual_emitter(sheet: Sprite, zoom: float, color: Color, count: int) -> Emitter:
    """A copy of it costs a fraction of a new one."""
    return _emitter(sheet, zoom, {"color": color, "burst": count})


def _as_text(text: Any) -> str:
    if isinstance(text, str):
        if len(text) > MAX_LETTERS:
            raise ValueError(f"a text has at most {MAX_LETTERS} characters, not {len(text):,}")
        return unicodedata.normalize("NFC", text.replace("\r", "").replace("\t", " "))
    if type_of(text) == "int":
        return _as_text(str(text))
    if type_of(text) == "float" and math.isfinite(text):
        return f"{round(text, 2) + 0.0:.2f}".rstrip("0").rstrip(".")
    raise TypeError(f"text must be a string or a finite number, not {text!r}")


@functools.lru_cache(maxsize=64)
def _sheet(
    face: Typeface, letters: tuple[str, ...], outline: Color | None
) -> tuple[Sprite, dict[str, tuple[int, int, int]]]:
    """The frames; and for each letter its frame, its advance, and its middle from the pen."""
    glyphs = [face.glyph(letter) for letter in letters]
    width = max(glyph.fill.shape[1] for glyph in glyphs)
    # Even sides keep texels on pixels, when the text is on one.
    above = max(glyph.middle for glyph in glyphs)
    below = max(len(glyph.fill) - glyph.middle for glyph in glyphs)
    half_width, half_height = (width + 1) // 2, max(above, below)
    if width > _WIDEST or len(glyphs) * half_width * half_height * 4 > _MOST_TEXELS:
        raise ValueError("this text is too large to draw: shorten it, or give a smaller size")
    fill, body = planes = np.zeros((2, len(glyphs), 2 * half_height, 2 * half_width, 1), np.float32)
    for frame, glyph in enumerate(glyphs):
        (rows, columns), top = glyph.fill.shape, half_height - glyph.middle
        planes[:, frame, top : top + rows, :columns, 0] = glyph.fill, glyph.body
    rim = np.array(outline or (255, 255, 255, 0), np.float32)
    under = body * (rim[3] / 255) * (1 - fill)
    alpha = fill + under
    rgb = (255 * fill + rim[:3] * under) / np.maximum(alpha, 1e-6)
    frames = np.rint(np.concatenate([rgb, alpha * 255], axis=-1)).astype(np.uint8)
    places = {
        letter: (frame, glyph.advance, half_width + glyph.left)
        for frame, (letter, glyph) in enumerate(zip(letters, glyphs, strict=True))
    }
    return Sprite(frames), places
