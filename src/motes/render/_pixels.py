"""A target in memory, as a rectangle of 32-bit words.

Usually a word is a pixel. With float pixels it is one channel, and each row is four runs of equal
length: its reds, greens, blues and alphas. So a pixel has the same address in either case.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Alpha = Literal["opaque", "premultiplied", "straight", "glare"]  # for the last, see `_glare`
MOST_FLOAT_PIXELS = 100_000_000  # kernels count bytes in 32 bits


class PixelFormat(NamedTuple):
    """The meaning of the four bytes of a pixel."""

    order: tuple[int, ...]  # the bytes that hold red, green, blue and alpha (or nothing)
    alpha: Alpha
    floats: bool = False  # whether each channel is a float instead, with 1 for white

    @property
    def channels(self) -> list[int]:
        """The inverse of `order`: the channel in each byte."""
        return [self.order.index(byte) for byte in range(4)]

    @property
    def words(self) -> int:
        """To a pixel."""
        return 4 if self.floats else 1


RGBA = (0, 1, 2, 3)
CANVAS = PixelFormat(RGBA, "premultiplied")
FLOATS = PixelFormat(RGBA, "premultiplied", floats=True)


class Pixels(NamedTuple):
    """The part of a target that may be drawn on."""

    words: NDArray[Any]  # (rows, columns), with any distance between rows; of floats, the reds
    format: PixelFormat
    left: int = 0
    top: int = 0

    @property
    def planes(self) -> NDArray[np.float32]:
        """All of float pixels: (4, rows, columns)."""
        pitch = self.words.strides[0]
        strides = pitch // 4, pitch, 4
        return np.lib.stride_tricks.as_strided(self.words, (4, *self.words.shape), strides)


def new_float_rows(width: int, height: int, channels: int = 4) -> NDArray[np.float32]:
    """Zeros, (height, channels, more than width), in which every run starts on a cache line."""
    run = (-(-width // 16) | 1) * 16  # an odd number of lines keeps runs in different cache sets
    room = np.zeros(height * channels * run + 16, np.float32)
    return np.ndarray((height, channels, run), np.float32, room, -room.ctypes.data % 64)
