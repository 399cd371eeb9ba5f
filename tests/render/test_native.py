"""The native rasteriser: it matches the reference, on any processor and any number of threads."""

import dataclasses
import gc
import hashlib
import os
import subprocess
import sys
import threading
import weakref

import numpy as np
import pygame
import pytest
from lowlevel.assembling import assembly
from render.scenes import (
    ENGINES,
    PLUS,
    Emitted,
    collect,
    crowd,
    draw,
    noise,
    picture,
    scene_of,
    upright,
    variety,
)

from motes.engines._storage import RecordTable
from motes.images._blend import BLENDS
from motes.images._sprite import as_sprite
from motes.lowlevel import _jit, _staged
from motes.lowlevel._llvm import Machine
from motes.render._canvas import Canvas
from motes.render._painters import PixelPainter
from motes.render._passes import passes_of, view_of
from motes.render._pixels import CANVAS
from motes.render._renderer import Renderer
from motes.render.compiled._rasterizer import CompiledRasterizer
from motes.render.geometry._instances import instances_of
from motes.render.hosts._pygame import SurfacePainter

pytestmark = pytest.mark.skipif(True not in ENGINES, reason="needs llvmlite")

SIZE = (150, 101)
PAIRS = ("src_alpha/one", "one/one_minus_src_alpha")


def layers(seed=0, count=25, **look):
    rng = np.random.default_rng(seed)
    return variety(rng, SIZE, count, **look) + upright(rng, SIZE, count, **look)


@pytest.mark.parametrize(
    "look",
    [
        *({"blend": blend} for blend in (*BLENDS, "src_alpha/one_minus_src_color", *PAIRS)),
        {"smooth": False},
        {"newest_first": True},
    ],
    ids=str,
)
def test_it_agrees_with_the_reference(look):
    for seed, background in enumerate([(90, 140, 40), None, (255, 255, 255, 100)]):
        native, reference = (
            draw(Canvas(*SIZE, background), *layers(seed, **look), native=native, fraction=0.3)
            for native in (True, False)
        )
        stored = [canvas._words.view(np.uint8).astype(int) for canvas in (native, reference)]
        assert (reference._words != reference._blank).mean() > 0.3
        assert abs(stored[0] - stored[1]).max() <= 2


def test_it_agrees_with_the_reference_in_a_dense_crowd():
    swarm = Emitted(PLUS, **crowd(np.random.default_rng(1), 30_000, SIZE))
    assert abs(picture(swarm, size=SIZE) - picture(swarm, size=SIZE, native=False)).max() <= 2


@pytest.mark.parametrize("image", ["dot", "square", "smoke"])
def test_nothing_pops_as_a_size_passes_from_painter_to_painter(image):
    """Each size is a layer, so that whole ones find their stamps. The reference has one rule."""
    sizes = np.arange(4, 18 * 8) / 8
    row = [Emitted(image, x=24 * n + 12.3, y=11.6, size=size) for n, size in enumerate(sizes)]
    native, reference = (
        picture(*row, size=(24 * len(row), 24), native=native)[..., 0].reshape(24, -1, 24)
        for native in (True, False)
    )
    assert abs(np.diff(native, axis=1) - np.diff(reference, axis=1)).max() <= 2
    touched = (reference > 0).sum(axis=(0, 2))
    assert (abs(native - reference).sum(axis=(0, 2)) <= 0.5 * touched).all()


@pytest.mark.parametrize("blend", ["alpha", "add", "src_alpha/one"])
def test_opaque_pixels_of_a_surface_with_alpha_come_out_as_on_one_without(blend):
    plain, mixed = pygame.Surface(SIZE), pygame.Surface(SIZE, pygame.SRCALPHA)
    for surface in (plain, mixed):
        surface.fill((90, 140, 40))
    pygame.surfarray.pixels_alpha(mixed)[::3] = 0
    for surface in (plain, mixed):
        draw(surface, *layers(blend=blend)[-4:])
    same = pygame.surfarray.array3d(plain) == pygame.surfarray.array3d(mixed)
    assert same[1::3].all()
    assert not same[::3].all()


def test_it_agrees_with_the_reference_on_straight_alpha(monkeypatch):
    monkeypatch.setattr(SurfacePainter, "paint", PixelPainter.paint)  # not pygame's blits
    monkeypatch.setattr(SurfacePainter, "snaps", False)

    def premultiplied(layer, native):
        surface = pygame.image.frombytes(background.tobytes(), SIZE, "RGBA")
        drawn = pygame.image.tobytes(draw(surface, layer, native=native), "RGBA")
        rgba = np.frombuffer(drawn, np.uint8).reshape(background.shape).astype(float)
        assert (rgba == background)[rgba[..., 3] == 0].all()
        return np.dstack([rgba[..., :3] * rgba[..., 3:] / 255, rgba[..., 3]])

    background = noise(np.random.default_rng(3), *SIZE[::-1])
    background[::2, :, 3] = 0
    for layer in layers()[-4:]:
        assert abs(premultiplied(layer, True) - premultiplied(layer, False)).max() <= 2


