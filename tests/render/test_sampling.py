"""Where sprites land and how they are filtered, against answers worked out another way."""

import functools
import weakref

import numpy as np
import pytest
from render import scenes
from render.scenes import ENGINES, PLUS, Emitted, noise, rgba, solid
from scipy import ndimage

from motes.images import BUILT_IN_SPRITES, as_sprite
from motes.render._camera import Camera
from motes.render._texture import texture_of
from motes.scene import GlowLook


@pytest.fixture(params=ENGINES, ids=lambda native: "native" if native else "numpy")
def picture(request):
    return functools.partial(scenes.picture, native=request.param)


def opaque(width, height):
    pixels = noise(np.random.default_rng(width), height, width)
    pixels[..., 3] = 255
    return pixels


def centroid(image):
    return np.array(ndimage.center_of_mass(image[..., 0])[::-1]) + 0.5


def test_whole_coordinates_are_the_corners_of_pixels(picture):
    image = opaque(4, 2)
    drawn = picture(Emitted(image, x=10, y=10))
    assert (drawn[9:11, 8:12] == image).all()
    drawn[9:11, 8:12] = 0
    assert not drawn[..., :3].any()


@pytest.mark.parametrize("image", [PLUS, opaque(7, 5), opaque(18, 17)], ids=["3", "7", "18"])
def test_a_sub_pixel_position_is_a_bilinear_shift(picture, image):
    height, width = image.shape[:2]
    light = np.zeros((30, 30, 3))
    light[:height, :width] = image[..., :3] * (image[..., 3:] / 255) * (1, 0.4, 0.2) * 0.7
    expected = ndimage.shift(light, (4.8, 3.35, 0), order=1, mode="grid-constant")
    place = {"x": 3.35 + width / 2, "y": 4.8 + height / 2}
    drawn = picture(Emitted(image, **place, color=rgba(255, 102, 51), alpha=0.7), size=(30, 30))
    assert abs(drawn[..., :3] - expected).max() <= 1


def test_a_turned_and_enlarged_sprite_is_bilinear_inside(picture):
    image, angle = opaque(6, 4), np.radians(30)
    drawn = picture(Emitted(image, x=20.3, y=19.6, size=30, rotation=30), size=(40, 40))
    dy, dx = np.mgrid[:40, :40] + 0.5 - np.array([19.6, 20.3])[:, None, None]
    u, v = (dx * np.cos(angle) + dy * np.sin(angle)), (dy * np.cos(angle) - dx * np.sin(angle))
    red = ndimage.map_coordinates(
        image[..., 0] / 1, [v / 5 + 1.5, u / 5 + 2.5], order=1, mode="nearest"
    )
    assert abs(drawn[..., 0] - red)[(abs(u) < 14.5) & (abs(v) < 9.5)].max() <= 1
    assert not drawn[..., :3][(abs(u) > 15.5) | (abs(v) > 10.5)].any()


def test_an_enlarged_texel_has_crisp_edges(picture):
    drawn = picture(Emitted(solid(1), x=10, y=10.25, size=10))[..., 0]
    assert drawn[4:17, 10].tolist() == [0, 191, *[255] * 9, 64, 0]
    assert drawn[10, 4:16].tolist() == [0, *[255] * 10, 0]


@pytest.mark.parametrize("size", [0.5, 1, 1.5, 2.3, 3, 3.5, 4.7, 6.5, 11])
@pytest.mark.parametrize("image", ["dot", "checks"])
def test_a_shrunken_sprite_does_not_shimmer_as_it_moves(picture, size, image):
    if image == "checks":
        image = solid(64)
        image[::2, ::2] = image[1::2, 1::2] = 0
    x = np.arange(16) * (20 + 1 / 16) + 10
    drawn = picture(Emitted(image, x=x, y=10 + x % 1 * 0.7, size=size), size=(320, 20))[..., 0]
    light = drawn.reshape(20, 16, 20).sum(axis=(0, 2))
    expected = scenes.as_sprite(image).frames[..., 3].mean() * size**2
    assert abs(light - expected).max() <= 0.06 * expected + 2


