"""A sprite's end: in pieces, or in pixels."""

from __future__ import annotations

import functools
import math
import random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._spelling import suggest
from motes.behaviors import Mosaic, Turbulence
from motes.images import Sprite, as_sprite
from motes.params import Curve, Domain, Normal, Range, Table
from motes.particles import MAX_SECONDS
from motes.simulation import Effect, Emitter

MAX_PIECES = 256
MAX_PIXELS = 2048 * 2048

_SWEEPS = {"top": (0, 1), "bottom": (0, -1), "left": (1, 0), "right": (-1, 0), "random": (0, 0)}
_PIXEL = Sprite(np.full((1, 1, 1, 4), 255, np.uint8))
_BATCH = 1 << 20  # distances at a time


class _Appearance(NamedTuple):
    """One of the game's sprites or images, as it is drawn."""

    pixels: NDArray[np.uint8]
    zoom: float  # pixels to a texel
    angle: float  # clockwise as seen

    def centred(self, x: Any, y: Any) -> Table:
        """Places on the image, from the point that pygame calls its rect's centre."""
        height, width, _ = self.pixels.shape
        return Table(np.stack([x - width // 2, y - height // 2], axis=1) * self.zoom)


def _appearance_of(thing: Any) -> _Appearance:
    is_sprite = hasattr(thing, "rect") or hasattr(thing, "position")
    image = getattr(thing, "texture", None) if is_sprite else thing
    sprite = as_sprite(getattr(thing, "image", thing) if image is None else image)
    pixels, zoom, angle = sprite.frames[0], sprite.natural_width / sprite.width, 0.0
    if pixels.size // 4 > MAX_PIXELS:
        raise ValueError(
            f"an image to break up has at most {MAX_PIXELS:,} pixels, "
            f"not {sprite.width}x{sprite.height}"
        )
    if is_sprite and hasattr(thing, "scale_x"):  # arcade and pyglet scale and turn it as they draw
        zoom = abs(thing.width) / sprite.width
        angle = thing.angle if hasattr(thing, "angle") else thing.rotation
        pixels = pixels[:: -1 if thing.scale_y < 0 else 1, :: -1 if thing.scale_x < 0 else 1]
    return _Appearance(pixels, zoom, angle)


def _whole_number(value: Any, name: str, most: int) -> int:
    number = Domain(float, 1, most).number(value, name)
    if not number.is_integer():
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return int(number)


def shatter(sprite: Any, pieces: int = 14, *, force: float = 140, **params: Any) -> Effect:
    """An effect in which a sprite breaks into shards that fly apart, tumble and fall.

    `sprite` is a pygame, arcade or pyglet sprite, or any image. Play it at the sprite's centre,
    where the shards start out as the whole. `force` is their speed outward, in px/s. `params`
    are the emitter's.
    """
    look, pieces = _appearance_of(sprite), _whole_number(pieces, "pieces", MAX_PIECES)
    force = Domain(float, 0, 1e6).number(force, "force")
    shards, x, y = _shards(look.pixels.tobytes(), look.pixels.shape, pieces)
    mosaic = Mosaic(
        look.centred(x, y), frames=np.arange(len(x)), outward=Range(force * 0.45, force * 1.2)
    )
    defaults: dict[str, Any] = {
        "name": "shards",
        "image": shards,
        "size": shards.width * look.zoom,
        "heading": look.angle,
        "burst": len(x),
        "lifetime": Range(0.7, 1.1),
        "angle": Range(-115 - look.angle, -65 - look.angle),
        "speed": Range(force * 0.4, force),
        "gravity": (0, 700),
        "drag": 0.6,
        "spin": Normal(0, 330),
        "alpha": Curve({0: 1, 0.7: 1, 1: 0}),
    }
    behaviors = [*params.pop("behaviors", ()), mosaic]
    return Effect(Emitter(**defaults | params, behaviors=behaviors))


@functools.lru_cache(maxsize=16)
def _shards(content: bytes, shape: tuple[int, ...], pieces: int) -> tuple[Sprite, Any, Any]:
    """A frame for each shard, and the place on the image of each frame's middle."""
    pixels = np.frombuffer(content, np.uint8).reshape(shape)
    ys, xs = np.nonzero(pixels[..., 3])
    if not len(xs):
        return _PIXEL, xs, ys
    owners = _nearest(xs, ys, _seeds(xs, ys, min(pieces, len(xs))))
    _, owners, counts = np.unique(owners, return_inverse=True, return_counts=True)
    middle_x, middle_y = (np.rint(np.bincount(owners, each + 0.5) / counts) for each in (xs, ys))
    columns, rows = xs - middle_x.astype(int)[owners], ys - middle_y.astype(int)[owners]
    # A clear texel all round gives a turned shard soft edges.
    half_width, half_height = (max(-each.min(), each.max() + 1) + 1 for each in (columns, rows))
    if len(counts) * half_width * half_height * 4 > 4 * MAX_PIXELS:
        raise ValueError(f"this image is too scattered to break into {pieces} pieces: use fewer")
    frames = np.zeros((len(counts), 2 * half_height, 2 * half_width, 4), np.uint8)
    frames[owners, rows + half_height, columns + half_width] = pixels[ys, xs]
    return Sprite(frames), middle_x, middle_y


def _seeds(xs: NDArray[Any], ys: NDArray[Any], count: int) -> NDArray[np.float64]:
    """Uneven, but never crowded: each is the furthest from the rest of a few tries."""
    picks = (_scatter(count * 6) * len(xs)).astype(np.intp).reshape(count, 6)
    tries = np.stack([xs[picks], ys[picks]], axis=2) + (_scatter(count * 12) - 0.5).reshape(
        -1, 6, 2
    )
    seeds: NDArray[np.float64] = tries[:, 0].copy()
    for number in range(1, count):
        gaps = ((tries[number, :, None] - seeds[:number]) ** 2).sum(axis=2).min(axis=1)
        seeds[number] = tries[number, gaps.argmax()]
    return seeds


def _nearest(xs: NDArray[Any], ys: NDArray[Any], seeds: NDArray[np.float64]) -> NDArray[np.intp]:
    parts, step = [], _BATCH // len(seeds)
    for first in range(0, len(xs), step):
        x, y = xs[first : first + step, None], ys[first : first + step, None]
        parts.append(((x - seeds[:, 0]) ** 2 + (y - seeds[:, 1]) ** 2).argmin(axis=1))
    return np.concatenate(parts)


def _scatter(count: int) -> NDArray[np.float64]:
    """Numbers from 0 to 1 that look random, and are the same on every run and platform."""
    return np.asarray(np.frombuffer(random.Random(5).randbytes(4 * count), "<u4") / 2**32)


def dissolve(
    sprite: Any, seconds: float = 0.5, *, start: str = "top", cell: int = 1, **params: Any
) -> Effect:
    """An effect in which a sprite crumbles, and its pixels drift away.

    `sprite` is as for `shatter`. Each pixel that shows is one particle, or each block of `cell`
    by `cell`. They let go over `seconds`, from the `start`: "top", "bottom", "left", "right" or
    "random". `params` are the emitter's.
    """
    look, cell = _appearance_of(sprite), _whole_number(cell, "cell", 256)
    seconds = Domain(float, 0, MAX_SECONDS).number(seconds, "seconds")
    if not isinstance(start, str) or start not in _SWEEPS:
        raise ValueError(f"start cannot be {start!r}{suggest(str(start), _SWEEPS)}")
    blocks = _blocks(look.pixels, cell)
    ys, xs = np.nonzero(blocks[..., 3])
    depths = xs * _SWEEPS[start][0] + ys * _SWEEPS[start][1]
    turns = _spread(_spread(depths) + _scatter(len(xs)) * 0.3)
    mosaic = Mosaic(
        look.centred((xs + 0.5) * cell, (ys + 0.5) * cell),
        colors=blocks[ys, xs],
        waits=turns * seconds,
    )
    whole = math.ceil(100 * max(seconds / (seconds + 0.35), 0.5)) / 100  # none fades as it waits
    defaults: dict[str, Any] = {
        "name": "pixels",
        "image": _PIXEL,
        "size": cell * look.zoom,
        "smooth": False,
        "heading": look.angle,
        "burst": len(xs),
        "capacity": max(len(xs), 1),
        "lifetime": Range(0.35, 0.9),
        "angle": Range(-120 - look.angle, -20 - look.angle),
        "speed": Range(8, 45),
        "gravity": (50, -90),
        "drag": 1,
        "alpha": Curve({0: 1, min(whole, 0.999): 1, 1: 0}),
    }
    behaviors = [*params.pop("behaviors", [Turbulence(260, 26)]), mosaic]
    return Effect(Emitter(**defaults | params, behaviors=behaviors))


def _blocks(pixels: NDArray[np.uint8], cell: int) -> NDArray[np.uint8]:
    """The mean colour of each block, in which a pixel counts as much as it shows."""
    if cell == 1:
        return pixels
    height, width, _ = pixels.shape
    padded = np.pad(pixels, ((0, -height % cell), (0, -width % cell), (0, 0))).astype(np.float32)
    padded[..., :3] *= padded[..., 3:]
    sums = padded.reshape(len(padded) // cell, cell, -1, cell, 4).sum(axis=(1, 3))
    sums[..., :3] /= np.maximum(sums[..., 3:], 1)
    sums[..., 3] /= cell * cell
    return np.asarray(np.rint(sums).clip(0, 255), np.uint8)


def _spread(numbers: NDArray[Any]) -> NDArray[np.float64]:
    """Scaled to run from 0 to 1."""
    lifted = numbers - numbers.min() if len(numbers) else numbers
    return np.asarray(lifted / max(lifted.max(initial=0), 1e-9), float)
