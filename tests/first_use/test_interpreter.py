"""The interpreter, which carries a kernel until it is compiled, gives the same bits."""

import json

import pytest
from compiler import test_kernels, test_operations, test_random_behaviors
from compiler.running import same_bits
from first_use.waiting import wait_for_background
from presets.scenes import RECORDED, fingerprint, run, start

import motes
from motes.engines import _compiled
from motes.lowlevel import StagedCode


@pytest.fixture
def codes(monkeypatch):
    """Start each kernel with no code, whatever other tests have compiled."""
    made = []
    monkeypatch.setenv("MOTES_BACKGROUND", "1")
    monkeypatch.setattr(StagedCode, "recall", lambda self: self.function)
    monkeypatch.setattr(_compiled, "staged_code", lambda w: made.append(StagedCode(w)) or made[-1])
    yield made
    wait_for_background()


@pytest.fixture
def interpreted(codes, monkeypatch):
    monkeypatch.setattr(_compiled, "_WORTH_COMPILING", float("inf"))
    monkeypatch.setattr(_compiled, "_WORTH_WAITING", float("inf"))
    yield
    assert codes
    assert not any(code.function for code in codes)


@pytest.mark.parametrize("name", motes.presets())
def test_presets_match_their_record(interpreted, name):
    assert run(*start(motes.preset(name))) == json.loads(RECORDED.read_text("utf-8"))[name]


@pytest.mark.filterwarnings("ignore::motes.TraceWarning", "ignore:particles became NaN")
@pytest.mark.parametrize("seed", [0, 1, 7, 8, 9, 10])
def test_random_behaviours_run_as_on_numpy(interpreted, seed):
    kind, source = test_random_behaviors.Author(seed).kind()
    ours, numpys = (test_random_behaviors.run(kind, engine) for engine in ("native", "numpy"))
    assert all(same_bits(ours[name], numpys[name]) for name in ours), source


def test_it_passes_the_tests_of_kernels(interpreted):
    test_kernels.test_rows_keep_their_order_through_any_pattern_of_removal("native", 70)
    test_kernels.test_table_reads_are_clamped("native")
    test_kernels.test_a_loop_runs_its_own_count_up_to_the_cap("native")
    test_kernels.test_loops_nest_branch_and_stop_early("native")
    for appends in (False, True):
        test_kernels.test_stores_that_numpy_visits_together_fare_as_on_the_native_engine(
            appends, alike=False
        )
    test_operations.test_float_to_int_saturates("native")
    test_operations.test_floor_is_exact("native")


def test_only_a_busy_kernel_is_compiled_and_it_takes_over_unnoticed(codes):
    def play(engine):
        world = motes.World(seed=3, engine=engine)
        busy = world.add(motes.Emitter(burst=4000, speed=motes.Range(0, 99), drag=1))
        world.add(motes.Emitter(burst=3, gravity=(0, 9), size=motes.Curve(1, 5)))
        world.step(10)
        wait_for_background()
        world.step(10)
        return fingerprint(world.emitters), len(busy)

    assert play("native") == play("numpy")
    assert [code.function is not None for code in codes] == [False, False, True, False]


def test_a_huge_run_waits_for_the_compiler(codes):
    motes.World().add(motes.Emitter(burst=900_000, capacity=900_000, speed=motes.Range(0, 9)))
    assert [code.function is not None for code in codes] == [True]
