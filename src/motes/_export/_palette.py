"""One palette for a whole animation, and a dither that stands still."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]
"""Colours as r | g << 8 | b << 16."""
Colors = NDArray[np.float32]

_SAMPLE = 12_000
_REFINEMENTS = 6
_FLAT_SHARE = 0.01  # a colour as common as this is a background or a fill, and is kept exactly
_UNSEEN_ERROR = 1.5  # levels; closer than this, dithering would only make the file larger
_CHUNK = 512  # colours whose distances fit the cache


def thresholds(width: int, height: int) -> NDArray[np.uint8]:
    """An 8x8 Bayer pattern, from 2 to 254, for each pixel in reading order."""
    pattern = np.zeros((1, 1), np.uint8)
    for _ in range(3):
        pattern = np.block([[pattern * 4, pattern * 4 + 2], [pattern * 4 + 3, pattern * 4 + 1]])
    return np.tile(pattern * 4 + 2, (height // 8 + 1, width // 8 + 1))[:height, :width].ravel()


class Palette:
    """A palette of at most `size` colours, for those that `counts` (by word) says are used.

    Each colour is shown as a mix of two entries, in a pattern that is fixed to the picture. Unlike
    diffused error, that neither crawls from frame to frame nor speckles a flat background.
    """

    def __init__(self, counts: NDArray[np.int64], size: int) -> None:
        used = np.flatnonzero(counts != 0)
        words = used.astype(np.uint32) if len(used) else np.zeros(1, np.uint32)
        colors = _channels(words)
        entries = colors if len(words) <= size else _choose(colors, counts[words], size)
        self.entries = entries.astype(np.uint8)
        near = _nearest(colors, entries)
        error = colors - entries[near]
        # The partner lies beyond the colour, as seen from the nearest entry.
        far = _nearest(colors + 2 * error, entries, avoid=near)
        gap = entries[far] - entries[near]
        share = (error * gap).sum(axis=1) / np.maximum((gap * gap).sum(axis=1), 1)
        share[share * np.linalg.norm(gap, axis=1) < _UNSEEN_ERROR] = 0
        self._mixes = np.zeros((len(counts), 3), np.uint8)
        self._mixes[words] = np.stack([near, far, share.clip(0, 1) * 255], axis=1)

    def indices(self, words: Words, thresholds: NDArray[np.uint8]) -> NDArray[np.uint8]:
        near, far, share = self._mixes.take(words, axis=0).T
        indices: NDArray[np.uint8] = np.where(share > thresholds, far, near)
        return indices


def _channels(words: Words) -> Colors:
    return np.stack([words & 255, words >> 8 & 255, words >> 16], axis=1).astype(np.float32)


def _choose(colors: Colors, counts: NDArray[np.int64], size: int) -> Colors:
    """A median cut, refined by k-means."""
    common = np.argsort(counts)[: -size // 8 : -1]
    flat = colors[common[counts[common] >= counts.sum() * _FLAT_SHARE]]
    # Rare colours, such as those of sparks, get more than their share.
    weights = counts**0.7
    sample = np.random.default_rng(0).choice(colors, _SAMPLE, p=weights / weights.sum())
    from PIL import Image

    cut = Image.fromarray(sample.astype(np.uint8)[None]).quantize(size - len(flat))
    entries = np.concatenate([flat, np.reshape(cut.getpalette() or [], (-1, 3))], dtype=np.float32)
    entries = entries[:size]
    for _ in range(_REFINEMENTS):
        which = _nearest(sample, entries)
        members = np.bincount(which, minlength=len(entries))
        sums = np.stack([np.bincount(which, part, len(entries)) for part in sample.T], axis=1)
        entries[members > 0] = sums[members > 0] / members[members > 0, None]
        entries[: len(flat)] = flat
    return entries.round()


def _nearest(
    colors: Colors, entries: Colors, avoid: NDArray[np.intp] | None = None
) -> NDArray[np.intp]:
    which = np.empty(len(colors), np.intp)
    squares = (entries * entries).sum(axis=1)
    for start in range(0, len(colors), _CHUNK):
        part = slice(start, start + _CHUNK)
        distances = colors[part] @ (-2 * entries.T)
        distances += squares
        if avoid is not None:
            distances[np.arange(len(distances)), avoid[part]] = np.inf
        which[part] = distances.argmin(axis=1)
    return which
