"""OpenGL draws what the CPU rasteriser draws."""

import itertools

import numpy as np
import pytest
from gl.pictures import (
    CLEAR,
    CORNERS,
    SIZE,
    error_between,
    on_canvas,
    on_framebuffer,
    read,
    spray,
    still,
    touched,
    upright,
    world_of,
)

import motes
from motes import Camera, Canvas, Emitter, Flipbook, Glow, Range, Stretch, Trail, World
from motes._world import reuse_kernels
from motes.images._blend import BLENDS, FACTORS

SHEET = np.random.default_rng(0).integers(0, 256, (21, 36, 4), np.uint8)

LOOKS = {
    "plain": {},
    "built-in": {"image": "star", "size": Range(1, 50)},
    "tiny": {"image": "dot", "size": Range(0.3, 2), "rate": 400},
    "pixel art": {"smooth": False},
    "flipbook": {"image": Flipbook(SHEET, 4, 3, frames=11)},
    "stretch": {"behaviors": [Stretch(0.05)], "height": Range(1, 5)},
    "trail": {"trail": Trail(0.5, end_width=0.5, end_alpha=0.3)},
    "flipbook trail": {"image": Flipbook(SHEET, 4, 3), "trail": Trail(), "blend": "add"},
    "glow": {"glow": Glow(4, 0.6)},
    "newest first": {"order": "newest_first", "trail": Trail()},
    **{blend: {"blend": blend} for blend in BLENDS},
}


@pytest.mark.parametrize("engine", ["auto", "numpy"])
@pytest.mark.parametrize("look", LOOKS)
def test_each_look(framebuffer, look, engine):
    world = world_of(spray(**LOOKS[look]).copy(), engine=engine)
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


@pytest.mark.parametrize("name", motes.presets())
def test_each_preset_in_either_convention(context, name):
    size = (480, 360)
    framebuffer = context.simple_framebuffer(size)
    down, up = World(seed=3), World(seed=3, y_up=True)
    reuse_kernels(up, down)  # so that the effect is traced only once
    down.play(motes.preset(name), at=(240, 200))
    up.play(motes.preset(name), at=(240, -200))  # the mirror image, so it meets the same turbulence
    compared = 0
    for steps in (10, 25, 70):
        for world in (down, up):
            world.step(steps)
            world.update(0.02)
        expected = on_canvas(down, size)
        if touched(expected).sum() >= 20:
            compared += 1
            assert error_between(on_framebuffer(down, framebuffer), expected) < 2
            assert error_between(on_framebuffer(up, framebuffer, Camera((0, -360))), expected) < 2
    assert compared


def test_every_pair_of_blend_factors(framebuffer):
    world = World(seed=1, engine="numpy")
    rows, columns = np.mgrid[10:110:20, 10:150:20]
    emitter = world.add(Emitter(image=SHEET[:14, :14], color=(200, 120, 90), alpha=0.7))
    emitter.emit(rows.size, at=np.stack([columns.ravel(), rows.ravel()], axis=1))
    for pair in itertools.product(FACTORS, repeat=2):
        emitter.blend = "/".join(pair)
        assert abs(on_framebuffer(world, framebuffer) - on_canvas(world)).max() <= 2, pair


@pytest.mark.parametrize("blend", ["one/zero", "zero/src_color", "src_alpha/one_minus_src_color"])
def test_pairs_of_factors_have_soft_edges(framebuffer, blend):
    world = world_of(spray(blend=blend, trail=Trail()))
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


def test_layers_keep_their_order_across_sprites_and_blends(framebuffer):
    looks = [*LOOKS.values(), {"rate": 0}, {"blend": "dst_color/src_color"}, {}]
    world = world_of(*[spray(**{"rate": 10, **look}).copy() for look in looks], engine="numpy")
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


@pytest.mark.parametrize("y_up", [False, True])
def test_a_motes_camera(framebuffer, y_up):
    world, camera = world_of(y_up=y_up), Camera((40.5, 20), 1.75)
    drawn = on_framebuffer(world, framebuffer, camera)
    assert error_between(drawn, on_canvas(world, camera=camera)) < 1


def test_far_from_the_origin(framebuffer):
    near, far = still((80, 60)), still((4_000_080, 60))
    moved = on_framebuffer(far, framebuffer, Camera((4_000_000, 0)))
    assert np.array_equal(moved, on_framebuffer(near, framebuffer))


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("y_up", [False, True])
def test_a_sprite_on_whole_pixels_is_copied_upright(framebuffer, y_up, smooth):
    drawn = on_framebuffer(still((25, 107 if y_up else 13), y_up, smooth=smooth), framebuffer)
    assert touched(drawn).sum() == 60
    opaque = CORNERS[..., 3] == 255
    assert np.array_equal(drawn[10:16, 20:30][opaque], CORNERS[opaque][:, :3])


def test_a_transparent_framebuffer_is_left_premultiplied(framebuffer):
    world, canvas = world_of(), Canvas(*SIZE)
    framebuffer.clear()
    world.draw(framebuffer)
    world.draw(canvas)
    drawn = upright(framebuffer.read(components=4), SIZE, 4)
    expected = canvas._words.view(np.uint8).reshape(drawn.shape)
    assert abs(drawn - expected)[expected.any(axis=2)].mean() < 1


def test_multisampling_changes_nothing(context, framebuffer):
    world, sampled = world_of(), context.simple_framebuffer(SIZE, samples=4)
    sampled.clear(*CLEAR)
    world.draw(sampled)
    context.copy_framebuffer(framebuffer, sampled)
    assert error_between(read(framebuffer), on_canvas(world)) < 1


def test_a_sprite_larger_than_a_page_of_the_atlas(framebuffer):
    wide = np.tile(CORNERS, (2, 130, 1))
    world = world_of(spray(), spray(image=wide, size=Range(50, 900), rate=6), spray(image="dot"))
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


def test_nothing_is_drawn_for_no_particles_or_for_invisible_ones(framebuffer):
    for world in (World(), still((80, 60), burst=0), still((80, 60), alpha=0), still((1e20, 0))):
        assert not touched(on_framebuffer(world, framebuffer)).any()
