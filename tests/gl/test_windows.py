"""pyglet and arcade windows. A host's own sprite is the reference for where things belong."""

import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gl.pictures import (
    BACKGROUND,
    CORNERS,
    SIZE,
    box,
    centred_sprite,
    clear_window,
    error_between,
    on_canvas,
    on_window,
    pyglet_gl,
    read_window,
    still,
    touched,
    upright,
    without_gl,
    world_of,
)
from PIL import Image

from motes import Camera

LARGE = CORNERS.repeat(4, axis=0).repeat(4, axis=1)


def pyglet_sprite(pyglet, x, y):
    image = pyglet.image.ImageData(40, 24, "RGBA", LARGE[::-1].tobytes())
    return centred_sprite(pyglet, image, x, y)


def drawn_by(*drawings, size=SIZE):
    clear_window()
    for draw in drawings:
        draw()
    return read_window(size)


def assert_alike(ours, theirs):
    """Hosts filter edges in their own ways, so only a few pixels may differ much."""
    assert touched(theirs).sum() > 100
    assert abs(np.subtract(box(ours), box(theirs))).max() <= 2
    assert (abs(ours - theirs).max(axis=2) > 100).sum() < 0.06 * touched(theirs).sum()


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("host", ["window", "arcade_window"])
def test_a_window_shows_what_a_canvas_does(request, host, y_up):
    window, world = request.getfixturevalue(host), world_of(y_up=y_up)
    assert error_between(on_window(world, window), on_canvas(world)) < 1
    camera = Camera((30, 10), 1.5)
    assert error_between(on_window(world, window, SIZE, camera), on_canvas(world, SIZE, camera)) < 1


def test_pyglet_view_and_projection(pyglet, window):
    mat4, vec3 = pyglet.math.Mat4, pyglet.math.Vec3
    world, sprite = still((50, 40), image=LARGE), pyglet_sprite(pyglet, 50, 40)
    flat = window.projection
    turn = mat4.from_translation(vec3(30, -25, 0)) @ mat4.from_rotation(0.5, vec3(0, 0, 1))
    for projection, view in (
        (flat, mat4.from_translation(vec3(33, 17, 0))),
        (flat, turn @ mat4.from_scale(vec3(1.7, 1.7, 1))),
        (flat, mat4.from_scale(vec3(2, 0.75, 1))),
        (mat4.orthogonal_projection(0, 160, 120, 0, -1, 1), mat4()),
        (mat4.orthogonal_projection(100, 0, 0, 75, -1, 1), mat4()),
        (
            mat4.perspective_projection(4 / 3, 1, 500, fov=60),
            mat4.look_at(vec3(30, -10, 50), vec3(45, 35, 0), vec3(0, 0, 1)),
        ),
    ):
        if pyglet.version < "3":
            window.projection, window.view = projection, view
        else:  # where the view is the camera's own
            window.projection = projection @ view
        assert_alike(on_window(world, window), drawn_by(sprite.draw))


def test_pyglet_3_cameras_apply_before_pyglet_has_drawn_through_them(pyglet, window):
    if pyglet.version < "3":
        pytest.skip("pyglet 2 has no cameras")
    world, sprite = still((50, 40), image=LARGE), pyglet_sprite(pyglet, 50, 40)
    for name, value in (("offset_x", 20), ("zoom", 1.5), ("viewport", (30, 20, 100, 90))):
        setattr(window.camera, name, value)
        assert_alike(on_window(world, window), drawn_by(sprite.draw))


def test_a_y_down_projection_suits_a_y_down_world(pyglet, window):
    window.projection = pyglet.math.Mat4.orthogonal_projection(0, 160, 120, 0, -1, 1)
    world = world_of()
    assert error_between(on_window(world, window), on_canvas(world)) < 1


