"""The large curve editor, gradients, swatches, and copying values."""

import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from editor.driver import LEFT, point
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from motes import Canvas, Circle, Color, Curve, Emitter, Flipbook, Gradient, Range
from motes.editor.widgets import _clipboard


def enlarged(editor, name):
    editor.click(editor.row(name).editor.enlarge)
    QApplication.processEvents()
    return editor.preview_panel.curves.editor


def test_each_segment_has_its_ease_and_keeps_it_through_edits(editor):
    editor.show(Emitter(burst=1, size=Curve(0, 40, 0, seconds=2)))
    large = enlarged(editor, "size")
    graph = large.stops
    assert graph.height() > 150 and not editor.timeline.tracks.isVisible()
    editor.click(graph, QPointF(graph.x_of(0.8), 5))
    with editor.one_step():
        editor.click(large.eases["in"])
    assert editor.emitter.size.ease == ("linear", "in")
    with editor.one_step():
        QTest.mouseDClick(graph, LEFT, pos=point(QPointF(graph.x_of(0.75), graph.plot.bottom())))
    assert editor.emitter.size.ease == ("linear", "in", "in")
    with editor.one_step():
        editor.click(large.reverse)
    reverse = Curve({0: 0, 0.25: 0, 0.5: 40, 1: 0}, seconds=2, ease=["out", "out", "linear"])
    assert editor.emitter.size == reverse
    editor.click(graph, graph.place_of(2), Qt.MouseButton.RightButton)
    assert editor.emitter.size.ease == "out"
    editor.choose(editor.row("size").button, "Constant")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert editor.preview_panel.curves.editor is None and editor.timeline.tracks.isVisible()


def test_a_shape_keeps_the_peak_and_the_span(editor):
    editor.show(Emitter(burst=1, size=Curve(12, 30, seconds=2)))
    with editor.one_step():
        editor.click(enlarged(editor, "size").shapes["Swell"])
    assert editor.emitter.size == Curve(0, 30, 0, seconds=2, ease=["out", "in"])


def test_gradients_and_swatches(editor):
    editor.show(Emitter(burst=1, color=(9, 9, 9, 128)), Emitter(color="teal"))
    row = editor.row("color")
    for chips, color in (
        ("used", Color(0, 128, 128, 128)),
        ("swatches", Color(255, 243, 176, 128)),
    ):
        with editor.one_step():
            editor.click(row.editor.inline)
            popup = QApplication.activePopupWidget()
            editor.click(getattr(popup, chips), getattr(popup, chips).box_of(1).center())
            popup.close()
        assert editor.emitter.color == color
    editor.choose(row.button, "Gradient")
    with editor.one_step():
        editor.click(enlarged(editor, "color").shapes["Blood"])
    assert editor.emitter.color == Gradient("#e8323c", "#5c0a14")


def test_any_value_is_copied_and_pasted(editor):
    size = Range(1, 2) * Curve(0, 9, 0, ease=["in", "step"])
    editor.show(Emitter(size=size, shape=Circle(radius=7), image="star"), Emitter())
    for name in ("size", "shape", "image"):
        editor.session.select(0)
        editor.row(name).copy()
        editor.session.select(1)
        with editor.one_step():
            editor.row(name).paste()
    assert (editor.emitter.size, editor.emitter.shape.radius) == (size, 7)
    editor.choose(editor.row("size").button, "Copy")
    assert eval(QApplication.clipboard().text()) == size
    _clipboard._copied.clear()  # as in another editor
    editor.choose(editor.row("spin").button, "Paste")
    assert editor.emitter.spin == size
    editor.choose(editor.row("speed").button, "Paste")
    assert "cannot follow a curve" in editor.preview_panel.refusal.text
    QApplication.clipboard().setText(" gold\n")
    editor.choose(editor.row("color").button, "Paste")
    assert editor.emitter.color == Color(255, 215, 0)


@pytest.mark.parametrize("name", ["size", "height", "frame"])
def test_giving_an_unset_value_a_form_keeps_the_picture(editor, tmp_path, name):
    sheet = Canvas(512, 64, "red").to_array()
    sheet[:, 256:, 1] = 255
    size = Curve(90, 200) if name == "height" else None
    editor.show(Emitter(burst=1, image=Flipbook(sheet, columns=2), size=size))
    editor.session.preview.step(45)
    before = editor.picture()
    editor.choose(editor.row(name).button, "Curve")
    assert isinstance(getattr(editor.emitter, name), Curve)
    assert (editor.picture() == before).all() and (before[..., 1] == 255).sum() > 5000


def test_a_curve_that_starts_from_nothing_does_not_become_nothing(editor):
    editor.show(Emitter(size=Curve(0, 40, 0), alpha=Curve(0, 1, 0), shape=Circle((5, 5), 33)))
    editor.choose(editor.row("size").button, "Constant")
    editor.choose(editor.row("alpha").button, "Random range")
    editor.choose(editor.row("shape").editor.picker, "Arc")
    assert (editor.emitter.size, editor.emitter.alpha) == (20, Range(0, 1))
    assert repr(editor.emitter.shape) == "Arc(center=(5, 5), radius=33)"
