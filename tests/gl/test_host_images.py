"""The images and textures of hosts, as `image`."""

import importlib

import numpy as np
import pytest
from gl.pictures import CORNERS, centred_sprite, clear_window, on_window, read_window, still
from PIL import Image

from motes import Emitter
from motes.images._sprite import as_sprite

OPAQUE = np.random.default_rng(0).integers(0, 256, (6, 10, 4), np.uint8)
OPAQUE[..., 3] = 255


def pixels(image):
    (frame,) = as_sprite(image).frames
    return frame


def image_data(pyglet, rgba):
    return pyglet.image.ImageData(rgba.shape[1], rgba.shape[0], "RGBA", rgba[::-1].tobytes())


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "LA", "L", "P"])
def test_a_file_loaded_by_pyglet(pyglet, window, tmp_path, mode):
    picture = Image.fromarray(CORNERS[..., :3] if mode == "P" else CORNERS).convert(mode)
    picture.save(tmp_path / "a.png")
    loaded = pyglet.image.load(str(tmp_path / "a.png"))
    assert np.array_equal(pixels(loaded), picture.convert("RGBA"))


def test_pyglet_formats_pitches_and_regions(pyglet, window):
    padded = np.pad(CORNERS[..., [2, 1, 0, 3]], ((0, 0), (0, 2), (0, 0)))
    top_first = pyglet.image.ImageData(10, 6, "BGRA", padded.tobytes(), pitch=-48)
    assert np.array_equal(pixels(top_first), CORNERS)
    image = image_data(pyglet, OPAQUE)
    for whole in (image, image.get_texture()):
        assert np.array_equal(pixels(whole), OPAQUE)
        assert np.array_equal(pixels(whole.get_region(2, 1, 5, 3)), OPAQUE[2:5, 2:7])


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_transformed_part_of_a_pyglet_atlas_looks_as_it_does_in_pyglet(pyglet, window, rotate):
    package = "pyglet.image" if pyglet.version < "3" else "pyglet.graphics"
    atlas = importlib.import_module(f"{package}.atlas").TextureAtlas(64, 64)
    atlas.add(image_data(pyglet, CORNERS))
    region = atlas.add(image_data(pyglet, OPAQUE))
    for flips in ((False, False), (True, False), (False, True)):
        texture = region.get_transform(*flips, rotate)
        clear_window()
        centred_sprite(pyglet, texture, 50, 40).draw()
        theirs = read_window()
        assert abs(on_window(still((50, 40), image=texture), window) - theirs).max() <= 1


def test_pyglet_grids_and_animations_are_frames(pyglet, window):
    grid = pyglet.image.ImageGrid(image_data(pyglet, OPAQUE), 1, 2)
    animation = pyglet.image.Animation.from_image_sequence(grid, 0.1)
    for frames in (grid, grid.get_texture_sequence(), animation, list(grid)):
        assert np.array_equal(as_sprite(frames).frames, [OPAQUE[:, :5], OPAQUE[:, 5:]])


@pytest.mark.parametrize(
    ("method", "same"),
    [
        ("flip_left_right", Image.Transpose.FLIP_LEFT_RIGHT),
        ("flip_top_bottom", Image.Transpose.FLIP_TOP_BOTTOM),
        ("rotate_90", Image.Transpose.ROTATE_270),  # arcade turns clockwise
        ("rotate_180", Image.Transpose.ROTATE_180),
        ("rotate_270", Image.Transpose.ROTATE_90),
        ("transpose", Image.Transpose.TRANSPOSE),
        ("transverse", Image.Transpose.TRANSVERSE),
    ],
)
def test_arcade_textures(arcade, method, same):
    texture = arcade.Texture(Image.fromarray(CORNERS))
    assert np.array_equal(pixels(texture), CORNERS)
    assert np.array_equal(pixels(getattr(texture, method)()), texture.image.transpose(same))


def test_an_arcade_gl_texture(arcade_window):
    texture = arcade_window.ctx.texture((10, 6), data=CORNERS[::-1].tobytes())
    assert np.array_equal(pixels(texture), CORNERS)


def test_moderngl_textures(context):
    stored = OPAQUE[::-1, :9]
    assert np.array_equal(pixels(context.texture((9, 6), 4, stored.tobytes())), OPAQUE[:, :9])
    swapped = context.texture((9, 6), 3, stored[..., 2::-1].tobytes())
    swapped.swizzle = "BGRA"
    assert np.array_equal(pixels(swapped), OPAQUE[:, :9])
    floats = context.texture((9, 6), 4, (stored / 255).astype("f4").tobytes(), dtype="f4")
    assert np.array_equal(pixels(floats), OPAQUE[:, :9])


def test_what_is_no_image_is_refused(context, arcade):
    with pytest.raises(TypeError, match=r"Sprite: pass its \.texture"):
        Emitter(image=arcade.Sprite())
    for thing in (context.simple_framebuffer((2, 2)), context.texture3d((2, 2, 2), 4), context):
        with pytest.raises(TypeError, match="2D texture"):
            Emitter(image=thing)
    with pytest.raises(ValueError, match="dtype"):
        Emitter(image=context.texture((2, 2), 4, dtype="i4"))
    released = context.texture((2, 2), 4)
    released.release()
    with pytest.raises(ValueError, match="released"):
        Emitter(image=released)
