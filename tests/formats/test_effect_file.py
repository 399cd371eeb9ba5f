"""The motes effect file."""

import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from formats.support import FROZEN, fingerprint, played
from hypothesis import given, settings
from hypothesis import strategies as st

import motes
from motes import Choice, Curve, Effect, EffectError, EffectWarning, Emitter, Mix, Param, Range
from motes.formats import Recipe
from motes.formats.toml._reader import BUILT_IN
from motes.params import changed_values, params_of, traits_of
from motes.params._access import walk
from motes.params._declared import Declared
from motes.particles._settings import Settings


class Moth(motes.StandardParticle):
    delay = Param(1.0)
    label = Param("moth", optional=True)


class Gust(motes.Behavior):
    push = Param((0, 0))
    type = Param("warm")

    def __init__(self, strength=1):
        super().__init__(push=(strength, 0))

    def update(self, p, dt):
        p.accelerate(self.push)


class Ant(motes.Behavior):
    scent = motes.Param(type=motes.Grid)

    def update(self, p, dt):
        p.accelerate(self.scent.at(p.position), 0)
        p.deposit(self.scent, 1)


def load_frozen(name):
    return motes.load(FROZEN / name, kinds=[Moth, Gust, Ant])


def reloaded(effect, folder, **options):
    motes.save(effect, folder / "saved.toml")
    return motes.load(folder / "saved.toml", **options)


def written(folder, text):
    (folder / "effect.toml").write_text(text)
    return folder / "effect.toml"


def test_frozen_settings_mean_what_they_did():
    effect = load_frozen("settings.toml")
    first, second = effect.emitters
    assert effect.y_up and first.name == "everything" and first.position == (10, -20.5)
    assert (first.angle, first.burst, first.rate) == (0, Range(3, 6), Curve(40, 0))
    assert first.size == Curve({0: 0, 0.1: Range(8, 12), 1: 0}, ease="smooth")
    assert first.height == Range(-1, 9) + 0
    assert first.color == motes.Gradient("white", (255, 136, 0, 128), (10, 20, 30.5), speed=200)
    assert first.alpha == Mix(0.25, 1, Curve(0, 1, seconds=0.5, repeat=True))
    assert first.gravity == (0, Choice(-50, 50, weights=[3, 1]))
    assert (first.speed, first.drag) == (motes.Normal(100, 10), Range(0, 1) * 0.5)
    assert first.lifetime == motes.PerCycle(Range(1, 2))
    assert first.rotation == Range(0, 90) + Curve(0, 45)
    assert repr(first.bursts) == "(Burst(count=2, at=0.1, every=0.2, times=3), Burst())"
    assert (first.image.image.source, first.image.frames) == (FROZEN.resolve() / "tile.png", 7)
    assert second.kind is motes.Particle and second.lifetime is None
    assert len(second.image.frames) == 2


def test_frozen_behaviours_mean_what_they_did():
    forces, walls, chips, last = load_frozen("behaviors.toml").emitters
    assert walls.behaviors[2].child is chips and walls.behaviors[3].child is last
    assert forces.behaviors[4].field[2, 3, 1] == 23 and forces.behaviors[6].speed is None
    assert repr(walls.behaviors[0].shape) == "Rect(x=-20, y=-15, w=40, h=30)"


def test_frozen_filters_mean_what_they_did(tmp_path):
    liquid, _, bloom, pixelate = load_frozen("filters.toml").filters
    assert (liquid.edge, bloom.radius) == (motes.Color(255, 255, 255), 12)
    assert pixelate.palette == (motes.Color(0, 0, 0), motes.Color(255, 136, 0))
    for text, cause in (("", "a type is needed"), ('type = "Blom"', "did you mean 'Bloom'")):
        with pytest.raises(motes.EffectError, match=cause):
            motes.load(written(tmp_path, f"format = 1\n[[emitter]]\n[[filter]]\n{text}"))


def test_a_users_names_win_and_the_built_in_ones_stay_in_reach():
    (moth,) = load_frozen("own_kind.toml").emitters
    assert (moth.kind, moth.delay, moth.settings.delay, moth.label) == (Moth, 7, 0.1, None)
    assert (moth.behaviors[0].type, moth.behaviors[0].push) == ("cold", (3, 4))


