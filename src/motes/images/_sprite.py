"""One immutable image type, made from anything that a user may call an image."""

from __future__ import annotations

import functools
import os
import sys
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from motes._optional import needed_for
from motes._spelling import suggest
from motes.images._builtin import BUILT_IN_SPRITES
from motes.lowlevel import noted_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 8192
MAX_TEXELS = MAX_SIDE * MAX_SIDE
"""Over all the frames of one sprite."""

_HOSTS = ("pyglet", "arcade", "moderngl")


@dataclass(frozen=True, eq=False, repr=False)
class Sprite:
    """The frames of a particle's image. Equal only to itself, so it is a cheap cache key."""

    frames: NDArray[np.uint8]
    """Read-only straight RGBA: (frames, height, width, 4)."""
    source: str | Path | None = None
    """The name of a built-in sprite, or the absolute path of the file that was read."""
    natural_width: float = 0
    """The size of a particle that is given none, in pixels; by default the width."""
    parts: tuple[Sprite, ...] = ()
    """The sprites that were joined to make this one, if it came from a list."""
    copied_from: Path | None = None
    """The file of the Pillow image whose pixels these were, though they may have been changed."""

    def __post_init__(self) -> None:
        self.frames.flags.writeable = False
        object.__setattr__(self, "natural_width", self.natural_width or self.width)

    @property
    def width(self) -> int:
        return int(self.frames.shape[2])

    @property
    def height(self) -> int:
        return int(self.frames.shape[1])

    def __repr__(self) -> str:
        if self.source is not None:
            return repr(str(self.source))
        frames = f", {len(self.frames)} frames" if len(self.frames) > 1 else ""
        return f"<image {self.width}x{self.height}{frames}>"

    def __deepcopy__(self, memo: object) -> Sprite:
        return self


class Sized(Protocol):
    """A Pillow image, a pygame Surface, or a pyglet, arcade or ModernGL texture."""

    @property
    def width(self) -> Any: ...


_Single: TypeAlias = str | os.PathLike[str] | NDArray[Any] | Sized
SpriteSource: TypeAlias = _Single | Sequence[_Single]

_files: weakref.WeakValueDictionary[tuple[Path, int, int], Sprite] = weakref.WeakValueDictionary()


def as_sprite(image: SpriteSource) -> Sprite:
    """Load or copy an image. A list gives frames, centred on the size of the largest.

    A built-in name, or a file that has not changed, gives the same object as last time.
    """
    if isinstance(image, Sprite):
        return image
    if isinstance(image, str) and image in BUILT_IN_SPRITES:
        return _builtin(image)
    if isinstance(image, str | os.PathLike):
        return _load(image)
    if isinstance(image, list | tuple):
        return _join([as_sprite(frame) for frame in image])
    name = getattr(image, "filename", None)
    file = Path(name).absolute() if name and isinstance(name, str | os.PathLike) else None
    return Sprite(_frames_of(_pixels(image)), copied_from=file)


@functools.cache
def _builtin(name: str) -> Sprite:
    width, height, natural_width, frames = BUILT_IN_SPRITES[name]

    def make() -> bytes:
        from motes.images.formulas import generate

        return generate(name, width, height, frames).tobytes()

    pixels = np.frombuffer(noted_bytes(f"sprite {name}", make), np.uint8)
    return Sprite(pixels.reshape(frames, height, width, 4), name, natural_width)


def _load(name: str | os.PathLike[str]) -> Sprite:
    path = Path(name).resolve()
    if not path.is_file():
        raise FileNotFoundError(
            f"image {os.fspath(name)!r}: there is no file {path}, and no such built-in sprite"
            + suggest(path.stem.lower(), BUILT_IN_SPRITES)
        )
    status = path.stat()
    key = (path, status.st_mtime_ns, status.st_size)
    sprite = _files.get(key)
    if sprite is None:
        sprite = _files[key] = Sprite(_frames_of(_read(path)), path)
    return sprite


def _read(path: Path) -> NDArray[Any]:
    with needed_for("Reading an image file"):
        from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            _check_size(1, image.height, image.width)
            return _pillow_pixels(ImageOps.exif_transpose(image) or image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"cannot read the image {path}: {error}") from error


