"""The document model, without Qt."""

import subprocess
import sys
import warnings

import numpy as np
import pytest
from editor.effects import KINDS, content, every_source, intricate, played, run_python
from formats.support import CORPUS

import motes
from motes import Curve, Effect, Emitter, Param, Range, StandardParticle, SubEmitter
from motes._kinds_file import load_kinds
from motes.editor.model import _operations as operations
from motes.editor.model._catalog import classes_for, classes_in, new_node
from motes.editor.model._document import MAX_UNDO, Document
from motes.editor.model._python import as_python
from motes.editor.model._quantities import Slot
from motes.editor.model._recovery import Recovery
from motes.formats import Recipe
from motes.params import Ref
from motes.params._mixes import Sum
from motes.particles import Settings

RATE, SIZE = (0, "rate"), (0, "params", "size")


@pytest.fixture
def document():
    return Document(operations.blank())


def names(document):
    return [node["name"] for node in document.recipe.emitters.values()]


def test_the_model_imports_no_qt():
    code = """
import importlib, pkgutil, sys, motes.editor.model as model
modules = [found.name for found in pkgutil.iter_modules(model.__path__, "motes.editor.model.")]
assert len(list(map(importlib.import_module, modules))) > 5
assert not [name for name in sys.modules if name.startswith(("PySide", "shiboken"))]
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_undo_and_redo_walk_the_history(document):
    document.set(RATE, 10)
    document.set(SIZE, Curve(1, 5))
    assert document.undo_label == "Change size"
    document.undo()
    assert (document.recipe[RATE], document.recipe[SIZE]) == (10, None)
    document.undo()
    document.undo()
    assert document.recipe[RATE] == 60 and not document.modified and document.undo_label is None
    document.redo()
    document.set(RATE, 11)
    assert document.redo_label is None and document.recipe[SIZE] is None


def test_a_drag_is_one_step_and_one_that_comes_back_is_none(document):
    for rates, steps in (([1, 2, 60], 0), ([1, 2, 3], 1), ([4, 3, 5], 2)):
        document.hold(True)
        for rate in rates:
            document.set(RATE, rate)
        document.hold(False)
        assert document._at == steps
    document.undo()
    assert document.recipe[RATE] == 3


def test_the_history_is_bounded(document):
    for rate in range(MAX_UNDO + 5):
        document.set(RATE, rate + 100)
    while document.undo_label:
        document.undo()
    assert document.recipe[RATE] == 104


@pytest.mark.parametrize(
    ("address", "value", "cause"),
    [
        ((0, "params", "alpha"), 255, "at most 1"),
        (RATE, float("nan"), "finite"),
        ((0, "params", "lifetime"), None, "no life for the curve in alpha"),
        (RATE, Curve(1, 2), "needs a duration"),
    ],
)
def test_a_refused_edit_changes_nothing(document, address, value, cause):
    before = document.recipe
    with pytest.raises(ValueError, match=cause):
        document.set(address, value)
    assert document.recipe is before and document.undo_label is None


def test_an_edit_leaves_every_other_value_alone():
    effect = intricate()
    document = Document(Recipe.of(effect))
    document.set((1, "behaviors", 4, "shape", "a"), (1, 2))
    effect.emitters[1].behaviors[4].shape.a = (1, 2)
    assert content(document.recipe.build()) == content(effect)


def test_emitters_are_added_duplicated_renamed_reordered_and_removed(document):
    second = operations.add_emitter(document)
    operations.rename_emitter(document, 0, " fire ")
    twin = operations.duplicate_emitter(document, 0)
    assert names(document) == ["fire", "fire 2", "emitter 2"]
    document.set((twin, "rate"), 5)
    operations.move_emitter(document, 0, 2)
    operations.remove_emitter(document, second)
    assert [(e.name, e.rate) for e in document.recipe.build().emitters] == [
        ("fire 2", 5),
        ("fire", 60),
    ]
    with pytest.raises(ValueError, match="already named 'fire'"):
        operations.rename_emitter(document, twin, "fire")
    for _ in range(6):
        document.undo()
    assert document.recipe == operations.blank()


def test_sub_emitters_refuse_cycles_and_take_their_links_with_them(document):
    child = operations.add_sub_emitter(document, 0)
    parent, built = document.recipe.build().emitters
    assert parent.behaviors[0].child is built
    with pytest.raises(ValueError, match=r"cycle.*emitter -> emitter child -> emitter"):
        document.set((child, "behaviors"), (new_node(SubEmitter, 0),))
    operations.remove_emitter(document, child)
    assert document.recipe[0, "behaviors"] == ()
    document.undo()
    assert document.recipe[0, "behaviors", 0, "child"] == Ref(child)


def test_every_offered_class_makes_something_that_runs(document):
    behaviors, shapes = classes_for(motes.Behavior), classes_in(Slot.of(Settings.shape))
    assert motes.Targets in classes_in(Slot.of(motes.Bounce.shape))
    assert classes_in(Slot.of(motes.Targets.things).inner) == shapes
    assert motes.Turbulence in behaviors and motes.Particle not in behaviors and len(shapes) >= 7
    for cls in behaviors:
        operations.add_behavior(document, 0, cls)
        assert played(document.recipe.build(), 3, engine="numpy")[1] > 0, cls
        document.undo()
    for cls in shapes:
        document.set((0, "shape"), new_node(cls))
        assert played(document.recipe.build(), 3, engine="numpy")[1] > 0, cls


def test_along_normal_zeroes_only_an_untouched_angle():
    for angle, expected in (({}, 0), ({"angle": 30}, 30)):
        document = Document(Recipe.of(Effect(Emitter(**angle))))
        operations.set_parameter(document, (0,), "along_normal", True)
        assert document.recipe[0, "params", "angle"] == expected


@pytest.mark.parametrize("source", every_source())
def test_everything_opens_saves_and_copies_without_change(source, tmp_path):
    document = Document.open(source)
    document.save(tmp_path / "saved.toml")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", motes.EffectWarning)
        original = motes.preset(source) if isinstance(source, str) else motes.load(source)
        saved = motes.load(tmp_path / "saved.toml")
    copied = run_python(as_python(document.recipe))
    assert content(saved) == content(original) == content(copied)


def test_python_for_nested_values_unsaved_images_and_big_tables():
    effect = intricate()
    code = as_python(Recipe.of(effect))
    copied, count = played(run_python(code), 50, engine="numpy")
    assert count > 20 and copied == played(effect, 50, engine="numpy")[0]
    assert content(run_python(code)) == content(effect)
    assert max(map(len, code.splitlines())) <= 100 and "motes._" not in code


def test_python_reads_as_a_person_would_write_it():
    effect = Effect(Emitter(name="My sparks", rate=5, color="red", alpha=Curve(1, 0)))
    assert as_python(Recipe.of(effect)) == (
        "from motes import Curve, Effect, Emitter\n\n"
        'my_sparks = Emitter(name="My sparks", rate=5, color="#ff0000", alpha=Curve(1, 0))\n\n'
        "effect = Effect(my_sparks)\n"
    )


@pytest.mark.parametrize("name", ["effect", "1st", "火", 'a"); raise SystemExit #', "\n'\"", "len"])
def test_python_keeps_any_name_as_text(name):
    effect = Effect(Emitter(name=name), Emitter(name=name, speed=Sum(1.0, Range(0, 1))))
    assert content(run_python(as_python(Recipe.of(effect)))) == content(effect)


@pytest.mark.parametrize("stem", ["glade", "my-glade"])
def test_python_imports_the_users_kinds(stem, tmp_path, monkeypatch):
    (tmp_path / f"{stem}.py").write_text(
        KINDS + "\n\nclass Late(Firefly):\n    delay = Param(3.0)\n"
    )
    monkeypatch.setattr(sys, "path", list(sys.path))
    _, wind, late = load_kinds(tmp_path / f"{stem}.py")
    emitter = Emitter(late, delay=4, wobble=7, behaviors=[wind(3)])
    emitter.settings.delay = 0.5
    code = as_python(Recipe.of(Effect(emitter)))
    assert ("from glade import Late, Wind" in code) == (stem == "glade")
    assert content(run_python(code)) == content(Effect(emitter))
    del sys.modules[stem]


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus is absent")
def test_an_imported_file_is_never_overwritten(tmp_path):
    source = tmp_path / "fire.pex"
    source.write_bytes(before := next(CORPUS.rglob("fire.pex")).read_bytes())
    (tmp_path / "link.toml").symlink_to(source)
    document = Document.open(source)
    assert document.path is None and document.notes
    for path in (source, tmp_path / "link.toml"):
        with pytest.raises(ValueError, match="never overwritten"):
            document.save(path)
    assert source.read_bytes() == before


def test_saving_and_undoing_track_what_is_modified(document, tmp_path):
    document.set(RATE, 5)
    with pytest.raises(OSError):
        document.save(tmp_path / "missing" / "a.toml")
    assert document.modified and document.path is None
    document.save(tmp_path / "a.toml")
    assert not document.modified
    document.undo()
    assert document.modified
    document.redo()
    assert not document.modified


def firefly(**declarations):
    return type("Firefly", (StandardParticle,), declarations)


def test_new_kinds_replace_old_ones_through_the_whole_history():
    old, new = (
        firefly(wobble=Param(1.0), hum=Param(2.0)),
        firefly(wobble=Param(1.0), hum=Param(3.0)),
    )
    document = Document(Recipe.of(Effect(Emitter(old, wobble=5))), [old])
    document.set(RATE, 9)
    document.use_kinds([new])
    document.undo()
    (emitter,) = document.recipe.build().emitters
    assert (emitter.kind, emitter.wobble, emitter.hum) == (new, 5, 3)
    assert not document.modified


def test_a_value_outlives_its_parameter_and_a_bad_reload_changes_nothing():
    kind = firefly(wobble=Param(1.0))
    document = Document(Recipe.of(Effect(Emitter(kind, wobble=5))), [kind])
    document.use_kinds([firefly()])
    document.use_kinds([kind])
    for kinds, cause in (
        ([], "no longer defined"),
        ([firefly(wobble=Param(1.0, max=2))], "at most"),
    ):
        with pytest.raises(ValueError, match=cause):
            document.use_kinds(kinds)
    (emitter,) = document.recipe.build().emitters
    assert (emitter.kind, emitter.wobble, document.kinds) == (kind, 5, (kind,))


def test_recovered_work_outlives_its_folder(tmp_path):
    document, recovery = Document(Recipe.of(intricate())), Recovery(tmp_path / "kept")
    document.save(tmp_path / "mine.toml")
    recovery.keep(document)
    assert not recovery.has_work
    document.set((0, "params", "image"), ["dot", np.full((4, 4, 4), 99, np.uint8)])
    recovery.keep(document)
    restored = Recovery(tmp_path / "kept").restore()
    recovery.discard()
    assert restored.modified and restored.path == tmp_path / "mine.toml"
    restored.save(restored.path)
    assert content(motes.load(restored.path)) == content(document.recipe.build())
