"""What every writer is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Frame = NDArray[np.uint8]
"""Straight RGBA, (height, width, 4), contiguous, and the writer's to keep."""


class Frames(NamedTuple):
    frames: Iterator[Frame]  # each is drawn when it is asked for
    length: int
    fps: float
    size: tuple[int, int]
    opaque: bool
    tick: Callable[[], None]  # reports a frame's worth of work, other than drawing it
    pivot: tuple[float, float] = (0.5, 0.5)  # the origin, as shares of the size from the top left

    def delays(self, units: int) -> list[int]:
        """Whole units of 1 / `units` seconds. Their sum is right, however each has to round."""
        ends = [round(index * units / self.fps) for index in range(self.length + 1)]
        return [int(delay) for delay in np.diff(ends)]

    def images(self) -> Iterator[Image.Image]:
        for frame in self.frames:
            image = Image.fromarray(frame)
            yield image.convert("RGB") if self.opaque else image
