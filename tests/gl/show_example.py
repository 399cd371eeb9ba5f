"""`python show_example.py EXAMPLE FRAMES FOLDER` runs an example for so many frames, and closes it.

The last frame is saved as it was just before and just after `world.draw`.
"""

import itertools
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
        buffer = sys.modules["pyglet"].image.get_buffer_manager().get_color_buffer()
        size, data = target.get_size(), bytes(buffer.get_image_data().get_bytes())
    Image.frombytes("RGBA", size, data, "raw", "RGBA", 0, -1).convert("RGB").save(folder / name)


def close(target):
    if pygame := sys.modules.get("pygame"):
        pygame.event.post(pygame.event.Event(pygame.QUIT))
    elif "arcade" in sys.modules:  # headless, its loop runs no clock
        target.flip = target.close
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


World.update = lambda world, dt: update(world, 0.1)  # however slow the machine
World.draw = watched_draw
runpy.run_path(str(example), run_name="__main__")
