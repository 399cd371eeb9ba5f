"""Opening, saving, exporting and recovering, through the real window."""

import json
import subprocess
import sys

import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from editor.driver import Driver, answer_next
from editor.effects import KINDS, content, played, run_python
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

import motes
from motes import Effect, Emitter, SubEmitter
from motes.editor.widgets import _gallery
from motes.editor.widgets._gallery import GalleryDialog

pytestmark = pytest.mark.filterwarnings("ignore:Function. 'QDragEnterEvent")  # still in Qt 6.7

PIXI = {
    "lifetime": {"min": 0.2, "max": 0.3},
    "frequency": 0.05,
    "pos": {"x": 0, "y": 0},
    "behaviors": [{"type": "moveSpeedStatic", "config": {"min": 10, "max": 20}}],
}


def set_rate(editor, rate):
    editor.type(editor.row("rate").editor.inline, str(rate))


def drop(editor, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(editor.window, QDragEnterEvent(QPoint(9, 9), *how))
    QApplication.sendEvent(editor.window, QDropEvent(QPointF(9, 9), *how))
    QApplication.processEvents()


def test_open_edit_undo_save_reload_and_copy(open_editor, tmp_path):
    editor, expected = open_editor("smoke"), motes.preset("smoke")
    set_rate(editor, 33)
    editor.type(editor.row("delay").editor.inline, "9")
    editor.press("Ctrl+Z")
    expected["smoke"].rate = 33
    editor.pick_file(tmp_path / "mine")
    editor.press("Ctrl+S")
    assert not editor.window.isWindowModified()
    again = open_editor(None)
    again.window.findChild(GalleryDialog).reject()
    again.choose(again.window.recent, str(tmp_path / "mine.toml"))
    assert content(again.effect) == content(expected)
    again.press("Ctrl+Shift+C")
    copied = played(run_python(QApplication.clipboard().text()), 40)
    assert copied == played(expected, 40) and copied[1] > 10


def test_the_gallery_has_thumbnails_and_starts_a_preset(open_editor, qtbot, monkeypatch):
    monkeypatch.setattr(_gallery, "GROUPS", {"Lasting": ["smoke"]})
    editor = open_editor(None)
    gallery = editor.window.findChild(GalleryDialog)
    qtbot.waitUntil(lambda: not gallery.undrawn, timeout=120_000)
    picture = Image.fromqimage(gallery.tiles.item(1).icon().pixmap(156, 104).toImage())
    assert picture.convert("L").getextrema()[1] > 50
    gallery.reject()
    gallery = editor.window.show_gallery()
    assert not gallery.undrawn
    gallery.kinds.setCurrentIndex(1)
    qtbot.keyClick(gallery, Qt.Key.Key_Return)
    assert content(editor.effect) == content(motes.preset("smoke"))


def test_unsaved_work_is_asked_about(editor, tmp_path):
    set_rate(editor, 7)
    answer_next("Cancel")
    assert not editor.window.close()
    motes.save(Emitter(rate=1), tmp_path / "other.toml")
    answer_next("Cancel")
    drop(editor, tmp_path / "other.toml")
    assert editor.emitter.rate == 7
    answer_next("Save")
    drop(editor, tmp_path / "blank.toml")
    assert editor.emitter.rate == motes.load(tmp_path / "blank.toml").emitters[0].rate == 7
    set_rate(editor, 8)
    editor.window.files.keep()
    answer_next("Discard")
    assert editor.window.close()
    assert motes.load(tmp_path / "blank.toml").emitters[0].rate == 7
    assert not list((tmp_path / "home" / "recovery").iterdir())


def test_a_bad_file_or_a_failed_save_loses_nothing(editor, tmp_path):
    set_rate(editor, 7)
    (tmp_path / "bad.toml").write_text("format = 1\n[[emitter]]\nraet = 3\n")
    (tmp_path / "code.py").write_text("open('ran', 'w')")
    for name, cause in (("bad.toml", "raet"), ("code.py", "not an effect file")):
        drop(editor, tmp_path / name)
        assert cause in editor.preview_panel.refusal.text
    editor.pick_file(tmp_path / "no folder" / "a.toml")
    editor.press("Ctrl+Shift+S")
    assert "a.toml" in editor.preview_panel.refusal.text and not (tmp_path / "ran").exists()
    assert editor.emitter.rate == 7 and editor.window.isWindowModified()


def test_an_imported_file_survives_saving_and_exporting(editor, tmp_path):
    source = tmp_path / "puff.json"
    source.write_text(json.dumps(PIXI))
    drop(editor, source)
    assert "soft dot" in editor.preview_panel.notes.text
    editor.pick_file(source)
    editor.press("Ctrl+S")
    assert editor.document.path == tmp_path / "puff.json.toml"
    dialog = editor.window.show_export()
    editor.pick_file(tmp_path / "puff.png")  # whose atlas would be puff.json
    editor.click(dialog.start)
    assert "never overwritten" in dialog.problem.text()
    assert json.loads(source.read_text()) == PIXI


def test_export_writes_a_sheet_and_can_be_cancelled(editor, tmp_path):
    dialog = editor.window.show_export()
    editor.type(dialog.form.numbers["seconds"], "0.4")
    editor.type(dialog.form.numbers["fps"], "10")
    editor.type(dialog.form.numbers["width"], "32")
    editor.choose(dialog.form.pickers["format"], "Animated GIF")
    editor.type(dialog.form.numbers["seconds"], "0.2")
    (tmp_path / "out.gif").write_bytes(b"earlier")
    editor.pick_file(tmp_path / "out.gif")
    cancel = dialog.progress.valueChanged.connect(lambda done: done == 2 and dialog.cancel.click())
    editor.click(dialog.start)
    assert (
        tmp_path / "out.gif"
    ).read_bytes() == b"earlier" and "Cancelled" in dialog.problem.text()
    dialog.progress.valueChanged.disconnect(cancel)
    editor.choose(dialog.form.pickers["format"], "Sprite sheet and atlas")
    editor.pick_file(tmp_path / "out.png")
    editor.click(dialog.start)
    frames = json.loads((tmp_path / "out.json").read_text())["frames"]
    assert [frame["sourceSize"] for frame in frames.values()] == [{"w": 32, "h": 32}] * 4
    assert (
        Image.open(tmp_path / "out.png").getbbox()
        and "Exported" in editor.preview_panel.notice.text
    )


CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from motes.editor.widgets._application import start

application = QApplication([])
window = start("blank.toml", None, Path("home"))
window.session.document.set((0, "rate"), 123)
watch = QTimer(interval=20)
watch.timeout.connect(lambda: window.files.recovery.has_work and os._exit(9))
watch.start()
application.exec()
"""


def test_work_is_recovered_after_a_crash_but_not_from_a_running_editor(open_editor, tmp_path):
    path = Driver.blank_file(tmp_path)
    assert subprocess.run([sys.executable, "-c", CRASH], timeout=120).returncode == 9
    asked = answer_next("Not now")
    assert open_editor().emitter.rate == 60 and str(path) in asked[0][0]
    answer_next("Recover")
    editor = open_editor()
    assert (editor.emitter.rate, editor.document.path) == (123, path)
    assert editor.window.isWindowModified() and editor.window.files.recovery.has_work
    assert open_editor().emitter.rate == 60  # with no question, or this would wait for ever


def test_a_file_waits_for_the_kinds_that_it_needs(open_editor, tmp_path, qtbot):
    (tmp_path / "fly.toml").write_text('format = 1\n[[emitter]]\nkind = "Firefly"\nwobble = 3\n')
    (tmp_path / "kinds.py").write_text("class (")
    editor = open_editor("fly.toml", tmp_path / "kinds.py")
    assert (
        "SyntaxError" in editor.preview_panel.kinds_error.text
        and "Firefly" in editor.preview_panel.refusal.text
    )
    (tmp_path / "kinds.py").write_text(KINDS)
    qtbot.waitUntil(lambda: editor.document.name == "fly")
    assert editor.emitter.wobble == 3


def test_names_from_a_file_are_plain_text(open_editor, tmp_path):
    name, path = "<h1>big</h1> & <img src=x>", tmp_path / "a&b [x].toml"
    child = Emitter(name=name)
    motes.save(Effect(Emitter(name="<i>", behaviors=[SubEmitter(child)]), child), path)
    editor = open_editor(str(path))
    link = editor.row("child").editor.inline
    editor.choose(link, name.replace("&", "&&"))
    assert link.caption == editor.window.emitters.rows.item(1).text() == name
    editor.window.emitters.rows.item(0).setText(name)
    assert name in editor.preview_panel.refusal.message.text()
    formats = {label.textFormat() for label in editor.window.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}
    set_rate(editor, 1)
    asked = answer_next("Cancel")
    editor.window.close()
    assert asked == [("Save the changes to a&b [x]?", Qt.TextFormat.PlainText)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_is_an_error_and_not_an_abort(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(OSError, match="needs a display"):
        motes.editor.main("fire", None)
