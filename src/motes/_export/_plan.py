"""Settling what an export will show, apart from writing it, so that it can be previewed too."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motes._export._formats import OutputFormat, as_size, check_time
from motes._export._frame_sources import FrameSource, loop_of
from motes._export._frames import Frame
from motes._export._framing import Size, Survey, moments_in, survey
from motes._export._timing import timing_of
from motes.color import Color, ColorLike, as_color
from motes.filters import Bloom, Filter, Liquid, cell_size_of
from motes.params import Domain, as_point, finite
from motes.render import Camera, Canvas
from motes.simulation import Effect, origins_of
from motes.vector import Vec2

_LOOP_SECONDS = 4.0
_SHEET_LOOP_SECONDS = 2.0
_USUAL_SHEET_SIDE = 4096  # which any graphics card can hold
_MOST_SEARCHED, _MOST_LOOKS = 2048, 240  # pixels across, and frames, to look for filled cells in
ZOOMS = Domain(float, 1e-4, 1e4)

Crop = tuple[float, float, float, float]
"""The least x and y, the width and the height, in the effect's own pixels."""


class ExportFraming(NamedTuple):
    """What the caller asked of the picture's size and place. None is automatic."""

    size: Size | None = None
    zoom: float | None = None
    center: Vec2 | None = None
    crop: Crop | None = None

    @classmethod
    def checked(cls, size: Any, zoom: Any, center: Any, crop: Any) -> ExportFraming:
        if center is not None and crop is not None:
            raise ValueError("give center or crop, not both: a crop has its own middle")
        return cls(
            None if size is None else as_size(size),
            None if zoom is None else ZOOMS.number(zoom, "zoom"),
            None if center is None else as_point(center, "center"),
            None if crop is None else _as_crop(crop),
        )


def _as_crop(crop: Any) -> Crop:
    numbers = tuple(crop) if isinstance(crop, Iterable) else ()
    if len(numbers) != 4:
        raise TypeError(f"crop must be (x, y, width, height), not {crop!r}")
    x, y, width, height = (finite(number, "crop") for number in numbers)
    if min(width, height) <= 0:
        raise ValueError(f"crop must have a width and a height above 0, not {crop!r}")
    return x, y, width, height


def as_count(count: Any, name: str) -> int:
    if not Domain(float, 1, 1e9).number(count, name).is_integer():
        raise TypeError(f"{name} must be a whole number, not {count!r}")
    return int(count)


def as_background(background: ColorLike | None, format: OutputFormat) -> Color | None:
    if background is None:
        return None
    is_clear = isinstance(background, str) and background.strip().lower() in ("transparent", "none")
    color = Color(0, 0, 0, 0) if is_clear else as_color(background, "background")
    if color.a < 255 and format.name == "mp4":
        raise ValueError("MP4 has no transparency: give an opaque background, or write a .webm")
    return color


