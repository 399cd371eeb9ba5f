"""Muting, menus, other effects' emitters, repainted images, filters, and what is hidden."""

import json
import os

import numpy as np
import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from editor.driver import LEFT
from editor.effects import content, run_python
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

import motes
from motes import Attractor, Canvas, Effect, Emitter, Muted, SubEmitter, Trail, Vec2
from motes.editor.model._operations import bring_in
from motes.editor.model._python import as_python
from motes.editor.widgets._controls import NumberField
from motes.editor.widgets._inspector import TABS
from motes.formats import Recipe


def test_a_behaviour_is_muted_edited_and_unmuted(editor):
    editor.show(Emitter(burst=1, behaviors=[Attractor((90, 0))]))
    preview, rows = editor.session.preview, editor.window.behaviors.rows
    preview.step(10)
    box = rows.visualItemRect(rows.item(0))
    with editor.one_step():
        editor.click(rows.viewport(), (box.right() - 12, box.center().y()))
    editor.type(editor.row("strength").editor.inline, "-500")
    editor.picture()
    assert type(editor.emitter.behaviors[0]) is Muted and preview.emitters[0].particles.x == [0]
    assert content(run_python(as_python(editor.document.recipe))) == content(editor.effect)
    assert "Attractor" not in str([handle.label for handle in editor.viewport.overlay.handles])
    rows.setCurrentRow(0)
    editor.press("M")
    editor.picture()
    assert preview.emitters[0].particles.x < 0


def test_the_behaviour_menu_has_headings_descriptions_and_search(editor):
    editor.press("B")
    menu = QApplication.activePopupWidget()
    assert menu.rows.item(0).text() == "Forces" and all(e.about for e in menu.shown.values())
    QTest.keyClicks(menu.search, "no such thing\r")
    assert not menu.shown and menu.isVisible()
    menu.search.clear()
    with editor.one_step():
        editor.search("curl noise")
    assert type(editor.emitter.behaviors[0]) is motes.Turbulence


def test_emitters_are_brought_in_with_their_children(editor, tmp_path):
    parent = Emitter(name="emitter", burst=2, behaviors=[SubEmitter(Emitter(name="bits"))])
    motes.save(Effect(Emitter(name="unwanted"), parent), tmp_path / "other.toml")
    editor.pick_file(tmp_path / "other.toml")
    with editor.one_step():
        editor.choose(editor.window.emitters.bringer, "a file")
        assert not editor.preview_panel.refusal.text
        editor.search("emitter")
    _, brought, child = editor.effect.emitters
    assert (brought.name, brought.burst, child.name) == ("emitter 2", 2, "bits")
    assert editor.emitter.name == "emitter 2" and brought.behaviors[0].child.name == "bits"
    editor.choose(editor.window.emitters.bringer, "fire")
    editor.search("embers")
    assert content(editor.emitter) == content(motes.preset("fire")["embers"])


def test_emitters_that_collide_with_each_other_are_not_parent_and_child(editor):
    editor.press("Ctrl+D")
    for key in (0, 1):
        editor.session.select(key)
        editor.choose(editor.window.behaviors.adder, "Collide")
        with editor.one_step():
            editor.click(editor.row("others").editor.add)
    first, second = run_python(as_python(editor.document.recipe)).emitters
    assert first.behaviors[0].others == (second,) and second.behaviors[0].others == (first,)
    assert not editor.document.recipe.parents(0) and not editor.session.preview.error
    editor.click(editor.window.emitters.delete)
    assert editor.emitter.behaviors[0].others == ()


def test_a_repainted_image_is_shown_and_is_not_an_edit(open_editor, tmp_path, qtbot):
    image = tmp_path / "art.png"
    Canvas(8, 8, "red").save(image)
    motes.save(Emitter(burst=1, lifetime=99, size=40, image=image), tmp_path / "a.toml")
    editor = open_editor("a.toml")
    editor.type(editor.row("size").editor.inline, "50")
    image.write_bytes(b"half writ")
    editor.window.files.check_images()
    assert editor.picture()[..., 0].max() == 255
    Canvas(8, 8, "lime").save(image)
    os.utime(image, ns=(1, 1))
    qtbot.waitUntil(lambda: editor.picture()[..., 1].max() == 255)
    editor.press("Ctrl+Z")
    assert editor.picture()[..., 1].max() == 255 and not editor.document.modified