def test_small_layers_drawn_together_look_as_if_drawn_in_turn():
    rng = np.random.default_rng(2)
    plus, dot = as_sprite(PLUS), as_sprite("dot")
    looks = [
        *[(plus, {})] * 3,
        (plus, {"blend": "add"}),
        (plus, {"rotation": 30}),
        (dot, {}),
        (dot, {"size": 8, "newest_first": True}),
        (dot, {"alpha": 0}),
        (dot, {"size": 4.5}),
        (plus, {"size": 4.5}),
        (dot, {"size": 11.5}),
        (dot, {"rotation": 30}),
    ]
    emitted = [
        Emitted(image, **crowd(rng, rng.choice([1, 8, 50, 130, 300]), SIZE) | look)
        for image, look in (looks[number] for number in rng.integers(len(looks), size=80))
    ]
    together, in_turn = draw(Canvas(*SIZE), *emitted), Canvas(*SIZE)
    for each in emitted:
        draw(in_turn, each)
    assert (together._words == in_turn._words).all()


def test_any_number_of_threads_gives_the_same_pixels():
    scene, renderer = scene_of(*layers(count=300)), Renderer()
    pictures = set()
    for threads in (1, 2, 2, 2, 3, 3, 7, 500, *[None] * 6):
        surface = pygame.Surface(SIZE)
        renderer.draw(scene, surface, 0.5, None, threads)
        assert not surface.get_locked()
        pictures.add(pygame.image.tobytes(surface, "RGB"))
    assert len(pictures) == 1


def test_it_draws_alone_where_threads_cannot_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(os, "getpid", lambda: -1)
    assert (picture(*layers(), threads=3) == picture(*layers(), threads=1)).all()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_draws_on_threads_of_its_own():
    expected = picture(*layers(), threads=2)
    child = os.fork()
    if not child:
        same = False
        try:
            same = (
                picture(*layers(), threads=2) == expected
            ).all() and threading.active_count() > 1
        finally:
            os._exit(not same)
    assert os.waitpid(child, 0)[1] == 0


def fingerprint():
    drawn = picture(*layers(), *layers(1, blend="add")[:3], size=SIZE, fraction=0.3)
    return hashlib.sha256(drawn.tobytes()).hexdigest()


def test_a_baseline_processor_gives_the_same_pixels():
    program = f"import sys; sys.path = {sys.path!r}\n"
    program += "from render.test_native import fingerprint; print(fingerprint())"
    environment = {**os.environ, "MOTES_CPU": "baseline"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.split()[-1] == fingerprint()


def test_every_kernel_compiles_for_aarch64_and_calls_no_library():
    machine = Machine("aarch64-unknown-linux-gnu")
    scene = scene_of(*layers(), *layers(blend="multiply")[:1])
    for each in CompiledRasterizer().lists(CANVAS).get(scene).kernels():
        words = assembly(each.write(*each.structure), machine).split()
        assert "ret" in words
        assert "bl" not in words


def test_after_warming_up_nothing_compiles(monkeypatch):
    scene, renderer, canvas = scene_of(*layers(blend="screen")), Renderer(), Canvas(*SIZE)
    renderer.warm_up(scene, canvas)
    assert not canvas.to_array().any()
    monkeypatch.setattr(_jit, "load", None)
    monkeypatch.setattr(_staged, "load", None)
    renderer.draw(scene, canvas)
    assert canvas.to_array().any()


def test_drawing_many_layers_costs_no_more_python_than_one():
    def calls(count):
        scene, renderer = scene_of(*[Emitted("dot", x=5, y=5)] * count), Renderer()
        canvas, events = Canvas(*SIZE), []
        renderer.draw(scene, canvas, threads=1)
        gc.collect()
        sys.setprofile(lambda frame, event, _: events.append(event))
        try:
            renderer.draw(scene, canvas, threads=1)
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(200) == calls(1)


def test_a_layer_whose_rows_have_moved_to_another_slot_is_still_drawn():
    before, renderer = scene_of(*layers()), Renderer()
    first, second = Canvas(*SIZE), Canvas(*SIZE)
    renderer.draw(before, first)
    records = RecordTable()
    for layer in reversed(before.layers):
        layer.store.move(records)
    renderer.draw(dataclasses.replace(before, records=records), second)
    assert (first.to_array() == second.to_array()).all()


def test_a_renderer_keeps_no_scene_alive():
    scene, renderer = scene_of(*layers()), Renderer()
    renderer.draw(scene, Canvas(*SIZE), threads=2)
    references = [weakref.ref(each) for each in (scene, scene.records, *scene.layers)]
    del scene
    gc.collect()
    assert not any(reference() for reference in references)


@pytest.mark.parametrize("newest_first", [False, True])
def test_the_instance_buffer_holds_what_numpy_computes(newest_first):
    scene = scene_of(*layers(count=300, newest_first=newest_first), y_up=True)
    view = view_of(True, 101, 0.3, None)
    words, counts = collect(scene, view)
    expected = [
        instances_of(layer, each, view) for layer in scene.layers for each in passes_of(layer)
    ]
    assert counts.tolist() == [len(each.x) for each in expected]
    records = [np.stack([field.view(np.int32) for field in each], axis=1) for each in expected]
    assert (words == np.concatenate(records, axis=None)).all()