def _pixels(image: Any) -> NDArray[Any]:
    if isinstance(image, np.ndarray):
        return image
    packages = {base.__module__.partition(".")[0] for base in type(image).__mro__}
    if "PIL" in packages and hasattr(image, "convert"):
        _check_size(1, image.height, image.width)
        return _pillow_pixels(image)
    if "pygame" in packages and hasattr(image, "get_colorkey"):
        return _surface_pixels(image)
    if packages.intersection(_HOSTS):
        from motes.images._hosts import host_pixels

        return np.asarray(host_pixels(image))
    raise TypeError(
        "image must be the name of a built-in sprite, a path, a Pillow image, an RGB or RGBA array,"
        f" a pygame Surface, a texture, or a list of those, not {type(image).__name__}"
    )


def _pillow_pixels(image: Image) -> NDArray[Any]:
    if image.mode.startswith("I;16"):  # Pillow's own conversion clips at 255
        return np.repeat((np.asarray(image) >> 8)[..., None], 3, axis=2)
    return np.asarray(image.convert("RGBA"))


def _surface_pixels(surface: Any) -> NDArray[Any]:
    """Blitting onto nothing lets pygame apply palette, colour key and overall alpha itself."""
    pygame = sys.modules["pygame"]
    width, height = surface.get_size()
    _check_size(1, height, width)
    copy = pygame.Surface((width, height), pygame.SRCALPHA, 32)
    copy.blit(surface, (0, 0))
    return np.frombuffer(pygame.image.tobytes(copy, "RGBA"), np.uint8).reshape(height, width, 4)


def _frames_of(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    """A private RGBA copy, with a leading axis of frames."""
    if pixels.ndim not in (3, 4) or pixels.shape[-1] not in (3, 4):
        raise ValueError(
            f"an image array must have the shape (height, width, 3 or 4), not {pixels.shape}"
        )
    if pixels.ndim == 3:
        pixels = pixels[None]
    _check_size(*pixels.shape[:3])
    if pixels.dtype.kind not in "iu" or pixels.min() < 0 or pixels.max() > 255:
        raise ValueError(
            f"an image array must hold integers from 0 to 255; this one holds {pixels.dtype}."
            " For values from 0 to 1, pass (array * 255).astype('uint8')."
        )
    frames = np.full((*pixels.shape[:3], 4), 255, np.uint8)
    frames[..., : pixels.shape[3]] = pixels
    return frames


def _join(parts: list[Sprite]) -> Sprite:
    if not parts:
        raise ValueError("a list of images needs at least one frame")
    if len(parts) == 1:
        return parts[0]
    # Built-in sprites have more texels than pixels: bring every part to the finest density.
    density = max(part.width / part.natural_width for part in parts)
    scales = [round(density * part.natural_width / part.width) for part in parts]
    width = max(part.width * scale for part, scale in zip(parts, scales, strict=True))
    height = max(part.height * scale for part, scale in zip(parts, scales, strict=True))
    count = sum(len(part.frames) for part in parts)
    _check_size(count, height, width)
    frames, first = np.zeros((count, height, width, 4), np.uint8), 0
    for part, scale in zip(parts, scales, strict=True):
        pixels = part.frames.repeat(scale, axis=1).repeat(scale, axis=2)
        number, rows, columns = pixels.shape[:3]
        top, left = (height - rows) // 2, (width - columns) // 2
        frames[first : first + number, top : top + rows, left : left + columns] = pixels
        first += number
    return Sprite(frames, None, width / density, tuple(parts))


def _check_size(count: int, height: int, width: int) -> None:
    if not (count and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise ValueError(
            f"an image must be from 1x1 to {MAX_SIDE}x{MAX_SIDE} pixels, not {width}x{height}"
        )
    if count * height * width > MAX_TEXELS:
        raise ValueError(
            f"{count} frames of {width}x{height} hold more pixels than the limit,"
            f" one {MAX_SIDE}x{MAX_SIDE} image"
        )
