"""Canvas, Camera, and pygame Surfaces in every format."""

import subprocess
import sys

import numpy as np
import pygame
import pytest
from PIL import Image
from render.scenes import (
    ENGINES,
    PLUS,
    Emitted,
    crowd,
    draw,
    history,
    noise,
    picture,
    rgba,
    scene_of,
    solid,
    variety,
)
from scipy.ndimage import center_of_mass

from motes.render._camera import Camera
from motes.render._canvas import Canvas
from motes.render._renderer import Renderer
from motes.scene import TrailLook

SIZE, BACKGROUND = (61, 47), (33, 65, 132)
R, G, B, A = 0xFF, 0xFF00, 0xFF0000, 0xFF000000
needs_kernels = pytest.mark.skipif(True not in ENGINES, reason="needs llvmlite")


def layers(**look):
    return variety(np.random.default_rng(3), SIZE, 12, **look)


def surface_of(*format, size=SIZE):
    surface = pygame.Surface(size, *format)
    surface.fill(BACKGROUND)
    return surface


def rgb(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)


@needs_kernels
@pytest.mark.parametrize(
    "format",
    [
        (0, 32, (B, G, R, 0)),
        (0, 32, (A, B, G, 0)),
        (0, 24),
        (pygame.SRCALPHA, 32, (R, G, B, A)),
        (pygame.SRCALPHA, 32, (G, B, A, R)),
    ],
    ids=["XRGB", "RGBX", "24", "ABGR", "BGRA"],
)
def test_any_order_of_channels_gives_the_canvas_picture(format):
    drawn = draw(surface_of(*format), *layers())
    assert (
        abs(rgb(drawn) - picture(*layers(), size=SIZE, background=BACKGROUND)[..., :3]).max() <= 2
    )
    assert pygame.surfarray.array_alpha(drawn).min() == 255
    assert not drawn.get_locked()


@pytest.mark.parametrize("native", ENGINES)
@pytest.mark.parametrize("depth", [8, 15, 16])
def test_shallow_surfaces_get_their_nearest_colours(native, depth):
    surface = surface_of(0, depth)
    before = rgb(surface)
    draw(surface, Emitted(solid(4), x=6, y=6, color=rgba(255, 0, 255)), native=native)
    before[4:8, 4:8] = (255, 0, 255)
    assert (rgb(surface) == before).all()


@pytest.mark.parametrize("native", ENGINES)
@pytest.mark.parametrize("area", [(9, 7, 30, 21), (20, 3, 3, 30), (5, 20, 40, 1), (4, 4, 0, 0)])
def test_a_clip_rectangle_crops_the_picture(native, area):
    clipped, expected = surface_of(), surface_of()
    clipped.set_clip(area)
    expected.blit(draw(surface_of(), *layers(), native=native), area[:2], area)
    assert (rgb(draw(clipped, *layers(), native=native)) == rgb(expected)).all()


@pytest.mark.parametrize("native", ENGINES)
def test_a_subsurface_is_a_target_of_its_own(native):
    parent, expected = surface_of(size=(80, 60)), surface_of(size=(80, 60))
    draw(parent.subsurface((19, 13), SIZE), *layers(), native=native, y_up=True)
    expected.blit(draw(surface_of(), *layers(), native=native, y_up=True), (19, 13))
    assert (rgb(parent) == rgb(expected)).all()


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "screen", "one/src_color"])
@pytest.mark.parametrize("side", [4, 16], ids=["sampled", "turned by pygame"])
def test_blits_that_need_no_rounding_match_the_reference(blend, smooth, side):
    rng = np.random.default_rng(side)
    x, y = rng.integers(-3, 60, (2, 14))
    layer = Emitted(
        noise(rng, 2, side, side + 2),
        x=x,
        y=y,
        blend=blend,
        smooth=smooth,
        frame=rng.integers(2, size=14),
        stretch=rng.choice([-1, 1], 14),
        rotation=rng.choice([0, 90, 180, 270], 14),
        color=rng.choice([rgba(255, 0, 255), rgba(0, 255, 255)], 14),
    )
    exact = picture(layer, size=SIZE, background=BACKGROUND, native=False)[..., :3]
    assert abs(exact - BACKGROUND).max() > 60
    assert abs(rgb(draw(surface_of(), layer, native=False)) - exact).max() <= 3


