"""Run one method on a few particles."""

from motes import Emitter, Field, Particle, World

XS = [-30.0, 5.0, 40.0]


def kind_with(update, **members):
    return type("Kind", (Particle,), {"update": update, "out": Field(0.0), **members})


def started(kind, engine="numpy", **parameters):
    """A world, and an emitter in it with a particle at each of `XS`."""
    world = World(engine=engine, seed=1)
    emitter = world.add(Emitter(kind, lifetime=None, **parameters))
    emitter.emit(len(XS), x=XS)
    return world, emitter


def outs(world, emitter):
    world.step()
    return emitter.particles.out.tolist()
