"""Filters in OpenGL give the CPU's picture, and leave the host as they found it."""

import numpy as np
import pytest
from filters.scenes import PALETTE, colors_in, spray
from gl.pictures import (
    BACKGROUND,
    CLEAR,
    SIZE,
    clear_window,
    error_between,
    read,
    read_window,
    touched,
)
from gl.test_moderngl import raw, whole_state

from motes import Bloom, Camera, Canvas, Distort, Liquid, Pixelate

CHAINS = {
    "bloom": [Bloom()],
    "narrow bloom": [Bloom(radius=7)],
    "art": [Bloom(), Pixelate(3, PALETTE, dither=True, outline="black")],
    "glowing art": [Pixelate(4), Bloom(radius=70)],
    "water": [Liquid("#3080ffa0"), Distort(opacity=1)],
}


def expected(world, filters, camera=None):
    """The world is first drawn plainly, so that a lens has something to bend."""
    canvas = Canvas(*SIZE, BACKGROUND)
    world.draw(canvas, camera)
    world.draw(canvas, camera, filters=filters)
    return canvas.buffer[..., :3].astype(np.int16)


def drawn_on(target, world, filters, camera=None):
    world.draw(target, camera)
    world.draw(target, camera, filters=filters)


@pytest.mark.parametrize("filters", CHAINS.values(), ids=CHAINS)
@pytest.mark.parametrize(("engine", "y_up"), [("auto", False), ("numpy", True)])
def test_they_agree_with_the_cpu(framebuffer, filters, engine, y_up):
    camera = Camera((13.3, 7.6), 1.3)
    framebuffer.clear(*CLEAR)
    drawn_on(framebuffer, spray(engine, y_up), filters, camera)
    assert error_between(read(framebuffer), expected(spray(y_up=y_up), filters, camera)) < 1.5


@pytest.mark.parametrize("name", ["bloom", "glowing art"])
@pytest.mark.parametrize("blend", ["screen", "multiply", "one/one_minus_src_color"])
def test_blends_agree_with_the_cpu(framebuffer, name, blend):
    world = spray(blend=blend)
    framebuffer.clear(*CLEAR)
    drawn_on(framebuffer, world, CHAINS[name])
    assert error_between(read(framebuffer), expected(world, CHAINS[name])) < 3


def test_pixel_art_keeps_to_its_palette(framebuffer):
    framebuffer.clear(*CLEAR)
    spray().draw(framebuffer, filters=CHAINS["art"])
    assert colors_in(read(framebuffer)) == {*PALETTE, BACKGROUND}


@pytest.mark.parametrize("samples", [0, 4])
def test_a_viewport_a_scissor_and_multisampling(context, samples):
    world, size = spray(), (SIZE[0] + 30, SIZE[1] + 20)
    target, plain = (context.simple_framebuffer(size, samples=n) for n in (samples, 0))
    target.use()
    target.clear(*CLEAR)
    target.viewport, target.scissor = (19, 7, *SIZE), (0, 0, 119, size[1])
    drawn_on(target, world, CHAINS["water"])
    target.scissor = None
    context.copy_framebuffer(plain, target)
    whole = read(plain)
    assert not touched(whole[:, 119:]).any()
    assert error_between(whole[13:-7, 19:109], expected(world, CHAINS["water"])[:, :90]) < 1.5


def test_odd_state_neither_changes_the_picture_nor_is_changed(pyglet, new_context):
    context = new_context()
    framebuffer, other = context.simple_framebuffer(SIZE), context.simple_framebuffer((9, 9))
    framebuffer.clear(*CLEAR, depth=0)
    other.use()
    context.enable_only(context.DEPTH_TEST | context.CULL_FACE)
    context.blend_equation = context.MAX, context.FUNC_SUBTRACT
    for unit in range(5):
        context.sampler(texture=context.texture((1, 1), 4), filter=(0x2600, 0x2600)).use(unit)
    raw(context, "glBindBuffer", 0x88EC, context.buffer(reserve=4).glo)  # pixels to unpack
    raw(context, "glPixelStorei", 0x0CF4, 1)
    world, filters = spray(), [*CHAINS["water"], *CHAINS["art"]]
    before = whole_state(context)
    world.warm_up(target=framebuffer, filters=filters)
    assert not touched(read(framebuffer)).any()
    drawn_on(framebuffer, world, filters)
    world.draw(other, filters=Bloom())
    assert context.error == "GL_NO_ERROR" and whole_state(context) == before
    assert error_between(read(framebuffer), expected(world, filters)) < 1.5
    context.release()


@pytest.mark.parametrize("host", ["window", "arcade_window"])
def test_windows(request, host):
    world, window = spray(y_up=True), request.getfixturevalue(host)
    for name in ("bloom", "art", "water"):
        clear_window()
        drawn_on(window, world, CHAINS[name])
        assert error_between(read_window(), expected(world, CHAINS[name])) < 1.5


def test_a_hosts_turned_camera(arcade, arcade_window):
    world, camera = spray(y_up=True), arcade.Camera2D()
    camera.angle = 180
    camera.use()
    clear_window()
    drawn_on(arcade_window, world, CHAINS["bloom"])
    assert error_between(read_window()[::-1, ::-1], expected(world, CHAINS["bloom"])) < 3
