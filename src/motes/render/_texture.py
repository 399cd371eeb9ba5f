"""A sprite made ready for sampling: premultiplied, and reduced to a ladder of sizes."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.images import Sprite

# Close rungs where one texel is a large part of the sprite, and a coarse fit would flicker.
_LADDER = (*range(1, 9), 10, 12, 16, 24, 32, 48, 64, 96, *(2**power for power in range(7, 13)))
_SPARSE_LADDER = tuple(rung for rung in _LADDER if rung < 16 or rung.bit_count() == 1)
_LARGE = 1 << 18  # texels in all frames, beyond which the sparse ladder saves half the memory
_STRIP = 1 << 20  # texels reduced at a time, which bounds temporary memory


@dataclass(frozen=True, eq=False)
class Texture:
    """A sprite at every combination of a level across and a level down, side by side.

    The two axes shrink apart, so that a long thin spark stays sharp along its length. The levels
    of an axis start with the sprite's own size, and a blank row and column follow the last.
    """

    texels: NDArray[np.uint8]
    """Premultiplied RGBA: (frames, rows, columns, 4)."""
    across: NDArray[np.int32]
    """For each whole drawn width up to the sprite's: its level's `first column << 16 | width`."""
    down: NDArray[np.int32]
    """The same for heights and rows."""
    white: bool
    """Whether each texel's four channels are equal, so that alpha alone describes it."""

    def level(self, width: int, height: int) -> NDArray[np.uint8]:
        """The texels of every frame, for a whole drawn size."""
        left, columns = divmod(int(self.across.take(width, mode="clip")), 1 << 16)
        top, rows = divmod(int(self.down.take(height, mode="clip")), 1 << 16)
        return self.texels[:, top : top + rows, left : left + columns]


_textures: dict[bool, weakref.WeakKeyDictionary[Sprite, Texture]] = {
    smooth: weakref.WeakKeyDictionary() for smooth in (False, True)
}


def texture_of(sprite: Sprite, smooth: bool) -> Texture:
    """The sprite's texture, kept while the sprite lives. Without `smooth` it has one level."""
    texture = _textures[smooth].get(sprite)
    if texture is None:
        texture = _textures[smooth][sprite] = _build(sprite.frames, smooth)
    return texture


def _build(frames: NDArray[np.uint8], smooth: bool) -> Texture:
    count, height, width, _ = frames.shape
    ladder = (_SPARSE_LADDER if count * height * width > _LARGE else _LADDER) if smooth else ()
    widths, heights = _levels(width, ladder), _levels(height, ladder)
    alpha = frames[..., 3]
    planes = [(frames[..., c] * alpha.astype(np.uint16) + 127) // 255 for c in range(3)]
    white = all(np.array_equal(plane, alpha) for plane in planes)
    texels = np.zeros((count, sum(heights) + 1, sum(widths) + 1, 4), np.uint8)
    if white:
        texels[:, :-1, :-1] = _reduce(_reduce(alpha, widths, 2), heights, 1)[..., None]
    else:
        for channel, plane in enumerate((*planes, alpha)):
            texels[:, :-1, :-1, channel] = _reduce(_reduce(plane, widths, 2), heights, 1)
    return Texture(texels, _choices(widths), _choices(heights), white)


def _levels(side: int, ladder: tuple[int, ...]) -> list[int]:
    return [side, *(rung for rung in reversed(ladder) if rung < side)]


def _choices(levels: list[int]) -> NDArray[np.int32]:
    """The finest level whose texels cover a pixel each, or four fifths of one in large sprites."""
    sizes = np.array(levels)
    drawn = np.arange(levels[0] + 1)
    allowed = np.maximum(drawn, (drawn - 4) * 5 // 4)
    chosen = np.minimum(np.searchsorted(-sizes, -allowed), len(levels) - 1)
    return np.array(((np.cumsum(sizes) - sizes) << 16 | sizes)[chosen], np.int32)


def _reduce(plane: NDArray[Any], levels: list[int], axis: int) -> NDArray[np.uint8]:
    """All the levels along one axis, each texel the mean of the stretch that it stands for."""
    if len(levels) == 1:
        return plane.astype(np.uint8)
    side = levels[0]
    moved = np.moveaxis(plane, axis, 0)
    lines = moved.reshape(side, -1)
    edges = np.concatenate([np.arange(size + 1) * side / size for size in levels])
    whole = np.minimum(edges.astype(np.intp), side - 1)
    part = (edges - whole)[:, None]
    starts = np.flatnonzero(np.diff(edges) > 0)
    lengths = np.diff(edges)[starts, None]
    reduced = np.empty((len(starts), lines.shape[1]), np.uint8)
    step = _STRIP // side
    for first in range(0, lines.shape[1], step):
        strip = lines[:, first : first + step]
        integral = np.cumsum(strip, axis=0, dtype=np.int32)[whole] - strip[whole] * (1 - part)
        reduced[:, first : first + step] = (integral[starts + 1] - integral[starts]) / lengths + 0.5
    return np.moveaxis(reduced.reshape(-1, *moved.shape[1:]), 0, axis)
