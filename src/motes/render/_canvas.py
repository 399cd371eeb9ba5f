"""A drawing target that needs no window."""

from __future__ import annotations

import io
import os
import warnings
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes._displayed import notebook
from motes._optional import needed_for
from motes._spelling import late_property
from motes.color import ColorLike, as_color
from motes.params import Domain
from motes.render._pixels import CANVAS, FLOATS, MOST_FLOAT_PIXELS, Pixels, new_float_rows

MAX_SIDE = 16384
_EXPOSURES, _SHARES = Domain(float, 0, 1e9), Domain(float, 0, 1)
_STRIP = 1 << 15  # pixels worked on at a time, so that temporary arrays stay in the cache
_NEARLY_ZERO = 1e-20  # what floats fade to, as arithmetic on still smaller ones is very slow
_NEEDS_FLOATS = "exposure needs float pixels: make the canvas with hdr=True"


class Canvas:
    """An image in memory, `width` by `height` pixels (each at most 16384).

    It starts as `background`, a colour, or transparent when that is `None`. Drawing adds to what is
    there: call `clear()` between frames.

    With `hdr=True` its pixels are floats, so faint marks add up and light can go beyond white.
    """

    _floats: NDArray[np.float32] | None = None  # as `new_float_rows` lays them out
    _exposure = 1.0

    def __init__(
        self,
        width: int,
        height: int,
        background: ColorLike | None = None,
        *,
        hdr: bool = False,
        exposure: float = 1,
    ) -> None:
        shape = _side("height", height), _side("width", width)
        if not isinstance(hdr, bool):
            raise TypeError(f"hdr must be True or False, not {hdr!r}")
        if hdr and shape[0] * shape[1] > MOST_FLOAT_PIXELS:
            raise ValueError(
                f"an hdr canvas has at most {MOST_FLOAT_PIXELS:,} pixels, not {width}x{height}"
            )
        rgba = (0, 0, 0, 0) if background is None else tuple(as_color(background, "background"))
        self._background = np.rint(rgba).astype(np.uint8)
        premultiplied = self._background.copy()
        premultiplied[:3] = np.rint(premultiplied[:3] * (premultiplied[3] / 255))
        self._blank = premultiplied.view(np.int32)[0]
        # Premultiplied RGBA. Added light has no alpha, so a colour may exceed its alpha.
        self._words: NDArray[np.int32] = np.empty((0, 0) if hdr else shape, np.int32)
        if hdr:
            self._floats, self._size = new_float_rows(shape[1], shape[0]), shape[::-1]
            self.exposure = exposure
        elif exposure != 1:
            raise ValueError(_NEEDS_FLOATS)
        Canvas.clear(self)

    @property
    def width(self) -> int:
        return int(self._words.shape[1]) or self._size[0]

    @property
    def height(self) -> int:
        return int(self._words.shape[0]) or self._size[1]

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self.width, self.height

    @late_property
    def hdr(self) -> bool:
        """Whether its pixels are floats."""
        return self._floats is not None

    @property
    def exposure(self) -> float:
        """With `hdr`, multiplies all that has been drawn as `to_array` and `save` show it.

        The background stays as it is, and so do the stored pixels.
        """
        return self._exposure

    @exposure.setter
    def exposure(self, exposure: float) -> None:
        if self._floats is not None:
            exposure = _EXPOSURES.number(exposure, "exposure")
        elif type(self) is Canvas and exposure != 1:  # no error: the name may be a program's own
            warnings.warn(_NEEDS_FLOATS, stacklevel=2)
        self._exposure = exposure

    @late_property
    def buffer(self) -> NDArray[Any]:
        """The pixels themselves, as premultiplied RGBA: uint8, (height, width, 4), contiguous.

        Added light has colour but no alpha. With `hdr` they are float32, with 1 for white, and
        are not contiguous.
        """
        if self._floats is not None:
            return self._floats[..., : self.width].transpose(0, 2, 1)
        return self._words.view(np.uint8).reshape(self.height, self.width, 4)

    def clear(self) -> None:
        """Fill the canvas with its background again."""
        if self._floats is None:
            self._words.fill(self._blank)
        else:
            self._floats[:] = self._float_background()

    def fade(self, amount: float) -> None:
        """Move every pixel this share of the way to the background, from 0 to 1.

        In place of `clear` it leaves trails. Without `hdr`, each call moves a pixel by at least
        1/255, so that no ghost stays behind.
        """
        keep = np.float32(1 - _SHARES.number(amount, "amount"))
        if keep == 1:
            return
        if self._floats is not None:
            gained = (self._float_background() + np.float32(_NEARLY_ZERO)) * (1 - keep)
            for rows in self._strips():
                self._floats[rows] *= keep
                self._floats[rows] += gained
            return
        blank = np.full(self.width, self._blank).view(np.uint8).astype(np.int16)
        for rows in self._strips():
            channels = self._words[rows].view(np.uint8)
            channels[:] = ((channels - blank) * keep).astype(np.int16) + blank

    def _strips(self) -> list[slice]:
        rows = max(_STRIP // self.width, 1)
        return [slice(top, top + rows) for top in range(0, self.height, rows)]

    def _float_background(self) -> NDArray[np.float32]:
        """Premultiplied, (4, 1)."""
        channels = self._background / 255
        channels[:3] *= channels[3]
        return channels.astype(np.float32)[:, None]

    def _exposed(self, floats: NDArray[np.float32]) -> NDArray[np.uint8]:
        background = self._float_background()
        array = np.empty((self.height, self.width, 4), np.uint8)
        for rows in self._strips():
            strip = (floats[rows, :, : self.width] - background) * np.float32(self._exposure)
            strip += background
            strip.clip(0, 1, out=strip)
            if self._background[3] < 255:
                strip[:, 3] = strip.max(axis=1)
                strip[:, :3] /= np.maximum(strip[:, 3:], np.float32(1e-6))
            strip *= 255
            strip += 0.5
            for channel in range(4):
                array[rows, :, channel] = strip[:, channel]
        return array

    def to_array(self) -> NDArray[np.uint8]:
        """A copy of the pixels as straight (not premultiplied) RGBA: uint8, (height, width, 4).

        Light added over transparency gets the least alpha that reproduces it over black.
        """
        if self._floats is not None:
            return self._exposed(self._floats)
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
        with needed_for("Saving a canvas"):
            from PIL import Image

        file = Path(path)
        name = Image.registered_extensions().get(file.suffix.lower())
        if name not in Image.SAVE:
            raise ValueError(f"cannot save {file}: its suffix must name an image format, like .png")
        if name == "JPEG" or self._background[3] == 255:
            image = Image.frombytes("RGB", self.size, self._over_black().tobytes(), "raw", "RGBX")
        else:
            image = Image.fromarray(self.to_array())
        encoded = io.BytesIO()  # a failure to encode must leave an existing file as it is
        image.save(encoded, name)
        file.write_bytes(encoded.getvalue())

    def _over_black(self) -> NDArray[Any]:
        if self._floats is None:
            return self._words
        array = self._exposed(self._floats)
        if self._background[3] < 255:
            array[..., :3] = (array[..., :3] * array[..., 3:].astype(np.uint16) + 127) // 255
        return array

    def _repr_png_(self) -> Any:
        return notebook().canvas_png(self)

    def __repr__(self) -> str:
        return f"Canvas({self.width}, {self.height}{', hdr=True' * (self._floats is not None)})"


def pixels_of(canvas: Canvas) -> NDArray[np.int32]:
    """The canvas's own pixels, as premultiplied RGBA, for motes' own tools."""
    return canvas._words


def target_pixels(canvas: Canvas) -> Pixels:
    """What a painter draws on. Rows of floats have room for the 16 pixels that kernels need."""
    if canvas._floats is None:
        return Pixels(canvas._words, CANVAS)
    return Pixels(canvas._floats[:, 0, : max(canvas.width, 16)], FLOATS)


def _side(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number of pixels, not {value!r}")
    if not 1 <= int(value) <= MAX_SIDE:
        raise ValueError(f"{name} must be from 1 to {MAX_SIDE} pixels, not {value}")
    return int(value)
