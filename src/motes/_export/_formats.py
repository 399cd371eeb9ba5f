"""The formats that can be written, with their defaults and limits."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from motes._export import _pictures, _video
from motes._export._frames import Frames
from motes._export._gif import write_gif
from motes._optional import needed_for
from motes._spelling import suggest
from motes.compiler import type_of
from motes.params import Domain

MAX_SECONDS = 3600
MAX_SIDE = 8192
MAX_SHEET_SIDE = 16384
_RATES = Domain(float, 0.1, 240)


class OutputFormat(NamedTuple):
    """A kind of file that can be exported: its writer, defaults and limits."""

    name: str
    suffixes: tuple[str, ...]
    write: Callable[[Frames, Path], None]
    for_viewing: bool = False  # gets a backdrop and a margin; otherwise it is an asset
    longest: int = 1024  # the longest side that is chosen automatically
    fps: float = 30
    max_fps: float = _RATES.high  # beyond this, frames are left out
    max_frames: int = 10_000

    def rate(self, fps: float | None) -> float:
        return min(self.fps if fps is None else _RATES.number(fps, "fps"), self.max_fps)

    def length(self, seconds: float, fps: float) -> int:
        """The number of frames, if that is allowed."""
        length = 1 if self.name == "png" else max(round(seconds * fps), 1)
        if length > self.max_frames:
            raise ValueError(
                f"{seconds:g} s at {fps:g} fps is {length:,} frames, but the limit for "
                f"{self.name} is {self.max_frames:,}"
            )
        return length

    def files(self, path: Path, length: int) -> Iterable[Path]:
        """All that writing so many frames to a path would create or replace."""
        if self.name == "sequence":
            return itertools.islice(_pictures.sequence_files(path, length), length)
        return _pictures.sheet_files(path) if self.name == "sheet" else [path]

    def check_size(self, length: int, size: tuple[int, int], columns: int | None = None) -> None:
        width, height = size
        if max(size) > MAX_SIDE:
            raise ValueError(f"the size is {width}x{height}, but the limit is {MAX_SIDE} a side")
        sheet = _pictures.sheet_layout(length, size, columns)[1]
        if self.name == "sheet" and max(sheet) > MAX_SHEET_SIDE:
            raise ValueError(
                f"{length} frames of {width}x{height} do not fit a sheet of {MAX_SHEET_SIDE} "
                "pixels a side: lower the size, the seconds or the fps"
            )


_STREAMED = 250_000
_MP4 = OutputFormat("mp4", (".mp4",), _video.write_video, True, 1280, fps=60, max_frames=_STREAMED)
FORMATS = {
    format.name: format
    for format in (
        # Viewers slow down any GIF frame that is shorter than 2/100 s.
        OutputFormat("gif", (".gif",), write_gif, True, 560, fps=25, max_fps=50),
        OutputFormat("png", (".png",), _pictures.write_png),
        OutputFormat("apng", (".apng", ".png"), _pictures.write_apng, longest=640),
        OutputFormat("webp", (".webp",), _pictures.write_webp, longest=640, max_fps=60),
        OutputFormat("sequence", (), _pictures.write_sequence, max_frames=_STREAMED),
        _MP4,
        _MP4._replace(name="webm", suffixes=(".webm",)),
        OutputFormat("sheet", (".json", ".png"), _pictures.write_sheet, longest=256),
    )
}


def choose_format(path: str | os.PathLike[str], name: str | None) -> OutputFormat:
    """The format of that name, or else the one that the path implies, if it can be written."""
    file = Path(path)
    suffix = file.suffix.lower()
    if name is not None:
        if name not in FORMATS:
            raise ValueError(f"there is no format {name!r}{suggest(str(name), FORMATS)}")
        format = FORMATS[name]
    elif _pictures.NUMBER.search(file.name) or os.fspath(path).endswith(("/", os.sep)):
        format = FORMATS["sequence"]
    elif found := [format for format in FORMATS.values() if suffix in format.suffixes]:
        format = found[0]
    else:
        raise ValueError(
            f"cannot tell what to write from the name {os.fspath(path)!r}: end it with .gif, .png, "
            ".apng, .webp, .mp4, .webm, .json (a sprite sheet) or / (a folder of frames)"
        )
    numbered = format.name == "sequence" and _pictures.NUMBER.search(file.name)
    suffixes = (".png",) if numbered else format.suffixes
    if suffixes and suffix not in suffixes:
        raise ValueError(f"the name of a {format.name} ends in {' or '.join(suffixes)}, not {file}")
    if not (folder := file.parent.parent if numbered else file.parent).is_dir():
        raise FileNotFoundError(f"cannot write {file}: there is no folder {folder}")
    if format.name in ("mp4", "webm"):
        _video.import_av()
    with needed_for("Exporting"):
        import PIL  # noqa: F401
    return format


def check_time(seconds: Any, name: str) -> float:
    return Domain(float, 0, MAX_SECONDS).number(seconds, name)


def as_size(size: Any) -> tuple[int, int]:
    sides = tuple(size) if isinstance(size, Iterable) else ()
    if len(sides) != 2 or any(type_of(side) != "int" for side in sides):
        raise TypeError(f"size must be (width, height) in whole pixels, not {size!r}")
    if not all(1 <= side <= MAX_SIDE for side in sides):
        raise ValueError(f"size must be from 1 to {MAX_SIDE} pixels a side, not {size}")
    return int(sides[0]), int(sides[1])
