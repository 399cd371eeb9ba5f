import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motes import Circle, Effect, Emitter, Line, Mask, Polygon, Polyline, Rect, Ring, World
from motes.spatial import _overlaps

WORLD = World(engine="numpy")
FIRST, SECOND = WORLD.add(Emitter()), WORLD.add(Emitter())
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)


def fill(emitter, at, size):
    """Replace the particles; returns their centres and radii, as stored."""
    emitter.clear()
    emitter.emit(len(at), at=np.reshape(at, (-1, 2)), size=size)
    particles = emitter.particles
    return np.stack([particles.x, particles.y], 1).astype(float), particles.size.astype(float) / 2


def to_edges(at, corners):
    a, side = corners[:-1], np.diff(corners, axis=0)
    share = (((at[:, None] - a) * side).sum(2) / (side**2).sum(1)).clip(0, 1)
    return np.linalg.norm(at[:, None] - a - share[..., None] * side, axis=2).min(1)


def to_box(at, low, size):
    return np.linalg.norm(at - at.clip(low, low + size), axis=1)


def shapes_and_distances(random, at):
    center, size = random.uniform(-30, 30, 2), random.uniform(1, 60, 2)
    (inner, outer), away = sorted(size), np.linalg.norm(at - center, axis=1)
    yield Circle(center, outer), away - outer
    yield Ring(center, inner, outer), np.maximum(away - outer, inner - away)
    yield Rect(*center, *size), to_box(at, center, size)
    corners = random.integers(-5000, 5000, (random.integers(3, 12), 2)) / 64
    yield Line(*corners[:2]), to_edges(at, corners[:2])
    yield Polyline(corners, center), to_edges(at - center, corners)
    closed = np.vstack([corners, corners[:1]]) + center
    arms = (closed - at[:, None]) @ (1, 1j)
    windings = np.round(np.angle(arms[:, 1:] / arms[:, :-1]).sum(1) / (2 * np.pi))
    yield Polygon(corners, center), np.where(windings % 2, 0, to_edges(at, closed))
    tiles, cell = random.random((9, 7)) < 0.2, inner / 3
    boxes = [to_box(at, center + place[::-1] * cell, cell) for place in np.argwhere(tiles)]
    yield Mask(tiles, cell, center), np.min([np.full(len(at), np.inf), *boxes], axis=0)


@seeded
@given(seeds, st.integers(0, 200))
def test_hits_agree_with_brute_force(seed, count):
    random = np.random.default_rng(seed)
    sizes = random.choice([0, 1, 10, 80], count) * random.random(count)
    at, radius = fill(FIRST, random.uniform(-90, 90, (count, 2)), sizes)
    for shape, distance in shapes_and_distances(random, at):
        expected = np.flatnonzero((distance < radius) | (distance <= 0))
        assert FIRST.hits(shape).tolist() == expected.tolist(), shape


@seeded
@given(seeds, st.integers(0, 300), st.integers(0, 300), st.sampled_from([1, 30, 1000]))
def test_pairs_agree_with_brute_force(seed, first_count, second_count, spread):
    random = np.random.default_rng(seed)

    def scatter(emitter, count):
        at = random.normal(0, spread, (count, 2)).round(random.integers(3))
        at[random.random(count) < 0.03] = random.choice([-3e37, 1e12], 2)
        sizes = random.choice([0, 1e-20, 2, 3, 40, 1e13], count, p=[0.1, 0.1, 0.4, 0.3, 0.09, 0.01])
        return fill(emitter, at, sizes)

    def overlapping(a, b):
        return np.linalg.norm(a[0][:, None] - b[0], axis=2) < a[1][:, None] + b[1]

    a, b = scatter(FIRST, first_count), scatter(SECOND, second_count)
    assert np.array_equal(FIRST.pairs(SECOND), np.argwhere(overlapping(a, b)))
    assert np.array_equal(FIRST.pairs(FIRST), np.argwhere(np.triu(overlapping(a, a), 1)))


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(_overlaps, "MAX_PAIRS", 1000)
    fill(FIRST, np.zeros((50, 2)), 4)
    with pytest.raises(ValueError, match="over 1,000 pairs"):
        FIRST.pairs(FIRST)


def test_queries_are_in_the_worlds_coordinates():
    world = World(y_up=True, engine="numpy")
    recipe = Emitter(burst=1, position=(10, 10), size=4)
    (played,) = world.play(Effect(recipe), at=(100, 100), scale=2).emitters
    assert played.hits(pygame.Rect(123, 79, 5, 2)).tolist() == [0]
    assert played.hits(pygame.Rect(124, 79, 5, 2)).tolist() == []
    fill(FIRST, [(0, 0), (120, 84)], 1)
    assert played.pairs(FIRST).tolist() == [[0, 1]]


def test_a_radius_replaces_the_size():
    world = World(engine="numpy")
    lasers, rocks = (world.add(Emitter(size=64)) for _ in range(2))
    lasers.emit(2, at=[(0, 0), (0, 25)])
    rocks.emit(1, at=(0, 30))
    wall = Rect(-50, 30, 100, 10)
    assert lasers.hits(wall).tolist() == [0, 1]
    assert lasers.hits(wall, radius=2).tolist() == []
    assert lasers.hits(wall, radius=[31, 2]).tolist() == [0]
    assert lasers.pairs(rocks, radius=2).tolist() == [[0, 0], [1, 0]]
    assert lasers.pairs(rocks, radius=2, other_radius=4).tolist() == [[1, 0]]
    assert lasers.pairs(lasers, radius=12).tolist() == []
    assert lasers.pairs(lasers, radius=13).tolist() == [[0, 1]]
    for bad in (-1, float("nan"), [1, 2, 3], "big"):
        with pytest.raises((TypeError, ValueError), match="radius must be"):
            lasers.hits(wall, radius=bad)
