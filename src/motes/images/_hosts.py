"""Read the images and textures of pyglet, arcade and ModernGL, without importing any of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rgba = NDArray[np.uint8]

_COMPONENTS = {"f1": np.uint8, "f2": np.float16, "f4": np.float32}


def host_pixels(image: Any) -> Rgba:
    """Upright, straight RGBA, as the host would draw it. A grid or an animation gives frames."""
    if hasattr(image, "get_texture_sequence") or hasattr(image, "item_width"):
        return _frames(list(image))
    if hasattr(image, "get_max_width"):
        return _frames([frame.image for frame in image.frames])
    if hasattr(image, "tex_coords"):
        return _pyglet_texture(image)
    if hasattr(image, "get_image_data"):
        return _pyglet_image(image.get_image_data())[::-1]
    if hasattr(image, "_vertex_order"):
        return _arcade_texture(image)
    if type(image).__name__.endswith(("Texture", "Texture2D")):
        return _gl_texture(image)[::-1]
    hint = ": pass its .texture or .image" if type(image).__name__.endswith("Sprite") else ""
    raise TypeError(f"image must be an image or a 2D texture, not a {type(image).__name__}{hint}")


def _frames(images: list[Any]) -> Rgba:
    frames = [host_pixels(image) for image in images]
    if len({frame.shape for frame in frames}) != 1:
        raise ValueError("these frames are not all of one size: pass them as a list of images")
    return np.stack(frames)


def _pyglet_image(data: Any) -> Rgba:
    """Bottom row first. pyglet's own conversions garble padded rows, and fill alpha with red."""
    letters = data._current_format
    buffer = data.get_bytes(letters)
    pitch = data._current_pitch  # which that call changes for a region
    shape, strides = (data.height, data.width, len(letters)), (abs(pitch), len(letters), 1)
    stored = np.ndarray(shape, np.uint8, buffer, 0, strides)[:: 1 if pitch > 0 else -1]
    pixels = np.zeros((data.height, data.width, 4), np.uint8)
    pixels[..., 3] = 255
    for position, letter in enumerate(letters):
        for channel in {"L": "RGB", "I": "RGBA", "X": ""}.get(letter, letter):
            pixels[..., "RGBA".index(channel)] = stored[..., position]
    return pixels


def _pyglet_texture(texture: Any) -> Rgba:
    """It may be a part of an atlas, and flipped or turned, which only its coordinates tell."""
    owner = getattr(texture, "owner", texture)
    if not owner.id:
        raise ValueError("this pyglet texture has been deleted")
    whole = _pyglet_image(owner.get_image_data(texture.z))
    corners = np.reshape(texture.tex_coords, (4, 3))[:, :2] * (owner.width, owner.height)
    lower_left, _, upper_right, upper_left = np.rint(corners).astype(int)
    return _between(whole, upper_left, upper_right, lower_left)


def _arcade_texture(texture: Any) -> Rgba:
    """Flips and turns leave its image alone, and reorder the corners."""
    width, height = texture.image.size
    corners = [(0, 0), (width, 0), (0, height), (width, height)]
    upper_left, upper_right, lower_left, _ = (corners[each] for each in texture._vertex_order)
    return _between(np.asarray(texture.image.convert("RGBA")), upper_left, upper_right, lower_left)


def _between(pixels: Rgba, *corners: Sequence[int]) -> Rgba:
    """The picture whose upper left, upper right and lower left corners are at these (x, y)."""
    if corners[0][0] == corners[1][0]:  # its rows run along the columns of `pixels`
        return _between(pixels.swapaxes(0, 1), *(corner[::-1] for corner in corners))
    (left, top), (right, _), (_, bottom) = corners
    part = pixels[min(top, bottom) : max(top, bottom), min(left, right) : max(left, right)]
    return part[:: 1 if top < bottom else -1, :: 1 if left < right else -1]


def _gl_texture(texture: Any) -> Rgba:
    """A texture of ModernGL or `arcade.gl`, bottom row first, as a shader would sample it."""
    if type(getattr(texture, "mglo", None)).__name__ == "InvalidObject":
        raise ValueError("this ModernGL texture has been released")
    if texture.dtype not in _COMPONENTS:
        raise ValueError(f"a texture's dtype must be f1, f2 or f4, not {texture.dtype!r}")
    width, height = texture.size
    stored = np.frombuffer(texture.read(alignment=1), _COMPONENTS[texture.dtype])
    if texture.dtype != "f1":
        stored = np.rint(np.nan_to_num(stored.astype(np.float32)).clip(0, 1) * 255)
    channels = np.full((height, width, 6), (0, 0, 0, 255, 0, 255), np.uint8)
    channels[..., : texture.components] = stored.reshape(height, width, -1)
    return channels[..., ["RGBA01".index(letter) for letter in texture.swizzle]]
