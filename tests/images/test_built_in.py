"""The built-in sprites. Users' files name them, so one that is released never changes."""

import hashlib

import numpy as np
import pytest

from motes.images import BUILT_IN_SPRITES, as_sprite
from motes.images.formulas import generate

RELEASED = {
    "dot": "f73fa969076f",
    "disc": "5fb1ffcc9adc",
    "square": "5f4ecdb7b71c",
    "ring": "6b3955084917",
    "glow": "1961d00230bf",
    "spark": "a68ffa451ae1",
    "star": "9452aacd07c1",
    "smoke": "e9853abc7e95",
    "flame": "3048eef74cb9",
    "bubble": "1e4b15b98acb",
    "flake": "1a14209c574e",
    "orb": "96631980702a",
    "puff": "01908d9a5467",
    "wisp": "ca306423107c",
    "bird": "2f5c766e67fc",
}
SHADED = {
    "plus",
    "chevron",
    "rock",
    "leaf",
    "raindrop",
    "snowball",
    "crystal",
    "soap",
    "pixel_puff",
}


@pytest.mark.parametrize("name", RELEASED)
def test_released_sprites_are_as_they_were(name):
    assert hashlib.sha256(as_sprite(name).frames.tobytes()).hexdigest()[:12] == RELEASED[name]


@pytest.mark.parametrize("name", BUILT_IN_SPRITES)
def test_they_are_pale_and_end_within_their_borders(name):
    sprite = as_sprite(name)
    assert (sprite.source, as_sprite(name)) == (name, sprite)
    colors, alpha = sprite.frames[..., :3], sprite.frames[..., 3]
    if name in SHADED:  # dark in places, but white enough to take a tint
        assert colors[alpha > 200].min(axis=1).max() > 240
    else:
        assert colors.min() > 160
    assert alpha.max() > 200
    if name not in ("square", "disc", "bubble") and not name.startswith("pixel_"):
        assert max(alpha[:, [0, -1]].max(), alpha[:, :, [0, -1]].max()) <= 12


@pytest.mark.parametrize("name", BUILT_IN_SPRITES)
@pytest.mark.parametrize("toward", [-np.inf, np.inf])
def test_another_platforms_last_bit_changes_no_texel(name, toward, monkeypatch):
    expected = as_sprite(name).frames
    for function in ("sin", "cos", "exp", "arctan2", "hypot"):
        exact = getattr(np, function)
        monkeypatch.setattr(np, function, lambda *x, f=exact: np.nextafter(f(*x), toward))
    width, height, _, frames = BUILT_IN_SPRITES[name]
    assert np.array_equal(generate(name, width, height, frames), expected)


@pytest.mark.parametrize("name", ["pixel_ball", "pixel_flame"])
def test_a_frames_number_is_its_width(name):
    alpha = as_sprite(name).frames[..., 3]
    assert alpha.any(axis=1).sum(axis=1).tolist() == list(range(len(alpha)))
