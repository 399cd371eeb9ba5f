"""`preset` and `presets`: names, fresh copies and overrides."""

import re

import numpy as np
import pytest
from presets.scenes import STEPS_PER_SECOND, start

import motes
from motes import Curve, Gradient, preset


def picture(effect, steps=30):
    world, _ = start(effect)
    world.step(steps)
    canvas = motes.Canvas(640, 480, "black")
    world.draw(canvas)
    return canvas.to_array()[..., :3].astype(int)


def test_the_names():
    names = "fireworks fire smoke explosion sparks rain snow confetti magic portal galaxy"
    assert motes.presets() == f"{names} fireflies bubbles thruster dust flock".split()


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
    assert abs(red - blue).max() <= 1
    assert green.sum() > 1.3 * red.sum()


@pytest.mark.parametrize("name", motes.presets())
def test_every_preset_takes_a_colour(name):
    assert re.search(r"'#00[0-9a-f]{2}00", repr(preset(name, color="lime").emitters))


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


def test_looks_reach_sub_emitters_too():
    assert not picture(preset("fire", visible=False)).any()


def test_behaviours_are_added():
    wall = motes.Kill(motes.Rect(0, 0, 640, 200))
    behaviors = preset("fire", behaviors=[wall])["fire"].behaviors
    assert repr(list(behaviors)) == repr([*preset("fire")["fire"].behaviors, wall])
