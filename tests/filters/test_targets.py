"""Filters on every kind of target, in machine code and in NumPy, and the ways to ask for them."""

import numpy as np
import pytest
from filters.scenes import PALETTE, SIZE, marks, picture, spray
from first_use.processes import run
from render.scenes import ENGINES, Emitted, crowd, noise, scene_of

import motes
from motes import Bloom, Camera, Canvas, Distort, Liquid, Pixelate
from motes.render import filter_together, instances_of, passes_of, view_of
from motes.render._glare import GLARE
from motes.render._pixels import Pixels, new_float_rows
from motes.render.compiled._rasterizer import CompiledRasterizer
from motes.render.filtering import _arrays, _drawing
from motes.render.reference._rasterizer import rasterize

CHAINS = {
    "bloom": [Bloom()],
    "water": [Liquid("#3080ffa0"), Distort(opacity=1)],
    "art": [Pixelate(3, PALETTE, dither=True, outline="black"), Bloom()],
}
EACH_CHAIN = pytest.mark.parametrize("filters", CHAINS.values(), ids=CHAINS)
native = pytest.mark.skipif(True not in ENGINES, reason="needs machine code")


def scenery(size=SIZE):
    rows, columns = np.mgrid[: size[1], : size[0]]
    return np.stack([columns % 16 * 9, rows % 16 * 9, rows * 0 + 60], axis=-1)


def over_scenery(world, filters, size=SIZE, camera=None):
    canvas = Canvas(*size, "black")
    canvas.buffer[..., :3] = scenery(size)
    world.draw(canvas, camera, filters=filters)
    return canvas.buffer[..., :3].astype(int)