def test_a_dense_display_gets_a_sharp_picture(pyglet, window):
    """There, a window's projection counts half as many units as its viewport has pixels."""
    window.projection = pyglet.math.Mat4.orthogonal_projection(0, 80, 0, 60, -1, 1)
    world = world_of(y_up=True)
    assert error_between(on_window(world, window), on_canvas(world, camera=Camera(zoom=2))) < 1


def test_a_camera_or_viewport_that_shows_nothing(pyglet, window):
    world, flat = world_of(y_up=True), window.projection
    for scale in (0, float("nan")):
        window.projection = flat @ pyglet.math.Mat4.from_scale(pyglet.math.Vec3(scale, 1, 1))
        assert not touched(on_window(world, window)).any()
    window.projection, window.viewport = flat, (0, 0, 0, 0)
    assert not touched(on_window(world, window)).any()


def test_arcade_cameras(arcade, arcade_window):
    world = still((500, 300), image=LARGE, rotation=20)
    sprite = arcade.Sprite(arcade.Texture(Image.fromarray(LARGE)), 1, 500, 300, angle=-20)
    for viewport, zoom, angle in (
        (None, 1, 0),
        (None, 2, 35),
        (arcade.LBWH(70, 40, 80, 60), 1, 90),
    ):
        camera = arcade.Camera2D(viewport, position=(490, 305), zoom=zoom)
        camera.angle = angle
        with camera.activate():
            ours = on_window(world, arcade_window)
            assert_alike(ours, drawn_by(lambda: arcade.draw_sprite(sprite)))


def test_an_active_arcade_framebuffer(arcade, arcade_window):
    context, world = arcade_window.ctx, world_of(y_up=True)
    framebuffer = context.framebuffer(color_attachments=[context.texture((200, 90))])
    framebuffer.clear(color=(*BACKGROUND, 255))
    clear_window()
    with arcade.Camera2D(render_target=framebuffer).activate():
        world.draw(arcade_window)
    assert not touched(read_window()).any()
    drawn = upright(framebuffer.read(components=4), (200, 90), 4)[..., :3]
    assert error_between(drawn, on_canvas(world, (200, 90))) < 1


def assert_unaffected(window, before, after):
    """The host draws on the left and the right, and particles stay in the middle."""
    world = still((80, 60), image="star", size=30, blend="multiply", color="red")
    plain = drawn_by(before, after)
    mixed = drawn_by(before, lambda: world.draw(window), after)
    assert touched(plain[:, :60]).sum() > 900 < touched(plain[:, 100:]).sum()
    assert touched(mixed[:, 60:100]).any()
    mixed[:, 60:100] = plain[:, 60:100]
    assert np.array_equal(mixed, plain)


def test_pyglet_sprites_and_text_before_and_after(pyglet, window):
    def drawing(x):
        things = pyglet_sprite(pyglet, x, 30), pyglet.text.Label("Hi", x - 15, 70, font_size=20)
        return lambda: [thing.draw() for thing in things]

    assert_unaffected(window, drawing(30), drawing(130))


def test_arcade_sprites_and_text_before_and_after(arcade, arcade_window):
    def drawing(x):
        sprites = arcade.SpriteList()
        sprites.append(arcade.Sprite(arcade.Texture(Image.fromarray(LARGE)), 1, x, 30))
        text = arcade.Text("Hi", x - 15, 70, font_size=20)
        return lambda: (sprites.draw(), text.draw(), arcade.draw_circle_filled(x, 105, 9, (9,) * 4))

    assert_unaffected(arcade_window, drawing(30), drawing(130))


RESIZE = """
import time, pyglet
from gl.pictures import error_between, on_canvas, on_window, world_of

window = pyglet.window.Window(160, 120, resizable=True)
worlds = [world_of(y_up=y_up, engine="numpy") for y_up in (False, True)]
for size in ((160, 120), (260, 200), (120, 90)):
    window.set_size(*size)
    for _ in range(3):  # the X server and the driver each take a moment to follow
        time.sleep(0.02)
        window.dispatch_events()
        window.clear()
        window.flip()
    for world in worlds:
        print(error_between(on_window(world, window, size), on_canvas(world, size)))
"""