def moments(cell):
    """The light in a picture, its centre, and the direction in which it is longest."""
    y, x = np.indices(cell.shape)
    place = x + 1j * y
    centre = np.average(place, weights=cell)
    return cell.sum(), centre, np.average((place - centre) ** 2, weights=cell)


@pytest.mark.parametrize("blend", ["alpha", "add", "screen"])
def test_blits_round_each_sprite_only_a_little_and_evenly(blend):
    rng = np.random.default_rng(0)
    x, y = np.mgrid[30:360:60, 30:360:60].reshape(2, -1) + rng.uniform(0, 1, (2, 36))
    size, rotation, alpha = rng.uniform((14, 0, 0.5), (50, 360, 1), (36, 3)).T
    sparks = Emitted("spark", x=x, y=y, size=size, rotation=rotation, alpha=alpha, blend=blend)
    blitted = rgb(draw(pygame.Surface((360, 360)), sparks, native=False))
    (light, centre, axis), (true_light, true_centre, true_axis) = (
        np.transpose([moments(cell) for row in np.vsplit(red, 6) for cell in np.hsplit(row, 6)])
        for red in (blitted[..., 0], picture(sparks, size=(360, 360), native=False)[..., 0])
    )
    assert abs(light / true_light - 1).max() < 0.2  # each side is within a sixteenth
    assert abs(light.sum() / true_light.sum() - 1) < 0.03
    assert abs(centre - true_centre).max() < 1.25  # half a pixel each way, and the turn
    assert abs(np.angle(axis / true_axis, deg=True) / 2).max() < 6  # half of a turn's 32 steps


@pytest.mark.parametrize("blend", ["alpha", "add"])
def test_a_blitted_trail_has_the_place_and_the_light_of_a_ribbon(blend):
    path = history(lambda time: (3.0 * time, 2.0 * time), 30, TrailLook(8, 3, 1, 0.5, 0.7, 0.3))
    trail = Emitted("dot", **path, size=9, blend=blend)
    light, centre, axis = moments(rgb(draw(pygame.Surface((99, 70)), trail, native=False))[..., 0])
    true_light, true_centre, true_axis = moments(
        picture(trail, size=(99, 70), native=False)[..., 0]
    )
    assert light == pytest.approx(true_light, rel=0.08)
    assert centre == pytest.approx(true_centre, abs=1)
    assert axis == pytest.approx(true_axis, rel=0.05)


@pytest.mark.parametrize("image", [PLUS, solid(1), solid(2, 4)], ids=["plus", "1", "2x4"])
@pytest.mark.parametrize("format", [(0, 32), (0, 32, (A, B, G, 0)), (0, 24)], ids=str)
def test_specks_without_kernels_match_the_reference(image, format):
    columns = crowd(np.random.default_rng(0), 3000, (80, 60))
    x, y = columns["x"], columns["y"]
    x[::2], y[::2] = np.rint(x[::2] * 2) / 2, np.rint(y[::2] * 2) / 2  # some are on whole pixels
    columns |= {"previous_x": x, "previous_y": y, "color": rgba(250, 180, 20)}
    surface = surface_of(*format, size=(80, 60))
    surface.set_clip((7, 5), SIZE)
    expected = rgb(surface)
    exact = picture(Emitted(image, **columns), size=(80, 60), background=BACKGROUND, native=False)
    expected[5:52, 7:68] = exact[5:52, 7:68, :3]
    assert abs(rgb(draw(surface, Emitted(image, **columns), native=False)) - expected).max() <= 3


def test_without_kernels_only_fast_particles_land_on_whole_pixels():
    pair = Emitted(solid(1), x=10.75, previous_x=[10.5, 8], y=[2.5, 6.5])
    drawn = rgb(draw(pygame.Surface((20, 10)), pair, native=False))[..., 0]
    assert drawn[2, 10:12] == pytest.approx([191, 64], abs=1)
    assert drawn[6, 10:12].tolist() == [255, 0]


