"""Time, seeds, membership and drawing."""

import math
import subprocess
import sys
import warnings

import numpy as np
import pytest
from scipy import stats

from motes import Behavior, Canvas, Curve, Emitter, Field, Range, World

PIXEL = np.full((1, 1, 4), 255, np.uint8)


def picture(drawable, size=(8, 1), background=None):
    canvas = Canvas(*size, background)
    drawable.draw(canvas)
    return canvas.to_array()


def test_144_frames_make_60_steps():
    world, steps = World(), []
    world.clock.schedule(steps.append)
    for _ in range(144):
        world.update(1 / 144)
    assert len(steps) == 60


@pytest.mark.parametrize("dt", [-0.01, math.nan, math.inf])
def test_bad_time_changes_nothing(dt):
    world = World()
    world.update(1 / 120)
    with pytest.raises(ValueError, match="dt"):
        world.update(dt)
    world.update(0)
    assert world.time == 0
    world.update(1 / 120)
    assert world.time == 1 / 60


def test_milliseconds_warn_once():
    world = World()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for dt in (2, 2, 0.01, 2, 2):
            world.update(dt)
        assert not caught
        for _ in range(9):
            world.update(16)
    assert ["in seconds" in str(warning.message) for warning in caught] == [True]


def test_pause_and_slow_motion():
    world = World(step=0.01)
    world.time_scale = 0.25
    world.update(0.2)
    world.paused = True
    world.update(0.2)
    assert world.time == pytest.approx(0.05)
    world.step(100)
    assert world.time == pytest.approx(1.05)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: World(seed=1.5), "seed"),
        (lambda: World(step=0), "step"),
        (lambda: World(engine="nativ"), "did you mean 'native'"),
        (lambda: World(threads=0), "threads"),
        (lambda: World().step(-1), "steps"),
        (lambda: World().step(1 / 60), "update takes seconds"),
        (lambda: World().update("0.1"), "dt"),
        (lambda: setattr(World(), "time_scale", -1), "time_scale"),
        (lambda: World().remove(Emitter()), "does not hold"),
        (lambda: World().add(World().add(Emitter())), "another world"),
        (lambda: World().play("fire"), "motes.preset"),
    ],
)
def test_bad_input(act, message):
    with pytest.raises((TypeError, ValueError), match=message):
        act()


SEEDED = """
import sys, numpy
from motes import Emitter, Range, World
world, other = World(seed=42), World(seed=42)
emitter = world.add(Emitter(rate=90, speed=Range(0, 99), lifetime=Range(1, 3)))
for step in range(120):
    if sys.argv[1] == "busy":
        numpy.random.random()
        world.play(Emitter(burst=5, speed=Range(0, 9)))
        other.add(Emitter(burst=5))
        other.step()
    world.step()
print(len(emitter), emitter.particles.x.tobytes().hex())
"""


def test_a_seed_gives_the_same_bytes_in_another_process():
    quiet, busy = (
        subprocess.check_output([sys.executable, "-c", SEEDED, mode]) for mode in ("quiet", "busy")
    )
    assert quiet == busy
    assert int(quiet.split()[0]) > 100


def test_unseeded_worlds_and_twin_emitters_differ():
    recipe, world = Emitter(burst=100, speed=9), World()
    runs = [each.add(recipe.copy()).particles.vx.tobytes() for each in (world, world, World())]
    assert len(set(runs)) == 3
    assert World(seed=world.seed).add(recipe).particles.vx.tobytes() == runs[0]


class Dice(Behavior):
    a = Field(0.0, shared=True)
    b = Field(0.0, shared=True)
    c = Field(0.0, shared=True)

    def spawn(self, p):
        p.c = p.random()

    def update(self, p, dt):
        p.a, p.b = p.random(), p.random()


def test_random_numbers_are_uniform_and_unrelated():
    world = World(seed=1)
    emitter = world.add(Emitter(burst=20_000, behaviors=[Dice()]))
    columns = [emitter.particles.c]
    for _ in range(2):
        world.step()
        columns += [emitter.particles.a, emitter.particles.b]
    assert stats.kstest(np.concatenate(columns), "uniform").pvalue > 0.01
    assert 0 <= np.min(columns) <= np.max(columns) < 1
    assert np.abs(np.corrcoef(columns) - np.eye(5)).max() < 0.03