@dataclass(frozen=True)
class ExportPlan:
    """The moments that an export shows, and what was seen of the effect at them."""

    format: OutputFormat
    new_source: Callable[[], FrameSource]
    length: int
    fps: float
    found: Survey
    origins: frozenset[Path]  # with those of any emitters that behaviours name as globals
    filters: tuple[Filter, ...] = ()
    y_up: bool = False

    def view(self, framing: ExportFraming) -> tuple[Size, Camera]:
        """The size of a frame, and the camera that fills it."""
        cell = cell_size_of(self.filters)
        if cell is None:
            return self._fitted(framing)
        # A cell on each side is for the outline, and one more for moving the grid to the corner.
        spare = 3 * cell * (framing.crop is None)
        size = framing.size
        inner = size and (max(size[0] - spare, size[0] // 2), max(size[1] - spare, size[1] // 2))
        (width, height), camera = self._fitted(framing._replace(size=inner))
        unit = cell if framing.crop else math.lcm(cell, 2)  # video needs even sides
        size = size or (-(-(width + spare) // unit) * unit, -(-(height + spare) // unit) * unit)
        left, top = camera.offset * camera.zoom + (Vec2(width, height) - size) / 2
        rows = size[1] * self.y_up  # the grid starts at the top, though the offset is at the bottom
        corner = Vec2(round(left / cell) * cell, round((top + rows) / cell) * cell - rows)
        return size, Camera(corner / camera.zoom, camera.zoom)

    def _fitted(self, framing: ExportFraming) -> tuple[Size, Camera]:
        size, zoom, center, crop = framing
        longest = self.format.longest
        if self.format.name == "sheet":
            longest = min(longest, _USUAL_SHEET_SIDE // math.ceil(math.sqrt(self.length)) - 4)
        if crop is None:
            return self.found.view(size, longest, zoom=zoom, center=center)
        corner, extent = Vec2(*crop[:2]), Vec2(*crop[2:])
        if size is None:
            zoom = zoom or min(longest / max(extent), self.found.scale)
            size = max(round(extent.x * zoom), 1), max(round(extent.y * zoom), 1)
        zoom = zoom or min(size[0] / extent.x, size[1] / extent.y)
        return self.found.view(size, longest, zoom=zoom, center=corner + extent / 2)

    def tightened(self, framing: ExportFraming) -> ExportPlan:
        """For pixel art, framed by the cells that are filled: faint edges and specks leave none.

        More of them fill at the zoom that this allows, so it looks a second time.
        """
        cell = cell_size_of(self.filters)
        if cell is None or framing.center is not None or framing.crop is not None:
            return self
        plan, corners = self, []
        for _ in range(2):
            zoom = plan.view(framing)[1].zoom
            if max(self.found.extent) * zoom > _MOST_SEARCHED:
                return self
            corners += self._filled_corners(zoom)
            if not corners:
                return self
            low, high = Vec2(*np.min(corners, axis=0)), Vec2(*np.max(corners, axis=0))
            found = self.found._replace(center=(low + high) / 2, extent=high - low)
            plan = replace(self, found=found)
            if plan.view(framing)[1].zoom == zoom:
                break
        return plan

    def _filled_corners(self, zoom: float) -> list[Vec2]:
        """Of the box that holds whatever shows in any frame, if anything does."""
        size, camera = self.view(ExportFraming(zoom=zoom))
        filled = np.zeros(size[::-1], bool)
        for frame in self.frames(size, camera, Color(0, 0, 0, 0), -(-self.length // _MOST_LOOKS)):
            filled |= frame[..., 3] > 0
        rows, columns = np.nonzero(filled[::-1] if self.y_up else filled)
        if not len(rows):
            return []
        pixels = (columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)
        return [camera.offset + Vec2(*map(float, pixel)) / zoom for pixel in pixels]

    @property
    def background(self) -> Color:
        """The one that is used unless another is asked for."""
        return Color(*self.found.backdrop) if self.format.for_viewing else Color(0, 0, 0, 0)

    def frames(
        self, size: Size, camera: Camera, background: Color, stride: int = 1
    ) -> Iterator[Frame]:
        """Every `stride`th picture, each drawn when it is asked for."""
        source, canvas = self.new_source(), Canvas(*size, background)
        for index in range(0, self.length, stride):
            source.wind_to(index / self.fps)
            source.draw(canvas, camera, self.filters)
            yield canvas.to_array()


def plan_export(
    effect: Effect,
    format: OutputFormat,
    seed: int,
    *,
    seconds: float | None = None,
    fps: float | None = None,
    frames: int | None = None,
    start: float | None = None,
    loop: bool | None = None,
) -> ExportPlan:
    """Play the effect through, to settle whatever is left open. The keywords are `export`'s."""
    seconds = None if seconds is None else check_time(seconds, "seconds")
    start = None if start is None else check_time(start, "start")
    frames = None if frames is None else as_count(frames, "frames")
    rate = format.rate(fps)
    if format.name == "png":
        moment = _best_moment(effect, seed, start) if seconds is None else (start or 0) + seconds
        new_source, length = _from(effect, seed, moment), 1
    else:
        if seconds == 0:
            raise ValueError("seconds must be above 0 for an animation")
        if frames is not None:
            format.length(frames / rate, rate)  # which refuses too many
            if fps is None:
                seconds, rate, loop = _spread(effect, seed, format, frames, seconds, start, loop)
            elif seconds is None:
                seconds = check_time(frames / rate, "frames / fps")
            else:
                raise ValueError("give two of frames, seconds and fps at most: the third follows")
        new_source, length = _animation(effect, seed, format, rate, seconds, start, loop)
    source = new_source()
    moments = moments_in((length - 1) / rate) if length > 1 else [0]
    found = survey(source, moments, format.for_viewing)
    origins = frozenset(origins_of(source.runs[0].world.emitters))
    if any(found.extent):
        spread = 2 * _spread_by(effect.filters, format.for_viewing)
        found = found._replace(extent=found.extent + Vec2(spread, spread))
    return ExportPlan(format, new_source, length, rate, found, origins, effect.filters, effect.y_up)


def _spread_by(filters: tuple[Filter, ...], for_viewing: bool) -> float:
    """How far beyond the particles the filters show. An asset keeps even the faintest glow."""
    glow = sum(each.radius for each in filters if isinstance(each, Bloom))
    swell = sum(each.radius for each in filters if isinstance(each, Liquid))
    return glow * (1.0 if for_viewing else 3.0) + swell * 0.5


def _best_moment(effect: Effect, seed: int, start: float | None) -> float:
    if start is not None:
        return start
    timing = timing_of(effect, seed)
    first = timing.settled if timing.duration is None else 0.0
    moments = moments_in(timing.loop_length(_LOOP_SECONDS) if first else timing.duration or 0)
    return first + survey(FrameSource(effect, seed, [first]), moments).fullest


def _from(effect: Effect, seed: int, start: float) -> Callable[[], FrameSource]:
    return lambda: FrameSource(effect, seed, [start])


def _usual_loop(format: OutputFormat) -> float:
    return _SHEET_LOOP_SECONDS if format.name == "sheet" else _LOOP_SECONDS


def _spread(
    effect: Effect,
    seed: int,
    format: OutputFormat,
    frames: int,
    seconds: float | None,
    start: float | None,
    loop: bool | None,
) -> tuple[float, float, bool | None]:
    """The seconds, the rate and the looping that share the whole length among so many frames."""
    if seconds is None:
        timing = timing_of(effect, seed)
        if timing.duration is None:
            seconds, loop = timing.loop_length(_usual_loop(format)), loop is not False
        else:
            seconds, loop = max(timing.duration - (start or 0), frames / format.max_fps), False
    rate = round(frames / seconds, 9)
    if not 0.1 <= rate <= format.max_fps:
        raise ValueError(
            f"{frames} frames in {seconds:g} s is {rate:.4g} fps, but {format.name} takes "
            f"0.1 to {format.max_fps:g}"
        )
    return seconds, rate, loop


def _animation(
    effect: Effect,
    seed: int,
    format: OutputFormat,
    fps: float,
    seconds: float | None,
    start: float | None,
    loop: bool | None,
) -> tuple[Callable[[], FrameSource], int]:
    """A maker of identical frame sources, and the number of frames to draw from one."""
    as_it_is = _from(effect, seed, start or 0.0)
    if seconds is not None:
        length = format.length(seconds, fps)  # before any playing, as it may be refused
        if not loop:
            return as_it_is, length
    timing = timing_of(effect, seed)
    if seconds is None and timing.duration is not None:
        frames = math.ceil(max(timing.duration - (start or 0), 0) * fps - 1e-6)
        return as_it_is, format.length(frames / fps, fps)
    if seconds is None:
        length = format.length(timing.loop_length(_usual_loop(format)), fps)
    return as_it_is if loop is False else loop_of(effect, seed, timing, start, length / fps), length
