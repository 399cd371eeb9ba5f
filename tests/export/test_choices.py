"""Length, framing, backdrop and loops, when they are left to the exporter."""

import numpy as np
import pytest
from export.reading import centroid, frames_of, runner

from motes import Burst, Circle, Curve, Effect, Emitter, Glow, Particle, Range, export
from motes.math import cos, sin


def exported(tmp_path, effect, name="a.apng", **options):
    export(effect, tmp_path / name, **options)
    return frames_of(tmp_path / name)[0]


def test_a_one_shot_lasts_until_its_last_particle_dies(tmp_path):
    assert len(exported(tmp_path, runner(delay=0.5, lifetime=1.2), fps=10)) == 17


def test_start_skips_the_beginning(tmp_path):
    frames = exported(tmp_path, runner(), fps=10, start=0.6, size=(96, 32), zoom=1, center=(48, 0))
    assert len(frames) == 4
    assert centroid(frames[0, ..., 3])[0] == pytest.approx(36, abs=0.05)


@pytest.mark.parametrize("size", [None, (200, 100), (40, 90)])
def test_the_frame_holds_the_whole_effect_and_little_else(tmp_path, size):
    burst = runner(burst=300, position=(5000, -900), angle=Range(0, 360), speed=Range(0, 90))
    seen = exported(tmp_path, burst, fps=10, size=size)[..., 3].max(axis=0)
    assert size is None or seen.shape == size[::-1]
    assert not (seen[[0, -1]] > 60).any() and not (seen[:, [0, -1]] > 60).any()
    filled = [np.ptp(np.flatnonzero(seen.any(axis=axis))) / seen.shape[1 - axis] for axis in (0, 1)]
    assert max(filled) > 0.9


def test_a_stray_particle_does_not_shrink_the_rest(tmp_path):
    effect = Effect(runner(burst=500, speed=0, size=50), runner(position=(1e5, 0)))
    assert exported(tmp_path, effect, fps=2).shape[1:3] == pytest.approx((52, 52), abs=4)


def test_a_huge_effect_is_scaled_down(tmp_path):
    assert max(exported(tmp_path, runner(speed=9000, size=400), fps=4).shape) == 640


@pytest.mark.parametrize(
    ("name", "unit", "width"), [("a.apng", 1, 32), ("a.gif", 1, 280), ("a.apng", 0.01, 260)]
)
def test_a_tiny_effect_is_enlarged_unless_it_is_an_asset_in_pixels(tmp_path, name, unit, width):
    frames = exported(tmp_path, runner(speed=40 * unit, size=8 * unit), name, fps=2)
    assert frames.shape[2] == pytest.approx(width, abs=2)


def test_an_automatic_still_is_neither_the_start_nor_the_end(tmp_path):
    burst = runner(burst=99, angle=Range(0, 360), speed=100, alpha=Curve(1, 1, 0))
    (frame,) = exported(tmp_path, burst, "a.png")
    assert 90 < len(frame) < 150 and frame[..., 3].max() > 200


@pytest.mark.parametrize(("color", "light"), [("white", False), ("#181818", True)])
def test_the_backdrop_shows_the_effect(tmp_path, color, light):
    corner = exported(tmp_path, runner(color=color), "a.gif", fps=2)[0, 0, 0]
    assert (corner[:3].min() > 200, corner[3]) == (light, 255)


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.json"])
@pytest.mark.parametrize("effect", [Effect(), Emitter(), Emitter(burst=1, alpha=0)], ids=repr)
def test_an_effect_that_shows_nothing_is_pointed_out(tmp_path, effect, name):
    with pytest.warns(RuntimeWarning, match="no particle is visible"):
        export(effect, tmp_path / name, fps=2)
    assert (tmp_path / name).exists()


class Circler(Particle):
    def update(self, p, dt):
        p.x, p.y = 30 * cos(p.age), 30 * sin(p.age)


STREAM = {"speed": Range(10, 30), "size": 24, "alpha": Curve(0, 0.5, 0), "lifetime": 2.5}
LOOPERS = {
    "steady": Emitter(rate=20, **STREAM),
    "delayed and prewarmed": Emitter(rate=20, delay=2, prewarm=3, **STREAM),
    "cycles": Emitter(rate=30, duration=0.3, delay=0.2, loop=True, **STREAM),
    "one-shot": Emitter(burst=20, **STREAM),
    "immortal": Emitter(Circler, burst=1, lifetime=None, size=40),
}


@pytest.mark.parametrize("name", LOOPERS)
def test_a_loop_has_no_seam(tmp_path, name):
    def seam(loop):
        """The jump from the last frame to the first, against the largest of the others."""
        frames = exported(tmp_path, LOOPERS[name], seconds=1, start=None if loop else 2, loop=loop)
        jumps = np.abs(frames - np.roll(frames, 1, axis=0))[..., 3].mean(axis=(1, 2))
        return jumps[0] / jumps[1:].max()

    assert seam(True) < 1.3
    assert seam(False) > 3


def test_a_loop_is_as_dense_as_the_running_effect_throughout(tmp_path):
    stream = runner(burst=0, rate=4, lifetime=2.5, speed=80)  # ten discs, 20 px apart
    one = exported(tmp_path, runner(), "a.png", seconds=0)[..., 3].sum()
    frames = exported(tmp_path, stream, seconds=1, loop=True, fps=12, zoom=1)
    assert frames[..., 3].sum(axis=(1, 2)) / one == pytest.approx(10, abs=0.1)


def test_an_endless_effect_loops_over_whole_periods(tmp_path):
    beat = runner(burst=0, bursts=[Burst(1, every=1.5)], lifetime=2)
    frames = exported(tmp_path, beat, fps=10)
    assert len(frames) == 45
    assert np.abs(frames - np.roll(frames, 15, axis=0))[..., 3].max() <= 2


def test_an_effects_callbacks_and_state_are_left_alone(tmp_path):
    calls = []
    emitter = runner(on_death=calls.append, on_finished=calls.append)
    export(emitter, tmp_path / "a.apng", fps=2)
    assert calls == [] and emitter.on_death is not None and not emitter.finished


def glows(count, **options):
    return Emitter(burst=count, image="glow", size=120, lifetime=0.2, **options)


@pytest.mark.parametrize(
    "effect",
    [
        glows(40, blend="add"),
        glows(40),
        glows(40, blend="add", shape=Circle((0, 0), 15)),
        glows(400, blend="add", alpha=0.1),
        Effect(*[glows(1, blend="add") for _ in range(40)]),
        Emitter(burst=40, size=40, lifetime=0.2, glow=Glow(), blend="add"),
    ],
)
def test_framing_sees_light_that_piles_up(tmp_path, effect):
    export(effect, tmp_path / "a.gif", background="black")
    light = frames_of(tmp_path / "a.gif")[0][..., :3].max(axis=(0, 3))
    assert max(light[[0, -1]].max(), light[:, [0, -1]].max()) <= 16
    assert (light > 16).mean() > 0.4  # and yet the frame is not much too large
