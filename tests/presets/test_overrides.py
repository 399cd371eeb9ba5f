"""`preset` and `presets`: names, fresh copies and overrides."""

import colorsys
import re

import numpy as np
import pytest
from presets.scenes import STEPS_PER_SECOND, start

import motes
from motes import Curve, Gradient, preset
from motes._presets import GROUPS
from motes.color import as_color


def picture(effect, steps=30):
    world, _ = start(effect)
    world.step(steps)
    canvas = motes.Canvas(640, 480, "black")
    world.draw(canvas)
    return canvas.to_array()[..., :3].astype(int)


def test_the_names():
    names = "fireworks fire smoke explosion sparks rain snow confetti magic portal galaxy"
    names += " fireflies bubbles thruster dust flock hit slash muzzle_flash blood splash debris"
    names += " shockwave pickup heal level_up teleport fireball shield lightning beam dash leaves"
    names += " fog pixel_explosion pixel_fire pixel_smoke pixel_sparkle"
    assert motes.presets() == names.split()
    assert sorted(name for group in GROUPS.values() for name in group) == sorted(names.split())


def test_each_call_gives_a_fresh_effect():
    before = repr(preset("fire"))
    changed = preset("fire", rate=1, color="blue")
    changed["core"].behaviors[0].strength = 0
    assert repr(preset("fire")) == before != repr(changed)


@pytest.mark.parametrize(
    ("name", "overrides", "error", "message"),
    [
        ("firework", {}, ValueError, "did you mean 'fireworks'"),
        ("FIRE", {}, ValueError, "did you mean 'fire'"),
        ("", {}, ValueError, "choose from fireworks, fire"),
        (None, {}, TypeError, "takes a name"),
        ("fire", {"colour": "red"}, TypeError, "did you mean 'color'"),
        ("fire", {"color": "rde"}, ValueError, "did you mean 'red'"),
        ("fire", {"rate": -1}, ValueError, "rate must be at least 0"),
        ("fire", {"position": 3}, TypeError, "position must be a pair"),
        ("fire", {"scale": 2}, TypeError, r"world\.play\(effect, scale="),
    ],
)
def test_mistakes_are_explained(name, overrides, error, message):
    with pytest.raises(error, match=message):
        preset(name, **overrides)


def test_the_main_burst_of_the_fireworks_is_at_the_point():
    world, playback = start(preset("fireworks", burst=400, gravity=(0, 0)))
    world.step(STEPS_PER_SECOND)
    assert (playback["flash"].particles.x[0], playback["flash"].particles.y[0]) == pytest.approx(
        (320, 240), abs=0.1
    )
    stars = playback["fireworks"].particles
    assert len(stars.x) == 400
    assert (stars.x.mean(), stars.y.mean()) == pytest.approx((320, 240), abs=12)


@pytest.mark.parametrize("name", ["fireworks", "fire", "smoke", "confetti", "fireflies"])
def test_a_colour_repaints_the_whole_effect(name):
    red, green, blue = np.moveaxis(picture(preset(name, color="lime"), 16), 2, 0)
    assert (green >= red).all()
    assert (green >= blue).all()
    assert green.sum() > 1.3 * red.sum()


@pytest.mark.parametrize("name", motes.presets())
def test_every_preset_takes_a_colour(name):
    text = repr(preset(name, color="lime").emitters)
    colors = [as_color(code, "color") for code in re.findall(r"'(#[0-9a-f]{6})", text)]
    assert any(min(color[:3]) == 0 and color.g > 100 for color in colors)
    assert all(color.g == max(color[:3]) for color in colors)


def hue(color):
    return 360 * colorsys.rgb_to_hsv(*color[:3])[0]


@pytest.mark.parametrize(
    ("color", "bright", "far"),
    [("lime", 60, 180), ("blue", 180, 300), ("deepskyblue", 180, 240), ("gold", 60, 0)],
)
def test_repainting_keeps_the_shift_of_hue_from_hot_to_cool(color, bright, far):
    fire = preset("pixel_fire", color=color)
    hot, usual, cool = (hue(fire[name].color) for name in ("yellow", "orange", "pixel_fire"))
    assert usual == pytest.approx(hue(as_color(color, "color")), abs=1)
    shares = [(each - bright) / (far - bright) for each in (hot, usual, cool)]
    assert -0.01 < shares[0] < shares[1] - 0.1 < shares[2] - 0.2 < 0.8