def test_the_frozen_files_use_every_built_in_parameter():
    used = set()
    for path in FROZEN.glob("*.toml"):
        effect = load_frozen(path.name)
        for owner in (*(emitter._settings for emitter in effect.emitters), *effect.filters):
            for part in walk(owner):
                used |= {
                    (traits_of(params_of(part)[name]).owner, name) for name in changed_values(part)
                }
                used.add(type(part))
    public = [getattr(motes, name) for name in motes.__all__]
    classes = {cls for cls in public if isinstance(cls, type) and issubclass(cls, Declared)}
    assert classes - {motes.Behavior, motes.Shape} == set(BUILT_IN.values())
    wanted = {
        (traits_of(param).owner, name)
        for cls in (*BUILT_IN.values(), Settings)
        for name, param in params_of(cls).items()
        if param.type is not object
    }
    assert (wanted | set(BUILT_IN.values())) - used == set()


@pytest.mark.parametrize("name", sorted(path.name for path in FROZEN.glob("*.toml")))
def test_saving_and_loading_gives_the_same_effect_and_particles(tmp_path, name):
    effect = load_frozen(name)
    again = reloaded(effect, tmp_path, kinds=[Moth, Gust, Ant])
    assert Recipe.of(Recipe.of(effect).build()) == Recipe.of(effect)
    assert [repr(e) for e in again.emitters] == [repr(e) for e in effect.emitters]
    assert repr(again.filters) == repr(effect.filters) == repr(effect.copy().filters)
    before = played(effect, 12)
    assert sum(map(len, before)) and fingerprint(played(again, 12)) == fingerprint(before)


@pytest.mark.parametrize("name", motes.presets())
def test_presets_round_trip(tmp_path, name):
    effect = motes.preset(name)
    motes.save(reloaded(effect, tmp_path), tmp_path / "saved.toml")
    assert repr(motes.load(tmp_path / "saved.toml").emitters) == repr(effect.emitters)


NUMBERS = st.floats(-1e30, 1e30).map(lambda number: number + 0.0)
VALUES = st.recursive(
    NUMBERS,
    lambda inner: st.one_of(
        st.builds(Range, inner, inner),
        st.builds(motes.Normal, inner, st.floats(0, 9)),
        st.builds(Choice, inner, inner, weights=st.none() | st.just([1, 2.5])),
        st.builds(Curve, st.dictionaries(st.floats(0, 1), inner, min_size=1, max_size=3)),
        st.builds(Curve, inner, inner, ease=st.just("step"), seconds=st.floats(0.1, 9)),
        st.builds(Mix, inner, inner, st.just(Curve(0, 1))),
        st.builds(motes.PerCycle, inner),
        st.builds(lambda a, b: Range(a, 1) * b + b, inner, inner),
    ),
    max_leaves=6,
)


@given(VALUES, st.text())
@settings(max_examples=25, derandomize=True, deadline=None)
def test_any_value_and_any_name_round_trip(tmp_path_factory, value, name):
    emitter = Emitter(name=name, spin=value, gravity=(value, 1))
    assert repr(reloaded(emitter, tmp_path_factory.mktemp("e")).emitters[0]) == repr(emitter)


def test_an_angle_that_is_usual_elsewhere_is_kept_along_a_normal(tmp_path):
    emitter = Emitter(along_normal=True, angle=Range(0, 360))
    assert reloaded(emitter, tmp_path).emitters[0].angle == Range(0, 360)


def test_an_emitter_is_saved_in_the_convention_of_its_world(tmp_path):
    assert reloaded(motes.World(y_up=True).add(Emitter()), tmp_path).y_up


def test_images_and_large_tables_travel_with_the_file(tmp_path):
    random = np.random.default_rng(0)
    pixels, wind = random.integers(0, 256, (3, 5, 4), np.uint8), random.random((40, 40, 2))
    (tmp_path / "a/art").mkdir(parents=True)
    shutil.copy(FROZEN / "tile.png", tmp_path / "a/art")
    effect = Effect(
        Emitter(image=pixels, behaviors=[motes.FlowField(wind)]),
        Emitter(image=tmp_path / "a/art/tile.png"),
    )
    motes.save(effect, tmp_path / "a/e.toml")
    path = (tmp_path / "a").rename(tmp_path / "b") / "e.toml"
    first, second = motes.load(path).emitters
    assert np.array_equal(first.image.frames[0], pixels) and second.image.width == 8
    assert np.array_equal(first.behaviors[0].field.array, wind.astype(np.float32))
    assert tomllib.loads(path.read_text())["emitter"][1]["image"] == "art/tile.png"


