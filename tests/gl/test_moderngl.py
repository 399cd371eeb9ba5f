"""Targets, state, objects and errors, in contexts of ModernGL."""

import ctypes
import gc
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from gl.pictures import (
    CLEAR,
    CORNERS,
    SIZE,
    box,
    error_between,
    on_canvas,
    on_framebuffer,
    pyglet_gl,
    read,
    spray,
    still,
    touched,
    world_of,
)

from motes import Effect, Emitter, Glow, Range, Trail, World
from motes.render import describe_gl
from motes.render.hosts import _moderngl


def function(context, name, count, result=None):
    """One of OpenGL's, found without the help of the code under test."""
    address = context.mglo._context.load_opengl_function(name)
    return ctypes.CFUNCTYPE(result, *[ctypes.c_ssize_t] * count)(address)


def raw(context, name, *arguments):
    function(context, name, len(arguments))(*arguments)


def whole_state(context):
    """Everything that `glGetIntegerv` can tell, with the bindings of several texture units."""
    gl = pyglet_gl().gl  # only its table of constants

    get_integers = function(context, "glGetIntegerv", 2)

    def get(name):
        values = (ctypes.c_int * 1024)()
        get_integers(name, ctypes.addressof(values))
        return values[:4]

    names = {name: value for name, value in vars(gl).items() if name.startswith("GL_")}
    names = {name: value for name, value in names.items() if 0x0B00 <= value < 0x9400}
    state = {name: get(value) for name, value in names.items() if "TIMESTAMP" not in name}
    for unit in range(4):
        raw(context, "glActiveTexture", gl.GL_TEXTURE0 + unit)
        state |= {(unit, name): get(value) for name, value in names.items() if "BINDING" in name}
    raw(context, "glActiveTexture", state["GL_ACTIVE_TEXTURE"][0])
    while context.error != "GL_NO_ERROR":  # most constants are not the names of state
        pass
    return state


def object_counts(context):
    kinds = ("Texture", "Buffer", "Program", "Shader", "VertexArray", "Framebuffer")
    return {
        kind: sum(map(function(context, f"glIs{kind}", 1, ctypes.c_ubyte), range(1200)))
        for kind in kinds
    }


def count_calls(monkeypatch, context, name):
    call, calls = _moderngl._devices[context].call, []
    real = getattr(call, name)
    monkeypatch.setattr(call, name, lambda *arguments: (calls.append(arguments), real(*arguments)))
    return calls


@pytest.fixture
def own_context(new_context):
    context = new_context()
    yield context
    context.release()


def test_a_context_draws_in_the_viewport_of_its_bound_framebuffer(context, framebuffer):
    framebuffer.clear(*CLEAR)
    framebuffer.use()
    context.viewport = (100, 20, 40, 30)
    still((5, 3)).draw(context)
    assert box(read(framebuffer)) == (100, 94, 110, 100)
    framebuffer.viewport = (0, 0, *SIZE)
    assert box(on_framebuffer(still((5, 3), y_up=False), framebuffer)) == (0, 0, 10, 6)


def test_a_framebuffer_that_is_not_in_use_keeps_its_own_settings(context, framebuffer):
    other = context.simple_framebuffer((50, 50))
    other.clear(*CLEAR)
    framebuffer.clear(*CLEAR)
    other.scissor = (0, 0, 1, 1)
    other.use()
    framebuffer.viewport, framebuffer.scissor = (100, 20, 40, 30), (0, 0, 104, 120)
    framebuffer.color_mask = (True, False, False, True)
    still((5, 3)).draw(framebuffer)
    assert box(read(framebuffer)) == (100, 94, 104, 100)
    assert tuple(read(framebuffer)[94, 100]) == (255, 51, 102)
    assert not touched(read(other)).any()


def test_an_emitter_with_a_framebuffer_of_its_own(context, framebuffer):
    other = context.simple_framebuffer((50, 50))
    other.clear(*CLEAR)
    world = still((5, 3), target=other)
    assert not touched(on_framebuffer(world, framebuffer)).any()
    assert box(read(other)) == (0, 44, 10, 50)


