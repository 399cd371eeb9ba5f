"""`shatter`, `dissolve`, `floating_text` and `beam`."""

import string
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from combat.pictured import QUARTERS, picture, played, points_of
from first_use.processes import run
from PIL import ImageFont

import motes
from motes import Range, World, beam, dissolve, floating_text, shatter
from motes._world import simulation_of

FONT_FILE = Path(pygame.__file__).with_name("freesansbold.ttf")


def enemy(width=21, height=18):
    pixels = np.random.default_rng(1).integers(1, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[5:9, 4:9, 3] = pixels[:3, :3, 3] = 0
    sprite = pygame.sprite.Sprite()
    sprite.image = pygame.image.frombytes(pixels.tobytes(), (width, height), "RGBA")
    sprite.rect = sprite.image.get_rect(topleft=(30, 25))
    return sprite, pixels


@pytest.mark.parametrize("make", [shatter, dissolve])
@pytest.mark.parametrize("y_up", [False, True])
def test_it_starts_as_the_sprite_and_ends_as_nothing(make, y_up):
    sprite, _ = enemy()
    expected = pygame.Surface((100, 80))
    expected.blit(sprite.image, sprite.rect)
    x, y = sprite.rect.center
    world = played(make(sprite), 0, (x, 80 - y if y_up else y), y_up=y_up)
    assert np.array_equal(
        picture(world)[..., :3].swapaxes(0, 1), pygame.surfarray.array3d(expected)
    )
    world.step(100)
    assert not world.playbacks


def test_shards_are_as_many_as_asked_for_and_fly_outward():
    world = played(shatter(enemy()[0].image, 9, speed=0))
    (emitter,) = world.emitters
    arms, particles = points_of(emitter) - (50, 40), emitter.particles
    assert len(emitter) == 9 and (arms[:, 0] * particles.vx + arms[:, 1] * particles.vy >= 0).all()


def test_each_pixel_is_one_birth_and_waits_its_turn():
    sprite, pixels = enemy()
    world = played(dissolve(sprite, 1, start="left"), 0, sprite.rect.center, "auto")
    (emitter,) = world.emitters
    before = points_of(emitter)
    assert len(np.unique(before, axis=0)) == len(emitter) == np.count_nonzero(pixels[..., 3])
    world.step(20)
    moved = (points_of(emitter) != before).any(axis=1)
    assert moved[before[:, 0] < 32].all() and not moved[before[:, 0] > 40].any()
    assert (emitter.particles.alpha[~moved] == 1).all()


@pytest.mark.parametrize("scale", [1, 2.3, 3])
def test_a_dissolving_sprite_has_no_holes_at_any_scale_or_place(scale):
    world = played(dissolve(QUARTERS), 0, (50.3, 40.5), "auto", scale=scale)
    alpha = picture(world, background="transparent")[..., 3]
    ys, xs = np.nonzero(alpha)
    assert (alpha[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1] == 255).all()
    assert len(xs) == pytest.approx(128 * scale**2, rel=0.06)


def test_cells_take_the_mean_of_what_shows():
    image = np.array([[(200, 0, 0, 255), (0, 255, 0, 0), (0, 0, 90, 255)]] * 2, np.uint8)
    colors = played(dissolve(image, cell=2)).emitters[0].particles.color
    assert colors.tolist() == [[200, 0, 0, 128], [0, 0, 90, 128]]


def test_a_sprite_that_its_host_scales_and_turns_breaks_where_it_is_seen():
    sprite = SimpleNamespace(
        position=0, texture=QUARTERS, width=-32, scale_x=-2, scale_y=2, angle=90
    )
    expected = np.rot90(QUARTERS[:, ::-1].repeat(2, 0).repeat(2, 1), -1)
    assert np.array_equal(picture(played(dissolve(sprite)))[24:56, 42:58], expected)


@pytest.mark.parametrize(
    "make",
    [
        lambda: shatter(np.zeros((4, 4, 4), np.uint8)),
        lambda: dissolve(np.zeros((4, 4, 4), np.uint8)),
        lambda: shatter(np.full((1, 1, 3), 9, np.uint8)),
        lambda: floating_text(""),
        lambda: floating_text(" \n"),
        lambda: beam((5, 5), (5, 5), seconds=0.1),
    ],
)
def test_next_to_nothing_still_plays_and_finishes(make):
    world = played(make(), 2)
    picture(world)
    world.step(70)
    assert not world.playbacks


def at_rest(text, **options):
    world = played(floating_text(text, **{"speed": 0, "gravity": (0, 0)} | options), 20, (100, 40))
    return picture(world, (200, 80), "transparent")


def extent(drawn):
    ys, xs = np.nonzero((drawn[..., 0] > 128) & (drawn[..., 3] > 128))
    return xs.min(), xs.max() + 1, ys.min(), ys.max() + 1


@pytest.mark.parametrize("size", [9, 16, 37])
@pytest.mark.parametrize("font", [None, FONT_FILE])
def test_a_number_is_centred_and_as_high_as_asked(size, font):
    left, right, top, bottom = extent(at_rest(808, size=size, font=font))
    assert abs(bottom - top - size) <= 1.5
    assert abs(left + right - 200) <= 3 + size / 8 and abs(top + bottom - 80) <= 2


def test_every_letter_is_its_own():
    from motes._ready_made._fonts import typeface_of

    letters = string.printable[:94] + "àáâãäåæçðñøþßÉŁłŒœšğőž¿¡€"
    face, _ = typeface_of(None, 16)
    glyphs = [face.glyph(letter) for letter in letters]
    assert len({(glyph.fill.tobytes(), glyph.middle) for glyph in glyphs}) == len(letters)
    assert all(glyph.fill.max() > 0.9 for glyph in glyphs)
    with pytest.warns(RuntimeWarning, match="no '猫'.*font="):
        floating_text("猫")


def test_numbers_are_written_plainly_and_accents_either_way():
    for given, text in ((12.0, "12"), (-1.256, "-1.26"), (np.int64(100), "100"), ("e\u0301", "é")):
        assert np.array_equal(at_rest(given), at_rest(text))


def test_a_hosts_font_gives_its_own_letters():
    pygame.font.init()
    for font in (pygame.font.Font(FONT_FILE, 30), ImageFont.truetype(FONT_FILE, 30)):
        drawn = at_rest("Ж", font=font, outline=None)[..., 3]
        expected = pygame.surfarray.array_alpha(
            pygame.font.Font(FONT_FILE, 30).render("Ж", 1, "red")
        )
        assert drawn.sum() == pytest.approx(expected.sum(), rel=0.06)


def test_letters_keep_together_while_they_pop_and_drift():
    world = played(floating_text("1234", speed=Range(50, 200), rotation=Range(-30, 30)), 1)
    (emitter,), shapes = world.emitters, []
    for _ in range(30):
        shapes.append(np.diff(points_of(emitter), axis=0) / emitter.particles.size[0])
        world.step()
    assert np.ptp(shapes, axis=0).max() < 1e-3


def test_numbers_share_one_sprite_and_one_set_of_kernels():
    world = World(engine="numpy")
    for number in range(-50, 5000, 37):
        world.play(floating_text(number, color=(255, number % 256, 0)))
    live = simulation_of(world).registry.live.values()
    assert len({(each.kernels, each.layer.look.sprite) for each in live}) == 1


def test_text_needs_only_numpy():
    script = (
        "import sys; sys.modules.update(PIL=None, pygame=None, llvmlite=None); import motes;"
        "w = motes.World(engine='numpy'); w.play(motes.floating_text('Café +12'), (50, 40));"
        "w.step(9); c = motes.Canvas(99, 60); w.draw(c); assert c.to_array().any()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("options", [{}, {"y_up": True}, {"scale": 2, "flip_x": True}])
def test_a_beam_keeps_to_both_ends_until_it_is_stopped(options):
    gun, goal = enemy()[0], pygame.Vector2(90, 70)
    world = played(beam(gun, goal, jitter=3), 1, **options)
    (playback,) = world.playbacks
    for _ in range(12):
        gun.rect.y += 3
        goal.x -= 9
        world.update(1 / 60)
        points = points_of(playback["beam"])
        assert len(points) == 20
        assert abs(points[[0, -1]] - [gun.rect.center, goal]).max() < 0.01
    playback.stop()
    world.step(25)
    assert playback.finished


def test_a_beam_is_drawn_from_where_its_ends_are_now():
    start = [10, 10]
    world = played(beam(start, lambda: (90, 40), width=10), 3)
    start[1] = 70
    drawn = picture(world)
    assert drawn[55, 50, :3].min() > 200 and not drawn[10, 10, :3].any()


@pytest.mark.parametrize(
    "make", [lambda: shatter(QUARTERS), lambda: dissolve(QUARTERS), lambda: floating_text("Ow 3")]
)
def test_they_go_into_effect_files_and_saved_games(make, tmp_path):
    motes.save(make(), tmp_path / "effect.toml")
    world, again = played(make(), 5), played(motes.load(tmp_path / "effect.toml"), 5)
    loaded = World.from_bytes(world.to_bytes(), engine="numpy")
    for each in (world, again, loaded):
        each.step(9)
    assert picture(world)[..., :3].any() and np.array_equal(picture(loaded), picture(world))
    assert np.array_equal(picture(again), picture(world))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: shatter(QUARTERS, 0), "pieces"),
        (lambda: shatter(QUARTERS, 2.5), "whole number"),
        (lambda: shatter(object()), "image must be"),
        (lambda: shatter(QUARTERS, gravty=1), "did you mean 'gravity'"),
        (lambda: dissolve(QUARTERS, start="up"), "start cannot be 'up'"),
        (lambda: dissolve(np.zeros((2049, 2048, 4), np.uint8)), "at most 4,194,304 pixels"),
        (lambda: floating_text(None), "string or a finite number"),
        (lambda: floating_text("a" * 501), "at most 500"),
        (lambda: floating_text(1, size=0), "size"),
        (lambda: floating_text("Ж" * 99, font=FONT_FILE, size=50), "too large to draw"),
        (lambda: floating_text(1, font=3), "font must be"),
        (lambda: floating_text(1, font="missing.ttf"), "cannot read the font"),
        (lambda: beam(3, (0, 0)), "sprite"),
        (lambda: beam((0, 0), (1, 2, 3)), "a beam's end"),
    ],
)
def test_mistakes_are_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


