"""The images that looks make from a sprite: halos that follow its outline, and maps of erosion."""

from __future__ import annotations

import functools
import math

import numpy as np
from numpy.typing import NDArray

from motes.images import Sprite

Plane = NDArray[np.float64]

_HALO_SIDE = 96  # texels; a blur needs no more
_LEAST_MAP, _MOST_MAP = 128, 512  # texels that a sprite is enlarged to, for its map's sake


def white_sprite(opacity: Plane) -> Sprite:
    """From frames of opacities between 0 and 1."""
    frames = np.full((*opacity.shape, 4), 255, np.uint8)
    frames[..., 3] = np.rint(opacity.clip(0, 1) * 255)
    return Sprite(frames)


@functools.lru_cache(maxsize=32)
def tinted(sprite: Sprite, color: tuple[float, ...]) -> Sprite:
    return Sprite(np.rint(sprite.frames * (np.array(color) / 255)).astype(np.uint8))


@functools.lru_cache(maxsize=32)
def halo_of(sprite: Sprite, size: float) -> Sprite:
    """Each frame's silhouette, blurred, on an image that stands for `size` times the sprite."""
    reach = max((size - 1) / 2 * min(sprite.width, sprite.height), 0.5)  # in the sprite's texels
    finest = min(_HALO_SIDE / (size * max(sprite.width, sprite.height)), 2)

    def blur(side: int) -> Plane:
        """The weight of each of the sprite's texels in each of the halo's, along one axis."""
        count = max(round(side * size * finest), 8)
        centres = ((np.arange(count) + 0.5) / count - 0.5) * side * size
        apart = centres[:, None] - (np.arange(side) + 0.5 - side / 2)
        width = max(reach, 1.5 * side * size / count, 1)
        weights: Plane = np.maximum(1 - (apart / width) ** 2, 0) ** 3
        return weights / (width * 32 / 35)  # the area under that curve

    light = blur(sprite.height) @ (sprite.frames[..., 3] / 255) @ blur(sprite.width).T
    # An edge blurs to a half, and a thin line to less. Both should glow in full.
    return white_sprite(light / max(light.max() * 0.6, 1e-6))


@functools.lru_cache(maxsize=128)
def erosion_images(
    sprite: Sprite, given: Sprite | None, noise: float, grain: float, floor: float | None
) -> tuple[Sprite, Sprite]:
    """The sprite to draw, and a map of the same shape whose alphas are the heights.

    Heights start at `floor`, so that no erosion leaves every texel whole. With None the sprite is
    made solid, and its alpha gives the heights.
    """
    wanted = given.width if given else _LEAST_MAP if sprite.source == "square" else 1
    if (times := min(wanted // sprite.width, _MOST_MAP // max(sprite.frames.shape[1:3]))) > 1:
        frames = sprite.frames.repeat(times, axis=1).repeat(times, axis=2)
        sprite = Sprite(frames, natural_width=sprite.natural_width)
    alpha = sprite.frames[..., 3] / 255
    if given is not None:
        pixels = given.frames[np.arange(len(alpha)) % len(given.frames)] / 255
        heights = _resized(pixels[..., :3].mean(axis=-1) * pixels[..., 3], *alpha.shape[1:])
    elif floor is None and not noise:
        heights = np.ones(1)
    elif floor is None:
        heights = 1 - noise * (1 - _evened(_blobs(alpha.shape, grain), alpha))
    else:  # a trace of noise settles the order of texels that are equally opaque
        heights = _evened(alpha * (1 - noise) + _blobs(alpha.shape, grain) * (noise + 1e-3), alpha)
    if floor is not None:
        return sprite, white_sprite(floor + heights * (1 - floor))
    solid = sprite.frames.copy()
    solid[alpha == 0] = np.average(solid, (0, 1, 2), alpha + 1e-9)  # or its edge would be dark
    solid[..., 3] = 255
    return Sprite(solid, natural_width=sprite.natural_width), white_sprite(heights * alpha)


def _resized(frames: Plane, height: int, width: int) -> Plane:
    """Bilinearly."""
    for axis, count in ((1, height), (2, width)):
        side = frames.shape[axis]
        places = ((np.arange(count) + 0.5) * side / count - 0.5).clip(0, side - 1)
        first = places.astype(np.intp)
        share = (places - first).reshape(-1, *[1] * (2 - axis))
        before, after = (frames.take(first + step, axis, mode="clip") for step in (0, 1))
        frames = before + (after - before) * share
    return frames


def _blobs(shape: tuple[int, ...], grain: float) -> Plane:
    """Smooth noise from 0 to 1, the same in each frame, that repeats from side to side."""
    _, height, width = shape
    total = np.zeros((height, width))
    for octave, weight in enumerate((0.62, 0.26, 0.12)):
        across = min(max(round(2**octave / grain), 1), width)
        down = min(math.ceil(across * height / width), height)
        corners = _random(down, across, octave)
        for axis, side in enumerate((height, width)):
            cells = corners.shape[axis]
            places = (np.arange(side) + 0.5) * cells / side + 0.37 * (octave + 1)
            first = places.astype(np.intp)
            share = (places - first).reshape(-1, *[1] * (1 - axis))
            before, after = (corners.take(first + step, axis, mode="wrap") for step in (0, 1))
            corners = before + (after - before) * (share * share * (3 - 2 * share))
        total += corners * weight
    return np.broadcast_to(total, shape)


def _random(rows: int, columns: int, seed: int) -> Plane:
    """Whole-number arithmetic, so that every platform has the same."""
    mixed = np.arange(rows * columns, dtype=np.uint32) + np.uint32(seed * 7919 + 17)
    for factor in (0x7FEB352D, 0x846CA68B, 0x7FEB352D):
        mixed = (mixed ^ mixed >> 15) * np.uint32(factor)
    return ((mixed >> 8) / 2**24).reshape(rows, columns)


def _evened(heights: Plane, alpha: Plane) -> Plane:
    """In the same order, but spread so that half the erosion takes half of what shows."""
    evened = np.empty(heights.shape)
    for frame, weights, result in zip(heights, alpha, evened, strict=True):
        ink, edges = np.histogram(frame, 64, weights=weights + 1e-6)
        result[:] = np.interp(frame, edges, np.append(0, ink.cumsum()) / ink.sum())
    return evened