@pytest.mark.parametrize("size", [3, 4.5])
def test_slow_motion_is_smooth(picture, size):
    for x in np.linspace(9, 10, 11):
        assert centroid(picture(Emitted(PLUS, x=x, y=7, size=size))) == pytest.approx(
            (x, 7), abs=0.04
        )


@pytest.mark.parametrize("zoom", [1, 3])
@pytest.mark.parametrize("x", [10, 10.25, 10.5, 10.75])
@pytest.mark.parametrize("quarters", range(4))
def test_nearest_mode_keeps_every_texel_whole(picture, zoom, x, quarters):
    image = opaque(3, 3)
    sprite = Emitted(image, x=x, y=10.5, size=3 * zoom, rotation=90 * quarters, smooth=False)
    top = 10 - 3 * zoom // 2
    left = top - (x == 10)
    expected = np.zeros((20, 20, 3))
    enlarged = image[..., :3].repeat(zoom, 0).repeat(zoom, 1)
    expected[top : top + 3 * zoom, left : left + 3 * zoom] = np.rot90(enlarged, -quarters)
    assert (picture(sprite)[..., :3] == expected).all()


def test_height_and_stretch(picture):
    def lit(**columns):
        rows, cols = np.nonzero(picture(Emitted(solid(4, 2), x=10, y=10, **columns))[..., 0])
        return np.ptp(cols) + 1, np.ptp(rows) + 1

    assert lit(size=8) == lit(size=8, height=-1) == (8, 4)
    assert lit(size=8, height=12) == (8, 12)
    assert lit(size=8, stretch=2) == (16, 4)
    assert lit(size=8, stretch=2, rotation=90) == (4, 16)


def test_a_negative_stretch_mirrors(picture):
    image = opaque(4, 4)
    assert (picture(Emitted(image, x=2, y=2, stretch=-1))[:4, :4] == image[:, ::-1]).all()


@pytest.mark.parametrize("size", [2, 2.5])
def test_the_floor_of_the_frame_wraps(picture, size):
    frames = [solid(2, color=(red, 0, 0, 255)) for red in (50, 100, 150)]
    numbers = [0, 0.99, 1, 2.5, 3, -0.5, 301]
    drawn = picture(
        Emitted(frames, x=np.arange(7) * 4 + 2, y=2, frame=numbers, size=size), size=(28, 4)
    )
    assert drawn[2, 2::4, 0].tolist() == [50, 50, 100, 150, 50, 150, 100]


def test_every_quantity_is_interpolated(picture):
    before = {"x": 6, "y": 14, "size": 4, "rotation": 350, "alpha": 0.2, "height": 2, "stretch": 1}
    after = {"x": 14, "y": 6, "size": 12, "rotation": 70, "alpha": 1, "height": 10, "stretch": 2}
    between = {
        "x": 8,
        "y": 12,
        "size": 6,
        "rotation": 10,
        "alpha": 0.4,
        "height": 4,
        "stretch": 1.25,
    }
    before["color"], after["color"] = rgba(0, 200, 40, 255), rgba(200, 0, 40, 55)
    moving = Emitted(solid(2), **after, **{f"previous_{name}": v for name, v in before.items()})
    expected = picture(Emitted(solid(2), **between, color=rgba(50, 150, 40, 205)))
    assert expected[..., 1].max() == 48
    assert abs(picture(moving, fraction=0.25) - expected).max() <= 1


def test_the_camera_scrolls_and_zooms(picture):
    seen = picture(Emitted("star", x=104, y=-47, size=6), camera=Camera((100, -50), 2.5))
    assert (seen == picture(Emitted("star", x=10, y=7.5, size=15))).all()


