"""A muted behaviour does nothing, and loses nothing."""

import motes
from motes import Attractor, Emitter, Muted, SubEmitter, World


def test_it_does_nothing_until_it_is_unwrapped_even_after_saving(tmp_path):
    muted = [Muted(Attractor((50, 0))), Muted(SubEmitter(Emitter(name="child"), on="life"))]
    motes.save(Emitter(name="parent", burst=1, behaviors=muted), tmp_path / "a.toml")
    world = World()
    world.add(motes.load(tmp_path / "a.toml")["parent"])
    world.step(5)
    world = World.from_bytes(world.to_bytes())
    parent = world["parent"]
    assert list(parent.particles.x) == [0] and len(world) == 1
    parent.behaviors = [each.behavior for each in parent.behaviors]
    world.step(5)
    assert parent.particles.x[0] > 0 and len(world["child"]) > 0
