"""Anything that a user may call an image gives the same sprite, or a clear error."""

import os

import numpy as np
import pygame
import pytest
from PIL import Image

from motes.images._blend import BLENDS, check_blend
from motes.images._sprite import as_sprite

PIXELS = np.random.default_rng(0).integers(1, 256, (3, 5, 4), np.uint8)


def test_every_kind_of_source_gives_the_same_pixels(tmp_path):
    path = tmp_path / "a spark.png"
    Image.fromarray(PIXELS).save(path)
    surface = pygame.image.frombytes(PIXELS.tobytes(), (5, 3), "RGBA")
    for source in (PIXELS, PIXELS.astype(int), Image.fromarray(PIXELS), surface, path, str(path)):
        sprite = as_sprite(source)
        assert (sprite.frames == PIXELS[None]).all()
        assert (sprite.width, sprite.height, sprite.natural_width) == (5, 3, 5)
        assert as_sprite(sprite) is sprite
    assert sprite.source == path.resolve()


def test_an_array_is_copied_and_the_sprite_is_read_only():
    pixels = PIXELS[..., :3].copy()
    sprite = as_sprite(pixels)
    pixels[:] = 0
    assert (sprite.frames[0, ..., :3] == PIXELS[..., :3]).all()
    assert (sprite.frames[..., 3] == 255).all()
    with pytest.raises(ValueError, match="read-only"):
        sprite.frames[0] = 0


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
def test_a_colour_key_is_transparent(depth):
    surface = pygame.Surface((2, 1), 0, depth)
    surface.fill((255, 0, 255))
    surface.set_at((1, 0), (255, 255, 255))
    surface.set_colorkey((255, 0, 255))
    keyed, white = as_sprite(surface).frames[0, 0].tolist()
    assert (keyed[3], white) == (0, [255] * 4)


@pytest.mark.parametrize(
    ("mode", "stored", "options", "expected"),
    [
        ("L", 90, {}, [90, 90, 90, 255]),
        ("LA", (90, 30), {}, [90, 90, 90, 30]),
        ("I;16", 90 * 257, {}, [90, 90, 90, 255]),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, [1, 2, 3, 0]),
    ],
)
def test_files_as_editors_save_them(tmp_path, mode, stored, options, expected):
    Image.new(mode, (2, 2), stored).save(tmp_path / "a.png", **options)
    assert as_sprite(tmp_path / "a.png").frames[0, 0, 0].tolist() == expected


def test_a_file_is_read_again_only_when_it_has_changed(tmp_path):
    path = tmp_path / "a.png"
    Image.new("RGB", (2, 2), "red").save(path)
    first = as_sprite(path)
    assert as_sprite(str(path)) is first
    Image.new("RGB", (2, 2), "blue").save(path)
    os.utime(path, (1, 1))
    assert as_sprite(path).frames[0, 0, 0].tolist() == [0, 0, 255, 255]


def test_a_list_is_frames_centred_on_a_common_size():
    sprite = as_sprite([PIXELS, PIXELS[:1, :1]])
    assert sprite.frames.shape == (2, 3, 5, 4)
    assert (sprite.frames[1, 1, 2] == PIXELS[0, 0]).all()
    assert np.count_nonzero(sprite.frames[1, ..., 3]) == 1


def test_built_in_frames_keep_their_natural_sizes():
    sprite = as_sprite(["square", "ring"])
    lit = np.count_nonzero(sprite.frames[0, sprite.height // 2, :, 3])
    assert (sprite.natural_width, lit * sprite.natural_width / sprite.width) == (32, 8)


@pytest.mark.parametrize(
    ("image", "error", "message"),
    [
        ("smok", FileNotFoundError, "'smok'.*did you mean 'smoke'"),
        ("art/none.png", FileNotFoundError, r"none\.png"),
        (__file__, ValueError, r"cannot read the image .*test_sprite\.py"),
        (7, TypeError, "image must be .* not int"),
        ([], ValueError, "at least one frame"),
        (np.zeros((4, 4)), ValueError, r"shape.*\(4, 4\)"),
        (np.ones((4, 4, 4)), ValueError, "integers from 0 to 255.*float64"),
        (np.zeros((0, 4, 4), np.uint8), ValueError, "4x0"),
        (np.zeros((1, 8193, 4), np.uint8), ValueError, "8192x8192"),
    ],
    ids=range(9),
)
def test_a_bad_image_names_the_cause(image, error, message):
    with pytest.raises(error, match=message):
        as_sprite(image)


def test_blend_names():
    for blend in (*BLENDS, "src_alpha/one"):
        assert check_blend(blend) == blend
    for wrong, hint in (("ad", "'add'"), ("additive", "add"), ("one/src_colour", "'src_color'")):
        with pytest.raises(ValueError, match=f"unknown blend.*;.*{hint}"):
            check_blend(wrong)
    with pytest.raises(TypeError, match="blend must be one of alpha"):
        check_blend(1)
