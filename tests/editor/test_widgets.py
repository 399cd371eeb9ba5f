"""Editing through the real controls."""

import numpy as np
import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from editor.driver import LEFT, point
from editor.effects import KINDS, columns, content, intricate, played
from formats.support import CORPUS
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTableView

import motes
from motes import Choice, Curve, Effect, Emitter, Gradient, Range, Vec2
from motes.editor.model._document import Document
from motes.editor.widgets._controls import NumberField
from motes.editor.widgets._inspector import TABS, sections_for
from motes.formats import Recipe
from motes.params import params_of
from motes.particles._settings import Settings


def show(editor, effect):
    editor.session.open(Document(Recipe.of(effect)))


def test_a_slider_drag_is_one_undo_step_and_stops_at_the_limit(editor):
    field = editor.row("rate").editor.inline
    editor.drag(field, (50, 10), (60, 10), (80, 10), (110, 10))
    assert editor.emitter.rate == 110
    editor.drag(field, (50, 10), (0, 10), (-900, 10))
    assert editor.emitter.rate == 0
    editor.press("Ctrl+Z")
    editor.press("Ctrl+Z")
    assert editor.emitter.rate == field.number == 60 and not editor.window.isWindowModified()
    editor.press("Ctrl+Shift+Z")
    assert editor.emitter.rate == 110 and editor.window.isWindowModified()


@pytest.mark.parametrize(
    ("text", "cause"), [("-3", "at least 0"), ("lots", "not a number"), ("nan", "finite")]
)
def test_bad_typing_is_explained_and_changes_nothing(editor, text, cause):
    field = editor.row("rate").editor.inline
    editor.type(field, text)
    assert cause in editor.preview_panel.refusal.text and editor.preview_panel.refusal.isVisible()
    assert field.text() == "60" and not editor.document.modified
    editor.type(field, "12,5 /s")
    assert editor.emitter.rate == 12.5 and not editor.preview_panel.refusal.isVisible()


def test_arrow_keys_nudge_and_undo_selects_what_it_changes(editor):
    field = editor.row("rate").editor.inline
    editor.click(field)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up):
        QTest.keyClick(field, key)
    editor.press("Ctrl+Z")
    assert editor.emitter.rate == 62
    editor.press("Ctrl+Shift+N")
    editor.type(editor.row("rate").editor.inline, "5")
    editor.session.select(0)
    editor.press("Ctrl+Z")
    assert (editor.emitter.name, editor.emitter.rate) == ("emitter 2", 60)


def test_shortcut_keys_do_not_fire_while_typing(editor):
    editor.type(editor.row("lifetime").editor.inline, "0.5 ")
    assert editor.emitter.lifetime == 0.5 and editor.session.preview.playing


def test_switching_between_constant_range_and_curve(editor):
    row = editor.row("size")
    editor.choose(row.editor.inline, "Constant")
    editor.type(row.editor.inline, "8")
    editor.choose(row.button, "Random range")
    editor.type(row.editor.fields[1], "14")
    assert editor.emitter.size == Range(6, 14)
    editor.choose(row.button, "Curve")
    editor.choose(row.editor.stop.button, "Random range")
    editor.choose(row.editor.ease, "Smooth")
    assert editor.emitter.size == Curve(Range(7.5, 12.5), 10, ease="smooth")
    editor.choose(row.button, "Reset")
    assert editor.emitter.size is None
    editor.choose(editor.row("rate").button, "Curve")
    assert editor.emitter.rate == Curve(60, 60, seconds=2)
    editor.choose(editor.row("rate").button, "Product of two")
    assert editor.emitter.rate == Curve(60, 60, seconds=2) * Curve(1, 1, seconds=2)


def test_curve_stops_are_added_dragged_and_removed(editor):
    graph = editor.row("alpha").editor.stops
    QTest.mouseDClick(graph, LEFT, pos=point(QPointF(graph.x_of(0.25), graph.plot.center().y())))
    assert editor.emitter.alpha == Curve({0: 1, 0.25: 0.5, 1: 0})
    editor.drag(
        graph, graph.place_of(1), QPointF(graph.x_of(0.4), 20), QPointF(graph.x_of(0.6), -50)
    )
    assert editor.emitter.alpha == Curve({0: 1, 0.6: 1, 1: 0})
    editor.drag(graph, graph.place_of(0), QPointF(graph.x_of(0.8), graph.place_of(0).y()))
    assert editor.emitter.alpha == Curve({0.6: 1, 0.8: 1, 1: 0}) and graph.selected == 1
    editor.click(graph, graph.place_of(0), Qt.MouseButton.RightButton)
    assert editor.emitter.alpha == Curve({0.8: 1, 1: 0})
    for _ in range(3):
        editor.press("Ctrl+Z")
    assert editor.emitter.alpha == Curve({0: 1, 0.25: 0.5, 1: 0})


