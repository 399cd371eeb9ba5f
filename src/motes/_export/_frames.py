"""What every writer is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL import Image

Frame = NDArray[np.uint8]
"""Straight RGBA, (height, width, 4), contiguous, and the writer's to keep."""


Progress = Callable[[int, int], object]


@dataclass
class Frames:
    """The pictures of an export, each drawn when the writer asks for it."""

    drawn: Iterator[Frame]
    length: int
    fps: float
    size: tuple[int, int]
    opaque: bool
    progress: Progress | None
    pivot: tuple[float, float] = (0.5, 0.5)  # the origin, as shares of the size from the top left
    passes: int = 1  # that the writer makes over them
    columns: int | None = None  # of a sheet
    _done: int = 0

    def __iter__(self) -> Iterator[Frame]:
        self.tick()
        for frame in self.drawn:
            self.tick()
            yield frame

    def tick(self) -> None:
        """Report a frame's worth of work."""
        if self.progress is not None:
            self.progress(self._done, self.length * self.passes)
        self._done += 1

    def delays(self, units: int) -> list[int]:
        """Whole units of 1 / `units` seconds. Their sum is right, however each has to round."""
        ends = [round(index * units / self.fps) for index in range(self.length + 1)]
        return [int(delay) for delay in np.diff(ends)]

    def images(self) -> Iterator[Image.Image]:
        from PIL import Image

        for frame in self:
            image = Image.fromarray(frame)
            yield image.convert("RGB") if self.opaque else image