def test_after_warming_up_no_other_number_or_sprite_compiles():
    if World().engine != "native":
        pytest.skip("nothing is compiled here")
    run("""
        import numpy as np
        from motes import Canvas, Emitter, Trail, World, floating_text, shatter

        def sprite(side):
            return np.random.default_rng(side).integers(0, 256, (side, side, 4), np.uint8)

        tracer = Emitter(burst=1, lifetime=0.05, speed=200, trail=Trail(linger=True))
        world, canvas = World(1), Canvas(64, 64)
        world.warm_up(floating_text(1), shatter(sprite(9)), tracer, target=canvas)
        assert compiled
        compiled.clear()
        for number in range(10, 20):
            text = floating_text(f"{number * 997} hits", color="red", size=number)
            for effect in (text, shatter(sprite(number), number), tracer):
                world.play(effect, (32, 32))
            world.update(0.02)
            world.draw(canvas)
        wait_for_background()
        assert not compiled
    """)


@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_a_gradient_multiplies_the_colours_of_a_dissolving_sprite(engine):
    image = np.array([[(200, 100, 0, 255), (0, 40, 250, 255)]], np.uint8)
    fading = motes.Gradient("white", "black")
    world = played(dissolve(image, 0, color=fading, lifetime=1), 30, engine=engine)
    colors = world.emitters[0].particles.color[:, :3]
    assert abs(colors - image[0, :, :3] / 2).max() <= 1


