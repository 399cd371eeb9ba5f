"""Pack sprites side by side into a few OpenGL textures, so that they can share draw calls."""

from __future__ import annotations

import ctypes
import math
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.render._texture import Texture
from motes.render.gl import _functions as gl
from motes.render.gl._functions import Functions

PAGE_SIDE = 2048
"""A sprite that needs more gets a page of its own."""

_TIGHT_ROWS = {
    gl.UNPACK_ALIGNMENT: 4,
    gl.UNPACK_ROW_LENGTH: 0,
    gl.UNPACK_SKIP_ROWS: 0,
    gl.UNPACK_SKIP_PIXELS: 0,
}


class Place(NamedTuple):
    """The place of a `Texture`. Its tables run along the top and left; frames fill the rest."""

    page: int
    area: int
    left: int
    top: int
    cell_width: int
    cell_height: int
    cells_across: int
    sprite_width: int
    sprite_height: int


class _AtlasPage:
    """A texture that is filled in shelves, from the top."""

    def __init__(self, name: int, width: int, height: int) -> None:
        self.name, self._width, self._height = name, width, height
        self._shelves: list[list[int]] = []  # the width used, the top and the height of each

    def claim(self, width: int, height: int) -> tuple[int, int] | None:
        if width > self._width:
            return None
        for shelf in self._shelves:
            used, top, shelf_height = shelf
            if used + width <= self._width and height <= shelf_height:
                shelf[0] += width
                return used, top
        top = sum(shelf[2] for shelf in self._shelves)
        if top + height > self._height:
            return None
        self._shelves.append([width, top, height])
        return 0, top


class Atlas:
    """The sprites of one context. Its methods change the active unit's 2D texture."""

    def __init__(self, call: Functions) -> None:
        self._call = call
        self._largest = call.integer(gl.MAX_TEXTURE_SIZE)
        self._places: weakref.WeakKeyDictionary[Texture, Place] = weakref.WeakKeyDictionary()
        self._claimed = 0
        self.pages: list[_AtlasPage] = []

    def place(self, texture: Texture) -> Place:
        place = self._places.get(texture)
        if place is None:
            place = self._places[texture] = self._add(texture)
        return place

    @property
    def is_crowded(self) -> bool:
        return len(self.pages) > 1 or self._claimed > PAGE_SIDE**2

    def sweep(self) -> bool:
        """Start afresh if sprites that are gone take most of the room. True voids every `Place`."""
        if sum(place.area for place in self._places.values()) * 2 > self._claimed:
            return False
        for page in self.pages:
            self._call.DeleteTextures(1, ctypes.byref(ctypes.c_uint(page.name)))
        self.pages.clear()
        self._places.clear()
        self._claimed = 0
        return True

    def _add(self, texture: Texture) -> Place:
        count, rows, columns, _ = texture.texels.shape
        sprite = len(texture.across) - 1, len(texture.down) - 1
        square = max(math.isqrt(count * rows // columns), 1)
        across = min(square, count, max((self._largest - 1) // columns, 1))
        width, height = across * columns + 1, math.ceil(count / across) * rows + 1
        if max(width, height) > self._largest:
            raise ValueError(
                f"an image of {sprite[0]}x{sprite[1]} pixels with {count} frame(s) needs a"
                f" {width}x{height} texture, and this OpenGL driver's limit is {self._largest}"
                " a side: use a smaller image"
            )
        block = _block(texture, across, width, height)
        call = self._call
        with tight_uploads(call):
            page, (left, top) = self._room_for(width, height)
            call.BindTexture(gl.TEXTURE_2D, page.name)
            area = left, top, width, height
            call.TexSubImage2D(gl.TEXTURE_2D, 0, *area, gl.RGBA, gl.UNSIGNED_BYTE, block.ctypes)
        self._claimed += width * height
        return Place(page.name, width * height, left, top, columns, rows, across, *sprite)

    def _room_for(self, width: int, height: int) -> tuple[_AtlasPage, tuple[int, int]]:
        for page in self.pages:
            if corner := page.claim(width, height):
                return page, corner
        call, side = self._call, min(PAGE_SIDE, self._largest)
        size = (side, side) if max(width, height) <= side else (width, height)
        page = _AtlasPage(call.new(call.GenTextures), *size)
        self.pages.append(page)
        call.BindTexture(gl.TEXTURE_2D, page.name)
        call.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
        call.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
        call.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, *size, 0, gl.RGBA, gl.UNSIGNED_BYTE, None)
        page.claim(width, height)
        return page, (0, 0)


@contextmanager
def tight_uploads(call: Functions) -> Iterator[None]:
    """Have textures read from plain arrays for a while, whatever the host has set."""

    def use(buffer: int, settings: dict[int, int]) -> None:
        call.BindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer)
        for name, value in settings.items():
            call.PixelStorei(name, value)

    buffer = call.integer(gl.PIXEL_UNPACK_BUFFER_BINDING)
    before = {name: call.integer(name) for name in _TIGHT_ROWS}
    use(0, _TIGHT_ROWS)
    try:
        yield
    finally:
        use(buffer, before)


def _block(texture: Texture, across: int, width: int, height: int) -> NDArray[np.int32]:
    block = np.zeros((height, width), np.int32)
    block[0, 1 : len(texture.across) + 1] = texture.across
    block[1 : len(texture.down) + 1, 0] = texture.down
    for number, frame in enumerate(texture.texels.view(np.int32)[..., 0]):
        (row, column), (rows, columns) = divmod(number, across), frame.shape
        block[1 + row * rows :, 1 + column * columns :][:rows, :columns] = frame
    return block
