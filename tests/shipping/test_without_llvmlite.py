import json
import sys

import pytest
from PIL import Image
from shipping.running import run_python

import motes

ABSENT = "import sys; sys.modules['llvmlite'] = None\n"

# Attempts are noted and not refused, so that one that motes would swallow shows too.
WATCHED_GAME = """
import json, os, pygame, threading

attempts = []

def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    starts = ("subprocess.", "os.fork", "os.posix_spawn", "os.system", "os.exec")
    if writes or event.startswith((*starts, "os.mkdir", "os.rename", "tempfile.")):
        attempts.append(event)

sys.addaudithook(watch)
threading.Thread.start = lambda thread: attempts.append("thread")
import motes

class Drifter(motes.StandardParticle):
    def update(self, p, dt):
        if p.x < 110:
            p.x += 60 * dt

effects = {name: motes.preset(name) for name in ("fireworks", "confetti", "thruster")}
effects["own kind"] = motes.Effect(motes.Emitter(Drifter, burst=1))
effects["file"] = motes.load("saved.toml")
blank = []
for name, effect in effects.items():
    world = motes.World(seed=1)
    canvas, surface = motes.Canvas(200, 200), pygame.Surface((200, 200))
    world.play(effect, at=(100, 100))
    world.step(12)
    world.draw(canvas)
    world.draw(surface)
    if not (canvas.to_array().any() and pygame.surfarray.array3d(surface).any()):
        blank.append(name)
in_the_game = list(attempts)

threading.Thread().start()
open("written", "w").close()
print(json.dumps([world.engine, blank, in_the_game, len(attempts) - len(in_the_game)]))
"""

THREE_WORLDS = """
import motes
for _ in range(3):
    world, canvas = motes.World(seed=1), motes.Canvas(64, 16)
    world.add(motes.Emitter(position=(10, 8), burst=1, angle=0, speed=60, size=8))
    world.step(30)
    world.draw(canvas)
    assert world.engine == "numpy" and canvas.to_array()[8, 40, 3]
"""

# As SELinux or systemd's MemoryDenyWriteExecute would; 65 is PR_SET_MDWE.
NO_EXECUTABLE_MEMORY = """
import ctypes, sys
if ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0))):
    print("unsupported")
    sys.exit()
"""


def test_a_game_is_silent_and_needs_no_thread_process_or_disk(tmp_path):
    motes.save(motes.preset("sparks"), tmp_path / "saved.toml")
    done = run_python(ABSENT + WATCHED_GAME, tmp_path)
    engine, blank, attempts, attempts_made_on_purpose = json.loads(done.stdout)
    assert (engine, blank, attempts, done.stderr) == ("numpy", [], [], "")
    assert attempts_made_on_purpose == 2


def test_the_command_line_renders(tmp_path):
    line = "motes render sparks -o out.gif --seconds 0.3 --size 80x80"
    program = f"sys.argv = {line.split()}; from motes.cli import main; main()"
    assert run_python(ABSENT + program, tmp_path).stderr == ""
    with Image.open(tmp_path / "out.gif") as image:
        assert image.size == (80, 80) and image.n_frames > 1


def test_asking_for_the_native_engine_names_what_is_missing(tmp_path):
    program = "import motes\ntry: motes.World(engine='native')\nexcept RuntimeError as e: print(e)"
    assert "needs a working llvmlite" in run_python(ABSENT + program, tmp_path).stdout


def assert_one_warning(done, cause):
    assert done.stderr.count("Warning") == 1
    assert "program.py" in done.stderr and "numpy engine" in done.stderr and cause in done.stderr


@pytest.mark.parametrize(
    ("binding", "cause"),
    [
        ("raise OSError('the library will not load')", "the library will not load"),
        ("import a_part_that_was_lost", "a_part_that_was_lost"),
        ("", "has no attribute"),
    ],
)
def test_a_broken_llvmlite_gives_one_warning(tmp_path, binding, cause):
    (tmp_path / "llvmlite").mkdir()
    (tmp_path / "llvmlite" / "__init__.py").touch()
    (tmp_path / "llvmlite" / "binding.py").write_text(binding, "utf-8")
    assert_one_warning(run_python(THREE_WORLDS, tmp_path, "-Walways"), cause)


@pytest.mark.skipif(sys.platform != "linux", reason="uses prctl")
def test_a_ban_on_executable_memory_gives_one_warning(tmp_path):
    pytest.importorskip("llvmlite")
    done = run_python(NO_EXECUTABLE_MEMORY + THREE_WORLDS, tmp_path, "-Walways")
    if "unsupported" in done.stdout:
        pytest.skip("needs Linux 6.3")
    assert_one_warning(done, "executable memory")
