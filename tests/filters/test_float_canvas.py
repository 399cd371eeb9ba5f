"""Float pixels, `fade`, `exposure` and `buffer`."""

import copy

import numpy as np
import pytest
from filters.scenes import SIZE, marks, picture, spray
from PIL import Image
from render.scenes import ENGINES, draw, upright, variety

from motes import Camera, Canvas, Emitter, Orbit, Trail, World

BOTH = pytest.mark.parametrize("engine", ["auto", "numpy"])


@BOTH
@pytest.mark.parametrize("look", [{"size": 5}, {"size": 20}, {"size": 20, "rotation": 30}], ids=str)
def test_a_thousand_faint_marks_add_up(engine, look):
    faint = {"image": "square", "color": "#ff8030", "alpha": 0.0005, "blend": "add"}
    canvas = Canvas(32, 32, "black", hdr=True)
    marks(*[(16, 16)] * 1000, engine=engine, **faint, **look).draw(canvas)
    assert canvas.to_array()[16, 16] == pytest.approx((128, 64, 24, 255), abs=1)


@pytest.mark.parametrize("blend", ["alpha", "add", "screen", "multiply", "one/one_minus_src_alpha"])
def test_blends_are_as_on_bytes_until_light_passes_white(blend):
    def drawn(hdr, native):
        rng, canvas = np.random.default_rng(1), Canvas(53, 37, (30, 60, 90, 200), hdr=hdr)
        layers = variety(rng, (53, 37), 4, blend=blend) + upright(rng, (53, 37), 4, blend=blend)
        return draw(canvas, *layers, native=native).buffer

    floats = drawn(True, False) * 255
    assert abs(floats.clip(0, 255) - drawn(False, False)).mean() < 0.6
    if blend in ("alpha", "add") and True in ENGINES:  # the others share all but the formula
        assert abs(drawn(True, True) * 255 - floats).max() < 1.5


def test_exposure_scales_what_was_drawn_and_not_the_background(tmp_path):
    canvas = Canvas(9, 9, (10, 20, 30), hdr=True, exposure=0.25)
    marks(*[(4, 4)] * 3, image="square", size=4, color=(200, 100, 0), blend="add").draw(canvas)
    assert canvas.buffer[4, 4] * 255 == pytest.approx((610, 320, 30, 255), abs=0.01)
    assert canvas.to_array()[[4, 0], [4, 0]].tolist() == [[160, 95, 30, 255], [10, 20, 30, 255]]
    canvas.save(tmp_path / "a.png")
    assert (np.array(Image.open(tmp_path / "a.png")) == canvas.to_array()[..., :3]).all()
    assert (copy.deepcopy(canvas).to_array() == canvas.to_array()).all()
    canvas.clear()
    assert (canvas.to_array() == (10, 20, 30, 255)).all()


def test_a_transparent_float_canvas_gives_straight_colours():
    canvas = Canvas(9, 9, hdr=True)
    marks((4, 4), image="square", size=4, color=(200, 100, 0), alpha=0.02).draw(canvas)
    assert canvas.to_array()[[4, 0], [4, 0]].tolist() == [[200, 100, 0, 5], [0, 0, 0, 0]]


@pytest.mark.parametrize("hdr", [False, True])
def test_fading_goes_all_the_way_to_the_background(hdr):
    canvas = Canvas(9, 9, (100, 100, 0), hdr=hdr)
    marks((4, 4), image="square", size=4, color=(200, 20, 100)).draw(canvas)
    canvas.fade(0)
    canvas.fade(0.25)
    assert canvas.to_array()[4, 4].tolist() == [175, 40, 75, 255]
    with np.errstate(under="raise"):  # numbers that small would slow every later drawing
        for _ in range(2500):
            canvas.fade(0.05)
    assert (canvas.to_array() == (100, 100, 0, 255)).all()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Canvas(4, 4, exposure=2), "hdr=True"),
        (lambda: Canvas(4, 4, hdr=1), "True or False"),
        (lambda: Canvas(16000, 16000, hdr=True), "at most 100,000,000 pixels"),
        (lambda: Canvas(4, 4, hdr=True, exposure=-1), "exposure"),
        (lambda: Canvas(4, 4).fade(1.5), "amount"),
    ],
)
def test_mistakes_are_named(act, message):
    with pytest.raises((TypeError, ValueError), match=message):
        act()


@pytest.mark.parametrize(("caps", "evenness"), [(False, (0.97, 1.03)), (True, (0.97, 2.1))])
def test_a_line_drawn_a_step_at_a_time_has_no_gaps_and_without_caps_no_beads(caps, evenness):
    pen = Trail(1 / 60, end_width=1, end_alpha=1, head=False, caps=caps)
    world, canvas = World(engine="numpy"), Canvas(400, 400, "black", hdr=True)
    look = {"image": "square", "size": 1, "alpha": 0.25, "blend": "add", "trail": pen}
    pens = world.add(Emitter(position=(50, 50), lifetime=None, behaviors=[Orbit(170)], **look))
    pens.emit(1, at=(90, 50))
    for _ in range(100):
        world.step()
        world.draw(canvas, Camera(zoom=4))
    angles = np.radians(np.arange(5, 270, 0.2))
    x, y = (200 + 160 * wave(angles) for wave in (np.cos, np.sin))
    along = canvas.buffer[y.astype(int), x.astype(int), 0] / 0.25
    assert np.quantile(along, 0.02) > evenness[0] and np.quantile(along, 0.98) < evenness[1]
    assert (along.mean() > 1.3) == caps


def test_the_buffer_is_the_canvas_itself():
    canvas = Canvas(7, 5, (10, 20, 30, 128))
    buffer = canvas.buffer
    assert memoryview(buffer).c_contiguous and buffer[0, 0].tolist() == [5, 10, 15, 128]
    marks((3, 2), image="square", size=20, color="red").draw(canvas)
    assert (buffer == (255, 0, 0, 255)).all()


def test_the_manuals_way_to_lay_the_buffer_over_a_sky_is_like_drawing_on_it():
    pygame = pytest.importorskip("pygame")
    world, canvas, sky = spray(), Canvas(*SIZE), (150, 200, 250)
    world.draw(canvas)
    screen = pygame.Surface(SIZE)
    screen.fill(sky)

    layer = pygame.image.frombuffer(canvas.buffer, canvas.size, "RGBA")
    shade = layer.copy()
    shade.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MULT)
    screen.blit(shade, (0, 0))
    screen.blit(layer, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    laid = pygame.surfarray.array3d(screen).swapaxes(0, 1).astype(int)
    light = (canvas.buffer[..., 3] == 0) & canvas.buffer.any(axis=2)
    assert (
        light.sum() > 100 and (laid[light] >= sky).all() and (laid[light] > sky).any(axis=1).all()
    )
    assert abs(laid - picture(world, (), sky)[..., :3]).max() <= 4
