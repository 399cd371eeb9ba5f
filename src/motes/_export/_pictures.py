"""Stills, APNG, WebP, numbered PNG files and sprite sheets."""

from __future__ import annotations

import itertools
import json
import math
import re
import struct
import tempfile
from pathlib import Path

from PIL import Image, PngImagePlugin

from motes import __version__
from motes._atomic import replacing
from motes._export._frames import Frames
from motes.compiler import warn

NUMBER = re.compile(r"%(0[1-9])?d")
"""Where the frame's number goes in the name of a sequence."""
GUTTER = 2
"""Clear pixels between a sheet's cells, so that filtering never reads a neighbour."""


def write_png(movie: Frames, path: Path) -> None:
    with replacing(path) as temporary:
        (image,) = movie.images()
        image.save(temporary, "PNG")


def write_apng(movie: Frames, path: Path) -> None:
    """Pillow's own APNG writer would hold every frame in memory, so it encodes one at a time."""
    put, serial = PngImagePlugin.putchunk, itertools.count()
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for index, (image, delay) in enumerate(
            zip(movie.images(), movie.delays(1000), strict=True)
        ):
            chunks = PngImagePlugin.getchunks(image)
            if index == 0:
                put(file, b"IHDR", chunks[0][1])
                put(file, b"acTL", struct.pack(">II", movie.length, 0))
            control = (next(serial), *movie.size, 0, 0, delay, 1000, 0, 0)
            put(file, b"fcTL", struct.pack(">5I2H2B", *control))
            data = [body for kind, body, _ in chunks if kind == b"IDAT"]
            if index == 0:
                put(file, b"IDAT", *data)
            else:
                put(file, b"fdAT", struct.pack(">I", next(serial)), *data)
        put(file, b"IEND")


class _Flipbook(Image.Image):
    """A movie as an image with many frames, which Pillow can save as they are drawn."""

    def __init__(self, movie: Frames) -> None:
        super().__init__()
        self.n_frames, self._images, self._index = movie.length, movie.images(), -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self._index:
            image = next(self._images)
            image.load()
            self.im, self._mode, self._size, self._index = image.im, image.mode, image.size, frame
            self._shown = image  # it may only borrow its pixels from an array

    def tell(self) -> int:
        return self._index


def write_webp(movie: Frames, path: Path) -> None:
    # Lossy WebP smears the colour of thin sparks, and leaves ghosts of them in later frames.
    options = {"lossless": True, "quality": 40, "method": 1, "duration": movie.delays(1000)}
    # Opened here so that it is closed after a failure, or Windows could not delete it.
    with replacing(path) as temporary, temporary.open("wb") as file:
        _Flipbook(movie).save(file, "WEBP", save_all=True, loop=0, **options)


def write_sequence(movie: Frames, path: Path) -> None:
    """`path` is a folder, a name with a number in it such as `%04d`, or a name to add one to."""
    if not NUMBER.search(path.name):
        digits = f"%0{max(len(str(movie.length - 1)), 4)}d.png"
        is_name = path.suffix.lower() == ".png" and not path.is_dir()
        path = path.with_name(f"{path.stem}_{digits}") if is_name else path / digits

    def name_of(index: int) -> str:
        return NUMBER.sub(lambda number: number[0] % index, path.name)

    folder, is_new = path.parent, not path.parent.exists()
    folder.mkdir(exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".motes-", dir=folder) as staging:
            for index, image in enumerate(movie.images()):
                image.save(Path(staging, name_of(index)), "PNG")
            for name in map(name_of, range(movie.length)):
                Path(staging, name).replace(folder / name)
    except BaseException:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
        raise
    if (stale := folder / name_of(movie.length)).exists():
        warn(f"{stale} and any frames after it are left from an earlier, longer sequence")


def sheet_layout(length: int, size: tuple[int, int]) -> tuple[int, tuple[int, int]]:
    """The columns and the size of a sheet that is about square."""
    across, down = size[0] + GUTTER, size[1] + GUTTER
    columns = min(math.ceil(math.sqrt(length * down / across)), length)
    return columns, (columns * across - GUTTER, math.ceil(length / columns) * down - GUTTER)


def write_sheet(movie: Frames, path: Path) -> None:
    """A PNG, and beside it an atlas in TexturePacker's "JSON (hash)" layout."""
    width, height = movie.size
    columns, size = sheet_layout(movie.length, movie.size)
    picture = path if path.suffix.lower() == ".png" else path.with_suffix(".png")
    with replacing(path.with_suffix(".json")) as atlas_file, replacing(picture) as picture_file:
        sheet, cells = Image.new("RGBA", size), {}
        for index, (image, delay) in enumerate(
            zip(movie.images(), movie.delays(1000), strict=True)
        ):
            x, y = index % columns * (width + GUTTER), index // columns * (height + GUTTER)
            sheet.paste(image, (x, y))
            cells[f"{path.stem}_{index:04d}.png"] = {
                "frame": {"x": x, "y": y, "w": width, "h": height},
                "rotated": False,
                "trimmed": False,
                "spriteSourceSize": {"x": 0, "y": 0, "w": width, "h": height},
                "sourceSize": {"w": width, "h": height},
                "pivot": dict(zip("xy", movie.pivot, strict=True)),
                "duration": delay,
            }
        meta = {
            "app": "motes",
            "version": __version__,
            "image": picture.name,
            "format": "RGBA8888",
            "size": {"w": size[0], "h": size[1]},
            "scale": "1",
            "frameRate": movie.fps,
        }
        atlas = {"frames": cells, "animations": {path.stem: list(cells)}, "meta": meta}
        sheet.save(picture_file, "PNG")
        atlas_file.write_text(json.dumps(atlas, indent=1) + "\n", "utf-8")