def test_a_missing_image_is_a_dot_and_keeps_its_path(tmp_path):
    path = written(tmp_path, 'format = 1\n[[emitter]]\nimage = "gone.png"')
    with pytest.warns(EffectWarning, match="'gone.png' is missing"):
        effect = motes.load(path)
    assert np.array_equal(effect.emitters[0].image.frames, Emitter().image.frames)
    motes.save(effect, tmp_path / "copy.toml")
    assert 'image = "gone.png"' in (tmp_path / "copy.toml").read_text()
    assert motes.load(path, image="star").emitters[0].image.source == "star"


def test_saving_over_a_file_keeps_its_comments(tmp_path):
    text = '# Mine\nformat = 1\n\n[[emitter]]\nname = "a"\nspeed = 4  # quick\nrate = 1\n'
    effect = motes.load(path := written(tmp_path, text))
    effect["a"].speed, effect["a"].rate = 5, 0
    motes.save(effect, path)
    assert path.read_text() == text.replace("4", "5").replace("rate = 1\n", "")


def test_callbacks_and_targets_are_left_out_with_a_warning(tmp_path):
    with pytest.warns(EffectWarning) as caught:
        effect = reloaded(Emitter(on_death=print, target=motes.Canvas(1, 1), rate=2), tmp_path)
    assert [str(warning.message).split()[0] for warning in caught] == ["target", "on_death"]
    assert repr(effect) == "Effect(Emitter(rate=2))"


def test_a_failed_save_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    path = written(tmp_path, "earlier")

    def fail(self, data):
        raise OSError("the disk is full")

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(OSError, match="full"):
        motes.save(Emitter(image=np.zeros((2, 2, 4), np.uint8)), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_a_foreign_file_is_never_overwritten_with_toml(tmp_path):
    with pytest.raises(EffectError, match=r"writes only \.toml"):
        motes.save(Emitter(), tmp_path / "fire.pex")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("gravty = [0, 1]", r"line 5: emitter\[2\].gravty: .*did you mean 'gravity'"),
        ("size = { rang = [1, 2] }", "line 5: .*did you mean 'range'"),
        ("size = { curve = [1], eese = 'in' }", r"size.eese: .*did you mean 'ease'"),
        ("size = { curve = [1, 2], at = [0] }", "2 stops, but at has 1"),
        ("size = { curve = [1, 2], at = [0, 0] }", "different times"),
        ("size = [1, 2]", r"line 5: .*\{ range = \[1, 2\] \}"),
        ("alpha = 255", "line 5: .*divide by 255"),
        ("size = nan", "finite"),
        ("image = 'sprak'", "did you mean 'spark'"),
        ("shape = { type = 'circle' }", "unknown shape 'circle'; did you mean 'Circle'"),
        ("shape = { radius = 1 }", "a type is needed"),
        ("kind = 'os.system'", "unknown kind 'os.system'.*kinds="),
        ("on_death = 'print'", "only be set from Python"),
        ("\n[[emitter.behaviors]]\ntype = 'Seek'\ntargt = [1, 2]", "line 8: .*mean 'target'"),
        ("[[emitter.behaviors]]\ntype = 'Bounce'", "line 6: .*needs a value for shape"),
        ("behaviors = [{ type = 'SubEmitter', child = 'frist' }]", "did you mean 'first'"),
        ("behaviors = [{ type = 'SubEmitter', child = 2 }]", r"cycle.*\[2\] -> emitter\[2"),
        ("rate = = 1", "not valid TOML.*line 5"),
    ],
)
def test_a_mistake_gives_its_place_and_the_remedy(tmp_path, lines, message):
    path = written(tmp_path, f'format = 1\n[[emitter]]\nname = "first"\n[[emitter]]\n{lines}\n')
    with pytest.raises(EffectError, match=rf"effect\.toml: .*{message}"):
        motes.load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nnovelty = 1", "format 2, which is newer.*upgrade"),
        ("[project]\nname = 'x'", "starts with format = 1"),
        ("format = 1\nrate = 3", r"belongs under \[\[emitter\]\]"),
        ("format = 1\n[[emitters]]", "did you mean 'emitter'"),
        ("format = 1\n[emitter]", r"\[\[emitter\]\]"),
    ],
)
def test_a_mistake_at_the_top(tmp_path, text, message):
    with pytest.raises(EffectError, match=message):
        motes.load(written(tmp_path, text))