@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_a_mosaics_tables_each_start_again_when_they_run_out(engine):
    mosaic = motes.Mosaic([(0, 0)], colors=[(255, 0, 0), (0, 0, 90)])
    mosaic.points = [(0, 0), (1, 0), (2, 0)]
    (emitter,) = played(motes.Emitter(burst=4, behaviors=[mosaic]), engine=engine).emitters
    assert emitter.particles.x.tolist() == [50, 51, 52, 50]
    assert emitter.particles.color.tolist() == [[255, 0, 0, 255], [0, 0, 90, 255]] * 2
    with pytest.raises(ValueError, match="colors needs RGB or RGBA"):
        mosaic.colors = [(1, 2)]


def test_a_random_colour_is_drawn_once_for_a_whole_text():
    world, effect = (
        World(1, engine="numpy"),
        floating_text(1234567, color=motes.Choice("red", "blue")),
    )
    texts = [world.play(effect).emitters[0].particles.color for _ in range(12)]
    assert all((colors == colors[0]).all() for colors in texts)
    assert len({colors[0].tobytes() for colors in texts}) == 2


@pytest.mark.parametrize("frame", [1 / 144, 1 / 60, 1 / 25, 0])
def test_a_beam_reaches_an_end_that_moves_away_in_every_frame(frame):
    end = [20, 40]
    world = played(beam((5, 40), end, width=2, glow=None), 1)
    for emitter in world.emitters[1:]:
        emitter.visible = False
    for number in range(10):
        end[:] = 25 + number * 7, 40 - number * 3
        world.update(frame)
        ys, xs = np.nonzero(picture(world)[..., 2] > 100)
        assert abs(xs.max() - end[0]) <= 1 and abs(ys.min() - end[1]) <= 1
