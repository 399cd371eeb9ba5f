"""What each filter does to a picture. These run on NumPy, the reference for the rest."""

import numpy as np
import pytest
from filters.scenes import PALETTE, SIZE, colors_in, is_on_grid, marks, picture, spray

from motes import Bloom, Camera, Canvas, Distort, Emitter, Liquid, Pixelate

MIDDLE = (75, 55)
WAYS = pytest.mark.parametrize("rest", [[], [Bloom(0)]], ids=["alone", "in a chain"])


def glow(world, bloom, rest=(), **options):
    return picture(world, [bloom, *rest], **options) - picture(world, (), **options)


@WAYS
def test_light_beyond_white_spreads_further_than_white(rest):
    one, four = (marks(*[MIDDLE] * n, image="square", size=16, blend="add") for n in (1, 4))
    assert (picture(one, ()) == picture(four, ())).all()
    dim, bright = (glow(world, Bloom(), rest)[55, 105, 0] for world in (one, four))
    assert dim > 3 and bright > 2.5 * dim


@WAYS
def test_only_what_passes_the_threshold_glows(rest):
    def grey(count):
        return marks(*[MIDDLE] * count, image="square", size=40, blend="add", alpha=0.4)

    assert abs(glow(grey(1), Bloom(threshold=1), rest)).max() <= 1
    assert glow(grey(3), Bloom(threshold=1), rest)[55, 100, 0] > 40
    assert glow(grey(1), Bloom(threshold=0.3), rest)[55, 100, 0] > 20


@WAYS
def test_a_glow_keeps_its_hue_fades_outward_and_darkens_nothing(rest):
    world = marks(MIDDLE, image="disc", size=20, color=(255, 128, 0))
    red, green, blue, _ = glow(world, Bloom(), rest)[55, 87:].T
    assert red[0] > 40 and (np.diff(red) <= 0).all() and not blue.any()
    assert abs(red - 2 * green).max() <= 2
    assert glow(world, Bloom(), rest, background=(150, 200, 250)).min() >= -1


def test_a_small_spark_does_not_flicker_as_it_crosses_the_pixels_of_the_glow():
    totals = [
        glow(marks((70 + shift, 50 + shift), size=7, blend="add"), Bloom(8, 20))[..., 0].sum()
        for shift in range(8)
    ]
    assert min(totals) > 0.85 * max(totals) > 1000


@WAYS
@pytest.mark.parametrize("radius", [10, 20])
@pytest.mark.parametrize(
    "look", [{"size": 2, "image": "square"}, {"size": 40, "image": "disc"}], ids=["fine", "large"]
)
def test_a_glow_does_not_jump_where_its_pixels_get_coarser(look, radius, rest):
    world = marks(*[(60 + 7 * n, 50 + 3 * n) for n in range(5)], blend="add", **look)
    below, above = (glow(world, Bloom(3, r), rest)[..., 0].sum() for r in (radius - 0.01, radius))
    assert below > 5000 and above == pytest.approx(below, rel=0.08)


def test_a_glow_fades_as_its_radius_goes_to_nothing():
    world = marks(MIDDLE, image="disc", size=20)
    least, small, full = (glow(world, Bloom(radius=r)).sum() for r in (0.001, 1, 3))
    assert least == 0 < small < full / 2


def test_blooms_shortcut_comes_close_to_the_long_way():
    world = spray()
    assert glow(world, Bloom()).mean() > 8
    assert abs(picture(world, Bloom()) - picture(world, [Bloom(), Bloom(0)])).mean() < 3


@pytest.mark.parametrize("radius", [5, 12, 24, 100])
def test_lengths_follow_the_zoom(radius):
    near = glow(marks((37.5, 27.5), image="disc", size=15), Bloom(1, radius), camera=Camera(zoom=2))
    far = glow(marks(MIDDLE, image="disc", size=30), Bloom(1, 2 * radius))
    assert far.max() > 10 and abs(near - far).max() <= 1


@pytest.mark.parametrize("size", [1, 3, 4, 7])
@pytest.mark.parametrize("options", [{}, {"dither": True}, {"outline": "black"}], ids=str)
def test_pixel_art_has_only_whole_cells_of_the_palette(size, options):
    drawn = picture(spray(), [Bloom(), Pixelate(size, PALETTE, **options)], None)
    allowed = {(*color, 255) for color in PALETTE} | {(0, 0, 0, 0)}
    assert len(colors_in(drawn)) >= 4 and colors_in(drawn) <= allowed
    assert is_on_grid(drawn, size)


