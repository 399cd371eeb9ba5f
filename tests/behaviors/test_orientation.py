import numpy as np
import pytest
from behaviors.running import run, start, velocities
from pytest import approx

from motes import AlignToVelocity, Bounce, Canvas, Line, Orbit, RadialForce, SpeedOverLife, Stretch


def drawn_extent(world):
    canvas = Canvas(200, 200)
    world.draw(canvas)
    covered = canvas.to_array()[..., 3] > 127
    return covered.any(0).sum(), covered.any(1).sum()


def test_aligned_from_birth_and_after_later_forces(engine):
    behaviors = AlignToVelocity(10), RadialForce(tangential=200)
    world, emitter = start(*behaviors, points=[], burst=1, speed=50, angle=30, engine=engine)
    assert emitter.particles.rotation == approx([40])
    world.step(10)
    assert emitter.particles.rotation == approx(np.angle(velocities(emitter), deg=True) + 10)


def test_at_rest_it_keeps_its_rotation():
    assert run(AlignToVelocity(90), rotation=25).particles.rotation == approx([25])


def test_it_never_spins_the_long_way_round():
    world, emitter = start(AlignToVelocity(), Orbit(360), points=[50])
    rotations = []
    for _ in range(120):
        world.step()
        rotations.append(emitter.particles.rotation[0])
    assert rotations == approx(90 + 6 * np.arange(1, 121), abs=1e-2)


def test_it_turns_in_the_step_of_a_bounce():
    wall = Bounce(Line((-50, 1), (50, 1)))
    emitter = run(AlignToVelocity(), wall, velocity=100 + 100j, seconds=1 / 60)
    assert emitter.particles.rotation == approx([-45], abs=1e-3)


@pytest.mark.parametrize(
    ("behaviors", "length"),
    [
        ([Stretch(0.01)], 40),
        ([Stretch(0.01, limit=2)], 20),
        ([Stretch(0.01), SpeedOverLife(2 / 3)], 30),
    ],
)
def test_stretch_lengthens_along_the_motion_only(behaviors, length):
    image = np.full((10, 10, 4), 255, np.uint8)
    world, _ = start(*behaviors, points=[100 + 100j], velocity=300j, image=image)
    world.step()
    assert drawn_extent(world) == approx((10, length), abs=1)
