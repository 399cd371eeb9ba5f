"""`python show_example.py EXAMPLE FRAMES FOLDER` runs an example for so many frames, and closes it.

The last frame is saved as it was just before and just after `world.draw`. With SCREEN_SCALE set,
pyglet takes the X screen for a dense one.
"""

import itertools
import os
import runpy
import sys
from pathlib import Path

from PIL import Image

from motes import World

example, frames, folder = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
counter = itertools.count(1)
update, draw = World.update, World.draw


def save(target, name):
    if hasattr(target, "screen") and hasattr(target.screen, "read"):
        size, data = target.screen.size, target.screen.read(components=4)
    else:
        gl = sys.modules.get("pyglet.graphics.api.gl") or sys.modules["pyglet.gl"]
        size = target.get_framebuffer_size()
        data = (gl.GLubyte * (size[0] * size[1] * 4))()
        gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    Image.frombytes("RGBA", size, bytes(data), "raw", "RGBA", 0, -1).convert("RGB").save(
        folder / name
    )


def close(target):
    if pygame := sys.modules.get("pygame"):
        pygame.event.post(pygame.event.Event(pygame.QUIT))
    else:
        sys.modules["pyglet"].clock.schedule_once(lambda _: target.close(), 0)


def watched_draw(world, target):
    frame = next(counter)
    if frame == frames:
        save(target, "before.png")
        draw(world, target)
        save(target, "after.png")
        close(target)
    elif frame < 3:
        draw(world, target)


if scale := int(os.environ.get("SCREEN_SCALE", 0)):
    from pyglet.display.xlib import XlibScreen

    XlibScreen.get_dpi, XlibScreen.get_scale = lambda _: 96 * scale, lambda _: scale
World.update = lambda world, dt: update(world, 0.1)  # however slow the machine
World.draw = watched_draw
runpy.run_path(str(example), run_name="__main__")
