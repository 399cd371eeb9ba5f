"""Scenes to draw, and ways to read back and compare what was drawn."""

import importlib.util
import os

import numpy as np
import pytest

from motes import Canvas, Curve, Emitter, Glow, Gradient, Range, Trail, World

SIZE = (160, 120)
BACKGROUND = (51, 51, 102)
CLEAR = (*(channel / 255 for channel in BACKGROUND), 1)

CORNERS = np.zeros((6, 10, 4), np.uint8)
"""An image that no flip or turn leaves as it is."""
CORNERS[:3, :5], CORNERS[:3, 5:] = (255, 0, 0, 255), (0, 255, 0, 255)
CORNERS[3:, :5], CORNERS[3:, 5:] = (0, 0, 255, 255), (255, 255, 0, 128)


def without_gl(reason):
    if os.environ.get("MOTES_REQUIRE_GL") == "1":
        pytest.fail(f"MOTES_REQUIRE_GL is set, but an OpenGL test cannot run: {reason}")
    pytest.skip(f"needs the hosts, and OpenGL 3.3 through EGL: {reason}")


def spray(**settings):
    return Emitter(
        **{
            "position": (80, 50),
            "rate": 40,
            "speed": Range(20, 90),
            "gravity": (0, 60),
            "lifetime": 1.2,
            "image": CORNERS,
            "size": Range(2, 16),
            "rotation": Range(0, 360),
            "spin": 100,
            "color": Gradient("white", "orange"),
            "alpha": Curve(1, 0.1),
            **settings,
        }
    )


def world_of(*emitters, **options):
    """A world that is between two steps, with all that a spray can show if given nothing."""
    world = World(seed=1, **options)
    for emitter in emitters or [spray(trail=Trail(), glow=Glow())]:
        world.add(emitter)
    world.step(45)
    world.update(0.025)
    return world


def still(at, y_up=True, **settings):
    """A world with one `CORNERS` sprite."""
    world = World(y_up=y_up)
    world.add(Emitter(**{"image": CORNERS, "position": at, "burst": 1, **settings}))
    return world


def on_canvas(world, size=SIZE, camera=None):
    canvas = Canvas(*size, BACKGROUND)
    world.draw(canvas, camera)
    return canvas.to_array()[..., :3].astype(np.int16)


def upright(data, size, channels=3):
    return np.frombuffer(data, np.uint8).reshape(size[1], size[0], channels)[::-1].astype(np.int16)


def read(framebuffer):
    return upright(framebuffer.read(components=3), framebuffer.size)


def on_framebuffer(world, framebuffer, camera=None):
    framebuffer.clear(*CLEAR)
    world.draw(framebuffer, camera)
    return read(framebuffer)


def pyglet_gl():
    """pyglet's OpenGL functions, which pyglet 3 has moved."""
    is_old = importlib.util.find_spec("pyglet.gl") is not None  # a test may fake the version
    return importlib.import_module("pyglet.gl" if is_old else "pyglet.graphics.api.gl")


def centred_sprite(pyglet, image, x, y):
    middle = image.width // 2, image.height // 2
    if pyglet.version >= "3":
        return pyglet.sprite.Sprite(image, x, y, anchor=middle)
    image.anchor_x, image.anchor_y = middle
    return pyglet.sprite.Sprite(image, x, y)


def read_window(size=SIZE):
    gl = pyglet_gl()
    data = (gl.GLubyte * (size[0] * size[1] * 4))()
    gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return upright(data, size, 4)[..., :3]


def clear_window():
    gl = pyglet_gl()
    gl.glClearColor(*CLEAR)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


def on_window(world, window, size=SIZE, camera=None):
    clear_window()
    world.draw(window, camera)
    return read_window(size)


def touched(picture):
    red, green, blue = (picture[..., at] != value for at, value in enumerate(BACKGROUND))
    return red | green | blue  # several times quicker than `any(axis=2)`


def error_between(one, other):
    """The mean difference, out of 255, over the pixels that either has drawn on."""
    either = touched(one) | touched(other)
    assert either.sum() >= 20, "there is nothing to compare"
    return abs(one[either] - other[either]).mean()


def box(picture):
    """Left, top, right and bottom of what was drawn."""
    rows, columns = np.nonzero(touched(picture))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
