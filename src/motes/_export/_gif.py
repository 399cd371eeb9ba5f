"""GIF, in two passes: one to gather the colours, and one to write with a single palette."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from motes._atomic import replacing
from motes._export._frames import Frames
from motes._export._palette import Palette, thresholds

Indices = NDArray[np.uint8]

_CLEAR = 255  # the palette's last index
_NO_COLOR = 1 << 24  # the word of a clear pixel
_KEEP, _ERASE = 1, 2  # what becomes of a frame before the next is drawn


def write_gif(frames: Frames, path: Path) -> None:
    from PIL import GifImagePlugin, Image

    frames.passes = 2
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        tempfile.TemporaryFile(dir=temporary.parent) as spool,
    ):
        palette = Palette(_spool_changes(frames, spool)[:_NO_COLOR], _CLEAR)
        cover = Image.new("P", frames.size)
        cover.putpalette(palette.entries.tobytes().ljust(3 * 256, b"\0"))
        header, _ = GifImagePlugin.getheader(cover, info={"loop": 0, "background": _CLEAR})
        file.writelines(header)
        before = None
        for indices, delay in zip(_replay(frames, spool, palette), frames.delays(100), strict=True):
            file.write(_encode(indices, before, delay, _KEEP if frames.opaque else _ERASE))
            before = indices if frames.opaque else None
            frames.tick()
        file.write(b";")


def _spool_changes(frames: Frames, spool: IO[bytes]) -> NDArray[np.int64]:
    """Put aside the pixels that each frame changes. Returns how often each word is among them."""
    counts = np.zeros(_NO_COLOR + 1, np.int64)
    pattern = thresholds(*frames.size)
    before = np.full(len(pattern), _NO_COLOR, np.uint32)
    for frame in frames:
        words = frame.view("<u4").ravel() & np.uint32(0xFFFFFF)
        if not frames.opaque:  # a GIF's pixels are either solid or clear
            words[frame[..., 3].ravel() <= pattern] = _NO_COLOR
        changed = words != before
        np.add.at(counts, news := words[changed], 1)
        spool.writelines([np.packbits(changed).tobytes(), news.tobytes()])
        before = words
    return counts


def _replay(frames: Frames, spool: IO[bytes], palette: Palette) -> Iterator[Indices]:
    pattern = thresholds(*frames.size)
    indices = np.full(len(pattern), _CLEAR, np.uint8)
    spool.seek(0)
    for _ in range(frames.length):
        bits = np.frombuffer(spool.read((len(pattern) + 7) // 8), np.uint8)
        changed = np.flatnonzero(np.unpackbits(bits).view(bool))
        words = np.frombuffer(spool.read(4 * len(changed)), np.uint32)
        solid = palette.indices(words & np.uint32(0xFFFFFF), pattern[changed])
        indices[changed] = np.where(words == _NO_COLOR, _CLEAR, solid)
        yield indices.reshape(frames.size[::-1]).copy()


def _encode(indices: Indices, before: Indices | None, delay: int, disposal: int) -> bytes:
    """The part of a frame that differs from the picture under it."""
    from PIL import Image

    if before is None:
        return _block(indices, (0, 0), delay, disposal)
    changed = indices != before
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    box = np.s_[top:bottom, left:right]
    # Clear pixels make long runs of a still scene, but break up those of a plain background.
    choices = indices[box], np.where(changed[box], indices[box], np.uint8(_CLEAR))
    return min((_block(choice, (left, top), delay, disposal) for choice in choices), key=len)


def _block(indices: Indices, corner: tuple[int, int], delay: int, disposal: int) -> bytes:
    from PIL import GifImagePlugin, Image

    options = {"duration": delay * 10, "disposal": disposal, "transparency": _CLEAR}
    pieces = GifImagePlugin.getdata(Image.fromarray(indices), corner, **options)
    block = b"".join(pieces)
    pieces.clear()  # Pillow holds the list until a full garbage collection
    return block
