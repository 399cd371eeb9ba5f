"""Arcs, against the distance to many points on them."""

import numpy as np
import pytest
from collisions.scenes import launch, points, velocities

from motes import Arc, Bounce, Circle, Emitter, Kill, Rect, Vec2, World

ARCS = [
    Arc((5, -3), 40, 20, 130),
    Arc((5, -3), 40, 20, -290, 12),
    Arc((5, -3), 20, 200, 70, 40),
    Arc((5, -3), 40, 0, 360, 6),
]
arcs = pytest.mark.parametrize("arc", ARCS, ids=["thin", "band", "sector", "whole"])


def distances(arc, places):
    """Right to within 0.35."""
    angles = np.radians(np.linspace(arc.start, arc.start + arc.sweep, 600))
    arms = (places - arc.center) @ (1, 1j)
    along = arms[:, None] * np.exp(-1j * angles)
    nearest = along.real.clip(arc.radius - arc.thickness / 2, arc.radius + arc.thickness / 2)
    return abs(along - nearest).min(axis=1)


@arcs
def test_births_spread_over_it_and_leave_along_its_radius(arc):
    world = World(seed=1, engine="numpy")
    emitter = world.add(Emitter(shape=arc, along_normal=True, speed=1, burst=2000))
    arms = (points(emitter) - arc.center) @ (1, 1j)
    assert distances(arc, points(emitter)).max() < 0.35
    assert abs(velocities(emitter) @ (1, 1j) - arms / abs(arms)).max() < 1e-3
    shares = (np.degrees(np.angle(arms)) - arc.start) * np.sign(arc.sweep) % 360 / abs(arc.sweep)
    assert abs(np.histogram(shares, 4, (0, 1))[0] - 500).max() < 80


@arcs
def test_queries(arc):
    places = np.random.default_rng(1).uniform(-60, 60, (300, 2))
    away = distances(arc, places)
    _, emitter = launch([], places, size=10)
    hit = np.isin(np.arange(300), emitter.hits(arc))
    assert hit[away < 4.6].all() and not hit[away > 5.4].any() and hit.any()
    for (x, y), gap in zip(places[:60], away, strict=False):
        if gap > 0.35:
            assert not arc.contains((x, y))
        if not 2.6 < gap < 4.6:
            assert Rect(x - 3, y - 3, 6, 6).overlaps(arc) == (gap < 3)
            assert Circle((x, y), 3).overlaps(arc) == (gap < 3)
    assert arc.contains(arc.center + Vec2.from_angle(arc.start + arc.sweep / 2, arc.radius))


@arcs
@pytest.mark.parametrize("radius", [0, 4])
def test_a_move_hits_it_if_any_of_its_way_does(arc, radius):
    rng = np.random.default_rng(2)
    starts, moves = rng.uniform(-70, 70, (200, 2)), rng.uniform(-90, 90, (200, 2))
    ways = starts[:, None] + moves[:, None] * np.linspace(0, 1, 120)[:, None]
    nearest = np.array([distances(arc, way).min() for way in ways])
    world, emitter = launch([Kill(arc, radius=radius)], starts, moves * 60)
    world.step()
    lives = np.isin(np.arange(200), emitter.particles.id)
    assert lives[nearest > radius + 0.9].all() and 20 < lives.sum() < 190
    if radius or arc.thickness:
        assert not lives[nearest < max(radius - 0.5, 0.01)].any()
    else:
        assert (~lives[nearest < 0.2]).mean() > 0.95


@pytest.mark.parametrize("thickness", [0, 8])
def test_a_bowl_holds_what_falls_in_and_a_dome_sheds_it(thickness):
    starts = np.c_[np.linspace(-30, 30, 40), np.full(40, -60)]
    for start, kept in ((0, True), (180, False)):
        bounce = Bounce(Arc((0, 0), 50, start, 180, thickness), restitution=0.4, friction=0)
        world, emitter = launch([bounce], starts, gravity=(0, 600))
        for _ in range(100):
            world.step()
            x, y = points(emitter).T
            assert ((np.hypot(x, y) < 50) == kept)[(y > 0) if kept else (y < 0)].all()
        assert ((y < 50) == kept).mean() > 0.9
