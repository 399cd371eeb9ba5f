"""Letters as arrays of coverage: from the built-in strokes, or from a pygame or Pillow font."""

from __future__ import annotations

import abc
import functools
import math
import os
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._optional import needed_for
from motes._ready_made._strokes import CAP_HEIGHT, strokes_of

Plane = NDArray[np.floating[Any]]

_USUAL_SIZE = 16
_WEIGHT, _RIM, _GAP = 2.0, 1.25, 1.2  # in the units of the strokes


class Glyph(NamedTuple):
    """One letter's picture, in whole pixels."""

    fill: Plane
    body: Plane  # the letter with its outline
    left: int  # from the pen to the first column
    middle: int  # the rows above the middle of a digit
    advance: int


@dataclass(frozen=True)
class Typeface(abc.ABC):
    """A font at one size. Two that are equal draw the same."""

    size: int  # the height of a digit

    @property
    def line_height(self) -> int:
        return round(self.size * 1.5)

    @functools.lru_cache(maxsize=1024)  # noqa: B019 (faces are small, and meant to be kept)
    def glyph(self, letter: str) -> Glyph:
        return self._draw(letter)

    @abc.abstractmethod
    def _draw(self, letter: str) -> Glyph: ...


@dataclass(frozen=True)
class _StrokeFace(Typeface):
    """The built-in font: all that is within a pen's reach of some lines."""

    def _draw(self, letter: str) -> Glyph:
        unit = self.size / (CAP_HEIGHT + _WEIGHT)
        lines = (strokes_of(letter) - (0, CAP_HEIGHT / 2) * 2) * unit
        if not len(lines):
            blank = np.zeros((1, 1), np.float32)
            return Glyph(blank, blank, 0, 0, round(4.5 * unit))
        pen, rim = max(_WEIGHT * unit / 2, 0.5), max(_RIM * unit, 1)
        ends = lines.reshape(-1, 2)
        ends += (pen - ends[:, 0].min(), self.size % 2 / 2)  # so that edges fall between pixels
        left, top = np.floor(ends.min(axis=0) - pen - rim - 1).astype(int).tolist()
        right, bottom = np.ceil(ends.max(axis=0) + pen + rim + 1).astype(int).tolist()
        x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
        x0, y0, x1, y1 = lines.T[:, :, None, None]
        dx, dy = x1 - x0, y1 - y0
        share = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-9)).clip(0, 1)
        away = np.sqrt(((x - x0 - dx * share) ** 2 + (y - y0 - dy * share) ** 2).min(axis=0))
        fill, body = (
            (edge + 0.5 - away).clip(0, 1).astype(np.float32) for edge in (pen, pen + rim)
        )
        advance = math.ceil(ends[:, 0].max() + pen + max(_GAP * unit, 1) - 0.3)
        return Glyph(fill, body, left, -top, advance)


@dataclass(frozen=True)
class _HostFace(Typeface):
    """A font of pygame's or Pillow's."""

    font: Any
    middle: int  # rows from the top of a line to the middle of a digit
    state: object  # whatever else changes when the font's style is changed

    def _draw(self, letter: str) -> Glyph:
        fill, left, advance = _render(self.font, letter)
        rim = max(round(self.size / 11), 1)
        fill = np.pad(fill, rim + 1)
        body = fill.copy()
        for down in range(-rim, rim + 1):
            reach = round(math.sqrt(rim * (rim + 0.5) - down * down))
            shifted = np.roll(fill, down, axis=0)
            for across in range(-reach, reach + 1):
                np.maximum(body, np.roll(shifted, across, axis=1), out=body)
        # Without room for it, each letter's outline would cover part of the one before.
        return Glyph(fill, body, left - rim - 1, self.middle + rim + 1, advance + (rim + 1) // 2)


def _render(font: Any, text: str) -> tuple[Plane, int, int]:
    """Coverage from the top of the line, its first column from the pen, and the advance."""
    if hasattr(font, "getbbox"):
        from PIL import Image, ImageDraw

        left, _, right, bottom = map(int, font.getbbox(text))
        image = Image.new("L", (max(right - left, 1), max(bottom, 1)))
        ImageDraw.Draw(image).text((-left, 0), text, 255, font)
        return np.asarray(image, np.float32) / 255, left, round(font.getlength(text))
    pygame, (advance, height) = sys.modules["pygame"], font.size(text)
    if not advance:
        return np.zeros((height, 1), np.float32), 0, 0
    surface = font.render(text, True, (255, 255, 255), (0, 0, 0))
    rgb = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)[::3]
    return rgb.reshape(surface.get_height(), -1).astype(np.float32) / 255, 0, advance


def _host_face(font: Any) -> _HostFace:
    ink = _render(font, "0g")[0]
    rows = np.flatnonzero(_render(font, "0")[0].max(axis=1) > 0.3)
    top, bottom = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (0, len(ink))
    return _HostFace(bottom - top, font, (top + bottom) // 2, ink.tobytes())


@functools.lru_cache(maxsize=32)
def _file_face(path: str, size: int) -> _HostFace:
    with needed_for("A font file"):
        from PIL import ImageFont

    try:
        large = ImageFont.truetype(path, 100)
    except OSError as error:
        raise ValueError(f"cannot read the font {path!r}: {error}") from None
    return _host_face(large.font_variant(size=size * 100 / _host_face(large).size))


def typeface_of(font: Any, size: float | None) -> tuple[Typeface, float]:
    """A face for a size, and by how much its glyphs must be enlarged."""
    face: Typeface
    if font is None or isinstance(font, str | os.PathLike):
        size = size or _USUAL_SIZE
        drawn = max(int(size), 5)
        drawn -= drawn % (1 << max(drawn.bit_length() - 4, 0))  # eight sizes to an octave
        face = _StrokeFace(drawn) if font is None else _file_face(os.fspath(font), drawn)
        return face, size / face.size
    if not (
        hasattr(font, "getbbox") or (hasattr(font, "render") and hasattr(font, "get_linesize"))
    ):
        raise TypeError(
            f"font must be a pygame.font.Font, a Pillow font or a file's path, not {font!r}"
        )
    face = _host_face(font)
    return face, (size or face.size) / face.size
