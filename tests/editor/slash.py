"""A sword slash, made from Blank and exported, with mouse and keys alone.

    xvfb-run -a -s "-screen 0 1280x720x24" python tests/editor/slash.py [FOLDER]

It writes slash.toml, a sheet and a video in the present folder, and screenshots in FOLDER.
`6-sheet.png` is the manual's picture of the export dialog.
"""

from by_hand import run
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from motes import Vec2
from motes.editor.model._tracks import tracks_of


def drag_handle(hand, label, to):
    view = hand.window.preview_panel.viewport
    handle = hand.see(lambda: next(h for h in view.overlay.handles if label in h.label))
    hand.drag(view, lambda: view.place_of(handle.point), lambda: view.place_of(Vec2(*to)))


def drag_track(hand, start, end, shown=lambda: None):
    session, tracks = hand.window.session, hand.window.preview_panel.timeline.tracks
    ends = (lambda time=time: tracks.place_of(session.key, time) for time in (start, end))
    hand.drag(tracks, *ends, shown)


def end_of_life(hand):
    session = hand.window.session
    return hand.see(lambda: tracks_of(session.document.recipe)[session.key].edges[-1].time)


def scrub(hand, seconds):
    ruler = hand.window.preview_panel.timeline.ruler
    hand.click(ruler, lambda: QPointF(ruler.scale.x_of(seconds), 10))


def rename(hand, name):
    hand.press("F2")
    hand.write(name)


def set_stop(hand, curve, size):
    hand.type(curve.stop.editor.inline, size)


def draw_the_blade(hand):
    panel = hand.window.preview_panel
    hand.press("space")
    rename(hand, "blade")
    hand.type(hand.row("Emitter", "rate").editor.inline, 500)
    hand.click(hand.row("Emitter", "path").editor.switch)
    hand.choose(hand.row("Emitter", "path", "shape").editor.picker, "Arc")
    hand.choose(hand.row("Motion", "speed").button, "Reset")
    hand.type(hand.row("Motion", "lifetime").editor.inline, 0.26)
    drag_track(hand, 1, 0.16)
    hand.choose(hand.row("Look", "alpha").button, "Reset")
    hand.choose(hand.row("Look", "image").editor.inline, "Disc")
    hand.click(hand.row("Look", "ribbon").editor.switch)
    hand.tab(hand.window.inspector.tabs, "Emitter")
    hand.press("f")
    hand.choose(panel.zoom, "200%")
    drag_handle(hand, "radius", (70, 0))
    drag_handle(hand, "start", (-35, -61))
    drag_handle(hand, "Arc: sweep", (-12, 69))
    scrub(hand, 0.15)
    hand.press("f")
    hand.photograph("2-arc")


def shape_the_blade(hand):
    curves = hand.window.preview_panel.curves
    hand.choose(hand.row("Look", "size").editor.inline, "Curve")
    set_stop(hand, hand.row("Look", "size").editor, 30)
    hand.click(hand.row("Look", "size").editor.enlarge)
    hand.click(curves.editor.shapes["Pop"])
    graph = curves.editor.stops
    hand.click(graph, lambda: QPointF(graph.x_of(0.6), 20))
    hand.click(curves.editor.eases["smooth"])
    hand.press("f")
    hand.photograph("3-curve")
    hand.choose(hand.row("Look", "color").button, "Gradient")
    hand.click(hand.row("Look", "color").editor.enlarge)
    hand.click(curves.editor.shapes["Ice"])
    hand.click(curves.editor.stop.editor.inline)
    hand.photograph("3-gradient")
    hand.write("c4f2ff")
    hand.click(curves.dismiss)
    hand.choose(hand.row("Motion", "lifetime").button, "Per cycle")  # so that the tips go first
    life = hand.row("Motion", "lifetime").editor.rows[0]
    hand.choose(life.button, "Curve")
    hand.choose(life.editor.ease, "Swell")


def add_layer(hand, name, color, size):
    hand.press("ctrl+d")
    rename(hand, name)
    hand.choose(hand.row("Look", "color").button, "Constant")
    hand.click(hand.row("Look", "color").editor.inline)
    hand.write(color)
    curve = hand.row("Look", "size").editor
    hand.click(curve.stops, lambda: curve.stops.place_of(1))
    set_stop(hand, curve, size)


