"""`motes.export`: settle whatever was left open, then draw and write the frames."""

from __future__ import annotations

import os
from pathlib import Path

from motes._atomic import refuse_replacing
from motes._export._formats import check_time, choose_format
from motes._export._frames import Frames, Progress
from motes._export._plan import Crop, ExportFraming, as_background, as_count, plan_export
from motes._world import World
from motes.color import ColorLike
from motes.compiler import warn
from motes.filters import Filters, as_filters
from motes.simulation import Effect, Emitter, origins_of
from motes.vector import _Pair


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
    frames: int | None = None,
    crop: Crop | None = None,
    columns: int | None = None,
    filters: Filters = None,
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
    frames: how many there are. They are spread over the length, unless `fps` is given.
    crop: (x, y, width, height), the part of the effect that the picture shows.
    columns: how many frames lie in each row of a sheet; by default it is about square.
    filters: as for `World.draw`; by default, the effect's own.
    """
    if isinstance(effect, Emitter):
        effect = Effect(effect)
    if not isinstance(effect, Effect):
        named = isinstance(effect, str | Path)
        hint = "; use motes.preset(name) or motes.load(path)" if named else ""
        raise TypeError(f"export takes an Effect or an Emitter, not {effect!r}{hint}")
    if filters is not None:
        effect = Effect(*effect.emitters, y_up=effect.y_up, filters=as_filters(filters))
    if loop is not None and not isinstance(loop, bool):
        raise TypeError(f"loop must be True, False or None, not {loop!r}")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {progress!r}")
    origins = origins_of(effect.emitters)
    refuse_replacing([Path(path)], origins)  # at once, though there may be other files to check
    chosen = choose_format(path, format)
    seed, color = World(seed).seed, as_background(background, chosen)
    framing = ExportFraming.checked(size, zoom, center, crop)
    columns = None if columns is None else as_count(columns, "columns")
    if columns is not None and chosen.name != "sheet":
        raise ValueError(f"columns is for a sprite sheet, not for a {chosen.name}")
    if seconds is not None and frames is None:  # so that too much is refused before any playing
        length = chosen.length(check_time(seconds, "seconds"), chosen.rate(fps))
        chosen.check_size(length, framing.size or (1, 1), columns)

    plan = plan_export(
        effect, chosen, seed, seconds=seconds, fps=fps, frames=frames, start=start, loop=loop
    )
    refuse_replacing(chosen.files(Path(path), plan.length), origins | plan.origins)
    if not any(plan.found.extent):
        warn("no particle is visible in the time exported, so the picture is blank")
    size, camera = plan.tightened(framing).view(framing)
    chosen.check_size(plan.length, size, columns)
    color = color or plan.background
    across, down = -camera.offset * camera.zoom / size
    pivot = round(across, 6), round(1 - down if effect.y_up else down, 6)
    drawn, opaque = plan.frames(size, camera, color), color.a == 255
    pictures = Frames(drawn, plan.length, plan.fps, size, opaque, progress, pivot, columns=columns)
    chosen.write(pictures, Path(path))