@pytest.mark.parametrize("in_use", [False, True])
def test_odd_state_neither_changes_the_picture_nor_is_changed(pyglet, own_context, in_use):
    context = own_context
    framebuffer, other = context.simple_framebuffer(SIZE), context.simple_framebuffer((9, 9))
    framebuffer.clear(*CLEAR, depth=0)
    (framebuffer if in_use else other).use()
    context.enable_only(context.DEPTH_TEST | context.CULL_FACE)
    context.cull_face = "front_and_back"
    context.blend_func = context.DST_COLOR, context.ZERO, context.SRC_ALPHA, context.DST_ALPHA
    context.blend_equation = context.MAX, context.FUNC_SUBTRACT
    for unit in range(3):
        context.sampler(texture=context.texture((1, 1), 4), filter=(0x2600, 0x2600)).use(unit)
    shader = "#version 330\nvoid main() { gl_Position = vec4(9); }"
    context.vertex_array(context.program(shader), []).render(vertices=3)
    raw(context, "glBindBuffer", 0x88EC, context.buffer(reserve=4).glo)  # pixels to unpack
    raw(context, "glPrimitiveRestartIndex", 1)
    for name, value in {0x0CF2: 3, 0x0CF3: 2, 0x0CF4: 1, 0x0CF5: 8}.items():
        raw(context, "glPixelStorei", name, value)

    world = world_of(spray(trail=Trail()), spray(image="star", blend="screen"))
    before = whole_state(context)
    for _ in range(2):  # the first makes objects, and the second only uses them
        world.draw(framebuffer)
        assert context.error == "GL_NO_ERROR"
        assert whole_state(context) == before
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


def test_alpha_and_add_share_one_call_whatever_the_sprites(context, framebuffer, monkeypatch):
    world = world_of(
        spray(image="star", glow=Glow(), trail=Trail()),
        spray(image="dot", blend="add"),
        spray(rate=0, blend="multiply"),
        spray(blend="src_alpha/one", smooth=False),
    )
    world.draw(framebuffer)
    calls = count_calls(monkeypatch, context, "DrawElementsInstanced")
    world.draw(framebuffer)
    assert len(calls) == 1
    world.emitters[2].emit(1)
    world.draw(framebuffer)
    assert len(calls) == 1 + 3


def test_objects_do_not_accumulate_over_a_thousand_effects(own_context):
    framebuffer = own_context.simple_framebuffer(SIZE)
    world = world_of()
    world.draw(framebuffer)
    before = object_counts(own_context)
    effect = Effect(Emitter(burst=3, lifetime=0.05, glow=Glow(), trail=Trail(), speed=50))
    for number in range(1000):
        world.play(effect, at=(80, 60))
        if number % 10 == 0:
            world.update(1 / 30)
            world.draw(framebuffer)
    assert object_counts(own_context) == before


def test_room_is_taken_back_from_images_that_are_gone(own_context):
    framebuffer = own_context.simple_framebuffer(SIZE)
    world, textures = world_of(engine="numpy"), []
    big = np.tile(CORNERS, (172, 103, 1))  # no two fit on a page of the atlas
    for _ in range(8):
        emitter = world.add(Emitter(image=big, smooth=False, burst=1))
        world.draw(framebuffer)
        world.remove(emitter)
        del emitter
        gc.collect()
        textures.append(object_counts(own_context)["Texture"])
    assert max(textures) <= textures[0] + 1
    assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1


def test_worlds_share_the_objects_of_a_context(context, framebuffer):
    still((9, 9)).draw(framebuffer)
    before = object_counts(context)
    for _ in range(20):
        still((9, 9)).draw(framebuffer)
    assert object_counts(context) == before


def test_warming_up_leaves_nothing_for_the_first_frame(own_context, monkeypatch):
    framebuffer = own_context.simple_framebuffer(SIZE)
    world, effect = World(), Effect(spray(burst=5, trail=Trail(), blend="zero/src_color"))
    world.warm_up(effect, target=framebuffer)
    late = [count_calls(monkeypatch, own_context, n) for n in ("TexSubImage2D", "LinkProgram")]
    world.play(effect)
    assert touched(on_framebuffer(world, framebuffer)).any()
    assert late == [[], []]


def test_one_world_in_two_contexts(new_context):
    world = world_of()
    first = new_context()
    one = first.simple_framebuffer(SIZE)
    second = new_context()
    two = second.simple_framebuffer(SIZE)
    for _ in range(2):  # before and after the first has been drawn on
        with second, pytest.raises(RuntimeError, match="not current"):
            world.draw(one)
        for context, framebuffer in ((first, one), (second, two)):
            with context:
                assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1
    first.release()
    with second:
        assert error_between(on_framebuffer(world, two), on_canvas(world)) < 1
    second.release()


