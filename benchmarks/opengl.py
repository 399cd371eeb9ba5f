"""Drawing 10,000 particles, against bare OpenGL. It needs moderngl and EGL, and no display.

Times are the calling thread's CPU time. A software driver shades vertices inside the draw call,
which a GPU's driver does not, so drawing is timed twice: in full, and with each draw call cut down
to one instance. Software OpenGL tells nothing about a real GPU's fill rate.
"""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.report import verdict
from motes import Emitter, Range, World
from motes.render._passes import view_of
from motes.render.compiled._instancer import Instancer

COUNT = 10_000
SIZE = (1280, 720)
TARGET = 2

PLAIN_VERTEX = """#version 330 core
in vec2 centre, size;
in float rotation, alpha;
in vec3 color;
out vec2 uv;
out vec4 tint;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    float c = cos(radians(rotation)), s = sin(radians(rotation));
    vec2 point = centre + mat2(c, s, -s, c) * ((uv - 0.5) * size);
    gl_Position = vec4(point / vec2(640, -360) + vec2(-1, 1), 0, 1);
    tint = vec4(color, 1) * alpha;
}"""
PLAIN_FRAGMENT = """#version 330 core
uniform sampler2D image;
in vec2 uv;
in vec4 tint;
out vec4 color;
void main() { color = texture(image, uv) * tint; }"""


def best_of(rounds, *works, between):
    """The least seconds that each work took. They take turns, so they meet the same noise."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for number, work in enumerate(works):
            start = time.thread_time()
            work()
            best[number] = min(best[number], time.thread_time() - start)
            between()
    return best


def crowd():
    world = World(seed=1)
    emitter = world.add(Emitter(speed=Range(0, 60), lifetime=1e6, size=4))
    emitter.emit(COUNT, at=np.random.default_rng(1).uniform((0, 0), SIZE, (COUNT, 2)))
    world.update(0.025)
    return world


def figures() -> Iterator[str]:
    """A sentence for each result."""
    import moderngl

    context = moderngl.create_context(standalone=True, backend="egl")
    try:
        yield from _compare_in(context)
    finally:
        context.release()


def _compare_in(context):
    from motes.render.hosts._moderngl import _devices

    context.simple_framebuffer(SIZE).use()
    context.enable(context.BLEND)
    context.texture((4, 4), 4, bytes([255] * 64)).use()
    world = crowd()
    ((_, scene),) = world._simulation.scenes()
    instancer, starts = Instancer(), np.zeros((2, 2), np.int32)
    instances = np.empty(instancer.prepare(scene, view_of(False, SIZE[1], 0.5, None)), np.int32)
    instancer.write(instances.ctypes.data, starts.ctypes.data)
    instances = instances[: starts[1, -1]]
    buffer = context.buffer(instances, dynamic=True)
    layout = ("2f 2f 1f 1f 3f1 5x/i", "centre", "size", "rotation", "alpha", "color")
    plain = context.vertex_array(context.program(PLAIN_VERTEX, PLAIN_FRAGMENT), [(buffer, *layout)])

    def compare(subject, drawn):
        def bare():
            buffer.orphan()
            buffer.write(instances)
            plain.render(context.TRIANGLE_STRIP, 4, instances=drawn)

        ours, theirs = best_of(100, lambda: world.draw(context), bare, between=context.finish)
        met = "met" if ours <= TARGET * theirs else "MISSED"
        return (
            f"{subject} takes {ours / theirs:.2f} times the CPU time of a plain copy of the same"
            f" instances and one draw call ({ours * 1e6:,.0f} against {theirs * 1e6:,.0f} µs)."
            + verdict(f"{TARGET}x {met}")
        )

    yield compare(f"Drawing {COUNT:,} particles on {context.info['GL_RENDERER']}", COUNT)
    call = _devices[context].call
    whole = call.DrawElementsInstanced
    call.DrawElementsInstanced = lambda mode, _, type, start, __: whole(mode, 6, type, start, 1)
    yield compare("With each draw call cut to one instance, to leave out a GPU's share, it", 1)
