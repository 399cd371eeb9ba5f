"""A drawing target that needs no window."""

from __future__ import annotations

import io
import os
from numbers import Integral
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motes.color import ColorLike, as_color

MAX_SIDE = 16384


class Canvas:
    """An image in memory, `width` by `height` pixels (each at most 16384).

    It starts as `background`, a colour, or transparent when that is `None`. Drawing adds to what is
    there: call `clear()` between frames.
    """

    def __init__(self, width: int, height: int, background: ColorLike | None = None) -> None:
        shape = _side("height", height), _side("width", width)
        rgba = (0, 0, 0, 0) if background is None else tuple(as_color(background, "background"))
        self._background = np.rint(rgba).astype(np.uint8)
        premultiplied = self._background.copy()
        premultiplied[:3] = np.rint(premultiplied[:3] * (premultiplied[3] / 255))
        self._blank = premultiplied.view(np.int32)[0]
        # Premultiplied RGBA. Added light has no alpha, so a colour may exceed its alpha.
        self._words: NDArray[np.int32] = np.full(shape, self._blank, np.int32)

    @property
    def width(self) -> int:
        return int(self._words.shape[1])

    @property
    def height(self) -> int:
        return int(self._words.shape[0])

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self.width, self.height

    def clear(self) -> None:
        """Fill the canvas with its background again."""
        self._words.fill(self._blank)

    def to_array(self) -> NDArray[np.uint8]:
        """A copy of the pixels as straight (not premultiplied) RGBA: uint8, (height, width, 4).

        Light added over transparency gets the least alpha that reproduces it over black.
        """
        words = self._words.copy()
        if self._background[3] < 255:
            drawn = words != self._blank
            channels = words[drawn].view(np.uint8).reshape(-1, 4)
            red, green, blue, alpha = channels.T
            alpha[:] = np.maximum(np.maximum(red, green), np.maximum(blue, alpha))
            gain = np.float32(255) / np.maximum(alpha, 1)
            for channel in (red, green, blue):
                channel[:] = channel * gain + 0.5
            words.fill(self._background.view(np.int32)[0])
            words[drawn] = channels.view(np.int32)[:, 0]
        return words.view(np.uint8).reshape(self.height, self.width, 4)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an image file in the format that the suffix names, such as `.png`.

        JPEG has no transparency, so it shows the picture over black.
        """
        from PIL import Image

        file = Path(path)
        name = Image.registered_extensions().get(file.suffix.lower())
        if name not in Image.SAVE:
            raise ValueError(f"cannot save {file}: its suffix must name an image format, like .png")
        if name == "JPEG" or self._background[3] == 255:
            image = Image.frombytes("RGB", self.size, self._words.tobytes(), "raw", "RGBX")
        else:
            image = Image.fromarray(self.to_array())
        encoded = io.BytesIO()  # a failure to encode must leave an existing file as it is
        image.save(encoded, name)
        file.write_bytes(encoded.getvalue())

    def __repr__(self) -> str:
        return f"Canvas({self.width}, {self.height})"


def pixels_of(canvas: Canvas) -> NDArray[np.int32]:
    """The canvas's own pixels, as premultiplied RGBA, for motes' own tools."""
    return canvas._words


def _side(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number of pixels, not {value!r}")
    if not 1 <= int(value) <= MAX_SIDE:
        raise ValueError(f"{name} must be from 1 to {MAX_SIDE} pixels, not {value}")
    return int(value)