def test_errors_name_their_cause(own_context):
    world = still((9, 9))
    with pytest.raises(RuntimeError, match="no framebuffer in use"):
        world.draw(own_context)
    framebuffer, released = (own_context.simple_framebuffer(SIZE) for _ in range(2))
    released.release()
    with pytest.raises(RuntimeError, match="Framebuffer that was released"):
        world.draw(released)
    with pytest.raises(TypeError, match="not Texture"):
        world.draw(own_context.texture((1, 1), 4))
    own_context.__exit__(None, None, None)
    with pytest.raises(RuntimeError, match="no OpenGL context is current"):
        world.draw(framebuffer)
    own_context.release()
    with pytest.raises(RuntimeError, match="Context that was released"):
        world.draw(framebuffer)


def test_another_thread_gets_an_error(framebuffer):
    world, errors = still((9, 9)), []
    world.draw(framebuffer)

    def draw():
        try:
            world.draw(framebuffer)
        except RuntimeError as error:
            errors.append(str(error))

    thread = threading.Thread(target=draw)
    thread.start()
    thread.join()
    assert len(errors) == 1
    assert "thread" in errors[0]


def test_an_image_beyond_the_drivers_limit(own_context):
    framebuffer = own_context.simple_framebuffer(SIZE)
    still((9, 9)).draw(framebuffer)
    _moderngl._devices[own_context]._atlas._largest = 64
    with pytest.raises(ValueError, match=r"100x6 pixels.*limit is 64"):
        still((9, 9), image=np.tile(CORNERS, (1, 10, 1))).draw(framebuffer)
    assert touched(on_framebuffer(still((9, 9)), framebuffer)).any()


def test_more_particles_than_the_drivers_limit(context, framebuffer, monkeypatch):
    still((9, 9)).draw(framebuffer)
    monkeypatch.setattr(_moderngl._devices[context], "_most_words", 500)
    with pytest.raises(ValueError, match=r"too many particles.*limit is 500"):
        still((9, 9), burst=100).draw(framebuffer)
    assert not touched(on_framebuffer(still((9, 9), burst=100, alpha=0), framebuffer)).any()
    assert touched(on_framebuffer(still((9, 9)), framebuffer)).any()


def test_the_buffer_follows_the_size_of_what_is_drawn(context, framebuffer, monkeypatch):
    small, large = still((9, 9)), still((80, 60), burst=500, speed=Range(0, 50), size=3)
    large.step(50)
    small.draw(framebuffer)
    allocations = count_calls(monkeypatch, context, "BufferData")
    for world in (large, large, small, small):
        assert error_between(on_framebuffer(world, framebuffer), on_canvas(world)) < 1
    grown, shrunk = (size for _, size, _, _ in allocations)
    assert grown > 500 * 32 > 1000 > shrunk


def run(code, **environment):
    """In a new process, which has no llvmlite."""
    program = f"""
import sys
sys.modules["llvmlite"] = None
import moderngl, motes
context = moderngl.create_context(210, standalone=True, backend="egl")
framebuffer = context.simple_framebuffer((9, 9))
world = motes.World()
world.add(motes.Emitter(burst=1, position=(4, 4)))
{code}
"""
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_context_that_is_too_old(context):
    if "Mesa" not in context.info["GL_VERSION"]:
        pytest.skip("only Mesa can be told to be older than it is")
    result = run("world.draw(framebuffer)", MESA_GL_VERSION_OVERRIDE="3.2")
    assert "needs desktop OpenGL 3.3 or later, but this context is 3.2" in result.stderr


def test_opengl_3_3_without_llvmlite_or_another_host(new_context):
    code = """
world.draw(framebuffer)
print(any(framebuffer.read()), world.engine, {"pyglet", "pygame"} & set(sys.modules))
"""
    result = run(code, MESA_GL_VERSION_OVERRIDE="3.3")
    assert result.stdout.strip() == "True numpy set()", result.stderr


def test_the_probe_names_the_renderer(context):
    assert context.info["GL_RENDERER"] in describe_gl()


def test_the_probe_survives_a_crash(monkeypatch):
    real = subprocess.run
    crash = [sys.executable, "-c", "import os; os._exit(139)"]
    monkeypatch.setattr(subprocess, "run", lambda _, **options: real(crash, **options))
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name == "pyglet" or None)
    assert describe_gl() == "unavailable (pyglet: the driver crashed)"