def add_the_layers(hand):
    add_layer(hand, "edge", "white", 14)
    drag_track(hand, end_of_life(hand), 0.32)
    add_layer(hand, "wake", "2a449c", 42)
    for _ in range(2):
        hand.click(hand.window.emitters.up)
    drag_track(hand, end_of_life(hand), 0.44)
    drag_track(hand, 0.08, 0.095)


def add_the_sparks(hand):
    hand.press("ctrl+shift+n")
    rename(hand, "sparks")
    hand.type(hand.row("Emitter", "rate").editor.inline, 0)
    hand.type(hand.row("Emitter", "burst").editor.inline, 12)
    hand.type(hand.row("Motion", "lifetime").editor.inline, 0.3)
    for name, ends in (("angle", (-30, 110)), ("speed", (200, 640))):
        for field, number in zip(hand.row("Motion", name).editor.fields, ends, strict=True):
            hand.type(field, number)
    hand.type(hand.row("Motion", "drag").editor.inline, 7)
    hand.choose(hand.row("Look", "image").editor.inline, "Disc")
    hand.point(hand.row("Look", "alpha").lead)
    hand.press("ctrl+c")
    hand.point(hand.row("Look", "size").lead)
    hand.press("ctrl+v")
    set_stop(hand, hand.row("Look", "size").editor, 5)
    hand.choose(hand.row("Look", "alpha").button, "Reset")
    hand.click(hand.row("Look", "color").editor.inline)
    hand.write("ffd23c")
    drag_handle(hand, "sparks", (66, 20))
    hand.press("b")
    hand.photograph("4-behaviours")
    hand.write("stret")
    drag_track(hand, 0, 0.09, lambda: hand.photograph("4-dragging"))
    scrub(hand, 0.15)
    tracks = hand.window.preview_panel.timeline.tracks
    hand.click(tracks, lambda: QPointF(30, tracks.place_of(0, 0).y()))
    hand.row("Look", "image")
    hand.press("f")
    hand.photograph("4-timed")


def make_it_pixel_art(hand):
    inspector = hand.window.inspector
    hand.tab(inspector.tabs, "Filters")
    hand.click(inspector.adder)
    hand.write("pix")
    hand.type(hand.row("Filters", "size").editor.inline, 3)
    hand.choose(hand.row("Filters", "palette").editor.inline, "The effect's colours")
    hand.choose(hand.row("Filters", "outline").editor.inline, "Constant")
    hand.choose(hand.window.preview_panel.background, "Day")
    hand.photograph("5-pixel-art")
    hand.press("ctrl+s")
    hand.save_as("slash.toml")


def open_export(hand):
    hand.press("ctrl+e")
    return hand.focus(QApplication.activeModalWidget)


def export_the_sheet(hand):
    dialog = open_export(hand)
    hand.type(dialog.form.numbers["frames"], 8)
    hand.type(dialog.form.numbers["columns"], 8)
    hand.click(dialog.form.trim)
    hand.wait_for(lambda: dialog.setup.seconds and not dialog.running)
    hand.click(dialog.form.tighten)
    hand.wait_for(lambda: dialog.setup.crop and dialog.is_ready)
    hand.click(dialog.sheet, lambda: dialog.sheet._cells()[3].center())
    hand.photograph("6-sheet")
    hand.click(dialog.start)
    hand.save_as("slash-sheet.png")


def export_the_video(hand):
    dialog = open_export(hand)
    hand.choose(dialog.form.pickers["format"], "MP4 video")
    hand.wait_for(lambda: dialog.is_ready)
    hand.photograph("7-video")
    hand.click(dialog.start)
    hand.save_as("slash.mp4")


def make_a_slash(hand):
    gallery = hand.focus(QApplication.activeModalWidget)
    if hand.pictures is not None:
        hand.wait_for(lambda: not gallery.undrawn)
    hand.photograph("1-gallery")
    hand.press("Return")
    hand.focus(lambda: QApplication.activeModalWidget() is None and hand.window)
    for stage in (
        *(draw_the_blade, shape_the_blade, add_the_layers, add_the_sparks),
        *(make_it_pixel_art, export_the_sheet, export_the_video),
    ):
        stage(hand)


if __name__ == "__main__":
    run(make_a_slash)
