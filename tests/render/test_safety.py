"""Whatever the columns hold, drawing ends, and stays inside its buffers."""

import ctypes
import mmap
import sys

import numpy as np
import pygame
import pytest
from render.scenes import ENGINES, Emitted, picture, scene_of, upright, variety

from motes.engines._storage import COUNT, PADDING, START, STRIDE
from motes.render._camera import Camera
from motes.render._canvas import Canvas
from motes.render._renderer import Renderer
from motes.render.compiled import _aligned_tiles, _draw_list, _lazy_data, _memory, _painter_choices

AWKWARD = np.array([np.nan, np.inf, -np.inf, 3e38, -3e38, 2**31, -(2**31), 9e6, 1e-40, 1e-9, 0, -1])


def spoiled(rng, size, native, **look):
    scene = scene_of(
        *variety(rng, size, 43, **look), *upright(rng, size, 43, **look), native=native
    )
    for layer in scene.layers:
        # Sprites that keep their size and rotation stay on the path for stamps.
        for name in layer.store.layout.keys() - {"color", *rng.choice(["size", "rotation", ""], 3)}:
            layer.store.column(name)[rng.integers(43, size=3)] = rng.choice(AWKWARD, 3)
    return scene


@pytest.mark.parametrize("native", ENGINES)
@pytest.mark.parametrize("column", ["x", "y", "previous_x", "size", "rotation", "alpha", "stretch"])
def test_a_particle_with_nan_is_skipped_and_its_neighbours_are_not(native, column):
    three = Emitted("dot", x=[4, 10, 16], y=[4, 10, 16], stretch=1)
    three.columns[column] = np.where([False, True, False], np.nan, three.columns[column])
    two = Emitted("dot", x=[4, 16], y=[4, 16])
    assert (picture(three, native=native, fraction=0.5) == picture(two, native=native)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("zoom", [1e-30, 1, 3000, 1e30])
def test_numpy_survives_any_floats(zoom):
    scene = spoiled(np.random.default_rng(5), (30, 20), native=False)
    canvas, surface = Canvas(30, 20, "black"), pygame.Surface((30, 20))
    for target in (canvas, surface):
        Renderer().draw(scene, target, 0.5, Camera((10, 10), zoom))
    assert (canvas.to_array()[..., 3] == 255).all()


def guarded(array, at_end):
    """A copy that has a page which cannot be read or written right after it, or right before."""
    page = mmap.PAGESIZE
    inner = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, inner + 2 * page), np.uint8)
    for start in (0, page + inner):
        address = ctypes.c_void_p(memory.ctypes.data + start)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    copy = np.ndarray(array.shape, array.dtype, memory, page + (inner - array.nbytes) * at_end)
    copy[...] = array
    return copy


@pytest.mark.skipif(sys.platform == "win32" or True not in ENGINES, reason="needs mprotect")
@pytest.mark.parametrize("at_end", [False, True])
@pytest.mark.parametrize("look", [{}, {"newest_first": True}, {"smooth": False}], ids=str)
def test_kernels_stay_between_guard_pages(monkeypatch, at_end, look):
    kept = []

    def guarded_address(array):
        kept.append(guarded(array, at_end))
        return kept[-1].ctypes.data

    # Every table, texture and stamp reaches the kernels through these.
    monkeypatch.setattr(_draw_list, "address_of", guarded_address)
    monkeypatch.setattr(_lazy_data, "address_of", guarded_address)
    monkeypatch.setattr(_aligned_tiles, "address_of", guarded_address)
    monkeypatch.setattr(_aligned_tiles, "aligned", np.ascontiguousarray)
    monkeypatch.setattr(_painter_choices, "_forms", {})
    monkeypatch.setattr(_memory, "aligned", lambda array: guarded(array, at_end))

    rng = np.random.default_rng(at_end)
    for size in [(4, 1), (5, 3), (16, 2), (23, 18), (67, 41)]:
        scene = spoiled(rng, size, native=True, **look)
        for rows in (layer.store for layer in scene.layers):
            tight = np.pad(rows.live, ((0, 0), (0, PADDING)), constant_values=-1)
            rows.record.columns = guarded_address(tight)
            rows.ints[STRIDE], rows.ints[START] = rows.ints[COUNT] + PADDING, 0
        canvas, renderer = Canvas(*size), Renderer()
        canvas._words = guarded(canvas._words, at_end)
        for threads, zoom in enumerate([1, 1, 0.01, 3000, 1e30, 1e-30]):
            renderer.draw(scene, canvas, 0.5, Camera((0, 0), zoom), threads % 3 + 1)
        assert canvas.to_array().any()
