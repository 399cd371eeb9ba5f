import numpy as np
import pytest
from behaviors.running import positions, velocities
from pytest import approx

from motes import Bounce, Circle, Collide, Emitter, Fluid, Rect, World


def tank(count, columns, width=240, gravity=900, engine="auto", **own):
    """A column of water in a tank's corner, and a paddle above it. The floor is at 0."""
    world, spacing = World(seed=1, engine=engine), own.get("spacing", 6)
    walls = Bounce(Rect(0, -2000, width, 2000), inside=True, radius=spacing / 2, restitution=0)
    behaviors = [Fluid(**own), walls, Bounce(Circle((0, -5000), 25), restitution=0)]
    water = world.add(Emitter(lifetime=None, gravity=(0, gravity), behaviors=behaviors))
    index = np.arange(count)
    water.emit(count, x=(index % columns + 0.5) * spacing, y=-(index // columns + 0.5) * spacing)
    return world, water


@pytest.mark.parametrize(("spacing", "count"), [(6, 800), (10, 300)])
def test_a_column_comes_level_at_the_depth_that_its_spacing_implies(spacing, count):
    world, water = tank(count, 100 // spacing, spacing=spacing)
    world.step(480)
    x, y, depth = water.particles.x, water.particles.y, count * spacing**2 / 240
    assert len(x) == count
    surface = [-y[x // 60 == quarter].min() + spacing / 2 for quarter in range(4)]
    assert surface == approx([depth] * 4, rel=0.1)
    assert abs(velocities(water)).mean() < 10


def test_a_paddle_stirs_it():
    world, water = tank(600, 40)
    world.step(200)
    for step in range(30):
        water.behaviors[2].shape.center = 30 + step * 5, -45
        world.step()
    assert abs(positions(water) - (175 - 45j)).min() > 24
    assert abs(velocities(water)).mean() > 30
    assert len(water.particles.x) == 600


def test_a_thick_one_spreads_more_slowly():
    reached = []
    for viscosity in (0, 1):
        world, water = tank(200, 10, width=900, viscosity=viscosity)
        world.step(60)
        reached.append(water.particles.x.mean() - 30)
    assert reached[1] < 0.75 * reached[0]


def test_a_drop_in_free_space_keeps_its_momentum_and_cohesion_holds_it_together():
    widths = []
    for cohesion in (0, 1):
        world, water = tank(100, 10, width=4000, gravity=0, cohesion=cohesion)
        water.particles.x, water.particles.y = water.particles.x + 1000, water.particles.y - 1000
        water.particles.vx = 100 + np.tile(np.linspace(-20, 20, 10), 10)
        world.step(240)
        assert velocities(water).mean() == approx(100, abs=2)
        widths.append(water.particles.x.std())
    assert widths[1] < 25 < widths[0]


def test_those_born_on_one_spot_spread_out_gently():
    world, water = tank(0, 1, width=4000, gravity=0)
    water.emit(500, at=(2000, -1000))
    for _ in range(20):
        world.step(5)
        assert abs(velocities(water)).max() < 500
    assert len(set(np.round(positions(water) / 3))) > 480


def test_every_engine_gives_the_same_bits():
    ends = []
    for engine in ("native", "numpy", "python"):
        world = World(seed=1, engine=engine)
        for behavior in (Fluid(substeps=2), Collide(substeps=2)):
            world.add(Emitter(burst=7, size=6, speed=90, gravity=(0, 900), behaviors=[behavior]))
        world.step(2)
        ends.append([positions(emitter).tolist() for emitter in world.emitters])
    assert ends[0] == ends[1] == ends[2]