def test_lime_fire_is_yellow_at_the_heart_and_teal_at_the_tips():
    red, green, blue = np.moveaxis(picture(preset("fire", color="lime")), 2, 0)
    assert np.count_nonzero((green > 240) & (red > blue + 80)) > 500
    assert np.count_nonzero((green > 100) & (blue > red + 15)) > 500


def test_options_all_take_the_very_colour():
    options = preset("confetti", color="red")["confetti"].color.options
    assert {hue(option) for option in options} == {0}


def test_a_white_core_stays_white_in_a_deep_colour_but_not_in_black():
    assert preset("hit", color="darkgreen")["core"].color == as_color("white", "color")
    assert preset("hit", color="black")["core"].color == as_color("black", "color")


def test_the_bands_of_one_shape_change_together():
    slash = preset("slash", lifetime=1)
    assert {slash[name].lifetime for name in ("edge", "slash", "core")} == {1}


def test_repainting_keeps_grey_smoke_and_hot_cores():
    fire = preset("fire", color="blue")
    assert max(fire["smoke"].color[:3]) - min(fire["smoke"].color[:3]) < 10
    assert picture(fire).min(axis=2).max() > 150


def test_a_gradient_replaces_the_main_colour():
    colors = Gradient("red", "blue")
    effect = preset("fireworks", color=colors)
    assert (effect["fireworks"].color, effect["fireworks"].inherit_color) == (colors, False)
    assert effect["small"].inherit_color


def test_emitters_that_share_a_value_change_together():
    effect, plain = preset("fire", gravity=(200, 0), spin=5), preset("fire")
    assert effect["fire"].gravity == effect["core"].gravity == (200, 0)
    assert effect["embers"].gravity == plain["embers"].gravity
    assert (effect["fire"].spin, effect["core"].spin) == (5, 0)


def test_position_and_heading_act_as_they_do_in_play():
    world = motes.World(seed=7, step=1 / STEPS_PER_SECOND)
    turned = world.play(preset("fire"), at=(350, 200), rotation=90)
    world.step(10)
    other, overridden = start(preset("fire", position=(30, -40), heading=90))
    other.step(10)
    for a, b in zip(turned.emitters, overridden.emitters, strict=True):
        assert a.particles.x == pytest.approx(b.particles.x, abs=0.01)
        assert a.particles.y == pytest.approx(b.particles.y, abs=0.01)


def test_delay_and_duration_cover_the_whole_effect():
    world, playback = start(preset("fire", delay=1, duration=1, rate=Curve(200, 0)))
    world.step(STEPS_PER_SECOND - 1)
    assert len(world) == 0
    world.step(STEPS_PER_SECOND // 2)
    assert all(len(emitter) for emitter in playback.emitters)
    world.step(3 * STEPS_PER_SECOND)
    assert playback.finished


@pytest.mark.parametrize("name", ["shockwave", "heal"])
def test_a_looping_one_shot_keeps_time(name):
    world, playback = start(preset(name, duration=2.5, loop=True))
    world.step(7)
    laps = []
    for _ in range(3):
        laps.append([len(emitter) for emitter in playback.emitters])
        world.step(50)
    assert any(laps[0]) and laps[0] == laps[1] == laps[2]


def test_looks_reach_sub_emitters_too():
    assert not picture(preset("fire", visible=False)).any()


def test_behaviours_are_added():
    wall = motes.Kill(motes.Rect(0, 0, 640, 200))
    behaviors = preset("fire", behaviors=[wall])["fire"].behaviors
    assert repr(list(behaviors)) == repr([*preset("fire")["fire"].behaviors, wall])


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("explosion", "flash wave smoke streaks shards debris blast explosion heat"),
        ("sparks", "light sparks splinters arc"),
        ("dust", "haze grit dust"),
        ("confetti", "streamers confetti"),
    ],
)
def test_released_emitters_keep_their_places(name, released):
    names = [emitter.name for emitter in preset(name).emitters]
    assert names[: len(released.split())] == released.split()


@pytest.mark.parametrize(("name", "most"), [("explosion", 5), ("fire", 4)])
def test_the_heaviest_presets_have_few_forms_to_trace(name, most):
    playback = motes.World().play(preset(name))
    assert len({emitter._live_emitter().kernels for emitter in playback.emitters}) <= most
