"""A file being loaded: its bytes, the images around it, and what could not be reproduced."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from motes._optional import needed_for
from motes.compiler import warn
from motes.formats.common._errors import MAX_BYTES, EffectError, EffectWarning, brief
from motes.images import MAX_SIDE, Sprite, SpriteSource, as_sprite
from motes.params import Declared
from motes.particles import Flipbook, as_image

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow hands some other formats to outside programs.
_IMAGE_FORMATS = "PNG JPEG MPO TIFF GIF BMP DIB WEBP TGA PPM QOI PCX ICO DDS AVIF PSD"

Stamp = tuple[int, int, int] | None


class BadImageError(Exception):
    """The error for an image that is missing or damaged, which an effect survives."""


def stamp_of(path: Path) -> Stamp:
    """Changes whenever the file is saved."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class SourceFile:
    """A file being loaded, with the caller's choices for it and what has been learned so far."""

    def __init__(
        self,
        path: Path,
        kinds: Iterable[type] = (),
        image: SpriteSource | Flipbook | None = None,
        flip_y: bool | None = None,
    ) -> None:
        if not isinstance(flip_y, bool | None):
            raise TypeError(f"flip_y must be True, False or None, not {flip_y!r}")
        self.path, self.folder = path, path.parent
        self.kinds, self.flip_y = _by_name(kinds), flip_y
        self.image = None if image is None else as_image(image)
        """The caller's replacement for the file's own images."""
        self._siblings: list[Path] | None = None
        self.notes: dict[str, None] = {}
        self.stamps: dict[Path, Stamp] = {}
        """Every file that the result depends on, as it was just before it was read."""
        self.denied: Path | None = None
        """A file that could not be opened, as on Windows while another program has it."""

    def note(self, message: str) -> None:
        """Record a warning, which is given if the whole file loads."""
        self.notes[message] = None

    def warn(self) -> None:
        for note in self.notes:
            warn(f"{self.path}: {note}", EffectWarning)

    def depend_on(self, path: Path) -> bool:
        """Returns whether there is such a file."""
        return self.stamps.setdefault(path, stamp_of(path)) is not None and path.is_file()

    @contextmanager
    def opening(self, path: Path) -> Iterator[None]:
        """Put this round any reading of a file, to notice if access to it is denied."""
        try:
            yield
        except Exception as error:
            cause: BaseException | None = error
            while cause is not None and not isinstance(cause, PermissionError):
                cause = cause.__context__
            self.denied = self.denied if cause is None else path
            raise

    def read(self, path: Path) -> bytes:
        self.depend_on(path)
        with self.opening(path), path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise EffectError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
        return data

    def find(self, name: str) -> Path | None:
        """A file that another editor named: by a path on its author's machine, in any case."""
        name = name.replace("\\", "/").lstrip("/")
        base = name.rpartition("/")[2]
        for candidate in (base, name):
            if base and self.depend_on(self.folder / candidate):
                return self.folder / candidate
        alike = (path for path in self.siblings() if path.name.lower() == base.lower())
        return next(filter(self.depend_on, alike), None)

    def siblings(self, *suffixes: str) -> list[Path]:
        if self._siblings is None:
            self._siblings = []
            with suppress(OSError):
                self._siblings = sorted(path for path in self.folder.iterdir() if path.is_file())
        return [path for path in self._siblings if not suffixes or path.suffix.lower() in suffixes]

    def sprite(self, path: Path) -> Sprite:
        if not self.depend_on(path):
            raise BadImageError("is missing")
        with self.opening(path), opened_image(path, path.name):
            return as_sprite(path)

    def soft_dot(self, name: str = "", trouble: object = "") -> Sprite:
        cause = f"the image {brief(name)} {trouble}" if trouble else "the file names no image"
        self.note(f"{cause}, so a soft dot stands in; image= can supply one")
        return as_sprite("dot")


def _by_name(kinds: Iterable[type]) -> dict[str, type[Declared]]:
    named: dict[str, type[Declared]] = {}
    for cls in [kinds] if isinstance(kinds, type) else kinds:
        if not (isinstance(cls, type) and issubclass(cls, Declared)):
            raise TypeError(f"kinds takes a list of kind and behaviour classes, not {cls!r}")
        if named.setdefault(cls.__name__, cls) is not cls:
            raise ValueError(f"kinds has two classes named {cls.__name__}")
    return named


@contextmanager
def opened_image(file: Path | bytes, name: str) -> Iterator[Image]:
    """An image of an allowed size. Any failure to decode it in the block is a `BadImageError`."""
    with needed_for("Reading an effect's image"):
        from PIL import Image

    too_large = f"the image {brief(name)} is larger than the limit of {MAX_SIDE}x{MAX_SIDE} pixels"
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about metadata, mostly
            Image.open(io.BytesIO(file) if isinstance(file, bytes) else file) as image,
        ):
            if max(image.size) > MAX_SIDE:
                raise EffectError(too_large)
            if image.format not in _IMAGE_FORMATS.split():
                raise OSError(image.format)
            yield image
    except Image.DecompressionBombError:
        raise EffectError(too_large) from None
    except EffectError:
        raise
    except PermissionError as error:
        raise BadImageError(f"cannot be read ({error.strerror})") from error
    except Exception as error:  # Pillow's decoders raise nearly every kind on damaged data
        raise BadImageError("is damaged or of an unknown format") from error
