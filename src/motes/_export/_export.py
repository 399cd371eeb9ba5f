"""`motes.export`: settle whatever was left open, then draw and write the frames."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from motes._atomic import refuse_replacing
from motes._export._formats import OutputFormat, as_size, check_time, choose_format
from motes._export._frame_sources import FrameSource, loop_of
from motes._export._frames import Frame, Frames, Progress
from motes._export._framing import moments_in, survey
from motes._export._timing import timing_of
from motes._world import World
from motes.color import Color, ColorLike, as_color
from motes.compiler import warn
from motes.params import Domain, as_point
from motes.render import Camera, Canvas
from motes.simulation import Effect, Emitter, origins_of
from motes.vector import _Pair

_LOOP_SECONDS = 4.0
_SHEET_LOOP_SECONDS = 2.0
_USUAL_SHEET_SIDE = 4096  # which any graphics card can hold
_ZOOMS = Domain(float, 1e-4, 1e4)


def export(
    effect: Effect | Emitter,
    path: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    seed: int | None = 0,
    background: ColorLike | None = None,
    loop: bool | None = None,
    start: float | None = None,
    zoom: float | None = None,
    center: _Pair | None = None,
    format: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Write an effect as an animation, a video, a still or a sprite sheet. None means automatic.

    path: its suffix picks the format: .gif, .png (a still), .apng, .webp, .mp4, .webm, or .json
        (a sprite sheet and its atlas). A name with `%04d` in it, or ending in /, is a PNG sequence.
        An earlier file there is replaced only once the new one is whole, and never if the effect
        was made from it.
    seconds: the length; by default all of a one-shot, or a loop of about 4 s. For a still, the
        moment shown; by default the fullest.
    fps: frames a second. A GIF gets at most 50 and a WebP 60, still at the true speed.
    size: (width, height) in pixels, which the effect is zoomed to fill; by default life-size, up
        to a limit for each format.
    seed: the same seed gives the same file. None picks one.
    background: a colour or "transparent". By default GIF and video get a backdrop that shows the
        effect, and the rest are transparent.
    loop: whether the last frame leads seamlessly into the first; by default, only if the length
        is automatic.
    start: seconds to skip at the beginning.
    zoom, center: the scale, and the point of the effect that is in the middle of the picture.
    format: "gif", "png", "apng", "webp", "sequence", "mp4", "webm" or "sheet".
    progress: called as `progress(done, total)` along the way. It may raise to cancel.
    """
    if isinstance(effect, Emitter):
        effect = Effect(effect)
    if not isinstance(effect, Effect):
        named = isinstance(effect, str | Path)
        hint = "; use motes.preset(name) or motes.load(path)" if named else ""
        raise TypeError(f"export takes an Effect or an Emitter, not {effect!r}{hint}")
    if loop is not None and not isinstance(loop, bool):
        raise TypeError(f"loop must be True, False or None, not {loop!r}")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {progress!r}")
    origins = origins_of(effect.emitters)
    refuse_replacing([Path(path)], origins)  # at once, though there may be other files to check
    chosen = choose_format(path, format)
    fps, seed, color = chosen.rate(fps), World(seed).seed, _background(background, chosen)
    size = None if size is None else as_size(size)
    seconds = None if seconds is None else check_time(seconds, "seconds")
    start = None if start is None else check_time(start, "start")
    zoom = None if zoom is None else _ZOOMS.number(zoom, "zoom")
    middle = None if center is None else as_point(center, "center")

    if chosen.name == "png":
        moment = _best_moment(effect, seed, start) if seconds is None else (start or 0) + seconds
        new_source, length = _from(effect, seed, moment), 1
    else:
        if seconds == 0:
            raise ValueError("seconds must be above 0 for an animation")
        chosen.check_size(chosen.length(seconds or 0, fps), size or (1, 1))
        new_source, length = _animation(effect, seed, chosen, fps, seconds, start, loop)

    moments = moments_in((length - 1) / fps) if length > 1 else [0]
    source = new_source()
    found = survey(source, moments, chosen.for_viewing)
    origins |= origins_of(source.runs[0].world.emitters)  # with any that behaviours name as globals
    refuse_replacing(chosen.files(Path(path), length), origins)
    del source  # which sets those free
    if not any(found.extent):
        warn("no particle is visible in the time exported, so the picture is blank")
    longest = chosen.longest
    if chosen.name == "sheet":
        longest = min(longest, _USUAL_SHEET_SIDE // math.ceil(math.sqrt(length)) - 4)
    size, camera = found.view(size, longest, zoom=zoom, center=middle)
    chosen.check_size(length, size)
    color = color or (Color(*found.backdrop) if chosen.for_viewing else Color(0, 0, 0, 0))
    drawn = _frames(new_source(), Canvas(*size, color), camera, length, fps)
    across, down = -camera.offset * camera.zoom / size
    pivot = round(across, 6), round(1 - down if effect.y_up else down, 6)
    chosen.write(Frames(drawn, length, fps, size, color.a == 255, progress, pivot), Path(path))


def _background(background: ColorLike | None, format: OutputFormat) -> Color | None:
    if background is None:
        return None
    is_clear = isinstance(background, str) and background.strip().lower() in ("transparent", "none")
    color = Color(0, 0, 0, 0) if is_clear else as_color(background, "background")
    if color.a < 255 and format.name == "mp4":
        raise ValueError("MP4 has no transparency: give an opaque background, or write a .webm")
    return color


def _best_moment(effect: Effect, seed: int, start: float | None) -> float:
    if start is not None:
        return start
    timing = timing_of(effect, seed)
    first = timing.settled if timing.duration is None else 0.0
    moments = moments_in(timing.loop_length(_LOOP_SECONDS) if first else timing.duration or 0)
    return first + survey(FrameSource(effect, seed, [first]), moments).fullest


def _from(effect: Effect, seed: int, start: float) -> Callable[[], FrameSource]:
    return lambda: FrameSource(effect, seed, [start])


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
    if seconds is not None and not loop:
        return as_it_is, format.length(seconds, fps)
    timing = timing_of(effect, seed)
    if seconds is None and timing.duration is not None:
        frames = math.ceil(max(timing.duration - (start or 0), 0) * fps - 1e-6)
        return as_it_is, format.length(frames / fps, fps)
    if seconds is None:
        about = _SHEET_LOOP_SECONDS if format.name == "sheet" else _LOOP_SECONDS
        seconds = timing.loop_length(about)
    length = format.length(seconds, fps)
    return as_it_is if loop is False else loop_of(effect, seed, timing, start, length / fps), length


def _frames(
    source: FrameSource, canvas: Canvas, camera: Camera, length: int, fps: float
) -> Iterator[Frame]:
    for index in range(length):
        source.wind_to(index / fps)
        source.draw(canvas, camera)
        yield canvas.to_array()
