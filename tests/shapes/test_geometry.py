import numpy as np
import pygame
import pytest
from collisions.scenes import SOLIDS, STAR, launch

import motes
from motes import Behavior, Circle, Line, Mask, Param, Polygon, Polyline, Range, Rect, Ring, Shape
from motes.params import values_of

ELL = Polygon([(0, 0), (10, 0), (10, 10), (20, 10), (20, 20), (0, 20)], offset=(100, 0))


@pytest.mark.parametrize(
    ("shape", "within", "beyond"),
    [
        (Circle((1, 1), 5), [(1, 1), (4, 5)], [(5, 5)]),
        (Ring((0, 0), 3, 5), [(3, 0), (0, -4), (3, 4)], [(0, 0), (6, 0)]),
        (Rect(1, 2, 3, 0), [(1, 2), (4, 2)], [(0, 2), (2, 2.1)]),
        (Line((0, 0), (9, 3)), [(0, 0), (1, 1 / 3)], [(1, 0.4), (12, 4)]),
        (Polyline(STAR), [(55, 17.5), (0, 30)], [(50, 50), (25, 15)]),
        (ELL, [(105, 5), (110, 15), (120, 20), (115, 10)], [(115, 5), (5, 5), (110, 21)]),
        (Mask(["#.", ".#"], 10), [(0, 0), (10, 5), (20, 20)], [(15, 5), (-1, 5), (25, 15)]),
        (Mask(["#", "."], 10, centered=True, y_up=True), [(0, 5)], [(0, -5)]),
    ],
)
def test_contains_includes_the_edge(shape, within, beyond):
    assert all(shape.contains(point) is True for point in within)
    assert all(shape.contains(point) is False for point in beyond)


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("as_param", [False, True])
def test_contains_works_in_a_behaviour(name, as_param, engine):
    shape = SOLIDS[name]()

    class Sieve(Behavior):
        zone = Param(type=Shape)

        def update(self, p, dt):
            if not (self.zone if as_param else shape).contains(p.position):
                p.kill()

    at = np.random.default_rng(1).uniform(0, 100, (20, 2))
    world, emitter = launch([Sieve(shape)], at, engine=engine)
    world.step()
    assert emitter.particles.id.tolist() == [k for k in range(20) if shape.contains(at[k])]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (Circle((0, 0), 24), Circle((31.9, 0), 8), True),
        (Circle((0, 0), 24), Circle((32, 0), 8), False),
        (Circle((0, 0), 5), Rect(3, 3, 9, 9), True),
        (Circle((0, 0), 5), Rect(4, 4, 9, 9), False),
        (Circle((5, 5), 0), Rect(0, 0, 9, 9), True),
        (Circle((0, 0), 2), Ring((0, 0), 3, 5), False),
        (Rect(-1, -1, 2, 2), Ring((0, 0), 3, 5), False),
        (Rect(-1, -1, 5, 2), Ring((0, 0), 3, 5), True),
        (Rect(0, 0, 4, 4), Line((-9, 2), (9, 2)), True),
        (Rect(0, 0, 4, 4), Line((0, 9), (9, 0)), False),
        (Rect(102, 2, 2, 2), ELL, True),
        (Rect(112, 2, 20, 6), ELL, False),
        (Rect(11, 1, 20, 8), Mask(["#.", ".#"], 10), False),
        (Rect(11, 1, 20, 10), Mask(["#.", ".#"], 10), True),
    ],
)
def test_overlaps(a, b, expected):
    assert a.overlaps(b) is expected
    assert b.overlaps(a) is expected


def test_rectangles_overlap_as_pygames_do():
    for a, b in np.random.default_rng(2).integers(1, 6, (300, 2, 4)).tolist():
        assert Rect(*a).overlaps(pygame.Rect(b)) == pygame.Rect(a).colliderect(b)


@pytest.mark.parametrize("name", SOLIDS)
def test_a_repr_is_python(name):
    shape = SOLIDS[name]()
    assert values_of(
        eval(repr(shape), {n: getattr(motes, n) for n in ("Table", type(shape).__name__)})
    ) == values_of(shape)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Circle(radius=-1), ValueError, "radius must be at least 0"),
        (lambda: Ring((0, 0), 9, 5), ValueError, r"inner_radius \(9\) cannot be more"),
        (lambda: Polygon([(0, 0), (1, 1)]), ValueError, "3 to 100,000 points, not 2"),
        (lambda: Polyline([1, 2, 3, 4]), TypeError, r"list of \(x, y\) pairs"),
        (lambda: Polyline([(0, 0), (1, np.nan)]), ValueError, "finite"),
        (lambda: Polygon(np.random.default_rng(0).random((9000, 2))), ValueError, "too intricate"),
        (lambda: Mask([[1, 0], [1]]), ValueError, "same length"),
        (lambda: Mask([1, 0]), ValueError, "rows and columns"),
        (lambda: Mask("level.png"), TypeError, "from_image"),
        (lambda: Mask(np.zeros((1, 9000))), ValueError, "8192x8192"),
        (lambda: Mask([[1]], colors=np.zeros((2, 2, 3))), ValueError, "colors has"),
        (lambda: Mask.from_image("dot", threshold=128), ValueError, "at most 1"),
        (lambda: Mask.from_text("a", font="no such.ttf"), ValueError, "cannot read the font"),
        (lambda: Mask.from_text("wide" * 999), ValueError, "8192x8192"),
        (lambda: Circle().contains(Rect()), TypeError, "takes a point"),
        (lambda: Circle(radius=Range(1, 2)).contains((0, 0)), TypeError, "plain numbers"),
        (lambda: Circle().overlaps((0, 0, 1, 1)), TypeError, "takes a shape"),
        (lambda: Line().overlaps(Ring()), TypeError, "Circle or Rect"),
    ],
)
def test_mistakes_are_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_a_pygame_mask_gives_its_own_cells():
    pygame = pytest.importorskip("pygame")
    solid = np.random.default_rng(1).random((40, 100)) < 0.5
    bits = pygame.mask.Mask((100, 40))
    for row, column in np.argwhere(solid).tolist():
        bits.set_at((column, row))
    assert np.array_equal(Mask(bits).tiles.array, solid)
