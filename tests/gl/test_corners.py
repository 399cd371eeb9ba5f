"""The shaders round a trail's sharp corners as the CPU does."""

import pytest
from gl.pictures import on_canvas, on_framebuffer

from motes import Bounce, Emitter, Line, Trail, World


@pytest.mark.parametrize("turn", [90, 96, 110, 170, 180])
def test_a_wide_trail_through_a_bounce(framebuffer, turn):
    floor = Bounce(Line((-999, 80.3), (999, 80.3)), restitution=1)
    trail = Trail(0.4, width=1, end_width=1, end_alpha=1)
    look = {"size": 24, "image": "square", "blend": "add", "alpha": 0.4, "trail": trail}
    world = World()
    ball = Emitter(
        burst=1, position=(40.2, 20), speed=400, angle=turn / 2, behaviors=[floor], **look
    )
    world.add(ball)
    world.step(18)
    expected = on_canvas(world)
    assert ball.particles.vy[0] < 0
    assert (abs(on_framebuffer(world, framebuffer) - expected).max(axis=2) > 12).sum() <= 3
