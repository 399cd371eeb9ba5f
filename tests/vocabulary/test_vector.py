import copy
import math
import operator
import pickle

import numpy as np
import pygame
import pytest
from compiler.running import evaluate

from motes import Vec2

# pygame's Vector2 is the independent answer; each case maps two vectors to a vector or a number.
CASES = {
    "arithmetic": (lambda a, b: -(a + b * 2 - (1, 2)) / 4 + 3 * a, None),
    "reflected": (lambda a, b: operator.add((1, 2), a) - ((5, 6) - b), None),
    "length": (lambda a, b: a.length() + b.length_squared(), None),
    "dot": (lambda a, b: a.dot(b), None),
    "cross": (lambda a, b: a.cross(b), None),
    "normalize": (lambda a, b: a.normalize(), None),
    "rotate": (lambda a, b: a.rotate(b.x * 70), None),
    "lerp": (lambda a, b: a.lerp(b, 0.3), None),
    "reflect": (lambda a, b: a.reflect(b), None),
    "distance": (lambda a, b: a.distance(b), lambda a, b: a.distance_to(b)),
    "with_length": (lambda a, b: a.with_length(7), lambda a, b: a.normalize() * 7),
    "limit": (lambda a, b: a.limit(6), lambda a, b: a.clamp_magnitude(6)),
    "angle": (lambda a, b: a.angle, lambda a, b: a.as_polar()[1]),
    "angle_to": (lambda a, b: a.angle_to(b), lambda a, b: (a.angle_to(b) + 180) % 360 - 180),
    "from_angle": (
        lambda a, b: Vec2.from_angle(a.x * 70, b.x),
        lambda a, b: pygame.Vector2(b.x, 0).rotate(a.x * 70),
    ),
}


def as_number(result):
    return result.x + 3 * result.y if hasattr(result, "x") else result


def on_components(function):
    return lambda ax, ay, bx, by: as_number(function(Vec2(ax, ay), Vec2(bx, by)))


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_pygame_in_python_and_in_a_kernel(name, engine):
    ours, theirs = CASES[name]
    rows = np.random.default_rng(1).uniform(-9, 9, (20, 4)).astype(np.float32)
    vectors = [(pygame.Vector2(row[:2]), pygame.Vector2(row[2:])) for row in rows.tolist()]
    expected = [as_number((theirs or ours)(a, b)) for a, b in vectors]
    assert [on_components(ours)(*row) for row in rows.tolist()] == pytest.approx(expected)
    assert evaluate(engine, on_components(ours), *rows.T) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "function",
    [
        lambda zero, v: zero.normalize(),
        lambda zero, v: zero.with_length(5),
        lambda zero, v: zero.limit(0),
        lambda zero, v: zero.angle,
        lambda zero, v: (zero * -1).angle,
        lambda zero, v: zero.angle_to(-v),
        lambda zero, v: v.reflect(zero) - v,
        lambda zero, v: zero / zero.length(),
    ],
)
def test_zero_stays_zero(engine, function):
    row = np.array([[0], [0], [3], [4]], np.float32)
    assert on_components(function)(0, 0, 3, 4) == 0
    assert evaluate(engine, on_components(function), *row).tolist() == [0]


def test_normalising_three_four(engine):
    x, y = np.float32([3]), np.float32([4])
    assert Vec2(3, 4).normalize() == (0.6, 0.8)
    assert evaluate(engine, lambda x, y: Vec2(x, y).normalize().x, x, y) == np.float32(0.6)
    assert evaluate(engine, lambda x, y: Vec2(x, y).normalize().y, x, y) == np.float32(0.8)


def test_right_angles_are_exact():
    assert [Vec2.from_angle(a, 2) for a in (0, 90, 180, -90)] == [(2, 0), (0, 2), (-2, 0), (0, -2)]
    assert Vec2(-1, 0).angle == math.degrees(math.pi)


def test_is_an_immutable_pair():
    v = Vec2(1, 2)
    assert (*v, {v: "found"}[1, 2]) == (1, 2, "found")
    assert copy.deepcopy(v) == pickle.loads(pickle.dumps(v)) == v
    assert isinstance(np.float64(2) * v, Vec2)
    with pytest.raises(AttributeError):
        v.x = 3
    with pytest.raises(TypeError, match="two numbers"):
        Vec2("1", 2)


def test_pygame_takes_it_as_a_point():
    surface = pygame.Surface((9, 9))
    assert pygame.draw.circle(surface, "red", Vec2(4, 4), 2).center == (4, 4)
    assert pygame.Rect(0, 0, 5, 5).collidepoint(Vec2(1, 2))
