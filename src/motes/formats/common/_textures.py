"""The images of foreign files: embedded, beside the file, or cut from a sprite sheet."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from motes._optional import needed_for
from motes.formats.common._errors import MAX_FRAMES, EffectError, brief, check_limit
from motes.formats.common._source import BadImageError, SourceFile, Stamp, stamp_of
from motes.formats.common._translating import Entries
from motes.images import MAX_SIDE, MAX_TEXELS, Sprite

_MAX_UNPACKED = 4 * MAX_TEXELS + 2**20  # the largest image, uncompressed, and its headers
_LIMIT = f"the limit of {MAX_SIDE}x{MAX_SIDE} pixels"
_ANY_HEADER = zlib.MAX_WBITS | 32  # gzip or zlib
_SUFFIXES = ("", ".png", ".jpg", ".jpeg", ".webp")
_MAX_SHEET_BYTES = 2**22


def unpacked(text: str) -> bytes:
    """An embedded image's file: base64, and perhaps compressed."""
    try:
        data = base64.b64decode(text + "==")
        if not data.startswith((b"\x1f\x8b", b"\x78")):
            return data
        # Measured first and not kept, which is quicker where it has to be refused.
        stream, total = zlib.decompressobj(_ANY_HEADER), 0
        for start in range(0, len(data), 1024):
            total += 0 if stream.eof else len(stream.decompress(data[start : start + 1024]))
            if total > _MAX_UNPACKED:
                raise EffectError(f"the embedded image unpacks to more than {_LIMIT}")
        return zlib.decompressobj(_ANY_HEADER).decompress(data)
    except EffectError:
        raise
    except (ValueError, zlib.error):
        raise BadImageError("is embedded, but damaged") from None


def resized(sprite: Sprite, width: int, height: int) -> Sprite:
    with needed_for("Resizing an effect's image"):
        from PIL import Image

    if (width, height) == (sprite.width, sprite.height):
        return sprite
    if len(sprite.frames) * width * height > MAX_TEXELS or max(width, height) > MAX_SIDE:
        raise EffectError(f"the images come to more than {_LIMIT}")
    frames = [Image.fromarray(frame).resize((width, height)) for frame in sprite.frames]
    return Sprite(np.array(frames))


class _Region(NamedTuple):
    """A frame of a sprite sheet, before any turn that packed it."""

    sheet: str
    box: tuple[int, int, int, int]  # x, y, width, height
    turns: int  # anticlockwise quarter turns that set it upright
    margin: tuple[int, int]  # what was trimmed from the left and the top
    size: tuple[int, int]  # before trimming
    density: float = 1  # texels to a pixel


