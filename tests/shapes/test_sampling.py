import numpy as np
import pytest
from collisions.scenes import CAVE, SOLIDS, STAR, points, velocities
from PIL import Image, ImageDraw
from pytest import approx
from scipy import stats

from motes import Circle, Emitter, Gradient, Line, Mask, Polygon, Polyline, Range, Rect, Ring, World

COUNT = 40_000
SIGNIFICANCE = 1e-3
PENTAGRAM = [(50, 0), (80, 95), (2, 35), (98, 35), (20, 95)]


def born(shape, count=COUNT, engine="numpy", **options):
    emitter = World(seed=7, engine=engine).add(Emitter(shape=shape, **options))
    emitter.emit(count)
    return emitter


def assert_uniform(shares):
    assert stats.kstest(shares, "uniform").pvalue > SIGNIFICANCE


def encloses(corners, x, y):
    odd = np.zeros(x.shape, bool)
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return odd


def in_cave(x, y):
    solid = np.pad([[mark == "#" for mark in row] for row in CAVE], 5)
    return solid[((y - 15) // 10 + 5).astype(int), (x // 10 + 5).astype(int)]


AREAS = {
    "circle": (Circle((50, 50), 40), lambda x, y: np.hypot(x - 50, y - 50) <= 40),
    "ring": (Ring((50, 50), 20, 44), lambda x, y: abs(np.hypot(x - 50, y - 50) - 32) <= 12),
    "rect": (Rect(5, 20, 80, 45), lambda x, y: (abs(x - 45) <= 40) & (abs(y - 42.5) <= 22.5)),
    "concave": (Polygon(STAR), lambda x, y: encloses(STAR, x, y)),
    "crossed": (Polygon(PENTAGRAM), lambda x, y: encloses(PENTAGRAM, x, y)),
    "mask": (Mask(CAVE, 10, (0, 15)), in_cave),
}


@pytest.mark.parametrize("name", AREAS)
def test_an_area_is_covered_evenly(name):
    shape, holds = AREAS[name]
    x, y = points(born(shape)).T
    assert holds(x, y).mean() > 0.9999
    fine = np.arange(0.05, 100, 0.1)
    areas = holds(*np.meshgrid(fine, fine, indexing="ij")).reshape(20, 50, 20, 50).sum(axis=(1, 3))
    seen = np.histogram2d(x, y, 20, [(0, 100), (0, 100)])[0][areas > 250]
    expected = areas[areas > 250] / areas[areas > 250].sum() * seen.sum()
    assert stats.chisquare(seen, expected).pvalue > SIGNIFICANCE


OUTLINES = {  # each runs so that its normals are on the left, with y down
    "line": (Line((3, 4), (90, 40)), [(3, 4), (90, 40)]),
    "polyline": (Polyline([STAR[0], *STAR]), STAR),
    "rect": (Rect(0, 0, 90, 20), [(0, 0), (90, 0), (90, 20), (0, 20), (0, 0)]),
    "polygon": (Polygon(STAR), [*STAR, STAR[0]]),
    "reversed polygon": (Polygon(STAR[::-1]), [*STAR, STAR[0]]),
    "mask": (
        Mask(["#", "##"], 10),
        [(0, 0), (10, 0), (10, 10), (20, 10), (20, 20), (0, 20), (0, 0)],
    ),
}


@pytest.mark.parametrize("name", OUTLINES)
def test_an_edge_is_covered_evenly_and_launches_outward(name):
    shape, corners = OUTLINES[name]
    emitter = born(shape, emit_from="edge", along_normal=True, speed=1)
    starts, sides = np.array(corners[:-1]), np.diff(corners, axis=0)
    lengths = np.hypot(*sides.T)
    arms = points(emitter)[:, None] - starts
    shares = ((arms * sides).sum(axis=2) / lengths**2).clip(0, 1)
    gaps = np.linalg.norm(arms - shares[..., None] * sides, axis=2)
    side = gaps.argmin(axis=1)
    assert gaps.min(axis=1).max() < 1e-4
    along = np.cumsum(lengths)[side] - (1 - shares[np.arange(COUNT), side]) * lengths[side]
    assert_uniform(along / lengths.sum())
    normals = (sides[:, ::-1] * (1, -1) / lengths[:, None])[side]
    assert (np.abs(velocities(emitter) - normals).max(axis=1) < 1e-5).mean() > 0.9999


@pytest.mark.parametrize(("shape", "inner"), [(Circle(radius=30), 0), (Ring((0, 0), 10, 30), 10)])
def test_round_edges_share_by_length(shape, inner):
    emitter = born(shape, emit_from="edge", along_normal=True, speed=1)
    x, y = points(emitter).T
    outer = np.hypot(x, y) > 20
    assert_uniform(np.arctan2(y, x) / (2 * np.pi) % 1)
    assert outer.mean() == approx(30 / (30 + inner), abs=0.01)
    signed_radius = np.where(outer, 30, -inner)[:, None]
    assert np.abs(velocities(emitter) * signed_radius - points(emitter)).max() < 1e-3


def test_a_radius_may_be_a_range():
    x, y = points(born(Circle(radius=Range(10, 30)), emit_from="edge")).T
    assert_uniform((np.hypot(x, y) - 10) / 20)


@pytest.mark.parametrize("emit_from", ["area", "edge"])
@pytest.mark.parametrize(
    "shape",
    [
        Circle((2, 3), 0),
        Ring((2, 3), 0, 0),
        Rect(2, 3, 0, 0),
        Line((2, 3), (2, 3)),
        Polygon([(2, 3)] * 3),
        Mask([[0, 0]], position=(2, 3)),
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_a_shape_of_no_size_is_a_point(shape, emit_from):
    emitter = born(shape, 9, emit_from=emit_from, along_normal=True, position=(10, 20))
    assert points(emitter).tolist() == [[12, 23]] * 9


@pytest.mark.parametrize("y_up", [False, True])
def test_an_image_is_centred_upright_and_gives_its_colours(y_up):
    image = Image.new("RGBA", (4, 4), (0, 255, 0, 100))
    image.putpixel((0, 0), (255, 0, 0, 255))
    image.putpixel((3, 2), (0, 0, 255, 200))
    emitter = born(Mask.from_image(image, size=8, colors=True, y_up=y_up), 200)
    cells = points(emitter) * (1, -1 if y_up else 1) // 2
    found = np.unique(np.hstack([cells, emitter.particles.color]), axis=0)
    assert found.tolist() == [[-2, -2, 255, 0, 0, 255], [1, 0, 0, 0, 255, 200]]


def test_an_images_colours_outlast_a_gradient():
    shape = Mask.from_image(np.full((1, 1, 3), (200, 100, 0)), colors=True)
    world = World(engine="numpy")
    emitter = world.add(Emitter(shape=shape, burst=1, color=Gradient("white", "black")))
    world.step(30)
    assert emitter.particles.color.tolist() == [[100, 50, 0, 255]]


def test_text_is_what_pillow_draws():
    page = Image.new("L", (300, 100))
    ImageDraw.Draw(page).text((10, 10), "Lo, j", 255, font_size=40)

    def trimmed(cells):
        rows, columns = np.nonzero(cells)
        return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].tolist()

    mask = Mask.from_text("Lo, j", 40)
    assert trimmed(mask.tiles.array) == trimmed(np.asarray(page) >= 128)
    at = points(born(mask))
    assert at.min(axis=0) == approx(-at.max(axis=0), abs=4)
    assert Mask.from_text("a\r\nb").tiles == Mask.from_text("a\nb").tiles
    assert not Mask.from_text("").tiles.array.any()


@pytest.mark.parametrize("emit_from", ["area", "edge"])
@pytest.mark.parametrize("name", SOLIDS)
def test_the_engines_agree_to_the_bit(name, emit_from):
    options = {"emit_from": emit_from, "along_normal": True, "speed": 9}
    emitters = [born(SOLIDS[name](), 9, e, **options) for e in ("native", "numpy", "python")]
    assert len({points(e).tobytes() + velocities(e).tobytes() for e in emitters}) == 1


def test_new_points_and_tiles_need_no_compiling():
    for shape, name, value in (
        (Polygon(STAR), "points", [(500, 500), (501, 500), (500, 501)]),
        (Mask(CAVE), "tiles", np.pad([[1]], (500, 0))),
    ):
        emitter = born(shape, 0)
        plan = emitter._live_emitter().kernels
        setattr(shape, name, value)
        emitter.emit(20)
        assert np.abs(points(emitter) - 500.5).max() <= 0.5
        assert emitter._live_emitter().kernels is plan
