"""Animations in a notebook. Each is a GIF in the cell's output, so it plays with no kernel."""

from __future__ import annotations

import base64
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from motes._export import (
    FORMATS,
    NIGHT,
    ExportFraming,
    Frame,
    Frames,
    as_background,
    check_time,
    export,
)
from motes._optional import needed_for
from motes._world import World
from motes.color import Color, ColorLike
from motes.filters import Filters, as_filters
from motes.render import Camera, Canvas
from motes.simulation import Effect, Emitter
from motes.vector import Vec2, _Pair

MOST_SECONDS = 60  # as every frame stays in the notebook's file
_GIF = FORMATS["gif"]
_WORLD_SECONDS, _WORLD_SIZE = 3, (640, 360)


def show(
    subject: Effect | Emitter | World,
    seconds: float | None = None,
    *,
    size: tuple[int, int] | None = None,
    zoom: float | None = None,
    center: _Pair | None = None,
    background: ColorLike | None = None,
    fps: float | None = None,
    seed: int | None = 0,
    filters: Filters = None,
) -> None:
    """Play an effect, an emitter or a world below a notebook's cell. None means automatic.

    An effect or an emitter is shown as `export` would write it, and does not change. A world is
    run: it goes on from where it is, with its timers and callbacks, and stays where it ends.

    seconds: at most 60. By default all of a one-shot, a loop of about 4 s, or 3 s of a world.
    size: (width, height) in pixels. A world is seen as on a `Canvas` of that size, from (0, 0).
        Without it, 640 by 360 pixels round its emitters are seen.
    zoom, center: the scale, and the point that is in the middle of the picture.
    background, fps, filters: as for `export`.
    seed: for an effect or an emitter; None picks one.
    """
    if not isinstance(subject, Effect | Emitter | World):
        hint = "; use motes.preset(name)" if isinstance(subject, str) else ""
        raise TypeError(f"show takes an Effect, an Emitter or a World, not {subject!r}{hint}")
    if seconds is not None and not 0 < check_time(seconds, "seconds") <= MOST_SECONDS:
        raise ValueError(
            f"show plays for more than 0 and at most {MOST_SECONDS} seconds, not {seconds:g}; "
            "motes.export writes longer animations"
        )
    ipython: Any = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        raise RuntimeError(
            "motes.show needs a notebook, such as Jupyter. In a script, write a file with "
            'motes.export(effect, "effect.gif"), or draw the world in a window'
        )
    options: dict[str, Any] = {"background": background, "fps": fps, "filters": filters}
    if isinstance(subject, World):
        framing = ExportFraming.checked(size, zoom, center, None)
        html = _world_html(subject, seconds or _WORLD_SECONDS, framing, **options)
    else:
        framed = {"size": size, "zoom": zoom, "center": center}
        html = effect_html(subject, seconds=seconds, seed=seed, **framed, **options)
    ipython.display.display({"text/html": html, "text/plain": repr(subject)}, raw=True)


def effect_html(effect: Effect | Emitter, **options: Any) -> str:
    return _embedded(lambda path: export(effect, path, **options))


def _embedded(write: Callable[[Path], None]) -> str:
    with needed_for("An animation in a notebook"):
        import PIL  # noqa: F401

    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "particles.gif"))
        encoded = base64.b64encode(path.read_bytes()).decode()
    return f'<img alt="An animation of particles" src="data:image/gif;base64,{encoded}">'


def _world_html(
    world: World,
    seconds: float,
    framing: ExportFraming,
    background: Any,
    fps: Any,
    filters: Filters,
) -> str:
    rate, size = _GIF.rate(fps), framing.size or _WORLD_SIZE
    length, color = _GIF.length(seconds, rate), as_background(background, _GIF) or Color(*NIGHT)
    canvas, camera = Canvas(*size, color), _camera_for(world, framing)
    checked = () if filters is None else as_filters(filters)
    # A world runs only so many steps in one update, however slow the frames are to be.
    updates = max(round(60 / rate), 1)

    def drawn() -> Iterator[Frame]:
        for _ in range(length):
            for _ in range(updates):
                world.update(1 / rate / updates)
            canvas.clear()
            world.draw(canvas, camera, filters=checked)
            yield canvas.to_array()

    frames = Frames(drawn(), length, rate, size, color.a == 255, None)
    return _embedded(lambda path: _GIF.write(frames, path))


def _camera_for(world: World, framing: ExportFraming) -> Camera:
    zoom, center = framing.zoom or 1, framing.center
    if center is None and framing.size is not None:
        return Camera(zoom=zoom)
    if center is None:
        playing = {emitter for playback in world.playbacks for emitter in playback.emitters}
        added = [emitter for emitter in world.emitters if emitter not in playing]
        things: list[Any] = [*world.playbacks, *added]
        places = [thing.position for thing in things] or [(0, 0)]
        center = Vec2(*((min(axis) + max(axis)) / 2 for axis in zip(*places, strict=True)))
    return Camera(center - Vec2(*(framing.size or _WORLD_SIZE)) / (2 * zoom), zoom)
