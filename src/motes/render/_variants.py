"""Round quads to a limited set of variants, and keep a pygame Surface for each."""

from __future__ import annotations

import cmath
import math
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.render._instances import select
from motes.render._passes import Lanes, Pass
from motes.render._quads import Quad, direction
from motes.render._reference import rasterize
from motes.render._targets import Format, Pixels

MOST_FRAMES = 1 << 10

# A key holds these fields, lowest first. Those from `phase` on describe the untinted shape.
_BITS = {"alpha": 6, "color": 15, "phase": 4, "turn": 7, "height": 10, "width": 11, "frame": 10}
_SHIFTS = dict(zip(_BITS, np.cumsum([0, *_BITS.values()]).tolist(), strict=False))
_TURNS = 1 << _BITS["turn"]
_PHASES = 4  # positions within a pixel, on each axis
_FINE, _SMALL = 12, 400  # the longest side with all the phases; the largest area with any
_MIRRORED = 1 << 10
_UNIT = (127 - 32) << 4  # the leading bits of the float 2**-32, the smallest scale
_BATCH = 128
_COS, _SIN = np.abs(direction(np.arange(_TURNS, dtype=np.float32) * (360 / _TURNS)))


def _scale_code(size: Lanes, natural: float) -> Lanes:
    """A size to the nearest quarter pixel, as a multiple of the natural one with 5 bits kept."""
    scale = np.maximum(np.rint(size * 4), 1) * np.float32(0.25 / natural)
    return (scale.view(np.int32) + (1 << 18) >> 19) - _UNIT


def _size_of(code: Lanes, natural: float) -> Lanes:
    return ((code + _UNIT << 19).astype(np.int32)).view(np.float32) * np.float32(natural)


def _field(keys: Any, name: str) -> Any:
    return keys >> _SHIFTS[name] & (1 << _BITS[name]) - 1


def _constant(values: NDArray[Any]) -> NDArray[Any]:
    """One element in place of many equal ones, so that the work on it costs nothing."""
    return values[:1] if values[0] == values[-1] and (values == values[0]).all() else values


def _extent(width: Lanes, height: Lanes, turn: Lanes) -> tuple[Lanes, Lanes]:
    """The size of the upright box round a shape."""
    cos, sin = _COS[turn], _SIN[turn]
    return cos * width + sin * height, sin * width + cos * height


class Variants:
    """The premultiplied surfaces for one sprite in one blend, made as they are first needed."""

    def __init__(self, drawing: Pass) -> None:
        sprite = drawing.sprite
        self._natural = sprite.natural_width, sprite.natural_width * sprite.height / sprite.width
        self._shapes: dict[int, Any] = {}
        self._tinted: dict[int, Any] = {}
        self.bytes = 0

    def place(self, quads: Quad, drawing: Pass) -> tuple[list[Any], Iterable[int], Iterable[int]]:
        """For each quad a surface, and the x and y at which to blit it."""
        signed, height, rotation, color, frame = map(
            _constant, (quads.width, quads.height, quads.rotation, quads.color, quads.frame)
        )
        width_code = _scale_code(abs(signed), self._natural[0])
        height_code = _scale_code(height, self._natural[1])
        width, height = map(_size_of, (width_code, height_code), self._natural)
        longest, small = np.maximum(width, height), width * height <= _SMALL
        # Angles are as coarse as moves a corner by a pixel.
        coarseness = np.where(longest > 24, 1, np.where(longest > 6, 2, 8)).astype(np.float32)
        turn = (np.rint(rotation * (_TURNS / 360) / coarseness) * coarseness).astype(np.int32)
        turn &= _TURNS - 1

        fine = (longest <= _FINE) & (turn == 0)
        steps = np.where(small & drawing.smooth, np.where(fine, _PHASES, 2), 1).astype(np.int32)
        wide, high = _extent(width, height, turn)
        x, y = _snap(quads.x - wide * 0.5, steps), _snap(quads.y - high * 0.5, steps)
        fields = {
            "color": color >> 3 & 0x1F | color >> 6 & 0x3E0 | color >> 9 & 0x7C00,
            "turn": turn,
            "height": height_code,
            "width": width_code | np.where(signed < 0, _MIRRORED, 0),
            "frame": frame,
        }
        # The square root spends levels on the faint alphas, many of which may add up.
        keys = ((np.sqrt(quads.alpha) * 63 + 0.5).astype(np.int32)).astype(np.int64)
        keys |= (x & 3 | (y & 3) << 2) << _SHIFTS["phase"]
        keys |= sum(value.astype(np.int64) << _SHIFTS[name] for name, value in fields.items())

        listed = keys.data  # a memory view yields Python's own integers, with no list to build
        try:
            surfaces = list(map(self._tinted.__getitem__, listed))
        except KeyError:
            self._make(set(listed).difference(self._tinted), drawing)
            surfaces = list(map(self._tinted.__getitem__, listed))
        return surfaces, (x >> 2).data, (y >> 2).data

    def _make(self, keys: set[int], drawing: Pass) -> None:
        untinted = -1 << _SHIFTS["phase"]
        self._make_shapes({key & untinted for key in keys}, drawing)
        pygame = sys.modules["pygame"]
        listed = np.fromiter(keys, np.int64, len(keys))
        alpha = (_field(listed, "alpha") / 63) ** 2
        rgb = [(_field(listed, "color") >> 5 * channel & 31) / 31 for channel in range(3)]
        tints = np.stack([*(channel * alpha for channel in rgb), alpha], axis=1) * 255
        # pygame rounds products up, which would give every faint halo a visible rim. Taking
        # twice the product, less one, and halving that rounds to the nearest instead.
        faint = tints < 127
        steps = np.stack([np.where(faint, 2 * tints, tints), faint, np.where(faint, 128, 255)], 1)
        times, less = pygame.BLEND_RGBA_MULT, pygame.BLEND_RGBA_SUB
        for key, colors in zip(listed.tolist(), np.rint(steps).astype(int).tolist(), strict=True):
            surface = self._shapes[key & untinted].copy()
            for color, operation in zip(colors, (times, less, times), strict=True):
                surface.fill(color, None, operation)
            if drawing.blend == "multiply":
                surface = _on_white(surface, pygame.BLEND_PREMULTIPLIED)
            self._tinted[key] = self._counted(surface)
            if drawing.blend == "screen":  # what it hides of the target, and what it adds
                hides = self._counted(_on_white(surface, pygame.BLEND_RGB_SUB))
                self._tinted[key] = hides, surface

    def _make_shapes(self, wanted: set[int], drawing: Pass) -> None:
        keys = np.array(sorted(wanted.difference(self._shapes)), np.int64)
        if not len(keys):
            return
        code, turn, phase = (_field(keys, name) for name in ("width", "turn", "phase"))
        width = _size_of(code & _MIRRORED - 1, self._natural[0])
        height = _size_of(_field(keys, "height"), self._natural[1])
        wide, high = _extent(width, height, turn)
        left, top = (phase & 3) / _PHASES, (phase >> 2) / _PHASES
        sizes = np.ceil(np.stack([left + wide, top + high], axis=1)).astype(np.int64)
        sizes[:, 0] += -sizes[:, 0] % 8  # pygame blends 8 pixels at a time, and any fewer slowly
        quads = Quad(
            *(left + wide / 2, top + high / 2, np.where(code & _MIRRORED, -width, width), height),
            *(turn * (360 / _TURNS), np.ones(len(keys)), code | 0xFFFFFF, _field(keys, "frame")),
        )

        # Large shapes are costly to sample, and pygame turns them well enough.
        turned = (width * height > _SMALL) & (turn != 0)
        sampled = np.flatnonzero(~turned)
        for first in range(0, len(sampled), _BATCH):
            batch = sampled[first : first + _BATCH]
            surfaces = map(self._counted, _sample(select(quads, batch), sizes[batch], drawing))
            self._shapes.update(zip(keys[batch].tolist(), surfaces, strict=True))
        upright = (keys[turned] & ~(_TURNS - 1 << _SHIFTS["turn"])).tolist()
        self._make_shapes(set(upright), drawing)
        for index, base in zip(np.flatnonzero(turned), upright, strict=True):
            shape = _turn(self._shapes[base], select(quads, index), sizes[index])
            self._shapes[int(keys[index])] = self._counted(shape)

    def _counted(self, surface: Any) -> Any:
        self.bytes += 400 + surface.get_pitch() * surface.get_height()
        return surface


