"""Imported effects against other engines: measurements of PixiJS, and models of the rest."""

import itertools
import json
import re
from functools import partial

import numpy as np
import pytest
from formats import engines
from formats.support import CORPUS, HERE, SAMPLES, corpus, edited, load_quietly, played, pooled

import motes

PIXI_MOMENTS = (15, 30, 60, 120)
MEASURED = json.loads((HERE / "pixi_measured.json").read_text())["cases"]
ONE_PIXEL = np.zeros((1, 1, 4), np.uint8)


def run_motes(effect, copies, moments):
    """At each moment, the particles of all the copies, as the models give them."""
    world = motes.World(seed=7, y_up=effect.y_up)
    emitters = [emitter for _ in range(copies) for emitter in world.play(effect).emitters]
    for steps in np.diff(moments, prepend=0):
        world.step(steps)
        x, y, size, turn, color, alpha = (
            pooled(emitters, name) for name in ("x", "y", "size", "rotation", "color", "alpha")
        )
        yield np.column_stack([x, y, size, turn, color[:, :3] / 255, alpha]).astype(float)


def assert_alike(path, make_models):
    """Counts, means and spreads agree within 5% of their extent, plus the error of sampling.

    The engines age a newborn by a whole frame and motes by its share, so the truth may lie
    anywhere between the model's state and its state a frame earlier.
    """
    effect, random, runs = load_quietly(path), np.random.default_rng(3), []
    # What libGDX draws once a cycle varies by the run, however many particles there are.
    fewest = 12 if re.search(r"PerCycle\(+(Range|Mix)", repr(effect)) else 1
    while len(runs) < fewest or (len(runs) < 4 and sum(len(run[5]) for run in runs) < 400):
        models = make_models(random)
        runs.append([np.concatenate([next(model) for model in models]) for _ in range(8)])
    states = [np.concatenate(parts) for parts in zip(*runs, strict=True)]
    everything, peak = np.concatenate(states), max(map(len, states))
    extent = np.abs(everything).mean(0) + 2 * everything.std(0)
    extent[:2], extent[4:] = extent[:2].max(), 1
    for index, ours in enumerate(run_motes(effect, len(runs), engines.MOMENTS)):
        earlier, theirs = states[2 * index : 2 * index + 2]
        between_runs = np.std([len(run[2 * index + 1]) for run in runs]) * np.sqrt(2 * len(runs))
        noise = 3 * between_runs + 2 * np.sqrt(peak)
        assert miss(len, ours, earlier, theirs) <= 0.05 * peak + noise
        if min(len(ours), len(earlier), len(theirs)) > 0.2 * peak:
            allowed = 0.05 * extent + 4 * theirs.std(0) / np.sqrt(len(theirs)) + 1e-3
            if fewest > 1:
                means = [part.mean(0) for run in runs if len(part := run[2 * index + 1])]
                allowed += 2 * np.std(means, axis=0) * np.sqrt(2 / len(means))
            for statistic in (np.mean, np.std):
                errors = miss(partial(statistic, axis=0), ours, earlier, theirs) / allowed
                assert errors.max() <= 1, dict(zip(engines.FIELDS, errors.tolist(), strict=True))


def miss(statistic, ours, earlier, later):
    ends = statistic(earlier), statistic(later)
    return abs(statistic(ours) - np.clip(statistic(ours), np.minimum(*ends), np.maximum(*ends)))


@pytest.mark.parametrize("path", corpus("pex", "plist"))
def test_real_designer_files_move_as_in_their_engine(path):
    assert_alike(path, lambda random: [engines.designer(path, random)])


def libgdx_models(path):
    emitters = engines.libgdx_emitters(path)
    return lambda random: [engines.libgdx(sections, random) for sections in emitters]


@pytest.mark.parametrize("path", corpus("libgdx"))
def test_real_libgdx_files_move_as_in_libgdx(path):
    assert_alike(path, libgdx_models(path))


PLIST_RADIUS = ("emitterType</key>\n\t<real>0.0", "emitterType</key>\n\t<real>1.0")
PLIST_FLIPPED = ("<dict>", "<dict><key>yCoordFlipped</key><integer>-1</integer>")


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("jet.pex", []),
        ("jet.pex", [('emitterType value="0"', 'emitterType value="1"')]),
        ("jet.pex", [('duration value="-1"', 'duration value="0.4"')]),
        ("jet.plist", []),
        ("jet.plist", [PLIST_RADIUS]),
        ("jet.plist", [PLIST_FLIPPED]),
        ("jet.plist", [PLIST_RADIUS, PLIST_FLIPPED]),
        ("jet.plist", [PLIST_RADIUS, ("minRadius</key>\n\t<real>20", "minRadius</key><real>-1")]),
        ("jet.plist", [("<real>4.0", "<real>-1"), ("<real>1.5", "<real>0.01"), ("1.25", "0")]),
    ],
)
def test_designer_modes(tmp_path, sample, changes):
    path = edited(tmp_path, sample, *changes)
    assert_alike(path, lambda random: [engines.designer(path, random)])


