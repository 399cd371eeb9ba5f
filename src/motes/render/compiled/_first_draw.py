"""Get the kernels that most effects are drawn with ready before any frame needs them.

No slower path gives the rasteriser's exact pixels, so a frame has to wait for a kernel that is
missing. But the kernels depend on little: one particle in each of a few looks, drawn off screen,
calls for all that nearly any effect does.
"""

from __future__ import annotations

import functools

import numpy as np

from motes.compiler import Layout
from motes.engines import ColumnStore, RecordTable
from motes.images import Sprite
from motes.lowlevel import Job, Urgency
from motes.render._passes import view_of
from motes.render._pixels import PixelFormat, Pixels
from motes.render.compiled._rasterizer import CompiledRasterizer
from motes.scene import Layer, Look, Scene, TrailLook

_SIDE = 24
_PLAIN = {
    **dict.fromkeys(("x", "y", "previous_x", "previous_y"), 12.0),
    **dict.fromkeys(("rotation", "previous_rotation"), 0.0),
    **dict.fromkeys(("alpha", "previous_alpha"), 1.0),
    **dict.fromkeys(("color", "previous_color"), -1),
    **dict.fromkeys(("trail_x0", "trail_y0", "trail_x1", "trail_y1"), 2.0),
}
# The columns of a particle for each painter.
_SMALL = _PLAIN | {"size": 3.5, "previous_size": 3.5}
_LARGE = _PLAIN | {"size": 20.0, "previous_size": 20.0}
_TURNED = _LARGE | {"rotation": 30.0, "previous_rotation": 30.0}
_STAMPED = _PLAIN | {"size": 3.0}, _PLAIN | {"size": 8.0}
_guessing = True


def stop_guessing() -> None:
    """A program that warms up says what it needs, and expects nothing to be compiled later."""
    global _guessing
    _guessing = False


@functools.cache
def prepare_for(format: PixelFormat) -> None:
    """Wait for the commonest kernels, and leave those of rarer looks to the background."""
    sprites = [Sprite(np.full((1, 8, 8, 4), level, np.uint8)) for level in (255, 200)]
    plain, *others = (Look(sprite, blend) for blend in ("alpha", "add") for sprite in sprites)
    common = [
        *((plain, particle) for particle in (_SMALL, _LARGE, _TURNED)),
        *((look, _TURNED) for look in others),
        (plain._replace(trail=TrailLook(1, 1, 1, 1, 1, 1)), _SMALL),
    ]
    rarer = [
        (plain._replace(newest_first=True), _SMALL),
        *((look, particle) for particle in (_LARGE, _SMALL) for look in others),
        *((look, particle) for particle in _STAMPED for look in (plain, *others)),
    ]
    jobs = [Job(functools.partial(_draw_one, *each, format)) for each in common]
    for job in reversed(jobs):  # the background thread works from the other end
        job.start(Urgency.NOW)
    for each in rarer:
        Job(functools.partial(_draw_one, *each, format)).start(Urgency.LATER)
    for job in jobs:
        job.finish()


def _draw_one(look: Look, particle: dict[str, float], format: PixelFormat) -> None:
    if not _guessing:
        return
    layout: Layout = {name: "int" if "color" in name else "float" for name in particle}
    records = RecordTable()
    store = ColumnStore(layout, records)
    store.replace(layout, np.zeros((len(layout), 1), np.int32))
    for name, value in particle.items():
        store.column(name)[:] = value
    scene = Scene([Layer(store, look)], records, y_up=False, compiled=True)
    pixels = Pixels(np.zeros((_SIDE, _SIDE), np.int32), format)
    CompiledRasterizer().draw(scene, view_of(False, _SIDE, 1.0, None), 1, pixels)
