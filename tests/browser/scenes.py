"""Scenes to run both natively and in Pyodide. As a script, it prints their fingerprints."""

import functools
import hashlib
import json
import os
import sys

import numpy as np

import motes
from motes import Bloom, Canvas, Distort, Emitter, Liquid, Pixelate, Range, Rect
from motes.render._pixels import PixelFormat, Pixels
from motes.render.hosts._borrowing import PlainPixelsPainter

os.environ.setdefault("MOTES_BACKGROUND", "0")  # or an interpreter would stand in for the kernels

SIZE = 320, 240
CAMERA = motes.Camera((-160, -140))
COLUMNS = ["id", "x", "y", "vx", "vy", "age", "lifetime", "size", "rotation", "color", "alpha"]
BOX = Rect(-60, -60, 120, 120)


def digest(*arrays):
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:12]


def particles_of(world):
    columns = [getattr(each.particles, name) for each in world.emitters for name in COLUMNS]
    return f"{len(world)} {digest(*columns, *(grid.array for grid in world.grids))}"


def pixels_of(world, background=(10, 20, 30), hdr=False, **options):
    """With the number of pixels that were drawn on."""
    canvas = Canvas(*SIZE, background, hdr=hdr)
    if options and background:
        canvas.buffer[::8, :, 1] = 0  # stripes, for filters that read what is behind
    blank = canvas.buffer.copy()
    world.draw(canvas, CAMERA, **options)
    return f"{(canvas.buffer != blank).any(axis=2).sum()} {digest(canvas.buffer)}"


def watch(world, frames=(5, 12, 25), **options):
    """Its particles and pixels at three moments, each between two steps."""
    found = []
    for count in frames:
        for _ in range(count):
            world.update(1 / 47)
        found += [particles_of(world), pixels_of(world, **options)]
    return found


def playing(effect):
    world = motes.World(seed=7)
    world.play(effect)
    return world


def preset(name):
    effect = motes.preset(name)
    return watch(playing(effect), **({"filters": effect.filters} if effect.filters else {}))


def added(*things):
    world = motes.World(seed=7)
    for thing in things:
        world.add(thing)
    return world


def crowd(*behaviors, **changes):
    settings = {"burst": 150, "lifetime": None, "shape": Rect(-50, -50, 100, 100), "size": 6}
    return Emitter(**settings | changes, behaviors=list(behaviors))


class Forage(motes.Behavior):
    scent = motes.Param(type=motes.Grid)

    def update(self, p, dt):
        ahead = self.scent.at((p.x + 2, p.y), smooth=True)
        p.accelerate((ahead - self.scent.at(p.position)) * 40, 0)
        p.deposit(self.scent, 0.1 + p.random())


def grid():
    scent = motes.Grid(320, 180, diffusion=90, decay=2, color=motes.Gradient("transparent", "lime"))
    return watch(added(scent, crowd(Forage(scent), position=(40, 30), speed=Range(0, 40))))


def targets():
    foes = [motes.Circle((x, 40), 9) for x in range(-100, 100, 25)]
    world = added(crowd(motes.Kill(motes.Targets(foes)), burst=0, rate=300, gravity=(0, 500)))
    world.clock.schedule(lambda dt: setattr(foes[3], "center", (world.time * 30, 30)))
    return watch(world)


def blobs():
    colors = motes.Choice("tomato", "gold", "deepskyblue")
    world = added(crowd(size=Range(3, 30), speed=90, color=colors, spin=40, burst=60))
    world.step(20)
    return world


def filtered(*filters):
    world = blobs()
    backgrounds = [{"background": None}, {}, {"hdr": True}]
    return [pixels_of(world, filters=filters, **each) for each in backgrounds]


def surfaces():
    """The formats of pygame's Surfaces, as there is no pygame for Pyodide here."""
    world, found = blobs(), []
    world._renderer._painters[Pixels] = PlainPixelsPainter()
    for blend in ("alpha", "add", "multiply", "screen"):
        world.emitters[0].blend = blend
        for alpha in ("opaque", "straight"):
            words = np.full((240, 328), 0x60806040, np.int32)
            target = Pixels(words[:, 3:323], PixelFormat((2, 1, 0, 3), alpha))
            world.draw(target, CAMERA)
            found.append(f"{(words != 0x60806040).sum()} {digest(words)}")
    return found


def boxed(behavior):
    walls = motes.Bounce(BOX, inside=True, radius=3, restitution=0)
    return watch(added(crowd(behavior, walls, gravity=(0, 900), image="disc")))


def ready_made():
    sprite = np.arange(32 * 32 * 3).astype(np.uint8).reshape(32, 32, 3)
    world = playing(motes.shatter(sprite))
    world.play(motes.dissolve(sprite), at=(60, 0))
    world.play(motes.floating_text("Hit 42"), at=(-60, 0))
    world.play(motes.beam((-99, 50), (99, 70), jitter=9))
    return watch(world)


SCENES = {
    **{name: functools.partial(preset, name) for name in motes.presets()},
    "Collide": lambda: boxed(motes.Collide()),
    "Fluid": lambda: boxed(motes.Fluid()),
    "Gravitation": lambda: watch(added(crowd(motes.Gravitation(2000), burst=3000, size=1))),
    "ready-made": ready_made,
    "Flock": lambda: watch(added(crowd(motes.Flock(), speed=60))),
    "rope": lambda: watch(added(motes.rope((0, -90), (90, -90), 20, gravity=(0, 500)))),
    "cloth": lambda: watch(added(motes.cloth(BOX, 9, 7, gravity=(200, 500)))),
    "Grid": grid,
    "Targets": targets,
    "Bloom": lambda: filtered(Bloom()),
    "Pixelate": lambda: filtered(
        Pixelate(palette=["black", "red", "gold", "white"], outline="navy", dither=True)
    ),
    "Liquid": lambda: filtered(Liquid("teal")),
    "Distort": lambda: filtered(Distort(8), Bloom(radius=6))[1:],
    "hdr": lambda: [pixels_of(blobs(), hdr=True)],
    "Surfaces": surfaces,
}


def fingerprints(*names):
    found = {name: SCENES[name]() for name in names or SCENES}
    return {"engine": motes.World().engine, **found}


if __name__ == "__main__":
    print(json.dumps(fingerprints(*sys.argv[1:])))