def test_resizing_a_real_window(pyglet):
    if not shutil.which("xvfb-run"):
        without_gl("xvfb-run is not installed")
    command = ["xvfb-run", "-a", "-s", "-screen 0 640x480x24", sys.executable, "-c", RESIZE]
    environment = {name: value for name, value in os.environ.items() if "HEADLESS" not in name}
    result = subprocess.run(
        command, cwd=Path(__file__).parents[1], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    errors = [float(error) for error in result.stdout.split()]
    assert len(errors) == 6
    assert max(errors) < 1


def test_several_windows_and_closing_one(pyglet, new_window):
    world, first, second = world_of(y_up=True), new_window(), new_window((100, 80))
    for window in (first, second):
        window.switch_to()
        clear_window()
    world.draw(first)
    core = pyglet.gl if pyglet.version < "3" else pyglet.graphics.api.core
    assert core.current_context is second.context
    assert not touched(read_window((100, 80))).any()
    first.switch_to()
    assert error_between(read_window(), on_canvas(world)) < 1

    first.close()
    with pytest.raises(RuntimeError, match="has been closed"):
        world.draw(first)
    gc.collect()
    second.switch_to()
    assert error_between(on_window(world, second, (100, 80)), on_canvas(world, (100, 80))) < 1


def test_closed_windows_leave_no_objects_behind(pyglet, window):
    world = world_of(y_up=True)

    def textures_after_a_visit():
        visitor = pyglet.window.Window(20, 20)
        world.draw(visitor)
        visitor.close()
        del visitor
        gc.collect()
        window.switch_to()
        return sum(pyglet_gl().glIsTexture(name) for name in range(100))

    assert textures_after_a_visit() == textures_after_a_visit() == 0


def test_another_librarys_context_is_left_alone(window, new_context):
    world = world_of(y_up=True)
    world.draw(window)
    other = new_context()
    with pytest.raises(RuntimeError, match=r"switch_to\(\)"):
        world.draw(window)
    assert other.error == "GL_NO_ERROR"
    other.release()
    window.switch_to()
    assert error_between(on_window(world, window), on_canvas(world)) < 1


def test_an_unknown_pyglet_is_tried_and_the_known_ones_are_named(pyglet, window, monkeypatch):
    for name in ("version", "__version__"):
        monkeypatch.setattr(pyglet, name, "4.0.dev1")
    known = r"pyglet 4\.0\.dev1, and motes knows pyglet 2\.1 and 3"
    world = world_of(y_up=True, engine="numpy")
    with pytest.warns(RuntimeWarning, match=known):
        assert error_between(on_window(world, window), on_canvas(world)) < 1
    monkeypatch.delattr(pyglet.window.BaseWindow, "context")
    with pytest.raises(RuntimeError, match=known):
        world.draw(window)


PYGAME_WINDOWS = """
import warnings
import pygame
import motes

for flags in (0, pygame.SCALED, pygame.OPENGL):
    pygame.display.init()
    screen, world = pygame.display.set_mode((64, 64), flags), motes.World(engine="numpy")
    world.add(motes.Emitter(burst=1))
    with warnings.catch_warnings(record=True) as caught:
        world.draw(screen)
    print(sum("OPENGL window" in str(each.message) for each in caught))
    pygame.display.quit()
"""


def test_only_a_pygame_window_that_asked_for_opengl_is_warned_of():
    if not shutil.which("xvfb-run"):
        without_gl("xvfb-run is not installed")
    # Otherwise the server restarts as each window closes, and may refuse the next.
    xvfb = ["xvfb-run", "-a", "-s", "-noreset -screen 0 640x480x24"]
    command = [*xvfb, "env", "SDL_VIDEODRIVER=x11", sys.executable, "-c", PYGAME_WINDOWS]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert run.stdout.split()[-3:] == ["0", "0", "1"], run.stderr
