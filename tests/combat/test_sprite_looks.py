"""Pivots, erosion and the glow of an outline."""

import numpy as np
import pygame
import pytest
from combat.pictured import QUARTERS, picture, placed, played

from motes import Canvas, Curve, Effect, Emitter, Erosion, Flipbook, Glow, Range, Vec2, World

RAMP = np.broadcast_to(np.arange(2, 256, 4, dtype=np.uint8)[:, None], (64, 64, 3))
ENGINES = pytest.mark.parametrize("engine", ["auto", "numpy"])


@ENGINES
@pytest.mark.parametrize("y_up", [False, True])
def test_a_pivot_is_the_point_of_the_image_that_is_on_the_particle(engine, y_up):
    looks = {"image": QUARTERS, "size": 32, "height": 12, "rotation": 30, "glow": Glow(2, 1)}
    pivoted = placed([(40, 30)], None, engine, y_up, pivot=(0, 0.25), **looks)
    centre = Vec2(40, 30) + Vec2(16, -3 if y_up else 3).rotate(30)
    assert abs(picture(pivoted) - picture(placed([centre], None, engine, y_up, **looks))).max() <= 1


def test_a_flipped_effect_mirrors_its_pivot_halo_and_erosion():
    image = QUARTERS * np.triu(np.ones((8, 16), np.uint8))[..., None]
    looks = {"pivot": (0.1, 0.9), "glow": Glow(2, 1, outline=True), "erosion": Erosion(0.4)}
    effect = Effect(Emitter(burst=1, image=image, size=32, rotation=20, **looks))
    flipped = picture(played(effect, flip_x=True))
    assert abs(flipped[:, ::-1] - picture(played(effect))).max() <= 2
    assert abs(flipped[:, ::-1] - flipped).max() > 100


@ENGINES
@pytest.mark.parametrize("amount", [0, 0.3, 0.8, 1])
def test_erosion_cuts_at_the_maps_height(engine, amount):
    erosion = Erosion(amount, softness=0.1, map=RAMP)
    row = picture(placed([(50, 40)], None, engine, image="square", size=64, erosion=erosion))[40]
    heights = 0.1 + 0.9 * RAMP[0, :, 0] / 255
    assert abs(row[18:82, 0] - ((heights - amount) / 0.1).clip(0, 1) * 255).max() < 11


@pytest.mark.parametrize("image", ["square", "dot", QUARTERS])
def test_erosion_takes_its_share_of_any_image(image):
    def ink(erosion):
        world = placed([(50, 40)], image=image, size=64, erosion=erosion, color="white")
        return picture(world, background="transparent")[..., 3].sum()

    shares = [ink(Erosion(amount, softness=0.01)) / ink(None) for amount in (0, 0.25, 0.6, 1)]
    assert shares == pytest.approx([1, 0.75, 0.4, 0], abs=0.06)


def test_what_is_left_stays_opaque_and_follows_the_curve_between_steps():
    world = World(engine="numpy", step=0.25, max_steps=9)
    erosion = Erosion(Curve(0, 1), softness=0.01, map=RAMP)
    world.add(Emitter(burst=1, position=(50, 40), image="square", size=64, erosion=erosion))
    world.update(0.625)  # which shows the moment a step earlier
    row = picture(world)[40, :, 0]
    assert (row == 255).sum() == pytest.approx(64 * (1 - 0.375), abs=1.5)
    assert ((row > 0) & (row < 255)).sum() <= 1


def test_solid_erosion_cuts_a_soft_image_into_a_crisp_one():
    soft = picture(placed([(50, 40)], image="dot", size=64))[..., 0]
    erosion = Erosion(0.5, softness=0.01, noise=0, solid=True)
    crisp = picture(placed([(50, 40)], image="dot", size=64, erosion=erosion))[..., 0]
    assert (crisp[soft > 133] == 255).all() and not crisp[soft < 126].any()


def test_each_frame_is_eroded_alike_on_every_cpu_target():
    sheet = np.random.default_rng(0).integers(0, 256, (12, 24, 4), np.uint8)
    looks = {"image": Flipbook(sheet, 2, play="random"), "size": 30, "rotation": Range(0, 360)}
    points = [(20, 20), (50, 50), (80, 30), (97, 77)]
    worlds = [
        placed(points, None, engine, erosion=Erosion(Range(0.2, 0.7)), **looks)
        for engine in ("numpy", "auto")
    ]
    expected = picture(worlds[0])[..., :3]
    for world in worlds:
        surface, floats = pygame.Surface((100, 80)), Canvas(100, 80, "black", hdr=True)
        world.draw(surface)
        world.draw(floats)
        assert abs(pygame.surfarray.array3d(surface).swapaxes(0, 1) - expected).max() <= 3
        assert abs(floats.to_array()[..., :3] - expected).max() <= 3


def test_erosion_can_come_and_go_while_particles_live():
    world = placed([(50, 40)], image="square", size=40)
    (emitter,), whole = world.emitters, picture(world)
    emitter.erosion = Erosion(1)
    assert np.array_equal(picture(world), whole)
    world.step()
    assert not picture(world)[..., :3].any()
    emitter.erosion = None
    assert np.array_equal(picture(world), whole)


def test_a_halo_fades_as_its_sprite_erodes():
    def halo(erosion):
        return picture(placed([(50, 40)], size=16, glow=Glow(5, 1), erosion=erosion))[40, 62, 0]

    assert halo(Erosion(0.75)) == pytest.approx(halo(None) / 4, abs=1) and halo(None) > 80


def test_an_outline_glow_is_as_bright_along_the_whole_outline():
    corner = np.zeros((40, 40, 4), np.uint8)
    corner[:, :10] = corner[30:] = 255  # an L, whose middle is empty
    glow = Glow(1.5, 1, outline=True, color="red")
    drawn = picture(placed([(50, 40)], image=corner, glow=glow))
    beside = [drawn[y, x, 0] for x, y in ((28, 35), (41, 35), (55, 48), (55, 61))]
    assert min(beside) > 100 and max(beside) - min(beside) < 8
    assert not drawn[25, 62, :3].any() and not drawn[35, 28, 1:3].any()


def test_a_subclass_keeps_attributes_that_have_since_become_parameters():
    class Orbiter(Emitter):
        ribbon = "blue"

        def __init__(self, **params):
            super().__init__(**params)
            self.pivot, self.path = (320, 180), "assets/orb.png"

    orbiter = Orbiter()
    assert (orbiter.pivot, orbiter.path, orbiter.ribbon) == ((320, 180), "assets/orb.png", "blue")
    assert orbiter.settings.pivot == (0.5, 0.5) and orbiter.settings.path is None
    orbiter.erosion = Erosion()
    assert orbiter.settings.erosion is not None
