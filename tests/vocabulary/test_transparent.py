"""The word "transparent" takes its neighbour's colour. Numbers blend as numbers."""

import copy
import pickle

import numpy as np
import pytest

import motes
from motes import Canvas, Choice, Color, Curve, Emitter, Gradient, Mix, Range, World


def over_white(color, share=0.5, engine="numpy"):
    world, canvas = World(engine=engine), Canvas(4, 4, "white")
    world.add(Emitter(color=color, burst=1, image="square", size=20, lifetime=1))
    world.step(round(60 * share))
    world.draw(canvas)
    return canvas.to_array()[1, 1, :3].tolist()


def test_a_fade_to_it_keeps_its_hue(engine):
    shown = over_white(Gradient("red", "transparent"), engine=engine)
    assert shown == pytest.approx([255, 127, 127], abs=1)


@pytest.mark.parametrize(
    ("color", "share", "expected"),
    [
        (Gradient(" Transparent", "red"), 0.5, (255, 127, 127)),
        (Curve("red", "transparent"), 0.5, (255, 127, 127)),
        (Mix("red", "transparent", 0.5), 0.5, (255, 127, 127)),
        (Mix("transparent", Gradient("red", "blue"), 0.5), 0.5, (191, 127, 191)),
        (Color(255, 0, 0).lerp("transparent", 0.5), 0.5, (255, 127, 127)),
        (Gradient("red", "transparent", "blue"), 0.25, (255, 127, 127)),
        (Gradient("red", "transparent", "blue"), 0.75, (127, 127, 255)),
        (Gradient("red", "transparent", "transparent", "blue"), 0.5, (255, 255, 255)),
        (Gradient(["red", "transparent"] * 8), 0.1, (255, 127, 127)),
        (Gradient("transparent"), 0.5, (255, 255, 255)),
        (Choice("transparent"), 0.5, (255, 255, 255)),
        ("transparent", 0.5, (255, 255, 255)),
        (Gradient("red", (0, 0, 0, 0)), 0.5, (191, 127, 127)),
        (Gradient("red", "#00000000"), 0.5, (191, 127, 127)),
    ],
    ids=repr,
)
def test_wherever_colours_blend(color, share, expected):
    assert over_white(color, share) == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize(
    "color",
    [Gradient(Choice("red", "lime"), "transparent"), Range(Choice("red", "lime"), "transparent")],
)
def test_each_particle_keeps_the_colour_that_it_drew(color):
    world = World(seed=1, engine="numpy")
    emitter = world.add(Emitter(burst=50, lifetime=1, color=color))
    world.step(30)
    colors = np.asarray(emitter.particles.color)
    assert {tuple(each) for each in colors[:, :3].tolist()} == {(255, 0, 0), (0, 255, 0)}
    assert 100 < colors[:, 3].mean() < 155


@pytest.mark.parametrize(
    "color",
    [
        Gradient("red", Choice("lime", "transparent")),
        Mix(Choice(Choice("transparent", "lime"), "lime"), "red", 0.5),
    ],
)
def test_it_can_be_one_of_a_choice(color, engine):
    world = World(seed=1, engine=engine)
    emitter = world.add(Emitter(burst=20, lifetime=1, color=color))
    world.step(30)
    found = np.unique(emitter.particles.color, axis=0)
    assert found.tolist() == [[128, 128, 0, 255], [255, 0, 0, 128]]


def test_a_live_emitter_changes_between_the_word_and_black():
    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, lifetime=1, color=Gradient("red", "#00000000")))
    reds = []
    for stop in ("transparent", "#00000000"):
        emitter.color = Gradient("red", stop)
        world.step(15)
        reds.append(emitter.particles.color[0, 0])
    assert reds == pytest.approx([255, 127.5], abs=1)


def test_the_word_survives_files_and_copies(tmp_path):
    fade = Gradient("red", "transparent")
    assert repr(fade) == "Gradient('#ff0000', 'transparent')"
    assert fade != Gradient("red", (0, 0, 0, 0))
    motes.save(Emitter(color=fade), tmp_path / "fade.toml")
    assert '"transparent"' in (tmp_path / "fade.toml").read_text()
    loaded = motes.load(tmp_path / "fade.toml").emitters[0].color
    for twin in fade, loaded, copy.deepcopy(fade), pickle.loads(pickle.dumps(fade)):
        assert twin(0.5) == (255, 0, 0, 127.5)


def test_it_is_a_background_too_and_is_suggested():
    assert not Canvas(2, 2, "transparent").to_array().any()
    with pytest.raises(ValueError, match="'transparent'"):
        Gradient("red", "transparant")


def test_the_editor_keeps_the_word(tmp_path):
    from motes.editor.model._document import Document

    motes.save(Emitter(color=Gradient("red", "transparent")), tmp_path / "fade.toml")
    document = Document.open(tmp_path / "fade.toml")
    assert document.recipe.build().emitters[0].color == Gradient("red", "transparent")