class Textures:
    """A finder of images by name: a file beside the effect, or else a frame of a sheet there."""

    def __init__(self, source: SourceFile, sheet_suffix: str) -> None:
        self._source, self._sheet_suffix = source, sheet_suffix
        self._found: dict[str, Sprite | None] = {}
        self._stamps: dict[Path, Stamp] = {}  # of the sheets, used or not
        self._texels = 0

    def all(self, names: Sequence[str]) -> list[Sprite | None]:
        """None stands for one that is missing or damaged, which has had its warning."""
        check_limit(len(names), MAX_FRAMES, "frames")
        for name in names:
            if name not in self._found:
                try:
                    self._found[name] = self._read(name)
                except BadImageError as trouble:
                    self._source.soft_dot(name, trouble)
                    self._found[name] = None
        return [self._found[name] for name in names]

    def leave_unread(self, names: Sequence[str]) -> None:
        """Only find the files of these images, which are the effect's even if they go unused."""
        for name in names[:MAX_FRAMES]:
            if isinstance(region := self._locate(name), _Region):
                self._source.find(region.sheet)

    def _read(self, name: str) -> Sprite:
        if (place := self._locate(name)) is None:
            raise BadImageError("is missing")
        return self._source.sprite(place) if isinstance(place, Path) else self._cut(place)

    def _locate(self, name: str) -> Path | _Region | None:
        for suffix in _SUFFIXES:
            if path := self._source.find(name + suffix):
                return path
        base = PurePosixPath(name.replace("\\", "/"))
        for key in (name, base.name, f"{name}.png", base.stem):
            for path, regions in self._sheets.items():
                if key in regions:
                    self._source.stamps.setdefault(path, self._stamps[path])
                    return regions[key]
        return None

    @cached_property
    def _sheets(self) -> dict[Path, dict[str, _Region]]:
        sheets = {}
        read = _json_regions if self._sheet_suffix == ".json" else _atlas_regions
        for path in self._source.siblings(self._sheet_suffix):
            self._stamps[path] = stamp_of(path)
            # Most files beside an effect are not sheets.
            with suppress(OSError, ValueError, LookupError, RecursionError):
                if path.stat().st_size <= _MAX_SHEET_BYTES:
                    with self._source.opening(path):
                        sheets[path] = dict(read(path))
        return sheets

    def _cut(self, region: _Region) -> Sprite:
        if (path := self._source.find(region.sheet)) is None:
            raise BadImageError(f"is in the sheet {brief(region.sheet)}, which is missing")
        self._found[f"/{region.sheet}"] = sheet = self._source.sprite(path)  # so it is read once
        (x, y, width, height), (left, top) = region.box, region.margin
        self._texels += abs(region.size[0] * region.size[1])
        if max(region.size) > MAX_SIDE or self._texels > MAX_TEXELS:
            raise EffectError(f"the frames come to more than {_LIMIT}")
        across, down = (height, width) if region.turns % 2 else (width, height)
        pixels = np.rot90(sheet.frames[0, y : y + down, x : x + across], region.turns)
        fits = left + width <= region.size[0] and top + height <= region.size[1]
        if (
            min(x, y, left, top, width - 1, height - 1) < 0
            or not fits
            or pixels.shape[:2] != (height, width)
        ):
            raise BadImageError(f"lies outside its sheet {brief(region.sheet)}")
        frame = np.zeros((1, region.size[1], region.size[0], 4), np.uint8)
        frame[0, top : top + height, left : left + width] = pixels
        return Sprite(frame, None, region.size[0] / region.density)


def _json_regions(path: Path) -> Iterator[tuple[str, _Region]]:
    """TexturePacker's JSON, as a hash or an array."""

    def whole(entries: Entries, names: str) -> Any:
        return tuple(int(entries.number(name)) for name in names)

    sheet = Entries(json.loads(path.read_bytes()))
    image = sheet.inner("meta").text("image", path.stem + ".png")
    density = min(max(sheet.inner("meta").number("scale") or 1, 1 / 8), 8)
    frames = sheet.get("frames")
    if isinstance(frames, dict):
        named = {name: Entries(frame) for name, frame in frames.items()}
    else:
        named = {frame.text("filename"): frame for frame in sheet.each("frames")}
    for name, frame in named.items():
        box = whole(frame.inner("frame"), "xywh")
        margin = whole(frame.inner("spriteSourceSize"), "xy")
        size = whole(frame.inner("sourceSize"), "wh") if "sourceSize" in frame else box[2:]
        yield name, _Region(image, box, int(frame.flag("rotated")), margin, size, density)


def _atlas_regions(path: Path) -> Iterator[tuple[str, _Region]]:
    """libGDX's texture atlas, old or new: pages, each a file name and then named regions."""
    for page in re.split(r"\n\s*\n", path.read_text("utf-8-sig", "replace").strip()):
        blocks: list[tuple[str, dict[str, str]]] = []
        for line in page.splitlines():
            key, colon, value = line.partition(":")
            if colon:
                blocks[-1][1][key.strip()] = value.strip()
            else:
                blocks.append((line.strip(), {}))
        for name, fields in reversed(blocks[1:]):  # of several with one name, the first counts
            bounds = fields.get("bounds") or f"{fields['xy']},{fields['size']}"
            x, y, width, height = map(int, bounds.split(","))
            old = f"{fields.get('offset', '0,0')},{fields.get('orig', f'{width},{height}')}"
            left, bottom, across, down = map(int, fields.get("offsets", old).split(","))
            turns = -1 if fields.get("rotate") in ("true", "90") else 0
            margin = left, down - height - bottom
            yield name, _Region(blocks[0][0], (x, y, width, height), turns, margin, (across, down))