def test_a_gradient_stop_is_coloured_live_as_one_step_or_cancelled(editor):
    row = editor.row("color")
    editor.choose(row.button, "Gradient")
    bar = row.editor.stops
    editor.drag(bar, bar.place_of(1), QPointF(bar.x_of(0.5), 0))
    for ending, typed in ((Qt.Key.Key_Return, "ff0000"), (Qt.Key.Key_Escape, "lime")):
        editor.click(row.editor.stop.editor.inline)
        popup = QApplication.activePopupWidget()
        editor.click(popup.shades, popup.shades.patch.topRight())
        editor.drag(popup.hues, (9, 9), QPointF(popup.hues.patch.center()))
        assert editor.emitter.color == Gradient({0: "white", 0.5: "cyan"})
        QTest.keyClicks(popup.text, "blurple\r")
        assert "not a colour" in popup.problem.text() and popup.isVisible()
        popup.text.selectAll()
        QTest.keyClicks(popup.text, typed)
        QTest.keyClick(popup.text, ending)
    assert editor.emitter.color == Gradient({0: "white", 0.5: "red"})
    editor.press("Ctrl+Z")
    assert editor.emitter.color == Gradient({0: "white", 0.5: "white"})


def test_choices_and_lists_grow_and_shrink(editor):
    row = editor.row("speed")
    editor.choose(row.button, "Random choice")
    editor.click(row.editor.add)
    editor.type(row.editor.rows[2].editor.inline, "7")
    editor.type(row.editor.rows[2].lead, "3")
    editor.choose(row.editor.rows[0].button, "Remove")
    assert editor.emitter.speed == Choice(140, 7, weights=[1, 3])
    bursts = editor.row("bursts").editor
    for _ in range(14):
        editor.click(bursts.add)
    editor.type(bursts.rows[1].editor.form.rows["count"].editor.inline, "99")
    assert [burst.count for burst in editor.emitter.bursts] == [10] * 13 + [99]


def test_images_flipbooks_and_tables(editor, tmp_path):
    motes.Canvas(64, 16, "red").save(tmp_path / "sheet.png")
    row = editor.row("image")
    editor.choose(row.editor.inline, "Star")
    assert editor.emitter.image.source == "star"
    editor.pick_file(tmp_path / "sheet.png")
    editor.choose(row.editor.inline, "Image files...")
    editor.choose(row.editor.inline, "Make a flipbook")
    editor.type(row.editor.form.rows["columns"].editor.inline, "4")
    editor.window.grab()
    assert editor.emitter.params._sprite.frames.shape == (4, 16, 16, 4)
    shape = editor.row("shape").editor
    editor.choose(shape.picker, "Polyline")
    editor.choose(shape.form.rows["points"].editor.inline, "Edit entries...")
    cells = editor.window.findChild(QTableView).model()
    cells.setData(cells.index(1, 1), "33")
    assert list(editor.emitter.shape.points) == [[-80, 20], [0, 33], [80, 20]]
    editor.choose(shape.form.rows["points"].editor.inline, "Repeat the last row")
    assert editor.emitter.shape.points.shape == (4, 2)
    editor.choose(shape.picker, "From an image...")
    assert editor.emitter.shape.tiles.shape == (16, 64)


def test_every_parameter_has_exactly_one_row():
    recipe = Recipe.of(intricate())
    emitter, sections = recipe.emitters[1], [sections_for(tab, recipe, 1) for tab in TABS]
    rows = [(each.address[1:], name) for tab in sections for each in tab for name in each.names]
    own = {name for name, param in params_of(Settings).items() if param.type is not object}
    expected = {((), name) for name in own - {"name", "params", "behaviors"}}
    expected |= {(("params",), name) for name in params_of(motes.StandardParticle)}
    for index, node in enumerate(emitter["behaviors"]):
        expected |= {(("behaviors", index), name) for name in params_of(node.cls)}
    assert sorted(rows) == sorted(expected)


def imported(name):
    return pytest.param(
        name, marks=pytest.mark.skipif(not CORPUS.is_dir(), reason="there is no corpus")
    )


