"""The table of hosts, and what is said about targets that cannot show particles."""

import subprocess
import sys

import numpy as np
import pygame
import pytest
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


def smoke(engine="numpy"):
    world = World(seed=1, engine=engine)
    world.add(Emitter(burst=3, speed=40, position=(30, 20), image="smoke", size=30, alpha=0.3))
    world.step(9)
    return world


ARGB = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


@pytest.mark.parametrize("engine", ["native", "numpy"])
@pytest.mark.parametrize("kind", ["display", "part of the display", "made to match"])
def test_the_alpha_mask_of_a_macos_display_means_nothing(monkeypatch, engine, kind):
    surface = pygame.Surface((60, 40), pygame.SRCALPHA, 32, ARGB)
    if kind == "made to match":
        surface.set_alpha(None)
    else:
        monkeypatch.setattr(pygame.display, "get_surface", lambda: surface)
    target = surface.subsurface(0, 0, 60, 40) if kind == "part of the display" else surface
    plain, world = pygame.Surface((60, 40), 0, 32), smoke(engine)
    for each in target, plain:
        each.fill(0)
        world.draw(each)
    shown, expected = (pygame.surfarray.array3d(each).astype(int) for each in (surface, plain))
    assert 50 < expected.max() < 230
    assert abs(shown - expected).max() <= 1


def test_warming_up_with_no_target_serves_a_macos_display(monkeypatch):
    pytest.importorskip("llvmlite")
    from motes.render.compiled._lazy_kernel import _kernels

    surface, world = pygame.Surface((60, 40), pygame.SRCALPHA, 32, ARGB), smoke("native")
    monkeypatch.setattr(pygame.display, "get_surface", lambda: surface)
    world.emitters[0].blend = "screen"
    world.warm_up(world.emitters[0].copy())
    known = set(_kernels)
    world.draw(surface)
    assert set(_kernels) == known


def test_the_surface_of_an_opengl_window_is_drawn_on_with_one_warning(monkeypatch):
    def update(rects):
        raise pygame.error("Cannot update an OPENGL display")

    monkeypatch.setattr(pygame.display, "update", update)

    class OpenGLSurface(pygame.Surface):
        def get_flags(self):
            return super().get_flags() | pygame.OPENGL

    surface, world = OpenGLSurface((60, 40)), smoke()
    with pytest.warns(RuntimeWarning, match=r"OPENGL window.*moderngl") as caught:
        world.draw(surface)
        world.draw(surface)
    assert [each.filename for each in caught] == [__file__]
    assert any(surface.get_at((30, 20))[:3])


@pytest.mark.parametrize(
    ("module", "name", "methods", "message"),
    [
        ("tkinter", "Canvas", ["winfo_id"], r"not tkinter\.Canvas\. .*motes\.Canvas.*ImageTk"),
        ("pygame.window", "Window", ["get_surface"], r"not pygame\.Window: .*get_surface\(\)"),
        ("__main__", "Menu", ["on_show_view"], r"Menu: draw on its \.window"),
    ],
)
def test_another_librarys_target_gets_advice(module, name, methods, message):
    kind = type(name, (), {"__module__": module, **dict.fromkeys(methods)})
    with pytest.raises(TypeError, match=message):
        smoke().draw(kind())


def test_an_unknown_release_of_a_host_is_tried_with_a_warning(monkeypatch):
    monkeypatch.setattr(pygame, "__version__", "3.0.0")
    surface = pygame.Surface((60, 40))
    with pytest.warns(RuntimeWarning, match=r"pygame 3\.0\.0, and motes knows pygame 2"):
        smoke().draw(surface)
    assert any(surface.get_at((30, 20))[:3])
