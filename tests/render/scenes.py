"""Scenes filled in by hand, and ways to look at what they draw."""

import numpy as np

from motes.engines._storage import ColumnStore, RecordTable
from motes.images._sprite import as_sprite
from motes.lowlevel._jit import native_obstacle
from motes.render import passes_of
from motes.render._canvas import Canvas
from motes.render._renderer import Renderer
from motes.scene import STEP, GlowLook, Layer, Look, Placement, Scene, TrailLook

ENGINES = [False, True] if native_obstacle() is None else [False]
"""The values of `Scene.compiled` that can run here."""

PLUS = np.zeros((3, 3, 4), np.uint8)
PLUS[1, :] = PLUS[:, 1] = (255, 255, 255, 128)
PLUS[1, 1] = 255


def rgba(red, green, blue, alpha=255):
    return int(np.array([red, green, blue, alpha], np.uint8).view(np.int32)[0])


def solid(width, height=None, color=(255, 255, 255, 255)):
    return np.full((height or width, width, 4), color, np.uint8)


def noise(rng, *shape, white=False):
    """An image with no two texels alike."""
    pixels = rng.integers(0, 256, (*shape, 4), np.uint8)
    if white:
        pixels[..., :3] = 255
    return pixels


class Emitted:
    """The makings of one layer. Keywords are fields of its look, or else columns."""

    def __init__(self, image, *, placement=(), step=1, **settings):
        sprite = as_sprite(image)
        look = {name: settings.pop(name) for name in Look._fields if name in settings}
        self.look, self.placement, self.step = Look(sprite, **look), Placement(*placement), step
        self.columns = {"size": sprite.natural_width, "rotation": 0, "alpha": 1, "color": -1}
        self.columns |= {"previous_x": settings["x"], "previous_y": settings["y"], **settings}

    def layer(self, records):
        layout = {name: "int" if "color" in name else "float" for name in self.columns}
        values = np.broadcast_arrays(*map(np.atleast_1d, self.columns.values()))
        rows = ColumnStore(layout, records)
        rows.replace(layout, np.zeros((len(layout), len(values[0])), np.int32))
        for name, column in zip(layout, values, strict=True):
            rows.column(name)[:] = column
        rows.ints[STEP] = self.step
        return Layer(rows, self.look, self.placement)


def scene_of(*emitted, native=True, y_up=False):
    records = RecordTable()
    return Scene(tuple(each.layer(records) for each in emitted), records, y_up, native)


def draw(target, *emitted, native=True, y_up=False, fraction=1, camera=None, threads=1):
    Renderer().draw(scene_of(*emitted, native=native, y_up=y_up), target, fraction, camera, threads)
    return target


def picture(*emitted, size=(20, 20), background="black", **options):
    """Straight RGBA as plain integers, which can be subtracted."""
    return draw(Canvas(*size, background), *emitted, **options).to_array().astype(int)


def collect(scene, view):
    """The compiled instancer's raw words, and how many instances each pass has."""
    from motes.render.compiled._instancer import Instancer

    instancer, passes = Instancer(), sum(len(passes_of(layer)) for layer in scene.layers)
    words = np.empty(instancer.prepare(scene, view), np.int32)
    starts = np.zeros((2, passes + 1), np.int32)
    instancer.write(words.ctypes.data, starts.ctypes.data)
    return words[: starts[1, -1]], np.diff(starts[0])


def crowd(rng, count, size, margin=10):
    """Columns of moving, tinted and faded particles on and around a target."""
    x, y = (rng.uniform(-margin, side + margin, count) for side in size)
    return {
        "x": x,
        "y": y,
        "previous_x": x - rng.uniform(-2, 2, count),
        "previous_y": y - rng.uniform(-2, 2, count),
        "alpha": rng.uniform(-0.1, 1.2, count),
        "color": rng.integers(-(2**31), 2**31, count),
    }


def history(path, step, trail):
    """The columns of particles that have followed `path(time)`, which gives x and y."""
    (x, y), (previous_x, previous_y) = path(step), path(step - 1)
    columns = {"x": x, "y": y, "previous_x": previous_x, "previous_y": previous_y}
    for k in range(trail.segments + 1):
        time = max(((step - 1) // trail.every - k) * trail.every, 0)
        columns[f"trail_x{k}"], columns[f"trail_y{k}"] = path(time)
    return {**columns, "step": step, "trail": trail}


def upright(rng, size, count=25, **look):
    """Layers of many sizes and no rotation: small and larger, white and in colour."""

    def some(image, low, high, **columns):
        sizes = rng.uniform(low, high, count)
        return Emitted(image, **crowd(rng, count, size), size=sizes, **columns, **look)

    return [
        some("dot", 0.2, 8.5, height=rng.uniform(-8, 8.5, count)),
        some(noise(rng, 2, 7, 12), 0.2, 8.5, frame=1),
        some(noise(rng, 6, 6, white=True), 3.1, 40),
        some(noise(rng, 2, 30, 23), 12, 30, frame=1),
    ]


def variety(rng, size, count=25, **look):
    """Layers that between them take every path through the painters."""

    def some(image, **columns):
        return Emitted(image, **crowd(rng, count, size), **columns, **look)

    def turned():
        return {"size": rng.uniform(0.3, 30, count), "rotation": rng.uniform(-400, 400, count)}

    start = crowd(rng, count, size)
    speed, bend = rng.uniform(-3, 3, (2, 2, count))

    def path(time):
        return np.array([start["x"], start["y"]]) + speed * (time - 9) + 4 * bend * np.sin(time / 3)

    trail = history(path, 9, TrailLook(4, 2, 0.9, 0.3, 0.8, 0.2))
    return [
        some(PLUS),
        some(noise(rng, 3, 2, 3), frame=rng.uniform(-5, 5, count)),
        some("dot"),
        some(noise(rng, 2, 13, 21), frame=rng.uniform(0, 2, count)),
        some("star", **turned(), stretch=rng.uniform(-2, 2, count), glow=GlowLook(1.5, 0.4)),
        some(noise(rng, 2, 9, 14), **turned(), height=rng.uniform(-5, 20, count), frame=1),
        Emitted("dot", **trail, size=rng.uniform(0.5, 9, count), color=start["color"], **look),
    ]