def test_y_up_measures_from_the_bottom_and_leaves_sprites_upright(picture):
    image = opaque(5, 3)
    up = picture(Emitted(image, x=8, y=6, rotation=20), y_up=True, camera=Camera((0, 1)))
    assert (up == picture(Emitted(image, x=8, y=15, rotation=-20))).all()


def test_a_placement_scales_mirrors_and_moves(picture):
    image = opaque(5, 3)
    placed = picture(Emitted(image, x=1, y=2, rotation=20, placement=(2, -2, 7, 15)))
    assert (placed == picture(Emitted(image, x=9, y=11, size=10, rotation=-20))).all()


@pytest.mark.parametrize("count", [3, 8, 700])
@pytest.mark.parametrize("size", [4, 5.5])
def test_the_newest_particle_is_on_top_unless_reversed(picture, count, size):
    colors = [rgba(255, 0, 0), *[rgba(0, 255, 0)] * (count - 2), rgba(0, 0, 255)]
    pile = functools.partial(Emitted, solid(4), x=5, y=5, color=colors, size=size)
    assert picture(pile())[5, 5].tolist() == [0, 0, 255, 255]
    assert picture(pile(newest_first=True))[5, 5].tolist() == [255, 0, 0, 255]
    assert picture(pile(), Emitted(solid(4), x=5, y=5))[5, 5].tolist() == [255] * 4


def test_a_glow_is_added_under_the_particle_in_its_colour(picture):
    particle = {"x": 20, "y": 20, "color": rgba(200, 100, 0), "alpha": 0.8}
    glowing = picture(Emitted(solid(4), **particle, glow=GlowLook(5, 0.5)), size=(40, 40))
    halo = Emitted("glow", **{**particle, "alpha": 0.4}, size=20, blend="add")
    assert abs(glowing - picture(halo, Emitted(solid(4), **particle), size=(40, 40))).max() <= 1
    assert glowing[20, 24, 0] > 10


@pytest.mark.parametrize("column", ["size", "alpha", "stretch", "height"])
def test_a_zero_draws_nothing(picture, column):
    assert not picture(Emitted("dot", x=10, y=10, **{column: 0}))[..., :3].any()


@pytest.mark.parametrize("name", BUILT_IN_SPRITES)
def test_built_in_sprites_show_at_their_natural_width(picture, name):
    fullest = as_sprite(name).frames[..., 3].any(axis=1).sum(axis=1).argmax()
    x = 80 + BUILT_IN_SPRITES[name].natural_width % 2 / 2  # with its edges between pixels
    drawn = picture(Emitted(name, x=x, y=80, frame=fullest), size=(160, 160))
    columns = np.flatnonzero(drawn[..., 0].any(axis=0))
    assert 0.7 <= len(columns) / BUILT_IN_SPRITES[name].natural_width <= 1


@pytest.mark.parametrize("width", range(1, 18))
def test_sprites_across_every_edge_and_corner_match_a_larger_target(picture, width):
    x, y = (places.ravel() for places in np.meshgrid([0.25, 18, 36.75], [-0.25, 20, 38.5]))
    for size in (width, width + 0.5):
        sprite = functools.partial(Emitted, opaque(width, width), size=size)
        whole = picture(sprite(x=x + 16, y=y + 16), size=(70, 70))
        assert abs(picture(sprite(x=x, y=y), size=(37, 39)) - whole[16:55, 16:53]).max() <= 1


def test_copies_of_an_image_share_a_texture_while_one_of_them_lives():
    image = noise(np.random.default_rng(77), 4, 6)
    one, copy, reshaped = map(scenes.as_sprite, (image, image.copy(), image.reshape(6, 4, 4)))
    texture = weakref.ref(texture_of(one, True))
    assert texture_of(copy, True) is texture()
    assert texture() not in (texture_of(reshaped, True), texture_of(one, False))
    del one
    assert texture() is not None
    del copy
    assert texture() is None
