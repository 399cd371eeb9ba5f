import copy
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from motes.clock import FixedStep


def test_steps_and_remainders():
    fixed = FixedStep(0.010)
    for dt, steps, left in [(0.007, 0, 0.007), (0.018, 2, 0.005), (0.008, 1, 0.003)]:
        assert fixed.advance(dt) == steps
        assert fixed.remainder == pytest.approx(left)
        assert fixed.fraction == pytest.approx(left / 0.010)


@pytest.mark.parametrize("fps", [20, 30, 60, 75, 144, 240])
@pytest.mark.parametrize("number", [float, np.float32])
def test_every_second_has_sixty_steps(fps, number):
    fixed = FixedStep(1 / 60)
    for _ in range(20):
        assert sum(fixed.advance(number(1 / fps)) for _ in range(fps)) == 60


def test_random_frames_agree_with_exact_arithmetic():
    rng, fixed, total, steps = random.Random(1), FixedStep(1 / 60), Fraction(0), 0
    for _ in range(5000):
        dt = rng.uniform(0, 0.25)
        total += Fraction(dt)
        steps += fixed.advance(dt)
        assert steps == math.floor(total * 60 + Fraction(1, 1000))
        assert 0 <= fixed.fraction < 1
        assert fixed.advance(0) == 0


def test_a_step_that_runs_early_is_paid_back():
    fixed = FixedStep(0.1)
    assert [fixed.advance(0.09996) for _ in range(3)] == [1, 1, 0]


def test_backlog_is_dropped_but_the_remainder_kept():
    fixed = FixedStep(1 / 60, max_steps=5)
    assert fixed.advance(10 + 1 / 240) == 5
    assert fixed.fraction == pytest.approx(0.25)
    assert fixed.advance(1 / 60) == 1
    assert fixed.advance(1e308) == 5
    assert fixed.advance(1 / 60) == 1


@pytest.mark.parametrize(("step", "cap"), [(1 / 60, 15), (1 / 30, 8), (0.01, 25), (1000, 1)])
def test_default_cap_covers_a_quarter_second(step, cap):
    assert FixedStep(step).advance(1e5) == FixedStep(step).max_steps == cap


@pytest.mark.parametrize(
    ("dt", "error"),
    [(dt, ValueError) for dt in (-1e-9, -1, math.nan, math.inf, 10**400)]
    + [(dt, TypeError) for dt in ("0.1", None, True)],
    ids=lambda value: str(value)[:20],
)
def test_bad_dt_changes_nothing(dt, error):
    fixed = FixedStep(0.01)
    fixed.advance(0.004)
    with pytest.raises(error, match="dt"):
        fixed.advance(dt)
    assert fixed.remainder == pytest.approx(0.004)


@pytest.mark.parametrize("args", [(0,), (-1,), (math.nan,), ("1",), (1, 0), (1, 2.5), (1, True)])
def test_bad_settings_are_named(args):
    with pytest.raises((TypeError, ValueError), match=["^step", "^max_steps"][len(args) - 1]):
        FixedStep(*args)


def test_copies_are_independent():
    fixed = FixedStep(0.01, 3)
    fixed.advance(0.004)
    saved = copy.copy(fixed)
    fixed.advance(0.003)
    assert (saved.remainder, saved.max_steps) == (pytest.approx(0.004), 3)
