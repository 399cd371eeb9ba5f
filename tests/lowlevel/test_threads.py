"""How many threads draw, given what the last drawings cost."""

import signal
import threading
import time

import pytest

from motes.lowlevel._threads import Bands, Cost, ThreadChooser


def choices(chooser, alone, shared, count):
    """Simulate drawings that take so many seconds on one thread, and on several."""
    chosen = []
    for _ in range(count):
        chosen.append(threads := chooser.threads)
        chooser.learn(Cost(1, alone, alone) if threads == 1 else Cost(threads, shared, alone * 1.2))
    return chosen


def test_large_drawings_are_shared_and_small_ones_are_not():
    chooser = ThreadChooser(3)
    assert set(choices(chooser, 2e-3, 1e-3, 500)) == {3}
    assert set(choices(chooser, 2e-4, 3e-4, 500)[15:]) == {1}
    assert set(choices(chooser, 2e-3, 1e-3, 500)[3:]) == {3}


def test_one_slow_drawing_starts_no_threads():
    chooser = ThreadChooser(None)
    assert set(choices(chooser, 0.1, 0.1, 1) + choices(chooser, 1e-4, 1e-4, 50)) == {1}


def test_sharing_pauses_while_it_gains_nothing():
    chooser = ThreadChooser(2)
    assert choices(chooser, 2e-3, 3e-3, 1000).count(2) < 100
    assert set(choices(chooser, 2e-3, 1e-3, 1000)[300:]) == {2}


def test_every_band_is_drawn_once():
    bands = Bands()
    for threads in (3, 1, 3, 2, 9):
        drawn, edges = [], bands.split(5, threads)
        assert bands.run(drawn.append).threads == min(threads, 5)
        assert sorted(drawn) == list(range(len(edges) - 1))
        assert edges == [0, *sorted(edges[1:-1]), 5]


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it needs signals")
def test_an_interrupt_waits_for_the_bands_that_have_begun():
    bands, caller = Bands(), threading.get_ident()
    begun, finished = threading.Event(), []

    def do(band):
        if threading.get_ident() == caller:
            assert begun.wait(10)
            return
        begun.set()
        for _ in range(2):
            time.sleep(0.05)  # for the caller to start waiting
            signal.pthread_kill(caller, signal.SIGINT)
        time.sleep(0.05)
        finished.append(band)

    bands.split(2, 2)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            bands.run(do)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert finished