@pytest.mark.parametrize("y_up", [False, True])
def test_pixel_art_at_rest_only_slides_as_the_camera_moves(y_up):
    world, art = spray(y_up=y_up), Pixelate(4, PALETTE, dither=True, outline="black")
    still = picture(world, art, None, (350, 310), Camera((-100, -100)))
    for x, y in [(0.3, 0.4), (1.7, -2.2), (-5.1, 9.6), (33.4, -41.8)]:
        moved = picture(world, art, None, camera=Camera((x, y)))
        left, top = 100 + round(x), 100 + (-round(y) if y_up else round(y))
        assert (moved == still[top : top + SIZE[1], left : left + SIZE[0]]).all()


def test_pixel_art_at_rest_stays_the_same_between_steps():
    world, art = marks((70.3, 51.7), size=40), Pixelate(3, PALETTE, dither=True)
    first = picture(world, art, None)
    for _ in range(4):
        world.update(0.007)
        assert (picture(world, art, None) == first).all()


def test_cutoff_outline_and_the_nearest_colour():
    world = marks((16, 16), image="square", size=16, color=(230, 130, 80), alpha=0.4)
    assert not picture(world, Pixelate(4), None).any()
    assert colors_in(picture(world, Pixelate(4, cutoff=0.3), None)[8:24, 8:24]) == {
        (230, 130, 80, 255)
    }
    cells = picture(world, Pixelate(4, PALETTE, 0.3, "black"), None)[::4, ::4, 0]
    expected = np.zeros_like(cells)
    expected[1:7, 2:6] = expected[2:6, 1:7] = PALETTE[0][0]
    expected[2:6, 2:6] = PALETTE[2][0]
    assert (cells == expected).all()


@pytest.mark.parametrize("share", [0.25, 0.5, 0.75])
def test_dither_keeps_the_mean(share):
    area = np.s_[16:48, 16:48]
    faint = marks((32, 32), image="square", size=48, alpha=share)
    grey = marks((32, 32), image="square", size=48, color=[round(255 * share)] * 3)
    assert picture(faint, Pixelate(2, dither=True), None)[area][..., 3].mean() == 255 * share
    two_tone = Pixelate(2, ["black", "white"], dither=True)
    assert picture(grey, two_tone, None)[area][..., 0].mean() == 255 * share


def test_drops_merge_when_they_are_close_and_have_a_crisp_edge():
    def row(gap):
        world = marks((75 - gap, 55.5), (75 + gap, 55.5), size=20)
        return picture(world, Liquid((0, 100, 200), edge="red", edge_width=2, shine=0), None)[55]

    apart, joined = row(16), row(7)
    assert not apart[73:77].any() and (joined[64:86] == (0, 100, 200, 255)).all()
    edge = np.flatnonzero(joined[:, 3])[0]
    assert (joined[edge + 1] == (255, 0, 0, 255)).all()


def test_liquid_takes_the_particles_colours_or_a_translucent_one():
    world = marks((40, 55), size=40, color="red")
    world.add(Emitter(size=40, color="blue")).emit(1, at=(110, 55))
    own, given = (picture(world, Liquid(c, shine=0), None) for c in (None, (0, 255, 0, 128)))
    assert own[55, [40, 110]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert given[55, 40].tolist() == [0, 128, 0, 128]


@pytest.mark.parametrize("strength", [6, -6])
def test_a_lens_shifts_what_is_behind_it_by_at_most_its_strength(strength):
    canvas = Canvas(*SIZE, "black")
    rows, columns = np.mgrid[: SIZE[1], : SIZE[0]]
    canvas.buffer[..., 0], canvas.buffer[..., 1] = columns, rows  # each pixel says where it is
    marks(MIDDLE, size=60).draw(canvas, filters=Distort(strength))
    across, down = canvas.buffer[..., 0] - columns, canvas.buffer[..., 1] - rows
    assert 3 <= across[55, 60] * np.sign(strength) <= 6 and across[55, 89] == -across[55, 60]
    assert down[40, 75] == across[55, 60]
    assert not across[:, :35].any() and not canvas.buffer[..., 2].any()


def test_a_lens_can_show_its_particles_too():
    world = spray()
    plain = picture(world, ())
    assert abs(picture(world, Distort(opacity=1)) - plain).max() <= 3
    assert abs(picture(world, Distort(opacity=0.5)) - plain / 2)[plain < 200].max() <= 3


def test_filters_apply_in_order():
    world = spray()
    glowing_cells = picture(world, [Pixelate(4, PALETTE), Bloom()], None)
    assert len(colors_in(glowing_cells)) > 100 and not is_on_grid(glowing_cells, 4)
    assert is_on_grid(picture(world, [Distort(opacity=1), Liquid(), Pixelate(4)], None), 4)
