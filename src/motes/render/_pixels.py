"""A target in memory, as a rectangle of 32-bit pixels."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Alpha = Literal["opaque", "premultiplied", "straight"]


class PixelFormat(NamedTuple):
    """The meaning of the four bytes of a pixel."""

    order: tuple[int, ...]  # the bytes that hold red, green, blue and alpha (or nothing)
    alpha: Alpha

    @property
    def channels(self) -> list[int]:
        """The inverse of `order`: the channel in each byte."""
        return [self.order.index(byte) for byte in range(4)]


RGBA = (0, 1, 2, 3)
CANVAS = PixelFormat(RGBA, "premultiplied")


class Pixels(NamedTuple):
    """The part of a target that may be drawn on."""

    words: NDArray[np.int32]  # (rows, columns), with any distance between rows
    format: PixelFormat
    left: int = 0
    top: int = 0
