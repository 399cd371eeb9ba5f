"""What the export dialog shows is what it writes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import motes
from motes import Emitter, Pixelate


def opened(editor, **options):
    dart = Emitter(burst=1, delay=0.2, lifetime=0.4, angle=30, speed=150, size=12, image="disc")
    editor.show(dart, **options)
    dialog = editor.window.show_export()
    editor.settle(dialog)
    return dialog


def cells_of(path):
    sheet, atlas = np.array(Image.open(path)), json.loads(path.with_suffix(".json").read_text())
    boxes = [frame["frame"] for frame in atlas["frames"].values()]
    return np.array([sheet[b["y"] : b["y"] + b["h"], b["x"] : b["x"] + b["w"]] for b in boxes])


def assert_tight(cells):
    inked = cells[..., 3] > 0
    assert inked.any(axis=(1, 2)).all(), "a frame is blank"
    whole = inked.any(axis=0)
    assert all(edge.any() for edge in (whole[0], whole[-1], whole[:, 0], whole[:, -1]))


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("filters", [[], [Pixelate(3)]])
def test_a_trimmed_sheet_is_tight_and_is_the_preview(editor, tmp_path, y_up, filters):
    dialog = opened(editor, y_up=y_up, filters=filters)
    editor.type(dialog.form.numbers["frames"], "4")
    editor.type(dialog.form.numbers["pixel" if filters else "zoom"], "2")
    editor.click(dialog.form.trim)
    editor.click(dialog.form.tighten)
    editor.settle(dialog)
    box = dialog.view.box.toRect()
    shown = [np.array(Image.fromqimage(picture.copy(box))) for picture in dialog.view.pictures]
    editor.pick_file(tmp_path / "dart.png")
    editor.click(dialog.start)
    cells = cells_of(tmp_path / "dart.png")
    assert_tight(cells)
    assert len(cells) == 4 and abs(cells[..., 3] - np.array(shown, int)[..., 3]).max() <= 1
    assert cells.shape[2] == pytest.approx(51 * 2 / (3 if filters else 1), abs=4)


def test_the_crop_box_is_dragged_and_every_choice_undone(editor, tmp_path):
    dialog = opened(editor)
    view, whole = dialog.view, dialog.shot.size
    scale, corner = view.box_on_screen.width() / whole[0], view.box_on_screen.bottomRight()
    editor.drag(view, corner, corner - QPointF(3, 3), corner - QPointF(20, 10) * scale)
    editor.settle(dialog)
    assert dialog.shot.size == (whole[0] - 20, whole[1] - 10)
    editor.choose(dialog.filters.adder, "Bloom")
    editor.settle(dialog)
    for keys, filters, size in (
        ("Ctrl+Z", 0, (whole[0] - 20, whole[1] - 10)),
        ("Ctrl+Z", 0, whole),
    ):
        dialog.activateWindow()
        editor.qtbot.waitUntil(dialog.isActiveWindow)
        QTest.keySequence(dialog, keys)
        editor.settle(dialog)
        assert (len(editor.effect.filters), dialog.shot.size) == (filters, size)


def test_trimming_can_be_cancelled(editor):
    dialog = opened(editor)
    before = dialog.setup
    dialog.progress.valueChanged.connect(lambda done: done == 2 and dialog.cancel.click())
    editor.click(dialog.form.trim)
    assert dialog.progress.value() == 2 and dialog.setup == before
    assert dialog.isVisible() and dialog.start.isEnabled()


def test_a_sequence_and_a_choice_that_cannot_be_met(editor, tmp_path):
    dialog = opened(editor)
    editor.choose(dialog.form.pickers["format"], "PNG sequence")
    for name, text in (("frames", "900"), ("seconds", "1")):
        editor.type(dialog.form.numbers[name], text)
    editor.settle(dialog)
    assert "900 fps" in dialog.problem.text()
    editor.type(dialog.form.numbers["fps"], "3")
    editor.pick_file(tmp_path / "dart.png")
    editor.click(dialog.start)
    assert sorted(path.name for path in tmp_path.glob("dart*")) == [
        f"dart_000{n}.png" for n in range(3)
    ]


def test_a_slash_from_blank_to_sheet_and_video_in_a_real_window(tmp_path):
    av = pytest.importorskip("av")
    if not all(map(shutil.which, ("xvfb-run", "xdotool"))):
        give_up = pytest.fail if os.environ.get("MOTES_REQUIRE_GUI") == "1" else pytest.skip
        give_up("xvfb-run and xdotool are needed")
    script = [sys.executable, Path(__file__).with_name("slash.py")]
    run = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", *script],
        cwd=tmp_path,
        env=os.environ | {"QT_QPA_PLATFORM": "xcb", "MOTES_BACKGROUND": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    effect, cells = motes.load(tmp_path / "slash.toml"), cells_of(tmp_path / "slash-sheet.png")
    assert [emitter.name for emitter in effect.emitters] == ["wake", "blade", "edge", "sparks"]
    assert 0 == effect["blade"].delay < effect["wake"].delay < effect["sparks"].delay
    assert_tight(cells)
    colors = set(map(tuple, cells[cells[..., 3] > 0].tolist()))
    assert len(cells) == 8 and len(colors) >= 4 and colors <= set(effect.filters[0].palette)
    with av.open(tmp_path / "slash.mp4") as video:
        assert max(frame.to_ndarray(format="gray").max() for frame in video.decode()) > 230
