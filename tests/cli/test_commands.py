import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from export.reading import centroid, frames_of, runner

import motes
from motes._kinds_file import load_kinds
from motes.cli._app import execute
from motes.cli._viewer import Viewer
from motes.demos import SUMMARIES

KINDS = """
from motes import Param, Particle

class Slider(Particle):
    pace = Param(10.0)

    def update(self, p, dt):
        p.x += self.pace * dt
"""
SKETCH = """
import random
from motes import Emitter, Sketch

class Dots(Sketch):
    size = (64, 48)

    def setup(self):
        self.dots = self.world.add(Emitter(lifetime=None, color=(255, random.random() * 255, 0)))

    def on_mouse_down(self, position, button):
        self.dots.emit(1, at=position)
"""


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder that has `run.toml`. Returns status, out and err."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    motes.save(motes.Effect(runner(name="[bold]disc\x1b[0m")), "run.toml")

    def run(line, *more):
        return execute([*line.split(), *more]), *capsys.readouterr()

    return run


def test_render_passes_on_every_option(cli):
    line = "render run.toml --seconds 0.5 --fps 10 --size 96x32 --zoom 1 --center 32,0 --start 0.25"
    assert cli(f"{line} --background 0,0,128 -o [red]a.gif") == (0, "Wrote [red]a.gif\n", "")
    frames, delays = frames_of("[red]a.gif")
    assert (frames.shape, delays) == ((5, 32, 96, 4), [100] * 5)
    assert list(frames[0, 0, 0]) == [0, 0, 128, 255]
    assert centroid(frames[0, ..., 0]) == pytest.approx((31, 16), abs=0.1)


def test_a_sheet_can_be_named_by_its_picture(cli):
    assert cli("render run.toml -o a.png --format sheet --fps 4")[0] == 0
    assert len(json.loads(Path("a.json").read_text())["frames"]) == 4


def test_convert_writes_a_file_that_renders_the_same(cli):
    assert cli("convert fire -o fire.toml") == (0, "Wrote fire.toml\n", "")
    for source, name in ("fire", "a.png"), ("fire.toml", "b.png"):
        assert cli(f"render {source} -o {name} --seconds 1")[0] == 0
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


def test_info_measures_the_effect_and_prints_names_as_text(cli):
    status, out, _ = cli("info run.toml")
    assert status == 0 and "1.00 s" in out and "67 x 8 px" in out
    assert r"[bold]disc\x1b[0m: StandardParticle, up to 1 particles" in out
    assert cli("info")[1].split() == motes.presets()


def test_warnings_are_plain_lines(cli):
    motes.save(motes.Effect(motes.Emitter()), "idle.toml")
    status, _, err = cli("render idle.toml -o a.png")
    assert status == 0 and err.startswith("warning: no particle") and err.count("\n") == 1


def test_kinds_come_from_a_file_that_is_read_afresh(cli):
    Path("kinds.py").write_text(KINDS)
    (slider,) = load_kinds("kinds.py")
    motes.save(motes.Effect(motes.Emitter(slider, burst=1)), "own.toml")
    status, _, err = cli("info own.toml")
    assert status == 1 and "Slider" in err
    Path("kinds.py").write_text(KINDS.replace("10.0", "40.0"))
    line = (
        "render own.toml --kinds kinds.py -o a.png --seconds 0.5 --size 96x32 --center 0,0 --zoom 1"
    )
    assert cli(line)[0] == 0
    assert centroid(frames_of("a.png")[0][0, ..., 3])[0] == pytest.approx(48 + 20, abs=0.1)


@pytest.mark.parametrize("ending", ["", "Dots().run()", "if __name__ == '__main__': Dots().run()"])
def test_run_records_a_sketch_with_scripted_input(cli, ending):
    Path("dots.py").write_text(SKETCH + ending)
    Path("my input.txt").write_text("0.5 click 20 30\n")
    line = "run dots.py --seconds 1 --fps 4 --seed 3 --record"
    assert cli(f"{line} a.gif --input", "my input.txt") == (0, "Wrote a.gif\n", "")
    assert cli(f"{line} b.gif --input", "0.5 click 20 30")[0] == 0
    frames, _ = frames_of("a.gif")
    assert [frame[..., 0].any() for frame in frames] == [False, False, True, True]
    assert centroid(frames[-1, ..., 0]) == pytest.approx((20, 30), abs=0.1)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


def test_run_asks_which_of_several_sketches(cli):
    Path("two.py").write_text(SKETCH + "class Other(Sketch):\n    size = (20, 20)\n")
    assert "several sketches (Dots, Other)" in cli("run two.py --record a.png")[2]
    assert cli("run two.py:Other --record a.png --seconds 0")[0] == 0
    assert frames_of("a.png")[0].shape == (1, 20, 20, 4)


def test_every_listed_demo_records(cli):
    names = [line.split()[0] for line in cli("demo")[1].splitlines()]
    assert names == list(SUMMARIES)
    assert {"fountain", "fireworks", "timing", "dodge", "shooter", "gallery"} <= set(names)
    for name in names:
        assert cli(f"demo {name} --record a.png --seconds 0.2") == (0, "Wrote a.png\n", "")
        assert frames_of("a.png")[0][0].std(axis=(0, 1)).any()


BAD_FILES = {
    "bad.toml": "format = 1\n[[emitter",
    "empty.pex": "",
    "none.py": "x = 1",
    "syntax.py": "x = 1\ndef",
    "crash.py": SKETCH + "\n    def update(self, dt):\n        1 / 0\n",
}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rendr", "No such command"),
        ("render run.toml", "--output"),
        ("render firework -o a.gif", "did you mean 'fireworks'"),
        ("render [/x].toml -o a.gif", f"[{os.sep}x].toml"),
        ("render bad.toml -o a.gif", "bad.toml"),
        ("info empty.pex", "empty.pex"),
        ("play bad.toml", "bad.toml"),
        ("render run.toml -o a.gif --size big", "WIDTHxHEIGHT"),
        ("render run.toml -o a.gif --center 5", "X,Y"),
        ("render run.toml -o a.gif --fps fast", "--fps"),
        ("render run.toml -o a.gif --seconds 1e9", "at most 3,600"),
        ("render run.toml -o no/a.gif", "there is no folder no"),
        ("render run.toml -o run.toml", "made from run.toml, which is never overwritten"),
        ("render run.toml -o a.gif --kinds none.py", "none.py has no subclass"),
        ("render fire -o a.gif --flip-y", "fire is a preset"),
        ("convert run.toml -o a.gif", "convert writes .toml"),
        ("run missing.py", "missing.py: No such file"),
        ("run none.py", "no subclass of motes.Sketch"),
        ("run syntax.py", "syntax.py, line 2: SyntaxError"),
        ("run crash.py --record a.gif", "crash.py, line 15: ZeroDivisionError"),
        ("demo doge", "did you mean 'dodge'"),
        ("demo dodge --record a.gif --input missing.txt", "missing.txt: "),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing(cli, line, message):
    for name, text in BAD_FILES.items():
        Path(name).write_text(text)
    status, out, err = cli(line)
    assert status in (1, 2) and out == ""
    assert err.startswith("error: ") and err.count("\n") == 1 and message in err
    assert sorted(os.listdir()) == sorted([*BAD_FILES, "run.toml"])


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("pygame", "demo dodge", "pygame"),
        ("pygame", "play fire", "pygame"),
        ("PySide6", "edit", "editor"),
    ],
)
def test_a_missing_extra_is_named(cli, monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    status, _, err = cli(line)
    assert status == 1 and f'pip install "motes[{extra}]"' in err


@pytest.mark.skipif(sys.platform != "linux" or os.path.exists("/dev/dri"), reason="has a display")
def test_no_display_says_what_to_do(cli, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    status, _, err = cli("demo fountain")
    assert status == 1 and "no display" in err and "--record" in err


@pytest.mark.filterwarnings("ignore::motes.EffectWarning")
@pytest.mark.parametrize("script", ["", "0 key space"], ids=["playing", "paused"])
def test_play_reloads_keeps_the_last_good_version_and_shows_the_error(cli, script):
    def shows_error():
        return player.screenshot().get_at((2, 2))[:3] != player.background

    file = Path("run.toml")
    player = Viewer(motes.load(file), file, {}, None).simulate(1.5).simulate(0, script)
    assert len(player.world) == 1 and not shows_error()
    motes.save(motes.Effect(runner(burst=7)), file)
    assert len(player.simulate(2).world) == 7
    file.write_text("[[emitter")
    assert len(player.simulate(2).world) == 7 and shows_error()
    motes.save(motes.Effect(runner(burst=30)), file)
    assert len(player.simulate(2).world) == 30 and not shows_error()


def test_doctor_reports_the_engine_and_its_self_test(cli):
    status, out, _ = cli("doctor")
    report = dict(line.split(maxsplit=1) for line in out.splitlines())
    assert status == 0 and {"CPU", "hosts", "OpenGL"} <= report.keys()
    assert report["engine"].startswith(motes.World().engine) and report["self-test"] == "passed"


def test_version_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "motes", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == f"motes {motes.__version__}\n"
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numpy", "PIL", "pygame", "llvmlite", "PySide6"}


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_terminated_render_leaves_the_earlier_file(cli):
    Path("a.apng").write_bytes(b"earlier")
    line = "-m motes render run.toml -o a.apng --seconds 300 --size 900x900"
    with subprocess.Popen([sys.executable, *line.split()], stderr=subprocess.PIPE) as process:
        while len(os.listdir()) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert process.communicate()[1] == b""
    assert process.returncode == 128 + signal.SIGTERM
    assert (
        sorted(os.listdir()) == ["a.apng", "run.toml"] and Path("a.apng").read_bytes() == b"earlier"
    )