@native
@EACH_CHAIN
def test_rules_give_the_same_bits_as_machine_code(filters):
    def draw(layer, camera):
        noise = np.random.default_rng(1).random((layer.height // 4, layer.width // 4, 4)) ** 3
        layer.buffer[:] = noise.repeat(4, 0).repeat(4, 1)

    canvases = [Canvas(75, 41, (40, 80, 120)) for _ in range(2)]
    for canvas, compiled in zip(canvases, (True, False), strict=True):
        canvas.buffer[..., :3] = scenery((75, 41))
        filter_together(draw, canvas, Camera((3, 5)), filters, y_up=False, compiled=compiled)
    assert (canvases[0].buffer[..., :3] != scenery((75, 41))).mean() > 0.5
    assert (canvases[0].buffer == canvases[1].buffer).all()


@native
@EACH_CHAIN
def test_the_engines_agree_at_every_size_of_target(filters):
    worlds = spray("native"), spray("numpy")
    for size, offset in [
        (SIZE, (0, 0)),
        ((1, 1), (70, 50)),
        ((13, 70), (67.5, 21)),
        ((61, 3), (45, 54)),
    ]:
        ours, reference = (over_scenery(w, filters, size, Camera(offset)) for w in worlds)
        assert abs(ours - reference).mean() < 1


@native
@pytest.mark.parametrize(("blend", "white"), [("add", True), ("alpha", False)])
@pytest.mark.parametrize("threads", [1, 3])
def test_the_glare_of_specks_is_the_references(blend, white, threads):
    rng, view = np.random.default_rng(1), view_of(False, 17, 1, None)
    columns = {"size": rng.uniform(0.1, 1.8, 300), "frame": rng.integers(0, 2, 300)}
    specks = Emitted(
        noise(rng, 2, 5, 7, white=white), **crowd(rng, 300, (21, 17), 2), **columns, blend=blend
    )
    scene, (ours, reference) = scene_of(specks), (new_float_rows(21, 19) for _ in range(2))
    CompiledRasterizer().draw(scene, view, threads, Pixels(ours[:17, 0, :21], GLARE))
    (layer,) = scene.layers
    (drawing,) = passes_of(layer)
    rasterize(instances_of(layer, drawing, view), drawing, Pixels(reference[:17, 0, :21], GLARE))
    assert reference.max(axis=(0, 2)).min() > 0.03 and abs(ours - reference).max() < 1e-4


@EACH_CHAIN
@pytest.mark.parametrize("engine", ["auto", "numpy"])
def test_working_only_near_particles_changes_nothing(engine, filters):
    """The other way marks every tile. What earlier drawings left behind must not show either."""
    size, filters = (700, 330), [*filters, Bloom(0)]
    picture(spray(engine, at=(350, 160)), filters, size=size)
    world, canvas = spray(engine, at=(95, 250)), Canvas(*size, "black")
    near = picture(world, filters, size=size)
    filter_together(world.draw, canvas, Camera(), filters, y_up=False, compiled=False)
    assert near[..., :3].any() and abs(near - canvas.buffer).max() <= 1


@EACH_CHAIN
def test_the_work_follows_the_area_that_particles_cover(filters, monkeypatch):
    texels, run_rule = [], _arrays._run

    def counted(step, box):
        texels.append((box.right - box.left) * (box.bottom - box.top))
        return run_rule(step, box)

    def work(size, *places):
        texels.clear()
        picture(marks(*places, size=30), filters, size=size)
        return sum(texels)

    monkeypatch.setattr(_arrays, "_run", counted)
    one = work((640, 640), (300, 300))
    assert work((1600, 1200), (300, 300)) == one
    assert 1.5 * one < work((1600, 1200), (300, 300), (1260, 876)) < 2.5 * one
    assert work((1600, 1200), (-500, 300)) == 0


@pytest.mark.parametrize("name", ["bloom", "water"])
@pytest.mark.parametrize(
    ("engine", "depth", "flags"),
    [("auto", 32, 0), ("auto", 32, 65536), ("auto", 24, 0), ("numpy", 16, 0), ("numpy", 32, 65536)],
)
def test_surfaces_get_the_canvas_picture_within_their_clip(engine, depth, flags, name):
    pygame = pytest.importorskip("pygame")
    world, surface = spray(engine), pygame.Surface(SIZE, flags, depth)
    surface.fill("black")
    pygame.surfarray.blit_array(surface, scenery().swapaxes(0, 1))
    before = pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)
    surface.set_clip(21, 13, 106, 82)
    world.draw(surface, filters=CHAINS[name])
    after = pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)
    inside, middle = np.s_[13:95, 21:127], np.s_[21:87, 29:119]  # a lens cannot see beyond the clip
    error = abs(after - over_scenery(world, CHAINS[name]))[middle].mean()
    assert error < (4 if depth == 16 else 2 if engine == "numpy" else 0.3)
    after[inside] = before[inside]
    assert (after == before).all()


@pytest.mark.parametrize("name", ["bloom", "water"])
def test_a_float_canvas_takes_filters(name):
    world, canvas = spray("auto"), Canvas(*SIZE, "black", hdr=True)
    canvas.buffer[..., :3] = scenery() / 255
    world.draw(canvas, filters=CHAINS[name])
    assert abs(canvas.to_array()[..., :3] - over_scenery(world, CHAINS[name])).mean() < 0.5


@EACH_CHAIN
@pytest.mark.parametrize("engine", ["auto", "numpy"])
@pytest.mark.filterwarnings("error")
def test_extreme_cameras_spoil_no_later_drawing(engine, filters):
    world = spray(engine)
    before = picture(world, filters)
    for offset, zoom in [((75, 55), 3000), ((0, 0), 1e30), ((0, 0), 1e-40), ((1e30, -1e30), 1)]:
        picture(world, filters, size=(40, 30), camera=Camera(offset, zoom))
    assert (picture(world, filters) == before).all()


@pytest.mark.parametrize("engine", ["auto", "numpy"])
def test_a_lens_at_the_edge_of_a_float_canvas_sees_nothing_beyond(engine):
    canvas = Canvas(40, 40, "black", hdr=True)
    canvas.buffer[:] = 1
    marks((45, 20), size=40, engine=engine).draw(canvas, filters=Distort(20))
    assert canvas.buffer.min() > 0.999


