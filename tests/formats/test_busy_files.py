"""Files that another program has open. Windows really denies access; elsewhere that is imitated."""

import builtins
import io
import os
import shutil
import sys
import threading
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from formats.support import SAMPLES
from PIL import Image

import motes


@contextmanager
def held(path, readable=False):
    """Keep a file open as a Windows program would, perhaps letting others read it."""
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, int(readable), 0, _winapi.OPEN_EXISTING, 0, 0
        )
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
        return

    def denying(function):
        def call(*arguments, **options):
            if str(path) in map(str, arguments):
                raise PermissionError(13, "Permission denied", str(arguments[0]))
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", denying(os.replace))
        for module in () if readable else (io, builtins):
            patch.setattr(module, "open", denying(module.open))
        yield


def write(path, burst):
    lines = "image = 'tile.png'\nbehaviors = [{ type = 'FlowField', field = 'wind.npy' }]"
    path.write_text(f"format = 1\n[[emitter]]\nlifetime = 'none'\nburst = {burst}\n{lines}\n")


@pytest.fixture
def path(tmp_path):
    shutil.copy(SAMPLES / "tile.png", tmp_path)
    np.save(tmp_path / "wind.npy", np.zeros((2, 2, 2)))
    write(tmp_path / "e.toml", 3)
    return tmp_path / "e.toml"


@pytest.mark.parametrize("name", ["e.toml", "tile.png", "wind.npy"])
def test_a_save_that_cannot_be_read_yet_is_read_at_the_next_poll(path, name):
    watched = motes.watch(world := motes.World(engine="numpy"), path)
    write(path, 40)
    Image.new("RGBA", (30, 30)).save(path.with_name("tile.png"))
    with held(path.with_name(name)), warnings.catch_warnings(action="error"):
        assert not watched.poll() and len(world) == 3 and watched.error is None
    assert watched.poll() and len(world) == 40 and world.emitters[0].image.width == 30
    assert not watched.poll()


def test_a_file_that_stays_unreadable_is_reported_once(path):
    watched = motes.watch(motes.World(engine="numpy"), path)
    write(path, 40)
    with held(path), pytest.warns(motes.EffectWarning, match="e.toml: cannot be read") as caught:
        assert not any(watched.poll() for _ in range(20))
    assert len(caught) == 1 and watched.error
    assert watched.poll() and watched.error is None


def export(path):
    motes.export(motes.Emitter(burst=1), path, seconds=0.1, size=(8, 8), fps=10)


WRITERS = [
    ("e.toml", lambda file: motes.save(motes.Emitter(rate=7), file)),
    ("a.gif", export),
    ("a0.png", lambda file: export(file.with_name("a%d.png"))),
]


@pytest.mark.parametrize("readable", [True, False])
@pytest.mark.parametrize(("name", "writer"), WRITERS)
def test_writing_waits_for_a_file_that_is_open_for_a_moment(tmp_path, name, writer, readable):
    (file := tmp_path / name).write_text("# earlier")
    holding = held(file, readable)
    holding.__enter__()
    (release := threading.Timer(0.25, holding.__exit__, (None, None, None))).start()
    try:
        writer(file)
    finally:
        release.join()
    assert file.read_bytes() != b"# earlier" and os.listdir(tmp_path) == [name]
    assert name != "e.toml" or "# earlier" in file.read_text()


@pytest.mark.parametrize(("name", "writer"), WRITERS)
def test_then_the_error_names_the_real_file(tmp_path, name, writer):
    (file := tmp_path / name).write_text("# earlier")
    began = time.monotonic()
    with held(file, True), pytest.raises(PermissionError, match="another program") as caught:
        writer(file)
    assert time.monotonic() - began >= 1
    assert Path(caught.value.filename) == file and ".motes-" not in str(caught.value)
    assert file.read_text() == "# earlier" and os.listdir(tmp_path) == [name]


def test_frames_are_made_in_a_folder_that_inherits_its_rights(tmp_path, monkeypatch):
    """On Windows a mode of 0o700 gives a folder rights of its own, which its files keep."""
    modes, mkdir = [], os.mkdir

    def noting(path, mode=0o777):
        if tmp_path in Path(path).parents:
            modes.append(mode)
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", noting)
    export(f"{tmp_path}/frames/")
    (tmp_path / "frames" / "plain").touch()
    assert set(modes) == {0o777}
    assert len({file.stat().st_mode for file in (tmp_path / "frames").iterdir()}) == 1