def test_a_sub_emitter_shows_its_trigger_and_only_what_acts(editor):
    editor.click(editor.window.emitters.child)
    assert [handle.label for handle in editor.viewport.overlay.handles] == ["emitter"]
    assert not any(editor.row(name).isVisible() for name in ("position", "delay", "loop"))
    with editor.one_step():
        editor.type(editor.row("count").editor.inline, "9")
    editor.choose(editor.row("on").editor.inline, "Contact")
    link = editor.effect.emitters[0].behaviors[0]
    assert (link.count, link.on, editor.session.key) == (9, "contact", 1)
    editor.type(editor.row("burst").editor.inline, "3")
    assert editor.row("position").isVisible() and editor.row("delay").isVisible()


def test_choosing_an_imports_image_gives_what_load_would(open_editor, tmp_path):
    scale = {"start": 0.25, "end": 0.75}
    effect = {"scale": scale, "lifetime": {"min": 1, "max": 1}, "frequency": 0.1, "pos": {}}
    (tmp_path / "flame.json").write_text(json.dumps(effect))
    Canvas(258, 100, "orange").save(tmp_path / "Fire.png")
    editor = open_editor("flame.json")
    notes = editor.preview_panel.notes
    editor.type(editor.row("lifetime").editor.inline, "3")
    assert "names no image" in notes.text and editor.emitter.size(0) == 11
    editor.pick_file(tmp_path / "Fire.png")
    editor.choose(editor.row("image").editor.inline, "Image files...")
    expected = motes.load("flame.json", image="Fire.png").emitters[0]
    expected.lifetime = 3
    assert content(editor.emitter) == content(expected) and editor.emitter.size(0) == 64.5
    assert not notes.isVisible()
    editor.press("Ctrl+Z")
    assert "names no image" in notes.text and editor.emitter.size(0) == 11


def test_filters_are_edited_and_pixel_art_is_enlarged_crisply(editor):
    editor.show(Emitter(burst=1, lifetime=9, size=40, color="orange"))
    inspector, view = editor.window.inspector, editor.viewport
    inspector.tabs.setCurrentIndex(TABS.index("Filters"))
    with editor.one_step():
        editor.choose(inspector.adder, "Pixelate")
    with editor.one_step():
        editor.choose(editor.row("palette").editor.inline, "Ice")
    editor.choose(inspector.adder, "Pixelate")
    assert "only one" in editor.preview_panel.refusal.text
    editor.preview_panel.refusal.say("")
    assert content(run_python(as_python(editor.document.recipe))) == content(editor.effect)
    view.center, view.zoom, view.shows_handles = Vec2(0.3, 0.7), 3.2, False
    editor.picture()
    image = view.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    palette = {
        0xFF000000 | int(c.r) << 16 | int(c.g) << 8 | int(c.b)
        for c in editor.effect.filters[0].palette
    }
    lit = pixels != pixels[0, 0]
    assert lit.any() and set(pixels[lit].tolist()) <= palette
    assert set(np.diff(np.flatnonzero(np.diff(lit.sum(axis=0)))) % 12) == {0}  # 4 px, 3 times over


def test_filters_are_reordered_and_removed(editor):
    editor.show(Emitter(), filters=[motes.Bloom(), motes.Distort()])
    inspector = editor.window.inspector
    inspector.tabs.setCurrentIndex(TABS.index("Filters"))
    for tip, left in (("Apply later", ["Distort", "Bloom"]), ("Remove", ["Bloom"])):
        buttons = inspector.scroller.widget().findChildren(QToolButton)
        with editor.one_step():
            editor.click(next(button for button in buttons if button.accessibleName() == tip))
        assert [type(each).__name__ for each in editor.effect.filters] == left


def test_backdrop_motion_and_seed_are_undone_and_spare_what_can_be_redone(editor, tmp_path):
    Canvas(9, 9, "teal").save(tmp_path / "game.png")
    view, preview = editor.viewport, editor.session.preview
    editor.document.set((0, "rate"), 7)
    editor.press("Ctrl+Z")

    def slide():
        shift = Qt.KeyboardModifier.ShiftModifier
        QTest.mousePress(view, LEFT, shift, QPoint(9, 99))
        for x in (20, 30):
            QTest.mouseEvent(QTest.MouseAction.MouseMove, view, LEFT, shift, QPoint(x, 99))
        QTest.mouseRelease(view, LEFT, shift, QPoint(30, 99))

    def state():
        return view.backdrop, preview.motion, preview.seed

    seen = []
    for action in (
        lambda: editor.preview_panel.use_screenshot(tmp_path / "game.png"),
        slide,
        lambda: editor.choose(editor.preview_panel.motion, "Circle"),
        lambda: editor.drag(editor.timeline.seed, (20, 9), (40, 9), (60, 9)),
    ):
        seen.append(state())
        action()
        assert state() != seen[-1] and not editor.document.modified
    editor.press("Ctrl+Shift+Z")
    assert editor.emitter.rate == 7
    editor.press("Ctrl+Z")
    for earlier in reversed(seen):
        editor.press("Ctrl+Z")
        assert state() == earlier
    assert editor.document.undo_label is None


