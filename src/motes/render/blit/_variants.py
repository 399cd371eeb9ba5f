"""Round quads to a limited set of variants, and keep a pygame Surface for each."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from motes.render._passes import Lanes, Pass
from motes.render._pixels import PixelFormat, Pixels
from motes.render._texture import texture_of
from motes.render.geometry._instances import select
from motes.render.geometry._quads import Quad, direction
from motes.render.reference._rasterizer import rasterize

MOST_FRAMES = 1 << 10

# A key holds these fields, lowest first. Those from `phase` on describe the untinted shape.
_BITS = {"alpha": 6, "color": 15, "phase": 4, "turn": 7, "height": 10, "width": 11, "frame": 10}
_SHIFTS = dict(zip(_BITS, np.cumsum([0, *_BITS.values()]).tolist(), strict=False))
_TURNS = 1 << _BITS["turn"]
_PHASES = 4  # positions within a pixel, on each axis
_SMALL = 200  # the largest area that is placed between pixels; pygame resizes and turns the rest
_MIRRORED = 1 << 10
_UNIT = (127 - 32) << 4  # the leading bits of the float 2**-32, the smallest scale
_BATCH = 128
_COS, _SIN = np.abs(direction(np.arange(_TURNS, dtype=np.float32) * (360 / _TURNS)))
_ROUND_SPRITES = ("dot", "disc", "ring", "glow", "orb")


class _Detail(NamedTuple):
    """A level of detail: the more ways that quads vary in, the coarser it must be."""

    size_steps: int  # to a pixel
    size_bits: int  # kept after the leading one, up to 4
    phases: int
    turns: int  # for a sprite of middling size
    colors: int  # steps from none to full, in each channel
    alphas: int


_FINE = _Detail(4, 4, 4, 64, 31, 63)
_VARIED = _Detail(2, 3, 2, 32, 15, 21)
_DABS = _Detail(2, 2, 2, 32, 7, 12)


def _scale_code(size: Lanes, natural: float, detail: _Detail) -> Lanes:
    """A rounded size, as the leading bits of its ratio to the natural one."""
    steps = np.maximum(np.rint(size * detail.size_steps), 1)
    bits = (steps * np.float32(1 / detail.size_steps / natural)).view(np.int32)
    dropped = 23 - detail.size_bits
    return (bits + (1 << dropped - 1) >> dropped << dropped - 19) - _UNIT


def _size_of(code: Lanes, natural: float) -> Lanes:
    return ((code + _UNIT << 19).astype(np.int32)).view(np.float32) * np.float32(natural)


def _rounded(share: Lanes, steps: int, full: int) -> Lanes:
    """A share from 0 to 1 as one of so many steps, on a scale that ends at `full`."""
    return (np.rint(share * steps) * (full / steps) + 0.5).astype(np.int32)


def _field(keys: Any, name: str) -> Any:
    return keys >> _SHIFTS[name] & (1 << _BITS[name]) - 1


def _constant(values: NDArray[Any]) -> NDArray[Any]:
    """One element in place of many equal ones, so that the work on it costs nothing."""
    return values[:1] if values[0] == values[-1] and (values == values[0]).all() else values


def _extent(width: Lanes, height: Lanes, turn: Lanes) -> tuple[Lanes, Lanes]:
    """The size of the upright box round a shape."""
    cos, sin = _COS[turn], _SIN[turn]
    return cos * width + sin * height, sin * width + cos * height


def _snap(edge: Lanes, steps: Lanes) -> Lanes:
    """A position in quarter pixels, rounded to one of `steps` to a pixel."""
    return np.ceil(edge * steps.astype(np.float32) - 0.504).astype(np.int32) * (_PHASES // steps)


class SurfaceStore(dict[int, Any]):
    """Surfaces by key, and the memory that they take."""

    bytes = 0

    def lacking(self, keys: Iterable[int]) -> list[int]:
        return list(set(itertools.filterfalse(self.__contains__, keys)))

    def add(self, keys: Iterable[int], surfaces: list[Any], copies: int = 1) -> None:
        self.update(zip(keys, surfaces, strict=True))
        self.bytes += (
            sum([400 + each.get_pitch() * each.get_height() for each in surfaces]) * copies
        )


class Variants:
    """The premultiplied surfaces for one sprite in one blend, made as they are first needed."""

    def __init__(self, drawing: Pass) -> None:
        sprite = drawing.sprite
        self._natural = sprite.natural_width, sprite.natural_width * sprite.height / sprite.width
        self.shapes, self.tinted = SurfaceStore(), SurfaceStore()

    def place(self, quads: Quad, drawing: Pass) -> tuple[list[Any], Iterable[int], Iterable[int]]:
        """For each quad a surface, and the x and y at which to blit it."""
        keys, x, y = self._round(quads, drawing)
        try:  # a memory view yields Python's own integers, with no list to build
            surfaces = list(map(self.tinted.__getitem__, keys.data))
        except KeyError:
            self._tint(self.tinted.lacking(keys.data), drawing)
            surfaces = list(map(self.tinted.__getitem__, keys.data))
        return surfaces, x.data, y.data

    def _round(self, quads: Quad, drawing: Pass) -> tuple[Lanes, Lanes, Lanes]:
        rotation = quads.rotation
        if drawing.sprite.source in _ROUND_SPRITES:
            rotation = np.where(quads.width == quads.height, 0, rotation % 180)
        signed, height, rotation, color, frame = map(
            _constant, (quads.width, quads.height, rotation, quads.color, quads.frame)
        )
        varied = sum(len(each) > 1 for each in (signed, rotation, color)) > 1
        detail = _DABS if drawing.ribbons else _VARIED if varied else _FINE

        width_code = _scale_code(abs(signed), self._natural[0], detail)
        height_code = _scale_code(height, self._natural[1], detail)
        width, height = map(_size_of, (width_code, height_code), self._natural)
        longest = np.maximum(width, height)
        turns = detail.turns * np.where(longest > 24, 2, np.where(longest > 6, 1, 0.25))
        turn = (np.rint(rotation * turns / 360) * (_TURNS / turns)).astype(np.int32) & _TURNS - 1

        phases = np.where(turn == 0, detail.phases, 2)
        phases = np.where((width * height <= _SMALL) & drawing.smooth, phases, 1).astype(np.int32)
        wide, high = _extent(width, height, turn)
        x, y = _snap(quads.x - wide * 0.5, phases), _snap(quads.y - high * 0.5, phases)

        colors = detail.colors if len(color) > 1 else _FINE.colors
        rgb = [_rounded((color >> 8 * i & 255) * np.float32(1 / 255), colors, 31) for i in range(3)]
        fields = {
            "color": rgb[0] | rgb[1] << 5 | rgb[2] << 10,
            "turn": turn,
            "height": height_code,
            "width": width_code | np.where(signed < 0, _MIRRORED, 0),
            "frame": frame,
            "phase": x & 3 | (y & 3) << 2,
            # The square root spends steps on the faint alphas, many of which may add up.
            "alpha": _rounded(np.sqrt(quads.alpha), detail.alphas, 63),
        }
        keys = sum(value.astype(np.int64) << _SHIFTS[name] for name, value in fields.items())
        return keys, x >> 2, y >> 2

    def _tint(self, keys: list[int], drawing: Pass) -> None:
        packed = np.array(keys, np.int64)
        untinted = (packed & -1 << _SHIFTS["phase"]).tolist()
        self._make_shapes(untinted, drawing)
        surfaces = list(map(pygame.Surface.copy, map(self.shapes.__getitem__, untinted)))

        alpha = (_field(packed, "alpha") / 63) ** 2 * 255
        rgb = [(_field(packed, "color") >> 5 * channel & 31) / 31 for channel in range(3)]
        tints = np.stack([*(channel * alpha for channel in rgb), alpha], axis=1)
        # pygame rounds products up, which would give every faint halo a visible rim. Taking
        # twice the product, less one, and halving that rounds to the nearest instead.
        faint = tints < 127
        _fill_each(surfaces, np.where(faint, 2 * tints, tints), pygame.BLEND_RGBA_MULT)
        _fill_each(surfaces, faint * 1.0, pygame.BLEND_RGBA_SUB)
        _fill_each(surfaces, np.where(faint, 128.0, 255.0), pygame.BLEND_RGBA_MULT)

        if drawing.blend == "multiply":
            surfaces = [_on_white(surface, pygame.BLEND_PREMULTIPLIED) for surface in surfaces]
        self.tinted.add(keys, surfaces, 2 if drawing.blend == "screen" else 1)
        if drawing.blend == "screen":  # what it hides of the target, and what it adds
            pairs = [(_on_white(surface, pygame.BLEND_RGB_SUB), surface) for surface in surfaces]
            self.tinted.update(zip(keys, pairs, strict=True))

    def _make_shapes(self, wanted: list[int], drawing: Pass) -> None:
        keys = np.array(sorted(self.shapes.lacking(wanted)), np.int64)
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
        small = width * height <= _SMALL
        sampled = np.flatnonzero(small)
        for first in range(0, len(sampled), _BATCH):
            batch = sampled[first : first + _BATCH]
            self.shapes.add(
                keys[batch].tolist(), _sample(select(quads, batch), sizes[batch], drawing)
            )
        large = zip(*(field[~small].tolist() for field in quads), strict=True)
        self.shapes.add(keys[~small].tolist(), [_transform(Quad(*each), drawing) for each in large])


def _fill_each(surfaces: list[Any], colors: NDArray[Any], operation: int) -> None:
    listed, fill = np.rint(colors).astype(int).tolist(), pygame.Surface.fill
    whole, flags = itertools.repeat(None), itertools.repeat(operation)
    collections.deque(map(fill, surfaces, listed, whole, flags), 0)  # a loop with no Python in it


def _surface_of(words: NDArray[Any]) -> Any:
    return pygame.image.frombuffer(words.tobytes(), words.shape[1::-1], "BGRA")


def _sample(quads: Quad, sizes: Lanes, drawing: Pass) -> list[Any]:
    """Draw each quad exactly, on a surface of its own."""
    widths, heights = sizes.T
    tops = np.cumsum(heights + 2) - heights - 2  # a turned shape's soft corners overhang its box
    words = np.zeros((tops[-1] + heights[-1], widths.max()), np.int32)
    sheet = Pixels(words, PixelFormat((2, 1, 0, 3), "premultiplied"))
    rasterize(quads._replace(y=quads.y + tops), drawing._replace(blend="alpha"), sheet)
    whole = _surface_of(words)
    places = zip(tops.tolist(), widths.tolist(), heights.tolist(), strict=True)
    return [whole.subsurface(0, top, width, height).copy() for top, width, height in places]


def _transform(quad: Quad, drawing: Pass) -> Any:
    """Draw one quad on a surface of its own, to within a pixel."""
    texture = texture_of(drawing.sprite, drawing.smooth)
    width, height = max(round(abs(quad.width)), 1), max(round(quad.height), 1)
    # From a larger level if there is one, as pygame shrinks more exactly than it enlarges.
    level = texture.level(width * 3 // 2, height * 3 // 2)[quad.frame]
    level = level[:, ::-1] if quad.width < 0 else level
    resize = pygame.transform.smoothscale if drawing.smooth else pygame.transform.scale
    shape = resize(_surface_of(level[..., [2, 1, 0, 3]]), (width, height))
    if quad.rotation % 90 == 0:  # which pygame does exactly
        return pygame.transform.rotate(shape, -quad.rotation) if quad.rotation else shape
    # pygame fills the corners that turning leaves with the colour of the first pixel.
    framed = pygame.Surface((width + 2, height + 2), pygame.SRCALPHA, 32)
    framed.blit(shape, (1, 1), None, pygame.BLEND_RGBA_ADD)
    turned = pygame.transform.rotate(framed, -quad.rotation)
    # It turns about the middle of a row of pixels, even when their number is even.
    left, top = (
        round(turned.get_width() / 2 - quad.x),
        round(turned.get_height() // 2 + 0.5 - quad.y),
    )
    return turned.subsurface(turned.get_rect().clip(left, top, 1 << 15, 1 << 15))


def _on_white(surface: Any, flags: int) -> Any:
    white = surface.copy()
    white.fill((255, 255, 255, 255))
    white.blit(surface, (0, 0), None, flags)
    return white
