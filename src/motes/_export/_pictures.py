"""Stills, APNG, WebP, numbered PNG files and sprite sheets."""

from __future__ import annotations

import itertools
import json
import math
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from motes import __version__
from motes._atomic import move_into_place, replacing, staging_folder
from motes._export._frames import Frames
from motes.compiler import warn

if TYPE_CHECKING:
    from PIL import Image

NUMBER = re.compile(r"%(0[1-9])?d")
"""Where the frame's number goes in the name of a sequence."""
GUTTER = 2
"""Clear pixels between a sheet's cells, so that filtering never reads a neighbour."""


def write_png(frames: Frames, path: Path) -> None:
    with replacing(path) as temporary:
        (image,) = frames.images()
        image.save(temporary, "PNG")


def write_apng(frames: Frames, path: Path) -> None:
    """Pillow's own APNG writer would hold every frame in memory, so it encodes one at a time."""
    from PIL import PngImagePlugin

    put, serial, delays = PngImagePlugin.putchunk, itertools.count(), frames.delays(1000)
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for index, image in enumerate(frames.images()):
            chunks = PngImagePlugin.getchunks(image)
            if index == 0:
                put(file, b"IHDR", chunks[0][1])
                put(file, b"acTL", struct.pack(">II", frames.length, 0))
            control = (next(serial), *frames.size, 0, 0, delays[index], 1000, 0, 0)
            put(file, b"fcTL", struct.pack(">5I2H2B", *control))
            data = [body for kind, body, _ in chunks if kind == b"IDAT"]
            if index == 0:
                put(file, b"IDAT", *data)
            else:
                put(file, b"fdAT", struct.pack(">I", next(serial)), *data)
        put(file, b"IEND")


def _as_one_image(frames: Frames) -> Image.Image:
    """An image with many frames, so that Pillow encodes each as it is drawn and keeps none."""
    images = frames.images()
    shown = next(images).copy()

    def seek(index: int) -> None:  # Pillow asks for each in turn, and then for the first again
        if index:
            shown.paste(next(images))

    vars(shown).update(n_frames=frames.length, seek=seek)
    return shown


def write_webp(frames: Frames, path: Path) -> None:
    # Lossy WebP smears the colour of thin sparks, and leaves ghosts of them in later frames.
    options = {"lossless": True, "quality": 40, "method": 1, "duration": frames.delays(1000)}
    # Opened here so that it is closed after a failure, or Windows could not delete it.
    with replacing(path) as temporary, temporary.open("wb") as file:
        _as_one_image(frames).save(file, "WEBP", save_all=True, loop=0, **options)


def sequence_files(path: Path, length: int) -> Iterator[Path]:
    """`path` is a folder, a name with a number in it such as `%04d`, or a name to add one to."""
    if not NUMBER.search(path.name):
        digits = f"%0{max(len(str(length - 1)), 4)}d.png"
        is_name = path.suffix.lower() == ".png" and not path.is_dir()
        path = path.with_name(f"{path.stem}_{digits}") if is_name else path / digits

    def file_of(index: int) -> Path:
        return path.with_name(NUMBER.sub(lambda number: number[0] % index, path.name))

    return map(file_of, itertools.count())  # which goes on past the last


def write_sequence(frames: Frames, path: Path) -> None:
    folder = next(sequence_files(path, frames.length)).parent
    staged, finished = (sequence_files(path, frames.length) for _ in range(2))
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        with staging_folder(folder) as staging:
            for image, file in zip(frames.images(), staged, strict=False):
                image.save(staging / file.name, "PNG")
            for file in itertools.islice(finished, frames.length):
                move_into_place(staging / file.name, file)
    except BaseException:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
        raise
    if (stale := next(finished)).exists():
        warn(f"{stale} and any frames after it are left from an earlier, longer sequence")


def sheet_files(path: Path) -> tuple[Path, Path]:
    """The picture and the atlas. `path` is either."""
    picture = path if path.suffix.lower() == ".png" else path.with_suffix(".png")
    return picture, path.with_suffix(".json")


def sheet_layout(
    length: int, size: tuple[int, int], columns: int | None = None
) -> tuple[int, tuple[int, int]]:
    """The columns and the size of a sheet. Unless the columns are given, it is about square."""
    across, down = size[0] + GUTTER, size[1] + GUTTER
    columns = min(columns or math.ceil(math.sqrt(length * down / across)), length)
    return columns, (columns * across - GUTTER, math.ceil(length / columns) * down - GUTTER)


def write_sheet(frames: Frames, path: Path) -> None:
    """A PNG, and beside it an atlas in TexturePacker's "JSON (hash)" layout."""
    from PIL import Image

    width, height = frames.size
    columns, size = sheet_layout(frames.length, frames.size, frames.columns)
    picture, atlas_path = sheet_files(path)
    with replacing(atlas_path) as atlas_file, replacing(picture) as picture_file:
        sheet, cells, delays = Image.new("RGBA", size), {}, frames.delays(1000)
        for index, image in enumerate(frames.images()):
            x, y = index % columns * (width + GUTTER), index // columns * (height + GUTTER)
            sheet.paste(image, (x, y))
            cells[f"{path.stem}_{index:04d}.png"] = {
                "frame": {"x": x, "y": y, "w": width, "h": height},
                "rotated": False,
                "trimmed": False,
                "spriteSourceSize": {"x": 0, "y": 0, "w": width, "h": height},
                "sourceSize": {"w": width, "h": height},
                "pivot": dict(zip("xy", frames.pivot, strict=True)),
                "duration": delays[index],
            }
        meta = {
            "app": "motes",
            "version": __version__,
            "image": picture.name,
            "format": "RGBA8888",
            "size": {"w": size[0], "h": size[1]},
            "scale": "1",
            "frameRate": frames.fps,
        }
        atlas = {"frames": cells, "animations": {path.stem: list(cells)}, "meta": meta}
        sheet.save(picture_file, "PNG")
        atlas_file.write_text(json.dumps(atlas, indent=1) + "\n", "utf-8")
