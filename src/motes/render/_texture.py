"""A sprite made ready for sampling: premultiplied, and reduced to a ladder of sizes."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.images import BUILT_IN_SPRITES, Sprite
from motes.lowlevel import noted_bytes

# Close rungs where one texel is a large part of the sprite, and a coarse fit would flicker.
_LADDER = (*range(1, 9), 10, 12, 16, 24, 32, 48, 64, 96, *(2**power for power in range(7, 13)))
_SPARSE_LADDER = tuple(rung for rung in _LADDER if rung < 16 or rung.bit_count() == 1)
_LARGE = 1 << 18  # texels in all frames, beyond which the sparse ladder saves half the memory
_STRIP = 1 << 14  # texels reduced at a time, so that the temporary arrays stay in the cache
_SHORTEST_ROW = 64  # of a strip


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
_by_content: weakref.WeakValueDictionary[object, Texture] = weakref.WeakValueDictionary()


def texture_of(sprite: Sprite, smooth: bool) -> Texture:
    """The sprite's texture, kept while the sprite lives. Without `smooth` it has one level."""
    texture = _textures[smooth].get(sprite)
    if texture is None:
        # Each emitter that is given a Surface or an array has its own copy of it. With one texture
        # between them, it is built once and their particles are painted together.
        digest = sha256(sprite.frames.tobytes()).hexdigest()
        key = digest, sprite.frames.shape, smooth
        texture = _by_content.get(key) or _build(sprite, digest, smooth)
        _textures[smooth][sprite] = _by_content[key] = texture
    return texture


def alpha_squares(texture: Texture) -> NDArray[np.uint8]:
    """In place of each texel's channels, the alphas of the 2x2 square that starts at it."""
    alpha, squares = texture.texels[..., 3], np.zeros(texture.texels.shape, np.uint8)
    _, rows, columns = alpha.shape
    for byte, (x, y) in enumerate(((0, 0), (1, 0), (0, 1), (1, 1))):
        squares[:, :-1, :-1, byte] = alpha[:, y : rows - 1 + y, x : columns - 1 + x]
    return squares


def _build(sprite: Sprite, digest: str, smooth: bool) -> Texture:
    count, height, width, _ = sprite.frames.shape
    ladder = (_SPARSE_LADDER if count * height * width > _LARGE else _LADDER) if smooth else ()
    widths, heights = _levels(width, ladder), _levels(height, ladder)
    if sprite.source in BUILT_IN_SPRITES:  # an earlier run may have done it
        work = f"texture {digest} {widths} {heights}"
        words = noted_bytes(work, lambda: _levels_of(sprite.frames, widths, heights).tobytes())
        texels = np.frombuffer(words, np.uint8).reshape(count, sum(heights) + 1, -1, 4)
    else:
        texels = _levels_of(sprite.frames, widths, heights)
    whole = texels[:, :height, :width]
    white = bool((whole == whole[..., 3:]).all())
    return Texture(texels, _choices(widths), _choices(heights), white)


def _levels_of(frames: NDArray[np.uint8], widths: list[int], heights: list[int]) -> NDArray[Any]:
    alpha = frames[..., 3]
    planes = [(frames[..., c] * alpha.astype(np.uint16) + 127) // 255 for c in range(3)]
    grey = all(np.array_equal(plane, planes[0]) for plane in planes[1:])
    if grey and np.array_equal(planes[0], alpha):
        planes_with_masks = [(alpha, 0x01010101)]
    elif grey:
        planes_with_masks = [(planes[0], 0x010101), (alpha, 1 << 24)]
    else:
        planes_with_masks = [(plane, 1 << 8 * c) for c, plane in enumerate((*planes, alpha))]
    words = np.zeros((len(frames), sum(heights) + 1, sum(widths) + 1), "<u4")
    for plane, mask in planes_with_masks:  # a product copies a byte to each channel in the mask
        words[:, :-1, :-1] |= _reduce(_reduce(plane, widths, 2), heights, 1) * np.uint32(mask)
    return words[..., None].view(np.uint8)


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
    # In a level of `size` texels, edges are counted in units of 1 / size, so that all is exact.
    sizes = np.repeat(levels[1:], np.add(levels[1:], 1))
    edges = np.concatenate([np.arange(size + 1) * side for size in levels[1:]])
    whole = np.minimum(edges // sizes, side - 1)
    beyond = ((whole + 1) * sizes - edges).astype(np.int32)[:, None]
    starts, scale = np.flatnonzero(np.diff(edges) > 0), sizes.astype(np.int32)[:, None]
    reduced = np.empty((side + len(starts), lines.shape[1]), np.uint8)
    reduced[:side] = lines
    step = max(_STRIP // side, _SHORTEST_ROW)
    for first in range(0, lines.shape[1], step):
        strip = lines[:, first : first + step].astype(np.int32, order="C")
        # This may wrap around, but its differences are small, and come out right.
        integral = strip.cumsum(0, np.int32).take(whole, 0) * scale - strip.take(whole, 0) * beyond
        sums = (integral[1:] - integral[:-1]).take(starts, 0)
        reduced[side:, first : first + step] = (sums + side // 2) // side
    return np.moveaxis(reduced.reshape(-1, *moved.shape[1:]), 0, axis)