STEADY_ANGLE = (
    "highMax: 100.0\nrelative: false\nscalingCount: 2\nscaling0: 1.0\nscaling1: 0.0\n"
    "timelineCount: 2\ntimeline0: 0.0\ntimeline1: 1.0",
    "highMax: 100.0\nrelative: false\nscalingCount: 1\nscaling0: 1.0\n"
    "timelineCount: 1\ntimeline0: 0.0",
)
LIFE_OFFSET = (
    "Life Offset - \nactive: false",
    "Life Offset - \nactive: true\nlowMin: 0\nlowMax: 0\nhighMin: 200\nhighMax: 200\n"
    "relative: false\nscalingCount: 1\nscaling0: 1\ntimelineCount: 1\ntimeline0: 0",
)


@pytest.mark.parametrize(
    "changes",
    [
        [],
        [("ellipse", "line"), ("aligned: false", "aligned: true")],
        [("ellipse", "square"), ("continuous: false", "continuous: true")],
        [("edges: false", "edges: true"), ("both", "top")],
        [("edges: false", "edges: true"), ("both", "bottom"), STEADY_ANGLE],
        [("min: 30", "min: 400")],
        [LIFE_OFFSET, ("700.0", "1100.0"), ("scaling1: 0.6", "scaling1: 1.0")],
    ],
)
def test_libgdx_modes(tmp_path, changes):
    path = edited(tmp_path, "jet.p", *changes)
    assert_alike(path, libgdx_models(path))


def quantity(low, high, *timeline):
    """The lines of a libGDX value whose high is drawn from `low` to `high`."""
    times, shares = zip(*timeline or [(0, 1)], strict=True)
    lines = [f"lowMin: 0\nlowMax: 0\nhighMin: {low}\nhighMax: {high}\nrelative: false"]
    for name, numbers in (("scaling", shares), ("timeline", times)):
        lines += [
            f"{name}Count: {len(numbers)}",
            *(f"{name}{i}: {n}" for i, n in enumerate(numbers)),
        ]
    return "\n".join(lines)


def with_sections(path, **sections):
    text = path.read_text()
    for title, lines in sections.items():
        text, found = re.subn(rf"(?ms)^(- {title} -) *\n.*?^(?=- )", rf"\1\n{lines}\n", text)
        assert found
    path.write_text(text)
    return path


def looping(folder, *changes, **sections):
    path = edited(folder, "jet.p", ("continuous: false", "continuous: true"), *changes)
    usual = {
        "Delay": "active: false",
        "Duration": "lowMin: 1010\nlowMax: 1010",
        "Count": "min: 0\nmax: 2000",
        "Life": quantity(1500, 1500),
    }
    return with_sections(path, **usual | sections)


def test_libgdx_aligns_a_particle_at_rest_with_its_angle_and_not_its_place(tmp_path):
    path = looping(
        tmp_path,
        ("edges: false", "edges: true"),
        ("both", "bottom"),
        ("aligned: false", "aligned: true"),
        Emission=quantity(250, 250),
        Velocity="active: false",
        Angle="active: true\n" + quantity(20, 70),
        Rotation="active: true\n" + quantity(10, 10),
    )
    rotations = pooled(played(motes.load(path), 60), "rotation")
    # As libGDX 1.13.5 gives.
    assert (rotations.mean(), rotations.std()) == pytest.approx((55, 14), abs=2)