@pytest.mark.parametrize("engine", ["auto", "numpy"])
def test_a_cell_exactly_at_the_cutoff_is_filled(engine):
    world = marks((75, 54), image="square", size=30, alpha=0.5, engine=engine)
    assert (picture(world, Pixelate(3))[42:66, 63:87] == 255).all()
    assert not picture(world, Pixelate(3, cutoff=0.51))[..., :3].any()


def test_a_wide_target_and_a_tall_one_do_not_share_vast_images(monkeypatch):
    monkeypatch.setattr(_drawing._kept, "stores", stores := {})
    for size in ((5000, 20), (20, 5000)):
        assert picture(marks((10, 10), size=16), Pixelate(1), size=size)[10, 10, 0] > 0
    assert 0 < sum(store.rows.nbytes for store in stores.values()) < 60e6


def test_filters_from_a_generator_reach_every_target():
    world, own = marks((75, 55), size=30), Canvas(*SIZE, "black")
    world.add(motes.Emitter(size=30, target=own)).emit(1, at=(75, 55))
    world.step()
    assert (picture(world, iter([Pixelate(5)])) == own.buffer).all()


def test_an_8_bit_surface_takes_filters():
    pygame = pytest.importorskip("pygame")
    world, surface = marks((75, 55), size=30), pygame.Surface(SIZE, 0, 8)
    surface.set_palette([(level,) * 3 for level in range(256)])
    world.draw(surface, filters=Pixelate(5, ["white"]))
    expected = picture(world, Pixelate(5, ["white"]))[..., :3]
    assert expected.any() and (pygame.surfarray.array3d(surface).swapaxes(0, 1) == expected).all()


def test_an_emitter_a_playback_and_a_sketch_draw_through_filters():
    pygame = pytest.importorskip("pygame")
    look = {"burst": 1, "size": 30, "position": (75, 55), "lifetime": None}
    art, expected = Pixelate(5), picture(marks((75, 55), size=30), Pixelate(5))
    world = motes.World(engine="numpy")
    for thing in (world.add(motes.Emitter(**look)), world.play(motes.Emitter(**look))):
        thing.draw(canvas := Canvas(*SIZE, "black"), filters=[art])
        assert (canvas.buffer == expected).all()

    class Blocks(motes.Sketch):
        size, filters = SIZE, [art]

        def setup(self):
            self.world.add(motes.Emitter(**look))

    def shot(sketch):
        return pygame.surfarray.array3d(sketch.screenshot()).swapaxes(0, 1).astype(int)

    assert abs(shot(Blocks()) - expected[..., :3]).max() <= 1
    older = Blocks()
    older.filters = ["a name", "of its own"]
    assert abs(shot(older) - picture(marks((75, 55), size=30), ())[..., :3]).max() <= 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: [Bloom], r"write Bloom\(\) to make one"),
        (lambda: "bloom", "filters takes Bloom, Pixelate, Liquid and Distort, not 'bloom'"),
        (lambda: [Pixelate(2), Pixelate(4)], "only one Pixelate"),
        (lambda: [Bloom()] * 17, "at most 16"),
        (lambda: Pixelate(palette=[]), "from 1 to 256 colours"),
        (lambda: Pixelate(2.5), "whole number"),
        (lambda: Bloom(radius=-1), "radius"),
    ],
)
def test_mistakes_are_named_and_nothing_is_drawn(make, message):
    canvas = Canvas(*SIZE)
    with pytest.raises((TypeError, ValueError), match=message):
        marks((75, 55)).draw(canvas, filters=make())
    assert not canvas.buffer.any()


@native
def test_filters_are_imported_only_if_used_and_warm_up_compiles_all_they_need():
    run("""
        import sys
        from motes import Bloom, Camera, Canvas, Emitter, World

        world, canvas = World(), Canvas(64, 64)
        world.add(Emitter(burst=5, size=9))
        world.draw(canvas)
        assert not [name for name in sys.modules if "filtering" in name]
        world.warm_up(target=canvas, filters=Bloom())
        compiled.clear()
        for zoom in (0.1, 0.3, 0.45, 0.7, 1, 1.9, 3, 4.5, 20):
            world.draw(canvas, Camera(zoom=zoom), filters=Bloom(2))
        assert not compiled
    """)