def test_many_emitters_step_as_each_would_alone():
    def scene(count):
        world = World(seed=1)
        emitters = [
            world.add(Emitter(rate=50 + 9 * i, speed=Range(0, i), lifetime=0.2))
            for i in range(count)
        ]
        world.step(10)
        for emitter in emitters[3::2]:
            world.remove(emitter)
        world.add(Emitter(rate=500))
        world.step(20)
        assert len(world) == sum(map(len, world.emitters))
        return [emitter.particles.x.tolist() for emitter in emitters[:3]]

    assert scene(3) == scene(60)


def test_a_raising_callback_loses_no_other():
    world, heard = World(), []
    world.add(Emitter(burst=1, lifetime=0.01, on_finished=lambda emitter: 1 / 0))
    second = world.add(Emitter(burst=1, lifetime=0.01, on_finished=heard.append))
    with pytest.raises(ZeroDivisionError):
        world.step()
    world.step()
    assert heard == [second]


def test_drawing_interpolates_after_update_and_not_after_step(engine):
    world = World(step=0.1, engine=engine)
    world.add(Emitter(burst=1, image=PIXEL, position=(0.5, 0.5), angle=0, speed=20))

    def lit():
        return np.flatnonzero(picture(world)[0, :, 3] > 9).tolist()

    world.update(0.15)
    assert lit() == [1]
    world.step()
    assert lit() == [4]
    world.update(0)
    assert lit() == [4]


def test_the_first_frame_shows_the_curves_start(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(burst=1, position=(4, 0), size=Curve(0, 10), alpha=Curve(0, 1)))
    assert [(p.size, p.alpha) for p in emitter] == [(0, 0)]
    assert not picture(world).any()


def test_a_fading_particle_never_brightens():
    world = World(step=1 / 30)
    world.add(Emitter(burst=1, image=PIXEL, position=(0.5, 0.5), lifetime=0.5, alpha=Curve(1, 0)))
    alphas = []
    for _ in range(144):
        world.update(1 / 144)
        alphas.append(int(picture(world)[0, 0, 3]))
    assert alphas == sorted(alphas, reverse=True)
    assert len(set(alphas)) > 50
    assert not any(alphas[math.ceil((0.5 + 1 / 30) * 144) :])


def test_the_newest_stays_on_top_when_the_oldest_dies(engine):
    world = World(step=0.05, engine=engine)
    emitter = world.add(Emitter(image=PIXEL, position=(0.5, 0.5)))
    emitter.emit(3, color=[(255, 0, 0), (0, 255, 0), (0, 0, 255)], lifetime=[0.1, 2, 2])
    for steps in (1, 3):
        world.step(steps)
        assert picture(world)[0, 0].tolist() == [0, 0, 255, 255]
    emitter.order = "newest_first"
    assert picture(world)[0, 0].tolist() == [0, 255, 0, 255]


def test_layers_visibility_and_targets():
    world, own = World(), Canvas(1, 1)
    red, blue = (
        world.add(Emitter(burst=1, image=PIXEL, position=(0.5, 0.5), color=color))
        for color in ("red", "blue")
    )

    def shown(drawable=world):
        return {(255, 0, 0): red, (0, 0, 255): blue}[tuple(picture(drawable)[0, 0, :3])]

    assert (shown(), shown(red)) == (blue, red)
    red.layer = 1
    assert shown() is red
    red.visible = False
    assert shown() is blue
    red.visible, red.target = True, own
    assert shown() is blue
    assert own.to_array().tolist() == [[[255, 0, 0, 255]]]
    with pytest.raises(TypeError, match="needs a target"):
        world.draw()


def test_importing_loads_no_host():
    code = "import sys, motes; motes.World().add(motes.Emitter()); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"pygame", "pyglet", "arcade", "moderngl", "PySide6", "typer", "rich"}
