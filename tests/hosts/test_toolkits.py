"""Pygame Zero, SDL's Renderer, raylib, Qt and tkinter."""

import os
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pygame
import pytest
from hosts.needs import need
from PIL import Image
from pygame._sdl2 import video

import motes
from motes import Camera, Canvas, Emitter, Range, World

HERE = Path(__file__).parent
SIZE, NAVY = (80, 60), (0, 0, 128, 255)


def spray(engine="native", **options):
    world = World(seed=1, engine=engine, **options)
    for blend, color in ("alpha", "seagreen"), ("add", "orangered"):
        look = {"size": 12, "alpha": 0.7, "blend": blend, "color": color}
        world.add(Emitter(burst=12, speed=Range(0, 150), position=(40, 20), **look))
    world.step(9)
    return world


def expected(world, **options):
    world.draw(canvas := Canvas(*SIZE, NAVY), **options)
    assert len(np.unique(canvas.buffer)) > 100
    return canvas.buffer[..., :3].astype(int)


def pixels(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def test_pygame_zeros_screen_is_drawn_on_even_after_a_resize():
    need("pgzero")
    from pgzero.screen import Screen

    screen, world = Screen(pygame.Surface((9, 9))), spray()
    world.warm_up(target=screen)
    screen.surface = pygame.Surface(SIZE, 0, 32)
    screen.fill(NAVY)
    world.draw(screen)
    assert (pixels(screen.surface) == expected(world)).all()


@pytest.fixture
def renderer():
    pygame.display.init()
    window = video.Window(size=(120, 90))
    renderer = video.Renderer(window, accelerated=0)
    renderer.draw_color = NAVY
    renderer.clear()
    return renderer


@pytest.mark.parametrize("engine", ["native", "numpy"])
@pytest.mark.parametrize("options", [{}, {"filters": [motes.Bloom(radius=4)]}])
def test_a_renderers_viewport_shows_what_a_canvas_does(renderer, engine, options):
    world = spray(engine, y_up=True)
    renderer.set_viewport((30, 20, *SIZE))
    world.draw(renderer, **options)
    renderer.set_viewport(None)
    shown = pixels(renderer.to_surface())
    assert abs(shown[20:80, 30:110] - expected(world, **options)).max() <= 4
    assert (shown[:20] == NAVY[:3]).all() and (shown[:, :30] == NAVY[:3]).all()


def test_a_renderers_target_texture_is_drawn_on_afresh_each_time(renderer):
    world = spray()
    renderer.target = video.Texture(renderer, SIZE, target=True)
    for _ in range(2):
        world.step(3)
        renderer.clear()
        world.draw(renderer)
    assert abs(pixels(renderer.to_surface()) - expected(world)).max() <= 4


def test_raylibs_vectors_and_colours_are_taken():
    need("pyray")
    import pyray as rl

    world, point = World(), rl.Vector2(3, 4)
    emitter = world.add(Emitter(gravity=point, color=rl.Color(1, 2, 3, 4), lifetime=None))
    emitter.emit(1, at=point)
    playback = world.play(Emitter(rate=1, shape=motes.Circle(point, 2)), at=point)
    assert emitter.gravity == playback.position == Camera(point).offset == (3, 4)
    assert (emitter.color, emitter.particles.y[0]) == ((1, 2, 3, 4), 4)
    playback.follow(lambda: point)
    point.x = 9
    world.step()
    assert playback.position == (9, 4)
    foe = types.SimpleNamespace(position=rl.Vector2(100, 0), radius=5)
    wall = types.SimpleNamespace(rect=rl.Rectangle(100, 90, 5, 20))
    shots = world.add(Emitter(behaviors=[motes.Kill(motes.Targets([foe, wall]))]))
    shots.emit(3, at=[(0, 0), (0, 50), (0, 100)], angle=0, speed=600)
    world.step(20)
    assert shots.particles.y.tolist() == [50]
    with pytest.raises(TypeError, match=r"fields x, y is needed.*Vector3"):
        emitter.position = rl.Vector3(1, 2, 3)
    with pytest.raises(TypeError, match=r"rl_draw_render_batch_active.*moderngl"):
        world.draw(rl)


@pytest.mark.parametrize(
    ("host", "modules"),
    [
        ("pgzero", ["pgzero"]),
        ("sdl2", []),
        ("raylib", ["pyray", "moderngl"]),
        ("qt", ["PySide6"]),
        ("tkinter", ["_tkinter"]),
    ],
)
def test_the_example_shows_sparks_at_the_mouse(host, modules, tmp_path):
    need(*modules, programs=["xvfb-run", "xdotool"])
    example, picture = HERE.parents[1] / "examples" / f"{host}_sparks.py", tmp_path / "screen.png"
    on_screen = {"SDL_VIDEODRIVER": "x11", "SDL_VIDEO_WINDOW_POS": "0,0", "QT_QPA_PLATFORM": "xcb"}
    command = ["xvfb-run", "-a", "-s", "-noreset -screen 0 800x500x24", sys.executable]
    command += [HERE / "watch_example.py", example, picture]
    done = subprocess.run(
        command, env=os.environ | on_screen, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    screen = np.asarray(Image.open(picture).convert("RGB"), int)
    assert tuple(screen[480, 780]) == (9, 11, 24)
    assert screen[148:153, 202:207].min() > 150  # its white heart, where light adds up past white
    ys, xs = np.nonzero(screen[..., 0] > 200)
    assert len(xs) > 40 and np.median(xs) == pytest.approx(205, abs=50)
    assert np.median(ys) == pytest.approx(150, abs=90)
