"""Nothing is written over a file that the effect was made from, and a refusal writes nothing."""

import copy
import json
import os
import pickle
import shutil
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from formats.support import SAMPLES, edited
from PIL import Image

import motes
from motes import Effect, Emitter, Flipbook, Mask
from motes._kinds_file import load_kinds
from motes.cli._app import execute
from motes.editor.model._document import Document
from motes.editor.model._recovery import Recovery

REFUSED = "was made from .*never overwritten"
QUICK = {"seconds": 0.1, "size": (16, 16)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with fire.png and the fire.toml that uses it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copy(SAMPLES / "tile.png", "fire.png")
    Path("fire.toml").write_text('format = 1\n[[emitter]]\nburst = 1\nimage = "fire.png"\n')
    with warnings.catch_warnings(action="ignore", category=motes.EffectWarning):
        yield tmp_path


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(write, *arguments, **options):
    before = contents()
    with pytest.raises(ValueError, match=REFUSED):
        write(*arguments, **options)
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "render fire.toml -o fire.json",
        "render fire.toml -o fire.png",
        "render fire.toml -o fire.png --format apng",
        "render fire.toml -o fire.png --format sheet",
        "render fire.toml -o fire.json --image dot",
        "render fire -o fire.json --image fire.png --seconds 0.1",
        "render jet.json -o jet.png --format sheet",
        "render jet.json -o tile.json",
        "render jet.p -o tile.png",
        "render jet.p -o tile.png --image dot",
        "render jet.pex -o tile.json --image dot",
        "render jet.plist -o tile.json",
    ],
)
def test_a_command_is_refused(line, capsys):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    before = contents()
    assert execute(line.split()) == 1 and "never overwritten" in capsys.readouterr().err
    assert contents() == before


def parent_of(child):
    return Emitter(burst=1, behaviors=[motes.SubEmitter(child)])


def played(effect):
    return motes.World(engine="numpy").play(effect).emitters[0]


def in_a_copied_world(effect):
    world = motes.World(engine="numpy")
    world.play(effect)
    return copy.deepcopy(world).emitters[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: motes.load("fire.toml"),
        lambda: motes.load("fire.toml", image="dot").copy(),
        lambda: played(motes.load("fire.toml", image="dot")),
        lambda: Document.open("fire.toml").recipe.with_value((0, "params", "image"), "dot").build(),
        lambda: Emitter(image="fire.png"),
        lambda: Emitter(image=["dot", "fire.png"]),
        lambda: Emitter(image=Flipbook("fire.png", columns=2)),
        lambda: Emitter(image=Image.open("fire.png")),
        lambda: Emitter(shape=Mask.from_image("fire.png")),
        lambda: Emitter(behaviors=[motes.Bounce(Mask.from_image("fire.png"))]),
        lambda: Emitter(behaviors=[motes.Kill([Mask.from_image("fire.png"), motes.Circle()])]),
        lambda: pickle.loads(pickle.dumps(motes.load("fire.toml", image="dot"))),
        lambda: in_a_copied_world(Emitter(image="fire.png")),
        lambda: in_a_copied_world(Emitter(shape=Mask.from_image("fire.png"))),
        lambda: in_a_copied_world(motes.load("fire.toml", image="dot")),
        lambda: parent_of(Emitter(image="fire.png")),
    ],
)
def test_an_image_is_kept_however_it_is_used(make):
    effect = make()
    assert_refused(motes.export, effect, "fire.png", **QUICK)
    assert_refused(motes.export, effect, "fire.json", **QUICK)
    assert_refused(motes.save, effect, "fire.png")


def test_the_image_of_a_child_that_a_behaviour_names_is_kept():
    child = Emitter(image="fire.png")

    class Shed(motes.Behavior):
        def update(self, p, dt):
            p.emit(child)

    parent = Emitter(burst=1, behaviors=[Shed()])
    assert_refused(motes.export, parent, "fire.json", **QUICK)
    motes.export(parent, "other.json", **QUICK)
    assert Path("other.png").exists()


def test_the_image_of_a_mask_that_a_behaviour_names_is_kept():
    walls = [Mask.from_image("fire.png", position=(99, 0))]

    class Named(motes.Behavior):
        def update(self, p, dt):
            if walls[0].contains(p.position):
                p.kill()

    class Held(motes.Behavior):
        wall = walls[0]

    for behavior in (Named(), Held()):
        assert_refused(motes.export, Emitter(burst=1, behaviors=[behavior]), "fire.json", **QUICK)


