import numpy as np
from behaviors.running import positions, run, scatter
from pytest import approx

from motes import Behavior, Field
from motes.math import noise
from motes.math._noise import noise_with_slope

POINTS = np.random.default_rng(0).uniform(-40, 40, (1500, 3)).tolist()


class Sample(Behavior):
    value = Field(0.0, shared=True)

    def update(self, p, dt):
        p.value = noise(p.x, p.y, p.id)


def test_it_fills_its_range_evenly_about_zero():
    values = run(Sample(), points=scatter(200_000, 500), seconds=1 / 60).particles.value
    assert -1 <= values.min() < -0.9
    assert 0.9 < values.max() <= 1
    assert abs(values.mean()) < 0.005
    assert np.mean(abs(values) == 1) < 1e-4


def test_slopes_are_the_derivatives_so_it_is_smooth():
    for x, y, z in POINTS:
        along_x = (noise(x + 1e-6, y, z) - noise(x - 1e-6, y, z)) / 2e-6
        along_y = (noise(x, y + 1e-6, z) - noise(x, y - 1e-6, z)) / 2e-6
        assert noise_with_slope(x, y, z)[1:] == approx((along_x, along_y), abs=1e-5)


def test_it_has_no_jumps_between_cells():
    for direction in ((1, 0, 0), (1, 1, 0), (1, 1, 1), (0.3, -0.7, 0.5)):
        values = [noise(*point) for point in np.outer(np.arange(-3, 3, 0.004), direction).tolist()]
        assert abs(np.diff(values, 2)).max() < 0.005
        assert np.std(values) > 0.1


def test_behaviours_see_the_same_field_as_plain_numbers(engine):
    emitter = run(Sample(), points=scatter(30, 20) - 10 - 10j, seconds=1 / 60, engine=engine)
    expected = [noise(at.real, at.imag, z) for z, at in enumerate(positions(emitter).tolist())]
    assert emitter.particles.value == approx(expected, abs=1e-4)


def test_missing_axes_are_zero():
    assert type(noise(2)) is float
    assert noise(0.3) == noise(0.3, 0) == noise(0.3, 0, 0) != noise(0.3, 0, 0.5)
