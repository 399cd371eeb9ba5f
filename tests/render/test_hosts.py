"""A new host is one module and one line of the table."""

import subprocess
import sys

import numpy as np
from PIL import Image

from motes import Canvas, Emitter, World
from motes.render import hosts

PILLOW_HOST = """
import numpy as np
from PIL import Image

from motes.render._painters import PixelPainter
from motes.render._pixels import RGBA, PixelFormat, Pixels


def painter_for(target):
    return PillowPainter() if isinstance(target, Image.Image) else None


class PillowPainter(PixelPainter):
    def height_of(self, image):
        return image.height

    def edit_pixels(self, image, edit):
        rgba = np.array(image.convert("RGBA"))
        edit(Pixels(rgba.view(np.int32)[..., 0], PixelFormat(RGBA, "opaque")))
        image.paste(Image.fromarray(rgba))
"""


def test_a_host_for_pillow_images_draws_what_a_canvas_shows(tmp_path, monkeypatch):
    (tmp_path / "pillow_host.py").write_text(PILLOW_HOST)
    monkeypatch.syspath_prepend(tmp_path)
    line = ("PIL.Image", "pillow_host", "a Pillow image")
    monkeypatch.setattr(hosts, "HOSTS", (*hosts.HOSTS, line))
    world = World(seed=1, y_up=True)
    world.add(Emitter(burst=30, speed=70, position=(30, 12), color="gold"))
    world.step(9)
    image, canvas = Image.new("RGB", (60, 40), "navy"), Canvas(60, 40, "navy")
    world.warm_up(target=image)
    for target in image, canvas:
        world.draw(target)
    assert len(image.getcolors(2400)) > 50
    assert (np.asarray(image) == canvas.to_array()[..., :3]).all()


def test_drawing_on_a_canvas_loads_no_other_host():
    program = """
import sys, motes
world = motes.World(engine="numpy")
world.add(motes.Emitter(burst=1))
world.step()
world.draw(motes.Canvas(9, 9))
parts = ("render.hosts._", "render.gl", "render.blit", "render.compiled", "pygame", "pyglet")
print(*(name for name in sys.modules if any(part in name for part in parts)))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.split() == ["motes.render.hosts._canvas"]
