"""Round sprites are drawn upright, whatever their rotation."""

import numpy as np
import pytest

from motes import Canvas, Emitter, Range, Rect, World
from motes.images import as_sprite
from motes.render import _passes
from motes.render._roundness import is_round


def blob(side, distance):
    across = np.linspace(-1, 1, side + 2)[1:-1]
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(255 * (1 - distance(*np.meshgrid(across, across)) ** 2).clip(0) ** 2)
    return pixels


def picture(engine, **look):
    world, canvas = World(seed=1, engine=engine), Canvas(200, 200, "black")
    world.add(Emitter(shape=Rect(0, 0, 200, 200), **look)).emit(30)
    world.draw(canvas)
    return canvas.to_array()[..., :3].astype(int)


def test_only_soft_round_sprites_count():
    assert all(is_round(as_sprite(image)) for image in ("dot", "glow", blob(33, np.hypot)))
    oval, diamond = (
        blob(32, lambda x, y: np.hypot(x, 1.1 * y)),
        blob(32, lambda x, y: abs(x) + abs(y)),
    )
    blank, solid = np.zeros((16, 16, 4), np.uint8), np.full((16, 16, 4), 255, np.uint8)
    two_colors = blob(32, np.hypot)
    two_colors[12:20, :, 0] = two_colors[:, 12:20, 0] = 0
    faint_rays = blob(128, np.hypot) // np.uint8([1, 1, 1, 2])  # which are seen to spin
    faint_rays[63:65, 20:108, 3] += 10
    faint_rays[20:108, 63:65, 3] += 10
    others = "disc", "star", "smoke", oval, diamond, blank, solid, two_colors, faint_rays
    assert not any(is_round(as_sprite(image)) for image in others)


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_turning_one_changes_nothing_unless_it_is_stretched(engine):
    assert np.array_equal(picture(engine, size=20, rotation=30), picture(engine, size=20))
    turned, level = (picture(engine, size=20, height=8, rotation=angle) for angle in (30, 0))
    assert abs(turned - level).max() > 100


@pytest.mark.parametrize("image", ["dot", "glow"])
@pytest.mark.parametrize("size", [10, 11.3, 24])
def test_it_looks_as_it_would_turned(image, size, monkeypatch):
    look = {"image": image, "size": size, "rotation": Range(0, 360)}
    upright = picture("numpy", **look)
    monkeypatch.setattr(_passes, "is_round", lambda sprite: False)
    turned = picture("numpy", **look)
    assert 0 < abs(upright - turned)[(upright + turned).any(axis=-1)].mean() < 2