class Marking(motes.Behavior):
    grid = motes.Param(type=motes.Grid)


def test_a_grid_has_a_handle_and_one_that_is_brought_in_stays_apart(editor):
    def marker(columns):
        return Emitter(
            behaviors=[Marking(grid=motes.Grid(columns, 4, position=(30, 20), name="a"))]
        )

    editor.show(marker(5))
    view = editor.viewport
    editor.drag(view, view.place_of(Vec2(30, 20)), view.place_of(Vec2(50, -10)))
    bring_in(editor.document, Recipe.of(Effect(marker(9))), [0])
    grids = [emitter.behaviors[0].grid for emitter in editor.effect.emitters]
    assert [(grid.columns, grid.position) for grid in grids] == [(5, (50, -10)), (9, (30, 20))]


def test_a_mosaic_can_be_given_each_of_its_tables(editor):
    editor.show(Emitter(behaviors=[motes.Mosaic()]))
    for name in ("frames", "colors", "waits"):
        editor.choose(editor.row(name).button, "Choose one")
    mosaic = editor.emitter.behaviors[0]
    assert mosaic.colors.array.tolist() == [[255, 255, 255]] and mosaic.waits.shape == (1,)


def test_the_pivot_and_a_path_have_handles(editor):
    editor.show(Emitter(rate=9, size=40, image="square"))
    view = editor.viewport

    def drag(start, end):
        with editor.one_step():
            editor.drag(view, view.place_of(Vec2(*start)), view.place_of(Vec2(*end)))

    pad = editor.row("pivot").editor.pad
    with editor.one_step():
        editor.drag(pad, pad.box.center(), pad.box.bottomLeft() + QPointF(2, -1))
    assert editor.emitter.pivot == (0, 1)
    drag((0, -40), (-40, -10))
    assert editor.emitter.pivot == (1, 0.25)
    with editor.one_step():
        editor.click(editor.row("path").editor.switch)
    drag((100, 0), (80, 30))
    assert editor.emitter.path.point_at(1) == (80, 30)
    editor.choose(editor.row("path").editor.form.rows["shape"].editor.picker, "Arc")
    drag((25, 43), (-50, 0))
    drag((25, -43), (50, 0))
    drag((0, 50), (0, 70))
    assert repr(editor.emitter.path.shape) == "Arc(radius=70, start=0, sweep=180)"


def test_no_drag_traces_or_restarts_the_world_until_it_ends(editor, monkeypatch):
    editor.show(Emitter(rate=30, speed=50, trail=Trail(), behaviors=[motes.Flock()]))
    preview, made = editor.session.preview, []
    preview.step(5)
    emitter, kernel_set = preview.emitters[0], motes.particles.KernelSet.__init__

    def noted(*arguments, **keywords):
        made.append(editor.document.is_held)
        kernel_set(*arguments, **keywords)

    monkeypatch.setattr(motes.particles.KernelSet, "__init__", noted)
    for name in ("pivot", "trail", "gravity", "radius"):
        for field in editor.row(name).findChildren(NumberField):
            editor.drag(field, (20, 9), (35, 9), (50, 9), (65, 9))
            editor.picture()
    assert made == [False] and preview.emitters[0] is emitter  # for the trail's segments
    assert content(emitter) == content(editor.emitter)


def test_how_a_file_was_being_viewed_comes_back(open_editor, tmp_path):
    Canvas(9, 9, "teal").save(tmp_path / "game.png")
    editor = open_editor()
    editor.preview_panel.use_screenshot(tmp_path / "game.png")
    editor.choose(editor.preview_panel.motion, "Circle")
    editor.type(editor.timeline.seed, "12")
    editor.session.exports.use(editor.session.exports.of("gif").changed("crop", (1, 2, 3, 4)))
    editor.window.close()
    again = open_editor("blank.toml")
    assert again.viewport.backdrop == editor.viewport.backdrop
    assert (again.session.preview.motion.kind, again.session.preview.seed) == ("circle", 12)
    assert again.session.exports.current == editor.session.exports.current