def _snap(edge: Lanes, steps: Lanes) -> Lanes:
    """A position in quarter pixels, rounded to one of `steps` to a pixel."""
    return np.ceil(edge * steps.astype(np.float32) - 0.504).astype(np.int32) * (_PHASES // steps)


def _sample(quads: Quad, sizes: Lanes, drawing: Pass) -> list[Any]:
    """Draw each quad on a surface of its own, premultiplied."""
    pygame = sys.modules["pygame"]
    widths, heights = sizes.T
    tops = np.cumsum(heights + 2) - heights - 2  # a turned shape's soft corners overhang its box
    sheet = Pixels(
        np.zeros((tops[-1] + heights[-1], widths.max()), np.int32),
        Format((2, 1, 0, 3), "premultiplied"),
    )
    rasterize(quads._replace(y=quads.y + tops), drawing._replace(blend="alpha"), sheet)
    whole = pygame.image.frombuffer(sheet.words.data.cast("B"), sheet.words.shape[::-1], "BGRA")
    places = zip(tops.tolist(), widths.tolist(), heights.tolist(), strict=True)
    return [whole.subsurface(0, top, width, height).copy() for top, width, height in places]


def _turn(upright: Any, quad: Quad, size: Lanes) -> Any:
    pygame = sys.modules["pygame"]
    sides = complex(abs(quad.width), quad.height)
    whole = complex(math.ceil(sides.real), math.ceil(sides.imag))
    # pygame fills the corners that turning leaves with the colour of the first pixel.
    framed = pygame.Surface((int(whole.real) + 2, int(whole.imag) + 2), pygame.SRCALPHA, 32)
    framed.blit(upright, (1, 1), None, pygame.BLEND_RGBA_ADD)
    turned = pygame.transform.rotate(framed, -quad.rotation)
    off_centre = (whole - sides) / 2 * cmath.rect(1, math.radians(quad.rotation))
    corner = complex(quad.x, quad.y) + off_centre - complex(*turned.get_size()) / 2
    place = round(corner.real), round(corner.imag)
    surface = pygame.Surface(size.tolist(), pygame.SRCALPHA, 32)
    surface.blit(turned, place, None, pygame.BLEND_RGBA_ADD)
    return surface


def _on_white(surface: Any, flags: int) -> Any:
    white = surface.copy()
    white.fill((255, 255, 255, 255))
    white.blit(surface, (0, 0), None, flags)
    return white
