"""The background thread: what it leaves unchanged, its errors, and exits and forks."""

import json
import os
import threading

import pytest
from first_use.processes import run
from first_use.waiting import wait_for_background
from presets.test_pixels import RECORDED

from motes.lowlevel import Job, Urgency


@pytest.fixture
def background(monkeypatch):
    monkeypatch.setenv("MOTES_BACKGROUND", "1")
    yield
    wait_for_background()


@pytest.mark.parametrize("held_up", [True, False])
def test_pictures_are_the_same_however_long_compiling_takes(held_up):
    names = ["explosion", "fire", "confetti"]
    result = run(f"""
        import json
        from motes.lowlevel import Job
        from presets.test_pixels import pictures
        if {held_up}:
            Job.start = lambda job, urgency: None
        print(json.dumps([pictures(name) for name in {names}]))
        if {held_up}:
            assert all(is_draft for _, is_draft in compiled[1:])  # the first is the probe
    """)
    recorded = json.loads(RECORDED.read_text("utf-8"))
    assert json.loads(result.stdout) == [recorded[name] for name in names]


def test_once_a_world_is_made_the_presets_need_no_waiting_for_the_compiler():
    pytest.importorskip("pygame")
    run("""
        import threading, pygame, motes
        screen, world = pygame.display.set_mode((640, 480)), motes.World(1, threads=1)
        wait_for_background()
        waited, compile = [], _jit.object_code
        def noting(*arguments):
            waited.append(threading.current_thread() is threading.main_thread())
            return compile(*arguments)
        _jit.object_code = noting
        for name in ("explosion", "fire", "magic", "sparks", "dust"):
            world.play(motes.preset(name), at=(320, 240))
            for _ in range(8):
                world.step(3)
                world.draw(screen)
        assert pygame.transform.average_color(screen)[0] > 0
        assert not any(waited)
    """)


def test_a_job_is_done_once_whoever_gets_to_it(background):
    began, go_on, runs = threading.Event(), threading.Event(), []
    slow = Job(lambda: (began.set(), go_on.wait(20), runs.append("slow")))
    queued = Job(lambda: runs.append("queued"))
    slow.start(Urgency.NOW)
    queued.start(Urgency.NOW)
    assert began.wait(20)
    queued.finish()  # which does not wait for its turn
    go_on.set()
    slow.finish()
    wait_for_background()
    assert runs == ["queued", "slow"]


def test_without_threads_the_work_is_done_at_once(background, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    runs = []
    Job(lambda: runs.append(1)).start(Urgency.LATER)
    assert runs == [1]


def test_an_error_in_the_background_is_reported_once_and_the_game_goes_on():
    result = run("""
        import motes
        world = motes.World(1)
        def broken(text, draft):
            raise RuntimeError("no registers left")
        wait_for_background()
        _jit.object_code = broken
        emitter = world.add(motes.Emitter(burst=3000, speed=60, angle=0, lifetime=9))
        for _ in range(3):
            world.step(20)
            wait_for_background()
        assert abs(emitter.particles.x - 60).max() < 0.01
        try:
            world.warm_up()
        except RuntimeError as error:
            print(error)
    """)
    assert result.stderr.count("RuntimeWarning: motes could not compile") == 1
    assert "no registers left" in result.stderr
    assert result.stdout == "no registers left\n"


def test_exit_waits_for_the_job_in_hand_and_drops_the_rest():
    result = run("""
        import threading, time
        from motes.lowlevel import Job, Urgency
        began = threading.Event()
        Job(lambda: (began.set(), time.sleep(0.2), print("in hand"))).start(Urgency.NOW)
        Job(lambda: print("waiting")).start(Urgency.NOW)
        began.wait()
    """)
    assert (result.stdout, result.stderr) == ("in hand\n", "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("moment", ["tracing", "compiling"])
def test_a_child_forked_while_another_thread_warms_up_runs(moment):
    run(f"""
        import os, signal, threading, time, motes
        world, reached, forked = motes.World(1), threading.Event(), threading.Event()
        parent, parse = os.getpid(), _jit._parse

        class Slow(motes.Behavior):
            def update(self, p, dt):
                p.x += 1

        def pausing(function, wait):
            def paused(*arguments):
                if os.getpid() == parent and not reached.is_set():
                    reached.set()
                    wait()
                return function(*arguments)
            return paused

        wait_for_background()
        if {moment == "tracing"}:  # users' code may wait for anything, so a fork cannot wait for it
            _tracer.run_body = pausing(_tracer.run_body, forked.wait)
        else:
            _jit._parse = pausing(parse, lambda: time.sleep(0.2))
        effect = motes.Effect(motes.Emitter(burst=5, lifetime=9, behaviors=[Slow()]))
        threading.Thread(target=world.warm_up, args=[effect], daemon=True).start()
        reached.wait()
        if not (child := os.fork()):
            signal.alarm(150)
            other, canvas = motes.World(2), motes.Canvas(32, 32)
            other.warm_up(effect, target=canvas)
            playback = other.play(effect)
            other.step(7)
            other.draw(canvas)
            drawn = canvas.to_array().any()
            os._exit(0 if drawn and playback.emitters[0].particles.x.tolist() == [7] * 5 else 1)
        forked.set()
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """)
