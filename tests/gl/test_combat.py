"""OpenGL draws ribbons, erosion, pivots, outline glow and lingering trails as the CPU does."""

import numpy as np
import pytest
from gl.pictures import (
    CORNERS,
    SIZE,
    error_between,
    on_canvas,
    on_framebuffer,
    spray,
    touched,
    world_of,
)
from PIL import Image

import motes
from motes import Arc, Canvas, Curve, EmitterPath, Erosion, Flipbook, Glow, Ribbon, Trail, World

SHEET = np.random.default_rng(0).integers(0, 256, (21, 36, 4), np.uint8)
SWING = {"path": EmitterPath(Arc(radius=40, sweep=300)), "duration": 0.8, "speed": 5}

LOOKS = {
    "pivot": {"pivot": (0, 1), "glow": Glow(2, 0.6)},
    "outline": {"image": "bird", "glow": Glow(1.6, 1, outline=True, color="lime")},
    "erosion": {"erosion": Erosion(), "image": Flipbook(SHEET, 4, 3), "size": 30},
    "blocky erosion": {"erosion": Erosion(), "smooth": False},
    "solid": {"erosion": Erosion(solid=True), "image": "smoke", "size": 40, "blend": "add"},
    "lingering": {"trail": Trail(head=False, linger=True), "lifetime": 0.4},
    "profile": SWING | {"ribbon": Ribbon(points=9), "glow": Glow(), "image": "disc"},
    "stretch": SWING | {"ribbon": Ribbon("stretch"), "erosion": Erosion(Curve(0, 0.8)), "size": 25},
    "tile": {"ribbon": Ribbon("tile", 20, 45, gap=60, sprites=True), "blend": "src_alpha/one"},
}


@pytest.mark.parametrize(
    ("look", "engine"), [*((look, "numpy") for look in LOOKS), ("stretch", "auto")]
)
def test_each_look(framebuffer, look, engine):
    world = world_of(spray(**LOOKS[look]).copy(), engine=engine)
    expected = on_canvas(world)
    assert touched(expected).sum() > 300
    assert error_between(on_framebuffer(world, framebuffer), expected) < 1.5


def test_any_number_of_numbers_takes_one_place_in_the_atlas(framebuffer, monkeypatch):
    from motes.render.gl._atlas import Atlas

    uploads, add = [], Atlas._add
    monkeypatch.setattr(Atlas, "_add", lambda *given: uploads.append(1) or add(*given))
    world = World(seed=1, engine="numpy")
    for number in range(30):
        world.play(motes.floating_text(number * 37 - 99, size=13), (number * 5, 100))
        world.step(3)
        drawn = on_framebuffer(world, framebuffer)
    assert len(uploads) == 1 and error_between(drawn, on_canvas(world)) < 1.5


def test_an_arcade_sprite_dissolves_from_where_arcade_draws_it(arcade, arcade_window):
    texture = arcade.Texture(Image.fromarray(CORNERS | np.uint8([0, 0, 0, 255])))
    sprite = arcade.Sprite(texture, scale=(-4, 4), center_x=60, center_y=50, angle=90)
    arcade_window.clear()
    arcade.draw_sprite(sprite, pixelated=True)
    expected = np.array(arcade.get_image())[..., :3]
    world, canvas = World(y_up=True, engine="numpy"), Canvas(*SIZE, "black")
    world.play(motes.dissolve(sprite), sprite.position)
    world.draw(canvas)
    assert expected.any() and np.array_equal(canvas.to_array()[..., :3], expected)


def test_a_pyglet_sprite_is_taken_as_it_is_scaled(pyglet, window):
    image = pyglet.image.ImageData(10, 6, "RGBA", CORNERS[::-1].tobytes())
    sprite = pyglet.sprite.Sprite(image)
    sprite.scale = 3
    world, canvas = World(engine="numpy"), Canvas(30, 18)
    world.play(motes.dissolve(sprite), (15, 9))
    world.draw(canvas)
    assert abs(canvas.to_array() - CORNERS.repeat(3, 0).repeat(3, 1).astype(int)).max() <= 2
