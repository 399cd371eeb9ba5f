import numpy as np
import pytest
from scipy import stats

from motes import (
    Choice,
    Curve,
    Emitter,
    Field,
    Gradient,
    Mix,
    Normal,
    Param,
    Particle,
    Range,
    World,
)
from motes.params import EASES


class Probe(Particle):
    """Copies its own parameters into fields, as any user's behaviour could."""

    number = Param(0.0, min=-50, max=50)
    pair = Param((0, 0))
    seen = Field(0.0)
    seen_pair = Field((0, 0))

    def spawn(self, p):
        self.update(p, 0)

    def update(self, p, dt):
        p.seen, p.seen_pair = self.number, self.pair


def drawn(count=20_000, **params):
    emitter = World(seed=3).add(Emitter(Probe, burst=count, **params))
    return emitter.particles


def over_life(engine, value, steps=19, **params):
    world = World(seed=1, step=0.05, engine=engine)
    emitter = world.add(Emitter(Probe, burst=1, number=value, **params))
    seen = [emitter.particles.seen[0]]
    for _ in range(steps):
        world.step()
        seen.append(emitter.particles.seen[0])
    return np.array(seen)


T = np.arange(20) * 0.05


def test_range_is_uniform_and_fixed_for_life():
    assert stats.kstest(drawn(number=Range(2, 5)).seen, "uniform", (2, 3)).pvalue > 0.01
    assert len(set(over_life("native", Range(2, 5)))) == 1


def test_normal_is_normal_and_clamped_to_the_limits():
    assert stats.kstest(drawn(number=Normal(3, 2)).seen, stats.norm(3, 2).cdf).pvalue > 0.01
    clamped = drawn(number=Normal(0, 100)).seen
    assert (clamped.min(), clamped.max()) == (-50, 50)


def test_choice_follows_its_weights():
    seen = drawn(number=Choice(1, 2, 7, 9, weights=[1, 0, 3, 4])).seen
    values, counts = np.unique(seen, return_counts=True)
    assert values.tolist() == [1, 7, 9]
    assert stats.chisquare(counts, np.array([1, 3, 4]) * len(seen) / 8).pvalue > 0.01


def test_draws_are_independent_between_parameters_and_axes():
    particles = drawn(number=Range(0, 1), size=Range(0, 1), pair=Range((0, 0), (1, 1)))
    columns = [particles.seen, particles.size, *particles.seen_pair.T, np.roll(particles.seen, 1)]
    assert np.abs(np.corrcoef(columns) - np.eye(5)).max() < 0.03


def test_editing_one_parameter_does_not_reshuffle_another():
    before = drawn(50, number=Range(0, 1)).seen
    assert np.array_equal(drawn(50, number=Range(0, 1), size=Range(1, 2), lifetime=3).seen, before)


def test_a_range_of_colours_lies_between_them():
    color = drawn(500, color=Range("red", "blue")).color.astype(int)
    assert np.abs(color[:, 0] + color[:, 2] - 255).max() <= 1
    assert np.ptp(color[:, 0]) > 240