def test_blitted_sprites_are_centred_within_a_pixel():
    rng = np.random.default_rng(0)
    for x, y, size, rotation in rng.uniform((40, 40, 3, 0), (60, 60, 70, 360), (40, 4)):
        star = Emitted("star", x=x, y=y, size=size, rotation=rotation)
        red = rgb(draw(pygame.Surface((100, 100)), star, native=False))[..., 0]
        assert center_of_mass(red) == pytest.approx((y - 0.5, x - 0.5), abs=1)


def test_blitting_keeps_its_memory_within_bounds(monkeypatch):
    monkeypatch.setattr("motes.render.blit._blits._MOST_BYTES", 1 << 20)
    renderer, surface, used = Renderer(), surface_of(), []
    for turn in range(60):
        puff = Emitted("smoke", x=30, y=20, size=80, rotation=turn * 6)
        renderer.draw(scene_of(puff, native=False), surface)
        used.append(sum(store.bytes for store in renderer.painter_for(surface).blitter._stores()))
    assert 1 << 20 < max(used) < 1.2 * (1 << 20)


def test_drawing_without_kernels_needs_no_llvmlite_or_threads():
    program = """
import sys, threading
sys.modules["llvmlite"] = None
import pygame
from render.scenes import *
for target in (Canvas(9, 9), pygame.Surface((9, 9))):
    draw(target, *variety(np.random.default_rng(0), (9, 9)), native=False, threads=4)
assert threading.active_count() == 1 and any(target.get_at((4, 4))[:3])
"""
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path = {sys.path!r}{program}"], check=True
    )


def test_a_wrong_target_or_camera_is_named():
    with pytest.raises(TypeError, match=r"Canvas, a pygame Surface.*not str"):
        draw("screen")
    with pytest.raises(TypeError, match=r"camera must be a motes\.Camera"):
        draw(Canvas(4, 4), camera=(1, 2))


@pytest.mark.parametrize("background", [None, "navy", (10, 20, 30, 40)])
def test_a_canvas_starts_as_and_clears_to_its_background(background):
    expected = {None: (0, 0, 0, 0), "navy": (0, 0, 128, 255)}.get(background, background)
    canvas = Canvas(5, 3, background)
    assert (canvas.width, canvas.height, canvas.size) == (5, 3, (5, 3))
    before = canvas.to_array()
    assert draw(canvas, Emitted(solid(9), x=2, y=2), native=False).to_array().min() == 255
    canvas.clear()
    assert (before.shape, before.dtype) == ((3, 5, 4), np.uint8)
    assert (before == expected).all()
    assert (canvas.to_array() == expected).all()


def test_a_canvas_saves_what_it_shows(tmp_path):
    canvas = draw(Canvas(*SIZE), *layers(), native=False)
    canvas.save(tmp_path / "a.PNG")
    canvas.save(str(tmp_path / "a.jpg"))
    with Image.open(tmp_path / "a.PNG") as png, Image.open(tmp_path / "a.jpg") as jpeg:
        assert (np.asarray(png) == canvas.to_array()).all()
        assert jpeg.size == SIZE
    with pytest.raises(ValueError, match=r"a\.txt.*suffix"):
        canvas.save(tmp_path / "a.txt")
    assert not (tmp_path / "a.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 5), "width"),
        ((5, 10**6), "height"),
        ((5.5, 5), "width"),
        ((5, 5, "bleu"), "background"),
    ],
)
def test_a_bad_canvas_names_the_argument(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Canvas(*arguments)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("zoom", 0),
        ("zoom", np.nan),
        ("zoom", "2"),
        ("zoom", 10**400),
        ("offset", 3),
        ("offset", (1, np.inf)),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_camera_refuses_bad_values_and_keeps_its_own(name, value):
    camera = Camera(pygame.Vector2(1, 2), 3)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(camera, name, value)
    assert (tuple(camera.offset), camera.zoom) == ((1, 2), 3)