@pytest.mark.filterwarnings("error")
def test_libgdx_makes_up_for_time_spent_at_a_rate_of_zero(tmp_path):
    ramp = quantity(300, 300, (0, 0), (1 / 3, 0), (2 / 3, 0), (1, 1))
    effect = motes.load(looping(tmp_path, Emission=ramp))
    alive = [sum(map(len, played(effect, steps))) for steps in (60, 120)]
    assert alive == pytest.approx([56, 110], abs=3)  # as libGDX 1.13.5 gives


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "timeline",
    [
        [(0, 0), (0.5, 0), (0.51, 1), (1, 1)],
        [(0, 1), (0.3, 1), (0.31, 0), (0.7, 0), (0.71, 1)],
        [(0, 1), (0.3, 1), (0.31, 0)],
        [(0, 0.01), (0.2, 0.01), (0.2001, 1)],
        [(0, 0), (0.5, 1), (1, 0)],
    ],
)
def test_libgdx_gaps_anywhere_in_a_cycle(tmp_path, timeline):
    path = looping(tmp_path, Emission=quantity(200, 200, *timeline), Life=quantity(9000, 9000))
    (model,) = libgdx_models(path)(np.random.default_rng(0))
    *_, theirs = itertools.islice(model, 2 * len(engines.MOMENTS))
    ours = sum(map(len, played(motes.load(path), engines.MOMENTS[-1])))
    assert ours == pytest.approx(len(theirs), rel=0.05)


@pytest.mark.parametrize(
    "sections",
    [
        {"Emission": quantity(100, 300, (0, 0), (0.5, 0), (0.51, 1))},
        {"Emission": quantity(300, 300, (0, 0), (0.3, 0), (0.31, 1), (0.6, 1), (0.61, 0))},
        {"Emission": quantity(300, 300, (0, 0), (1, 1)), "Duration": "lowMin: 1e6\nlowMax: 1e6"},
    ],
)
def test_libgdx_gaps_that_differ_between_cycles_are_warned_of(tmp_path, sections):
    with pytest.warns(motes.EffectWarning, match="time at a low Emission"):
        motes.load(looping(tmp_path, **sections))


def test_libgdx_draws_a_life_for_each_cycle_unless_it_is_independent(tmp_path):
    def lifetimes(path):
        world = motes.World(seed=1, engine="numpy")
        playbacks = [world.play(motes.load(path)) for _ in range(3)]
        world.step(7)
        return [set(playback.emitters[0].particles.lifetime.round(2)) for playback in playbacks]

    shared = lifetimes(edited(tmp_path, "jet.p", ("independent: true", "independent: false")))
    assert max(map(len, shared)) <= 2 < len(set.union(*shared))
    assert min(map(len, lifetimes(SAMPLES / "jet.p"))) > 10


@pytest.mark.parametrize("path", corpus("pixi"))
def test_real_pixi_files_match_the_real_runtime(path):
    effects = json.loads((CORPUS / "pixi_reference.json").read_text())["effects"]
    if (name := path.relative_to(CORPUS).as_posix()) not in effects:
        pytest.skip("this file was not measured")
    samples = effects[name]["samples"]
    live = [sample for sample in samples if sample["mean_x"] is not None]
    extent = max(abs(s[f"mean_{a}"]) + s[f"std_{a}"] for s in live for a in "xy")
    effect = load_quietly(path, image=ONE_PIXEL)
    for sample, ours in zip(samples, run_motes(effect, 40, PIXI_MOMENTS), strict=True):
        assert len(ours) / 40 == pytest.approx(sample["live_count"], rel=0.03, abs=1)
        if sample["live_count"]:
            for axis, column in zip("xy", ours.T, strict=False):
                assert column.mean() == pytest.approx(sample[f"mean_{axis}"], abs=0.03 * extent)
                assert column.std() == pytest.approx(sample[f"std_{axis}"], abs=0.03 * extent)
            assert ours[:, 2].mean() == pytest.approx(sample["mean_scale"], rel=0.05)
            assert ours[:, 7].mean() == pytest.approx(sample["mean_alpha"], abs=0.03)


def assert_as_measured(path, samples):
    extent = np.max([np.abs(sample["mean"]) + sample["std"] for sample in samples], axis=0)
    extent[:2], extent[4:] = extent[:2].max(), 1
    copies = int(np.clip(8000 / max(sample["count"] for sample in samples), 20, 300))
    runs = run_motes(load_quietly(path, image=ONE_PIXEL), copies, PIXI_MOMENTS)
    for sample, ours in zip(samples, runs, strict=True):
        assert len(ours) / copies == pytest.approx(sample["count"], rel=0.03, abs=1)
        if sample["count"] >= 1:
            for name, measured in (("mean", ours.mean(0)), ("std", ours.std(0))):
                errors = abs(measured - sample[name]) / (extent + 1e-3)
                assert errors.max() <= 0.03, dict(zip(engines.FIELDS, errors.tolist(), strict=True))


@pytest.mark.parametrize("name", MEASURED)
def test_each_pixi_feature_matches_the_real_runtime(tmp_path, name):
    (tmp_path / "case.json").write_text(json.dumps(MEASURED[name]["file"]))
    assert_as_measured(tmp_path / "case.json", MEASURED[name]["samples"])
