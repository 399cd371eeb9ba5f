"""From a host's matrices and viewport to what the shaders need.

Instances are made in a plane with the scale of the target's pixels, whose y points down when the
picture is upright, so the CPU's sampling rule holds there. What remains of the host's camera (a
turn, an uneven stretch, perspective) is left to a matrix.
"""

from __future__ import annotations

import functools
import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

from motes.render._camera import Camera
from motes.render._passes import View

Column = tuple[float, float, float, float]
_MATRIX = struct.Struct("16f")


class Framing(NamedTuple):
    """The way that the host's plane z = 0 appears in a viewport."""

    centre_x: float  # the host's point in the middle of the viewport
    centre_y: float
    scale: float  # pixels to a unit there
    to_clip: bytes  # a matrix, from the plane of the instances
    from_window: bytes  # and one back to that plane, from `gl_FragCoord`
    plane: tuple[Column, Column, Column]  # the host's two axes and its origin, in clip space

    def view(self, y_up: bool, fraction: float, camera: Camera | None) -> View:
        """A motes camera acts first, and its picture is what the host's camera sees."""
        (x, y), zoom = ((0.0, 0.0), 1.0) if camera is None else (camera.offset, camera.zoom)
        x, y, zoom = x + self.centre_x / zoom, y + self.centre_y / zoom, zoom * self.scale
        return View(1 - fraction, x, y, zoom, -zoom if y_up else zoom, 0)

    def pixel_of(self, x: float, y: float, width: int, height: int) -> tuple[float, float]:
        """Where a point of the host's appears, from the top left of a viewport of that size."""
        across, up, _, distance = _mix(self.plane, [x, y, 1])
        if abs(distance) < 1e-15:  # on the horizon
            return 0, 0
        return (1 + across / distance) * width / 2, (1 - up / distance) * height / 2

    def part(
        self,
        size: Sequence[int],
        corner: tuple[float, float],
        scale: int,
        texels: tuple[int, int],
        y_up: bool,
    ) -> Framing | None:
        """For a texture that lies over the viewport from `corner`, with its first row on top."""
        (width, height), (wide, high) = size, (side * scale for side in texels)
        left, top = (width - 2 * corner[0]) / wide - 1, (height - 2 * corner[1]) / high - 1
        x_axis, y_axis, origin = (
            (x * width / wide + w * left, w * top - y * height / high, z, w)
            for x, y, z, w in self.plane
        )
        return _framing(x_axis, y_axis, origin, (0, 0, *texels), y_up)

    def is_plain(self, width: int, height: int) -> bool:
        """For a `part`: whether instances lie on its texels with no turn, mirror or stretch."""
        matrix = _MATRIX.unpack(self.to_clip)
        across, down = (side / 2 / matrix[15] for side in (width, height))
        errors = matrix[0] * across - 1, matrix[5] * down - 1, matrix[1] * down, matrix[4] * across
        return all(abs(error) < 1e-5 for error in errors) and not (matrix[3] or matrix[7])


@functools.lru_cache(maxsize=16)
def pixel_framing(viewport: tuple[int, ...], y_up: bool) -> Framing | None:
    """For a host with no camera: a unit is a pixel, counted from a corner of the viewport."""
    width, height, up = max(viewport[2], 1), max(viewport[3], 1), 1 if y_up else -1
    plane = (2 / width, 0, 0, 0), (0, up * 2 / height, 0, 0), (-1, -up, 0, 1)
    return _framing(*plane, viewport, y_up)


@functools.lru_cache(maxsize=16)
def camera_framing(
    projection: tuple[float, ...],
    view: tuple[float, ...],
    height: float,
    viewport: tuple[int, ...],
    y_up: bool,
) -> Framing | None:
    """For column-major matrices. None if they, or the viewport, show nothing.

    If the world's y points down and the host's up, it counts down from the host's y = `height`.
    """
    columns = [projection[start : start + 4] for start in range(0, 16, 4)]
    across, up, origin = (_mix(columns, view[start : start + 4]) for start in (0, 4, 12))
    if not y_up and across[0] * up[1] > across[1] * up[0]:
        up, origin = _mix([up], [-1]), _mix([up, origin], [height, 1])
    return _framing(across, up, origin, viewport, y_up)


def _mix(columns: Sequence[Sequence[float]], weights: Sequence[float]) -> Column:
    x = y = z = w = 0.0
    for (a, b, c, d), weight in zip(columns, weights, strict=True):
        x, y, z, w = x + a * weight, y + b * weight, z + c * weight, w + d * weight
    return x, y, z, w


def _framing(
    x_axis: Column, y_axis: Column, origin: Column, viewport: tuple[int, ...], y_up: bool
) -> Framing | None:
    """From where the host's axes and origin lie in clip space."""
    left, bottom, width, height = viewport
    area = x_axis[0] * y_axis[1] - x_axis[1] * y_axis[0]
    if not 1e-30 < abs(area) * width * height < 1e30:  # false for NaN too
        return None
    x = (y_axis[0] * origin[1] - y_axis[1] * origin[0]) / area
    y = (x_axis[1] * origin[0] - x_axis[0] * origin[1]) / area
    _, _, depth, distance = _mix([x_axis, y_axis, origin], [x, y, 1])
    if not 1e-15 < abs(distance) < 1e15:
        return None
    scale = math.sqrt(abs(area) * width * height) / abs(2 * distance)
    right, down = _mix([x_axis], [1 / scale]), _mix([y_axis], [(-1 if y_up else 1) / scale])
    to_clip = _MATRIX.pack(*right, *down, 0, 0, 0, 0, 0, 0, depth, distance)

    def undo(clip_x: float, clip_y: float, clip_w: float) -> Column:
        determinant = right[0] * down[1] - right[1] * down[0]
        x = (down[1] * clip_x - down[0] * clip_y) / determinant
        y = (right[0] * clip_y - right[1] * clip_x) / determinant
        return x, y, 0, (clip_w - right[3] * x - down[3] * y) / distance

    corner = undo(-2 * left / width - 1, -2 * bottom / height - 1, 1)
    back = _MATRIX.pack(*undo(2 / width, 0, 0), *undo(0, 2 / height, 0), 0, 0, 0, 0, *corner)
    return Framing(x, y, scale, to_clip, back, (x_axis, y_axis, origin))