def test_a_file_is_known_by_any_of_its_names(folder, monkeypatch):
    effect = motes.load("fire.toml")
    os.link("fire.png", "hard.png")
    assert_refused(motes.export, effect, "hard.json", **QUICK)
    if sys.platform != "win32":
        Path("soft.toml").symlink_to("fire.png")
        assert_refused(motes.save, effect, "soft.toml")
    if Path("FIRE.PNG").exists():
        assert_refused(motes.export, effect, "FIRE.json", **QUICK)
    (folder / "elsewhere").mkdir()
    monkeypatch.chdir(folder / "elsewhere")
    assert_refused(motes.export, effect, "../fire.json", **QUICK)


@pytest.mark.parametrize("name", ["frames/", "frames/%04d.png"])
def test_no_frame_of_a_sequence_replaces_an_image(name):
    Path("frames").mkdir()
    emitter = Emitter(burst=1, image=shutil.copy("fire.png", "frames/0002.png"))
    assert_refused(motes.export, emitter, name, **QUICK)
    with pytest.warns(RuntimeWarning, match="0002.png and any frames after it"):
        motes.export(emitter, name, fps=20, **QUICK)  # which stops short of it
    assert Path("frames/0002.png").read_bytes() == Path("fire.png").read_bytes()


def test_a_sprite_sheet_and_its_atlas_are_kept():
    frame = {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}
    atlas = {"frames": {"cut": frame}, "meta": {"image": "fire.png"}}
    Path("atlas.json").write_text(json.dumps(atlas))
    Path("other.json").write_text(json.dumps(atlas | {"frames": {"unused": frame}}))
    texture = {"type": "textureSingle", "config": {"texture": "cut"}}
    pixi = {"lifetime": {"min": 1, "max": 1}, "behaviors": [texture]}
    Path("puff.json").write_text(json.dumps(pixi))
    for effect in (motes.load("puff.json"), motes.load("puff.json", image="dot")):
        for name in ("atlas.json", "fire.json", "puff.json"):
            assert_refused(motes.export, effect, name, **QUICK)
    motes.export(motes.load("puff.json"), "other.json", **QUICK)


def test_saving_spares_tables_classes_and_foreign_files_of_any_name(folder):
    np.save("wind.npy", np.zeros((2, 2, 2)))
    Path("kinds.py").write_text("import motes\nclass Moth(motes.Particle): pass")
    lines = "kind = 'Moth'\nbehaviors = [{ type = 'FlowField', field = 'wind.npy' }]"
    Path("moth.toml").write_text(f"format = 1\n[[emitter]]\n{lines}")
    moth = motes.load("moth.toml", kinds=load_kinds("kinds.py"))
    assert_refused(motes.save, moth, "wind.npy")
    assert_refused(motes.save, moth, "kinds.py")
    assert_refused(motes.save, motes.load(edited(folder, "jet.p").rename("jet.fx")), "jet.fx")


@pytest.mark.parametrize("name", ["fire.toml", "fire.fx"])
def test_an_effect_file_can_be_saved_over_itself(name):
    effect = motes.load(Path("fire.toml").rename(name))
    effect.emitters[0].burst = 9
    motes.save(effect, name)
    assert motes.load(name).emitters[0].burst == 9


def test_a_companion_is_written_once_and_never_over_an_origin():
    field = np.random.default_rng(0).random((40, 40, 2))
    motes.save(Emitter(behaviors=[motes.FlowField(field)]), "wind.toml")
    (table,) = Path().glob("wind-*.npy")
    effect, stamp = motes.load("wind.toml"), table.stat().st_ino
    motes.save(effect, "wind.toml")
    assert table.stat().st_ino == stamp
    np.save(table, field * 2)  # by hand, after it was loaded
    assert_refused(motes.save, effect, "wind.toml")


def test_an_unrelated_earlier_export_is_replaced():
    shutil.copy("fire.png", "out.png")
    motes.export(motes.load("fire.toml"), "out.json", **QUICK)
    assert Path("out.png").read_bytes() != Path("fire.png").read_bytes()


def test_the_editor_remembers_origins_through_a_recovery(folder):
    document = Document.open(edited(folder, "jet.plist"))  # whose image is copied, to be square
    document.set((0, "params", "image"), "dot")
    Recovery(folder / "kept").keep(document)
    for each in (document, Recovery(folder / "kept").restore()):
        assert_refused(each.refuse_overwriting, Path("tile.png"))
        assert_refused(motes.export, each.recipe.build(), "tile.json", **QUICK)


@pytest.mark.parametrize("name", ["fire.png", "fire.json"])
@pytest.mark.parametrize("when", [0, 0.02])
def test_a_recording_spares_the_images_of_what_it_plays(name, when):
    pytest.importorskip("pygame")

    class Flash(motes.Sketch):
        size = (16, 16)

        def setup(self):
            brief = Effect(Emitter(burst=1, lifetime=0.02, image="fire.png"))
            self.world.clock.schedule_once(lambda dt: self.world.play(brief), when)

    assert_refused(Flash().record, name, 0.5, fps=4)