MANY = np.random.default_rng(0).uniform(-9, 9, 37)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Curve(1, 0), 1 - T),
        (Curve(4), 4 + 0 * T),
        (Curve(0, 8, 2), np.interp(T, [0, 0.5, 1], [0, 8, 2])),
        (Curve({0.9: 1, 0.2: 5, 0.3: -3}), np.interp(T, [0.2, 0.3, 0.9], [5, -3, 1])),
        (Curve(*MANY), np.interp(T, np.linspace(0, 1, len(MANY)), MANY)),
        (Curve(0, 6, seconds=0.3), np.minimum(T * 20, 6)),
        (Curve(0, 1, seconds=0.33, repeat=True), T / 0.33 % 1),
        (Curve(1, 2, 3, ease="step"), 1 + T * 3 // 1),
        (Curve(0, 1, ease="in"), T**2),
        (Curve(0, 1, ease="out_cubic"), 1 - (1 - T) ** 3),
        (Curve(0, 1, ease="smooth"), 3 * T**2 - 2 * T**3),
        (
            Curve({0: 0, 0.51: 1, 1: 3}, ease=["in", "out_cubic"]),
            np.where(T < 0.51, (T / 0.51) ** 2, 3 - 2 * ((1 - T) / 0.49) ** 3),
        ),
        (
            Curve({0: 2, 0.33: 4, 0.77: 0}, ease=["step", "linear"]),
            np.where(T < 0.33, 2, np.interp(T, [0.33, 0.77], [4, 0])),
        ),
        (
            Curve(*range(13), ease=["smooth"] + ["linear"] * 11),
            np.where(T < 1 / 12, 3 * (12 * T) ** 2 - 2 * (12 * T) ** 3, 12 * T),
        ),
        (Mix(10, 20, Curve(0, 1)), 10 + 10 * T),
        (5 - Curve(0, 1) * 200 / 2, np.maximum(5 - 100 * T, -50)),
    ],
)
def test_curves_over_life(engine, value, expected):
    assert over_life(engine, value) == pytest.approx(expected, abs=1e-4)
    assert eval(repr(value), {"Curve": Curve, "Mix": Mix}) == value


def test_a_random_blend_of_two_curves_keeps_its_blend(engine):
    seen = over_life(engine, Range(Curve(0, 10), Curve(10, 30)))
    blend = seen[0] / 10
    assert 0 < blend < 1
    assert seen == pytest.approx(10 * T + blend * (10 + 10 * T), abs=1e-4)


def test_a_curve_can_follow_speed(engine):
    world = World(engine=engine)
    emitter = world.add(Emitter(size=Curve(2, 12, speed=100)))
    emitter.emit(3, vx=[0, 30, 900], vy=[0, 40, 0])
    assert emitter.particles.size.tolist() == [2, 7, 12]


def test_a_gradient_with_many_stops(engine):
    stops = [(10 * i, 255 - 10 * i, i % 2 * 200, 99) for i in range(21)]
    world = World(step=0.125, engine=engine)
    emitter = world.add(Emitter(burst=1, color=Gradient(*stops)))
    world.step()
    assert emitter.particles.color.tolist() == [[25, 230, 100, 99]]


@pytest.mark.parametrize("ease", EASES)
def test_an_ease_is_the_same_among_others_as_alone(ease):
    mixed, alone = Curve(0, 1, 0, 0, ease=[ease, "in", "out"]), Curve({0: 0, 1 / 3: 1}, ease=ease)
    assert [mixed(t) for t in T / 3] == pytest.approx([alone(t) for t in T / 3])
    assert Curve({0: 0, 0.5: 1, 1: 0}, ease=[ease, ease]).ease == ease


def test_curves_can_be_called():
    assert Curve(0, 10, 0)(0.25) == 5
    assert Gradient("black", "#ff8000")(0.5) == (127.5, 64, 0, 255)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Curve(), "1 to 4,096 stops"),
        (lambda: Curve({2: 1}), "share of the life"),
        (lambda: Curve(0, 1, seconds=0), "seconds must be"),
        (lambda: Curve(0, 1, ease="smoth"), "did you mean 'smooth'"),
        (lambda: Curve(0, 1, 0, ease=["in", "ot"]), "did you mean 'out'"),
        (lambda: Curve(0, 1, 0, ease=["in"]), "list of 2, one for each segment"),
        (lambda: Gradient("red", "bleu"), "did you mean 'blue'"),
        (lambda: Choice(1, 2, weights=[1]), "weights must be 2"),
        (lambda: Emitter(size=Range(1, float("nan"))), "size must be a finite"),
        (lambda: Emitter(alpha=Curve(255, 0)), "divide by 255"),
        (lambda: Emitter(size=Gradient("red")), "size must be a number"),
        (lambda: Emitter(color=Normal(1, 2)), "color takes a Color"),
        (lambda: Emitter(size=Normal(1, -2)), "deviation of size"),
        (lambda: Emitter(speed=Curve(1, 0)), "SpeedOverLife"),
        (lambda: Emitter(lifetime=None, alpha=Curve(1, 0)), "alpha.*seconds="),
    ],
)
def test_bad_values_name_their_cause(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
