"""Ribbons through an emitter's particles."""

import numpy as np
import pytest
from combat.pictured import QUARTERS, picture, placed, played, points_of

from motes import Effect, Emitter, EmitterPath, Erosion, Glow, Range, Ribbon, Strand, World

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
Y, X = np.mgrid[:80, :100] + 0.5


def strip(places, values=None, image="square", size=10, engine="numpy", blend="alpha", **ribbon):
    ribbon = Ribbon(**{"fit": "stretch"} | ribbon)
    world = placed(places, values, engine, image=image, size=size, blend=blend, ribbon=ribbon)
    return picture(world)[..., :3]


def test_width_colour_and_alpha_go_evenly_from_particle_to_particle():
    values = {"size": [4, 20], "color": ["red", "blue"], "alpha": [1, 0.5]}
    drawn = strip([(10, 40), (90, 40)], values)
    share = (X - 10) / 80
    coverage = np.clip((4 + 16 * share) / 2 + 0.5 - abs(Y - 40), 0, 1) * (abs(X - 50) < 40)
    colors = np.stack([1 - share, 0 * share, share], axis=-1) * 255
    assert abs(drawn - colors * (coverage * (1 - share / 2))[..., None]).max() < 8


@pytest.mark.parametrize("count", [24, 300])
def test_joints_leave_no_gap_and_no_overlap(count):
    angles = np.linspace(0.3, 5.5, count)
    ring = np.c_[50 + 28 * np.cos(angles), 40 + 28 * np.sin(angles)]
    drawn = strip(ring, {"alpha": 0.4}, size=14, blend="add")[..., 0]
    within = (abs(np.hypot(X - 50, Y - 40) - 28) < 6) & (abs(np.arctan2(40 - Y, 50 - X)) < 2.3)
    assert within.sum() > 1000 and abs(drawn[within] - 102).max() <= 2


def test_particles_in_one_place_do_not_crack_a_joint():
    corner = [(15, 60), (50, 20), (85, 50)]
    repeated = [corner[0]] * 2 + [corner[1]] * 3 + [corner[2]] * 2
    assert np.array_equal(strip(repeated, image="disc"), strip(corner, image="disc"))


def test_a_profile_has_round_ends():
    drawn = strip([(30, 40), (70, 40)], image="disc", size=20, fit="profile")[..., 0]
    discs = picture(placed([(30, 40), (70, 40)], image="disc", size=20))[..., 0]
    ends = abs(X - 50) > 20
    assert abs(drawn - discs)[ends].max() <= 6  # joints are nudged by a fiftieth of a pixel
    assert (drawn[32:48, 30:70] == 255).all()


def test_its_ends_taper():
    widths = strip([(x, 40) for x in range(10, 91)], size=20, taper=0.25)[..., 0].sum(axis=0) / 255
    share = ((40 - abs(X[0] - 50)) / 20).clip(0, 1)
    assert abs(widths - 20 * share * (2 - share)).max() < 0.2


def test_an_image_is_stretched_by_distance_with_its_right_at_the_newest():
    drawn = strip([(10, 40), (14, 40), (20, 40), (90, 40)], image=QUARTERS, size=16)
    quarters = [tuple(drawn[y, x]) for y in (35, 44) for x in (44, 56)]
    assert quarters == [RED, GREEN, BLUE, YELLOW]


def test_tiles_repeat_and_scroll_toward_the_newest():
    ribbon = Ribbon("tile", tile=32, scroll=60)
    world = placed([(2, 40), (30, 40), (98, 40)], image=QUARTERS, size=8, ribbon=ribbon)
    before = picture(world)[37, :, :3]
    assert [tuple(before[x]) for x in (90, 74, 58, 42, 26)] == [GREEN, RED, GREEN, RED, GREEN]
    world.step(5)
    assert abs(picture(world)[37, 10:95, :3] - before[5:90]).max() <= 2


@pytest.mark.parametrize("ribbon", [{"points": 2}, {"gap": 25}])
def test_it_breaks(ribbon):
    row = strip([(10, 40), (30, 40), (60, 40), (80, 40)], **ribbon)[40, :, 0]
    assert np.array_equal(row > 128, (abs(X[0] - 20) < 10) | (abs(X[0] - 70) < 10))


def test_copies_of_an_effect_are_not_joined():
    bar = Emitter(burst=2, ribbon=Ribbon("stretch"), behaviors=[Strand((20, 0), 2)], image="square")
    world = played(bar, at=(10, 40))
    world.play(bar, at=(60, 40))
    assert (picture(world)[40, :, 0] > 128).sum() == 40


def test_a_flipped_effect_is_its_mirror_image_and_y_up_looks_the_same():
    arc = EmitterPath([(5, -25), (30, -10), (25, 25)], smooth=True)
    slash = Effect(
        Emitter(image=QUARTERS, rate=200, duration=0.2, path=arc, ribbon=Ribbon("stretch"))
    )
    plain = picture(played(slash, 12))
    assert plain[..., :3].any()
    assert abs(picture(played(slash, 12, flip_x=True))[:, ::-1] - plain).mean() < 0.1
    assert abs(picture(played(slash, 12, y_up=True)) - plain).mean() < 0.1


@pytest.mark.parametrize("fit", ["profile", "stretch", "tile"])
def test_machine_code_draws_what_numpy_does(fit):
    """More rows than a chunk holds, with breaks, rests and sharp turns among them."""
    rng = np.random.default_rng(4)
    walk = np.cumsum(rng.normal(0, 3, (400, 2)) * (rng.random((400, 1)) > 0.2), axis=0)
    values = {"size": rng.uniform(0, 9, 400), "color": rng.integers(0, 256, (400, 4))}
    looks = {
        "ribbon": Ribbon(fit, 30, points=230, gap=8, taper=0.1),
        "glow": Glow(2),
        "image": QUARTERS,
    }
    points = (walk - walk.mean(axis=0)) * 0.8 + (50, 40)
    one, other = (
        picture(placed(points, values, engine, erosion=Erosion(Range(0, 0.5)), **looks))
        for engine in ("auto", "numpy")
    )
    assert other[..., :3].any(axis=2).sum() > 800 and abs(one - other).mean() < 0.15


@pytest.mark.parametrize("engine", ["auto", "numpy"])
def test_too_few_or_wild_particles_draw_nothing(engine):
    looks = {"ribbon": Ribbon(), "image": QUARTERS, "erosion": Erosion(Range(0, 0.5))}
    for points in ([(50, 40)], [(50, 40)] * 5, [(50, 40), (1e12, 0), (50, 41)]):
        world = placed(points, {"size": 9}, engine, **looks)
        assert not picture(world)[..., :3].any()
        world.clear()
        assert not picture(world)[..., :3].any()


def test_a_strand_keeps_to_its_line_and_jags_anew():
    world = World(seed=1, engine="numpy")
    strand = Strand((80, 0), points=5)
    bolt = world.add(Emitter(position=(10, 20), heading=90, burst=10, behaviors=[strand]))
    assert np.allclose(points_of(bolt), [(10, 20 + 20 * n) for n in range(5)] * 2, atol=1e-4)
    strand.to, strand.jitter = (40, 0), 5
    world.step()
    x, y = points_of(bolt).reshape(2, 5, 2).transpose(2, 0, 1)
    assert np.allclose(y, [20, 30, 40, 50, 60], atol=1e-4) and np.allclose(x[:, [0, -1]], 10)
    assert 0.5 < abs(x[0] - x[1]).max() < 20
