"""10,000 particles: updating against `arcade.particles`, and drawing against bare OpenGL.

Run `python benchmarks/opengl.py`. It needs arcade, moderngl and EGL, and no display.

Times are the calling thread's CPU time. A software driver shades vertices inside the draw call,
which a GPU's driver does not, so drawing is timed twice: in full, and with each draw call cut down
to one instance. Software OpenGL tells nothing about a real GPU's fill rate.
"""

import os
import time

import moderngl
import numpy as np

from motes import Emitter, Range, World
from motes.render._passes import view_of
from motes.render.gl._batches import Collector
from motes.render.gl._moderngl import _devices

COUNT = 10_000
SIZE = (1280, 720)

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


def best_of(rounds, *works, between=lambda: None):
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


def update_against_arcade():
    os.environ["ARCADE_HEADLESS"] = "True"
    import arcade
    from arcade import particles

    window = arcade.Window(*SIZE)
    texture = arcade.make_soft_circle_texture(4, arcade.color.WHITE)
    theirs = particles.Emitter(
        (640, 360),
        particles.EmitBurst(COUNT),
        lambda _: particles.LifetimeParticle(texture, arcade.math.rand_in_circle((0, 0), 1), 1e6),
    )
    theirs.update()
    ours = crowd()
    assert theirs.get_count() == len(ours) == COUNT

    def hundred_updates():
        for _ in range(100):
            ours.update(1 / 60)

    slow, quick = best_of(10, theirs.update, hundred_updates)
    window.close()
    quick /= 100
    print(
        f"update: {slow / quick:,.0f}x arcade.particles (target: 500x or more);"
        f" {quick / COUNT * 1e9:.1f} and {slow / COUNT * 1e9:,.0f} ns a particle"
    )


def draw_against_bare_opengl():
    context = moderngl.create_context(standalone=True, backend="egl")
    context.simple_framebuffer(SIZE).use()
    context.enable(context.BLEND)
    context.texture((4, 4), 4, bytes([255] * 64)).use()
    world = crowd()
    ((_, scene),) = world._current_scenes()
    instances = Collector().collect(scene, view_of(False, SIZE[1], 0.5, None))[0].copy()
    buffer = context.buffer(instances, dynamic=True)
    layout = ("2f 2f 1f 1f 3f1 5x/i", "centre", "size", "rotation", "alpha", "color")
    plain = context.vertex_array(context.program(PLAIN_VERTEX, PLAIN_FRAGMENT), [(buffer, *layout)])
    print(f"driver: {context.info['GL_RENDERER']}")

    def compare(label, drawn):
        def bare():
            buffer.orphan()
            buffer.write(instances)
            plain.render(moderngl.TRIANGLE_STRIP, 4, instances=drawn)

        ours, theirs = best_of(100, lambda: world.draw(context), bare, between=context.finish)
        print(
            f"{label}: {ours / theirs:.2f}x a copy and one draw call (target: 2x or less);"
            f" {ours * 1e6:,.0f} and {theirs * 1e6:,.0f} us"
        )

    compare("draw", COUNT)
    call = _devices[context].call
    whole = call.DrawElementsInstanced
    call.DrawElementsInstanced = lambda mode, _, type, start, __: whole(mode, 6, type, start, 1)
    compare("draw, less the driver's work on each instance", 1)


if __name__ == "__main__":
    update_against_arcade()
    draw_against_bare_opengl()