@pytest.mark.parametrize("name", [None, imported("flame.p"), imported("sun.pex")])
def test_looking_at_every_control_changes_nothing(editor, name):
    effect = intricate() if name is None else Document.open(next(CORPUS.rglob(name))).recipe.build()
    show(editor, effect)
    for key in editor.document.recipe.emitters:
        editor.session.select(key)
        for tab in range(len(TABS)):
            editor.window.inspector.tabs.setCurrentIndex(tab)
            page = editor.window.inspector.scroller.widget()
            page.grab()
            assert "Set in code" not in [label.text() for label in page.findChildren(QLabel)]
            for field in page.findChildren(NumberField):
                editor.type(field, "")
    assert editor.document.undo_label is None and content(editor.effect) == content(effect)


def test_a_deep_edit_changes_only_itself(editor):
    def size(last):
        return Range(Curve(1 / 3, 9), Curve({0: Range(3, last), 1 / 7: 12})) * 1.0000001

    show(editor, Effect(Emitter(size=size(4))))
    upper = editor.row("size").editor.rows[0].editor.rows[1]
    editor.type(upper.editor.stop.editor.fields[1], "5")
    assert editor.emitter.size == size(5)


def test_a_list_of_shapes_is_shown_played_and_edited(editor):
    shapes = [motes.Rect(0, 50, 9, 9), motes.Circle((0, 90), 5)]
    behaviors = [motes.Bounce(shapes), motes.Seek(shapes, turn_rate=90)]
    show(editor, Effect(Emitter(burst=1, behaviors=behaviors)))
    things = editor.row("target").editor.form.rows["things"].editor
    things.commit(things.lengthened())
    editor.picture()
    assert [len(each) for each in (editor.emitter.behaviors[1].target, shapes)] == [3, 2]
    assert len(editor.emitter.behaviors[0].shape) == 2


def test_the_emitter_list(editor):
    panel = editor.window.emitters
    editor.click(panel.adder)
    editor.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "smoke\r")
    QApplication.processEvents()
    editor.press("Ctrl+D")
    editor.click(panel.up)
    editor.click(panel.child)
    assert [e.name for e in editor.effect.emitters] == [
        "emitter",
        "smoke 2",
        "smoke 2 child",
        "smoke",
    ]
    QTest.keyClick(panel.rows, Qt.Key.Key_Delete)
    assert [len(e.behaviors) for e in editor.effect.emitters] == [0, 0, 0]
    for _ in range(4):
        editor.click(panel.delete)
    assert editor.effect.emitters == () and editor.picture().max() < 60


def test_the_behaviour_list(editor):
    panel = editor.window.behaviors
    for name in ("Vortex", "MaxSpeed", "Seek"):
        editor.choose(panel.adder, name)
    editor.click(panel.up)
    editor.type(editor.row("acceleration").editor.inline, "5")
    panel.rows.setCurrentRow(0)
    editor.click(panel.delete)
    seek, limit = editor.emitter.behaviors
    assert (seek.acceleration, type(limit)) == (5, motes.MaxSpeed)


def test_solo_and_hide_change_the_picture_and_not_the_file(editor):
    def dot(x, color):
        return Emitter(position=(x, 0), burst=1, size=30, color=color)

    show(editor, Effect(dot(-40, "red"), dot(0, "lime"), dot(40, "blue")))
    rows = editor.window.emitters.rows

    def lit_after_clicking(row, from_right):
        box = rows.visualItemRect(rows.item(row))
        editor.click(rows.viewport(), (box.right() - from_right, box.center().y()))
        return list(editor.picture().max(axis=(0, 1)) > 200)

    assert lit_after_clicking(0, 12) == [False, True, True]
    assert lit_after_clicking(2, 36) == [False, False, True]
    assert lit_after_clicking(2, 36) == [False, True, True]
    assert not editor.document.modified and all(e.visible for e in editor.effect.emitters)


@pytest.mark.parametrize("y_up", [False, True])
def test_the_emitter_and_its_shape_follow_the_pointer(editor, y_up):
    show(editor, Effect(Emitter(burst=1, size=9, shape=motes.Circle((0, 30), 0)), y_up=y_up))
    view, sign = editor.viewport, -1 if y_up else 1
    editor.session.preview.playing = False
    view.zoom_by(2)
    start = view.place_of(Vec2(0, 0))
    editor.drag(view, start, start + QPointF(5, 5), start + QPointF(40, -20))
    assert editor.emitter.position == (20, -10 * sign)
    center = view.place_of(Vec2(20, 30 - 10 * sign))
    assert editor.picture()[round(center.y()), round(center.x())].min() > 200
    editor.drag(view, center, center + QPointF(30, 0))
    assert editor.emitter.shape.radius == 15
    editor.press("Ctrl+Z")
    editor.press("Ctrl+Z")
    assert not editor.document.modified


