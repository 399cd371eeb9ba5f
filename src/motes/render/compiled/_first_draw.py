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

_SIDE = 16
_PARTICLE = {
    **dict.fromkeys(("x", "y", "previous_x", "previous_y"), 8.0),
    **dict.fromkeys(("size", "previous_size"), 5.5),
    **dict.fromkeys(("rotation", "previous_rotation"), 0.0),
    **dict.fromkeys(("alpha", "previous_alpha"), 1.0),
    **dict.fromkeys(("color", "previous_color"), -1),
    **dict.fromkeys(("trail_x0", "trail_y0", "trail_x1", "trail_y1"), 2.0),
}


@functools.cache
def prepare_for(format: PixelFormat) -> None:
    """Wait for the kernels of the plainest look, and leave the others to the background."""
    white, grey = (Sprite(np.full((1, 2, 2, 4), level, np.uint8)) for level in (255, 200))
    for look, rotation in (
        (Look(white, trail=TrailLook(1, 1, 1, 1, 1, 1)), 0),
        (Look(grey), 30),
        (Look(grey, "add"), 30),
        (Look(white, "add"), 0),
        (Look(white, newest_first=True), 30),
        (Look(white, "add"), 30),
        (Look(grey), 0),
    ):
        Job(functools.partial(_draw_one, look, rotation, format)).start(Urgency.NOW)
    for rotation in (0, 30):
        _draw_one(Look(white), rotation, format)


def _draw_one(look: Look, rotation: float, format: PixelFormat) -> None:
    layout: Layout = {name: "int" if "color" in name else "float" for name in _PARTICLE}
    records = RecordTable()
    store = ColumnStore(layout, records)
    store.replace(layout, np.zeros((len(layout), 1), np.int32))
    for name, value in _PARTICLE.items():
        store.column(name)[:] = rotation if "rotation" in name else value
    scene = Scene([Layer(store, look)], records, y_up=False, compiled=True)
    pixels = Pixels(np.zeros((_SIDE, _SIDE), np.int32), format)
    CompiledRasterizer().draw(scene, view_of(False, _SIDE, 1.0, None), 1, pixels)
