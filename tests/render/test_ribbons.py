"""Trails are ribbons that taper, fade, show no joints and never jump."""

import functools

import numpy as np
import pytest
from render import scenes
from render.scenes import ENGINES, Emitted, history, rgba, solid

from motes.scene import TrailLook


@pytest.fixture(params=ENGINES, ids=lambda native: "native" if native else "numpy")
def ribbon(request):
    def ribbon(path, trail, step=40, fraction=1, image=None, size=6, **columns):
        image = solid(4) if image is None else image
        particle = Emitted(image, **history(path, step, trail), size=size, **columns)
        return scenes.picture(particle, size=(100, 60), fraction=fraction, native=request.param)

    return ribbon


def rightward(time):
    return 2.0 * time + 10.5, 30.0


def circling(time):
    return 50 + 22 * np.cos(time / 9), 30 + 22 * np.sin(time / 9)


@pytest.mark.parametrize("step", [38, 39, 40])
@pytest.mark.parametrize("fraction", [0, 0.25, 1])
def test_a_ribbon_covers_its_span_of_time_and_tapers_evenly(ribbon, step, fraction):
    drawn = ribbon(rightward, TrailLook(8, 3, 1, 0, 1, 1), step, fraction)[..., 0]
    head = rightward(step - 1 + fraction)[0]
    x = np.arange(int(head) - 4) + 0.5
    widths = 6 * np.clip(1 - (head - x) / 48, 0, 1)
    assert drawn.sum(axis=0)[: len(x)] / 255 == pytest.approx(widths, abs=0.02)


def test_a_ribbon_fades_evenly_in_the_particles_colour(ribbon):
    trail = TrailLook(5, 4, 0.5, 1, 0.5, 0.2)
    row = ribbon(rightward, trail, color=rgba(0, 250, 0), alpha=0.8)[30]
    expected = 250 * 0.8 * 0.5 * (0.2 + 0.8 * np.arange(36) / 40)
    assert row[50:86, 1] == pytest.approx(expected, abs=1.5)
    assert not row[:, 0].any()
    assert not row[:48, 1].any()


@pytest.mark.parametrize("blend", ["alpha", "add"])
def test_joints_neither_overlap_nor_gape(ribbon, blend):
    drawn = ribbon(circling, TrailLook(12, 2, 1, 1, 0.5, 1), size=8, blend=blend)[..., 0]
    dy, dx = np.mgrid[:60, :100] + 0.5 - np.array([30, 50])[:, None, None]
    time = np.arctan2(dy, dx) % (2 * np.pi) * 9
    inside = (abs(np.hypot(dx, dy) - 22) < 3) & (time > 17) & (time < 37)
    assert inside.sum() > 250
    assert abs(drawn[inside] - 127.5).max() <= (1 if blend == "add" else 16)
    assert (abs(drawn[inside] - 127.5) > 1).mean() < 0.02


@pytest.mark.parametrize("step", [1, 2, 3, 4, 30, 31, 32])
def test_nothing_jumps_from_one_step_to_the_next(ribbon, step):
    look = functools.partial(ribbon, circling, TrailLook(6, 3, 1, 0.2, 0.8, 0), image="dot", size=9)
    assert abs(look(step, fraction=1) - look(step + 1, fraction=0)).max() <= 12


@pytest.mark.parametrize("step", [0, 40])
def test_a_particle_that_has_not_moved_has_no_ribbon(ribbon, step):
    def still(time):
        return 50.0, 30.0

    drawn = ribbon(still, TrailLook(4, 2, 3, 1, 1, 1), step)
    assert (drawn[..., 0] > 0).sum() == 36


def test_the_longest_trail_draws(ribbon):
    def creeping(time):
        return time / 4 + 10, 30.0

    drawn = ribbon(creeping, TrailLook(250, 1, 1, 1, 1, 1), step=300, blend="add")
    assert (drawn[30, 23:88, 0] == 255).all()


@pytest.mark.parametrize("turn", [45, 90, 96, 110, -110, 150, 178, 179.9, 180])
def test_a_corner_is_solid_and_has_no_spike(ribbon, turn):
    half = np.radians(turn) / 2

    def bouncing(time):
        gone = 3.0 * (time - 30)
        return 50.2 + gone * np.cos(half), 30.3 - abs(gone) * np.sin(half)

    drawn = ribbon(bouncing, TrailLook(10, 2, 1, 1, 1, 1), size=24, blend="add")[..., 0]
    path = np.array(bouncing(np.linspace(20, 40, 201)))
    y, x = np.mgrid[:60, :100, :1][:2] + 0.5
    from_path = np.hypot(x - path[0], y - path[1]).min(axis=2)
    assert drawn[from_path < 11].min() >= 254
    assert not drawn[from_path > 18].any()