def test_panning_zooming_and_backgrounds(editor, tmp_path):
    view = editor.viewport
    before = view.place_of(Vec2(0, 0))
    editor.drag(view, (5, 5), (35, 25))
    assert view.place_of(Vec2(0, 0)) == before + QPointF(30, 20)
    anchor = view.place_of(Vec2(50, 50))
    view.zoom_by(3, anchor)
    assert view.place_of(Vec2(50, 50)) == anchor and not editor.document.modified
    editor.choose(editor.preview_panel.background, "Grey")
    assert list(np.median(editor.picture(), axis=(0, 1))) == [91, 96, 107]
    editor.choose(editor.preview_panel.background, "Day")
    day = editor.picture()
    assert day[0, 0, 2] > day[0, 0, 0] + 100 and 0.02 < (day.min(axis=2) > 225).mean() < 0.3
    motes.Canvas(900, 900, (9, 80, 7)).save(tmp_path / "game.png")
    editor.pick_file(tmp_path / "game.png")
    editor.choose(editor.preview_panel.background, "A screenshot of your game...")
    assert list(editor.picture()[0, 0]) == [9, 80, 7]


def test_a_typed_number_is_in_the_next_picture(editor):
    show(editor, Effect(Emitter(burst=1, lifetime=9, image="square", size=10)))
    editor.session.preview.step(30)
    editor.type(editor.row("size").editor.inline, "40")
    assert (editor.picture()[..., 0] > 128).sum() == pytest.approx(1600, rel=0.1)
    assert editor.session.preview.time == 0.5


def test_the_timeline(editor):
    timeline, preview = editor.timeline, editor.session.preview
    editor.press("Space")
    editor.type(timeline.seed, "5")
    editor.type(timeline.length, "2")
    editor.drag(
        timeline.ruler, *(QPointF(timeline.ruler.scale.x_of(t), 9) for t in (0.2, 1.8, 0.5))
    )
    editor.press(".")
    editor.press(".")
    editor.press(",")
    assert not preview.playing
    assert columns(preview.emitters.values()) == played(editor.effect, 31, seed=5)[0]
    editor.choose(timeline.speed, "0.25\N{MULTIPLICATION SIGN}")
    editor.press("L")
    editor.press("Home")
    assert (preview.speed, preview.looping, preview.time) == (0.25, False, 0)


def test_a_users_kind_gets_controls_reloads_and_survives_its_errors(open_editor, tmp_path, qtbot):
    kinds = tmp_path / "my_kinds.py"
    kinds.write_text(KINDS)
    editor = open_editor(kinds=kinds)
    editor.row("lifetime")
    editor.choose(editor.window.inspector.kind, "Firefly")
    editor.choose(editor.window.behaviors.adder, "Wind")
    row = editor.row("wobble")
    assert "px/s, at least 0, at most 90" in row.help and "&lt;b&gt;drift" in row.lead.toolTip()
    editor.type(row.editor.inline, "75")

    kinds.write_text(KINDS + "\nundefined_name\n")
    qtbot.waitUntil(editor.preview_panel.kinds_error.isVisible)
    line = KINDS.count("\n") + 2
    assert f"my_kinds.py, line {line}: NameError" in editor.preview_panel.kinds_error.text
    editor.session.preview.seek(0.5)
    assert editor.session.preview.count() == 30

    kinds.write_text(KINDS.replace("self.wobble * dt", "self.wobbel * dt"))
    qtbot.waitUntil(lambda: not editor.preview_panel.kinds_error.isVisible())
    editor.preview_panel.tick()
    assert "wobbel" in editor.preview_panel.run_error.text

    kinds.write_text(KINDS.replace("    wobble =", "    shy = Param(True)\n    wobble ="))
    qtbot.waitUntil(lambda: not editor.session.preview.error)
    editor.click(editor.row("shy").editor.switch)
    assert (editor.emitter.shy, editor.emitter.wobble) == (False, 75)
    assert editor.session.preview.count() == 30
