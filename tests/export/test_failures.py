import math
import os
import stat
import sys

import pytest
from export.reading import runner

from motes import export
from motes._atomic import replacing


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


NAMES = ["a.gif", "a.apng", "a.webp", "a.mp4", "a.webm", "a.json", "a.png", "frames/%d.png"]


@pytest.mark.parametrize("name", NAMES)
def test_an_interrupted_export_changes_nothing(tmp_path, name):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    for _ in ("with no file there", "over an earlier file"):
        before = contents(tmp_path)
        with pytest.raises(KeyboardInterrupt):
            export(runner(color="red"), tmp_path / name, fps=4, progress=interrupt)
        assert contents(tmp_path) == before
        calls = []
        export(runner(), tmp_path / name, fps=4, progress=lambda *call: calls.append(call))  # noqa: B023
        assert calls == [(done, len(calls) - 1) for done in range(len(calls))]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.bmp", {}, r"end it with \.gif"),
        ("a.gif", {"format": "shete"}, "did you mean 'sheet'"),
        ("a.gif", {"format": "mp4"}, r"ends in \.mp4"),
        ("a%03d.gif", {}, r"ends in \.png"),
        ("a.gif", {"seconds": 0}, "seconds must be above 0"),
        ("a.gif", {"seconds": -1}, "seconds must be at least 0"),
        ("a.gif", {"seconds": math.nan}, "seconds must be a finite"),
        ("a.mp4", {"seconds": 1e9}, "at most 3,600"),
        ("a.gif", {"seconds": 3000}, "75,000 frames, but the limit for gif is 10,000"),
        ("a.mp4", {"seconds": 3000, "fps": 240}, "the limit for mp4 is 250,000"),
        ("a.gif", {"fps": 0}, "fps must be at least"),
        ("a.gif", {"fps": "30"}, "fps must be a number"),
        ("a.gif", {"size": (100_000, 10)}, "from 1 to 8192"),
        ("a.gif", {"size": 64}, r"\(width, height\)"),
        ("a.gif", {"zoom": 1000}, "the limit is 8192"),
        ("a.json", {"size": (4000, 4000), "seconds": 2}, "do not fit a sheet"),
        ("a.gif", {"background": "blak"}, "did you mean 'black'"),
        ("a.mp4", {"background": "transparent"}, "MP4 has no transparency"),
        ("a.gif", {"seed": 0.5}, "seed must be a whole number"),
        ("a.gif", {"loop": "no"}, "loop must be"),
        ("missing/a.gif", {}, "there is no folder"),
    ],
)
def test_a_bad_request_is_refused_before_any_frame(tmp_path, name, options, message):
    with pytest.raises((ValueError, TypeError, OSError), match=message):
        export(runner(), tmp_path / name, progress=pytest.fail, **options)
    assert contents(tmp_path) == {}


def test_a_presets_name_is_not_an_effect(tmp_path):
    with pytest.raises(TypeError, match=r"motes\.preset"):
        export("fireworks", tmp_path / "a.gif")


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions and links")
def test_replacing_keeps_permissions_and_links(tmp_path):
    plain, new, link = tmp_path / "plain", tmp_path / "new.txt", tmp_path / "link.txt"
    plain.touch()
    with replacing(new) as temporary:
        assert (temporary.parent, temporary.suffix) == (tmp_path, ".txt")
    assert new.stat().st_mode == plain.stat().st_mode
    new.chmod(0o600)
    link.symlink_to(new)
    with replacing(link) as temporary:
        temporary.write_text("second")
    assert link.is_symlink() and new.read_text() == "second"
    assert stat.S_IMODE(new.stat().st_mode) == 0o600
    assert sorted(os.listdir(tmp_path)) == ["link.txt", "new.txt", "plain"]


def test_replacing_names_the_users_path_in_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"a\.txt"), replacing(tmp_path / "no" / "a.txt"):
        pass
    with pytest.raises(IsADirectoryError, match="it is a folder"), replacing(tmp_path):
        pass
