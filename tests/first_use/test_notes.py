"""What is kept between runs spares the next one its work, and is never stale."""

import os
import shutil
from pathlib import Path

import pytest
from first_use.processes import run

import motes
from motes import Behavior, Emitter, StandardParticle, Turbulence
from motes.params import fingerprint, packed

GAME = """
    import hashlib, motes
    world = motes.World(1)
    emitter = world.add(motes.Emitter(rate=90, image="puff", gravity=(0, 50), drag=1))
    world.step(9)
    state = emitter.particles.y.tobytes() + emitter.image.frames.tobytes()
    print(len(traced), hashlib.sha256(state).hexdigest())
    wait_for_background()
"""


def age(path):
    """Files that were written a moment ago may not be those that are running."""
    os.utime(path, (1e9, 1e9))


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "editor", "formats")
    shutil.copytree(Path(motes.__file__).parent, tmp_path / "src" / "motes", ignore=ignored)
    for path in (tmp_path / "src").rglob("*.py"):
        age(path)
    return tmp_path / "src"


def test_a_second_run_traces_nothing_until_the_source_changes_or_a_note_is_damaged(source):
    cache = source.parent / "cache"

    def play():
        traces, state = run(GAME, cache, source=source).stdout.split()
        return int(traces), state

    (first_traces, state), second = play(), play()
    assert first_traces > 0
    assert second == (0, state)

    for note in cache.glob("*.motes-note"):
        note.write_bytes(note.read_bytes()[:-1])
    assert play() == (first_traces, state)

    module = source / "motes" / "particles" / "_state.py"
    text = module.read_text("utf-8")
    module.write_text(text.replace("decay = exp(-rate)", "decay = exp(+rate)"), "utf-8")
    age(module)  # so that it has the same size and time as before
    shutil.rmtree(module.parent / "__pycache__", ignore_errors=True)  # which would hide the edit
    traces, changed = play()
    assert traces == first_traces or os.name == "nt"
    assert changed != state or os.name == "nt"


def name_of(emitter):
    return fingerprint(packed(emitter.settings).form)


def test_a_fingerprint_follows_structure_and_not_numbers():
    names = [
        name_of(Emitter(speed=1)),
        name_of(Emitter(speed=motes.Range(0, 1))),
        name_of(Emitter(size=motes.Curve(1, 2))),
        name_of(Emitter(size=motes.Curve(1, 2, ease="in"))),
        name_of(Emitter(behaviors=[Turbulence(1)])),
    ]
    assert None not in names
    assert len(set(names)) == len(names)
    assert name_of(Emitter(speed=2)) == names[0]


def test_users_code_has_no_fingerprint_whatever_it_calls_itself():
    scope = {"Behavior": Behavior}
    exec("class Nameless(Behavior): pass", scope)
    impostor = type("Turbulence", (Turbulence,), {"__module__": Turbulence.__module__})
    for behavior in (scope["Nameless"](), impostor(1)):
        assert name_of(Emitter(behaviors=[behavior])) is None


def test_a_replaced_method_of_a_built_in_class_is_obeyed(monkeypatch):
    def travelled():
        world = motes.World(engine="numpy")
        emitter = world.add(Emitter(burst=1))
        world.step(3)
        return emitter.particles.x.tolist()

    assert travelled() == [0]
    monkeypatch.setattr(StandardParticle, "update", lambda self, p, dt: setattr(p, "x", p.x + 1))
    assert name_of(Emitter()) is None
    assert travelled() == [3]


def test_a_second_world_does_not_trace_built_in_classes_again():
    run("""
        import motes
        for expected in (True, False):
            traced.clear()
            world = motes.World(1)
            world.play(motes.preset("dust"))
            world.step(2)
            assert bool(traced) is expected
    """)
