"""`Targets` in effect files."""

from types import SimpleNamespace

import pytest

import motes
from motes import Bounce, Circle, Emitter, Kill, MaxSpeed, Polygon, Rect, Seek, Sensor


def test_lists_of_shapes_are_saved(tmp_path):
    shapes = [Rect(1, 2, 3, 4), Circle((5, 6), 7), Polygon([(0, 0), (9, 0), (0, 9)])]
    behaviors = [Bounce(shapes, 0.5), Sensor([], 2), Seek(shapes[:2], turn_rate=90)]
    behaviors += [Kill(Rect(x)) for x in range(200)]
    motes.save(Emitter(behaviors=behaviors), tmp_path / "a.toml")
    (loaded,) = motes.load(tmp_path / "a.toml").emitters
    assert repr(loaded.behaviors) == repr(behaviors)


def test_a_plain_list_is_read_as_targets(tmp_path):
    text = 'format = 1\n[[emitter]]\nbehaviors = [{ type = "Kill", shape = [{ type = "%s" }] }]'
    (tmp_path / "a.toml").write_text(text % "Rect")
    assert repr(motes.load(tmp_path / "a.toml").emitters[0].behaviors[0].shape[0]) == "Rect()"
    (tmp_path / "a.toml").write_text(text % "Rcet")
    with pytest.raises(motes.EffectError, match="Rect"):
        motes.load(tmp_path / "a.toml")


@pytest.mark.parametrize("behavior", [Kill, Seek])
def test_a_behaviour_that_holds_the_games_objects_is_left_out(behavior, tmp_path):
    emitter = Emitter(behaviors=[behavior([SimpleNamespace(x=1, y=2)]), MaxSpeed(9)])
    with pytest.warns(motes.EffectWarning, match=f"{behavior.__name__} is not saved"):
        motes.save(emitter, tmp_path / "a.toml")
    assert repr(motes.load(tmp_path / "a.toml").emitters[0].behaviors) == "[MaxSpeed(speed=9)]"
