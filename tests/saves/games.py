"""Worlds to save, and ways to compare them. Run this file to go on with saved games."""

import hashlib
import json
import struct
import sys
import zlib
from pathlib import Path

import numpy as np

import motes
from motes import (
    Attractor,
    Behavior,
    Bounce,
    Burst,
    Circle,
    Curve,
    Effect,
    Emitter,
    Fan,
    Field,
    Flipbook,
    FlowField,
    Gradient,
    Kill,
    Mask,
    Orbit,
    Param,
    PerCycle,
    Range,
    Rect,
    StandardParticle,
    SubEmitter,
    Trail,
    World,
)

HEADER = struct.Struct("<8sIIQI")
VALUES = ("id", "age", "x", "y", "vx", "vy", "lifetime", "size", "rotation", "alpha", "color")
SPARKS = Emitter(name="sparks", speed=Range(10, 40), lifetime=0.4, inherit_velocity=0.5)


class Bullet(StandardParticle):
    wobble = Param(30.0)
    damage = Field(5)
    home = Field((0.0, 0.0))
    armed = Field(False)

    def update(self, p, dt):
        super().update(p, dt)
        p.accelerate(0, (p.random() - 0.5) * self.wobble)
        p.armed |= p.at(0.2)
        if p.every(0.25):
            p.emit(SPARKS, 2, angle=p.velocity.angle + Range(-9, 9))
            p.split(p.damage > 5, damage=p.damage - 1)


class Darken(Behavior):
    steps = Field(0)

    def update(self, p, dt):
        p.steps += 1
        p.color = (p.color.r * 0.99, p.steps, 0)


KINDS = [Bullet, Darken]


def busy_world(engine="numpy"):
    """A world in mid-flight with something of everything, and with changes still to be stepped."""
    world = World(seed=-3, step=1 / 30, max_steps=4, y_up=True, engine=engine)
    pull, floor = Attractor((50, 50), 80), Bounce(Rect(-200, -30, 400, 10), restitution=0.5)
    sheet = np.arange(128, dtype=np.uint8).reshape(4, 8, 4) | 128
    looks = {"size": Curve(6, 2), "color": Gradient("red", "blue"), "image": Flipbook(sheet, 2)}
    gun = Emitter(Bullet, name="gun", speed=90, gravity=(0, -200), behaviors=[pull, floor], **looks)
    dust = Emitter(name="dust", lifetime=0.3, inherit_color=True, color=Gradient("white", "gray"))
    timing = {"delay": Range(0, 0.1), "duration": 0.7, "loop": True}
    spiral = Emitter(
        name="spiral",
        rate=25,
        bursts=[Burst(Range(1, 4), every=0.3)],
        speed=PerCycle(Range(20, 60)),
        inherit_velocity=0.5,
        trail=Trail(0.2, 3),
        behaviors=[pull, Fan(PerCycle(Curve(0, 300))), Darken(), SubEmitter(dust)],
        **timing,
    )
    flow = FlowField(np.arange(18.0).reshape(3, 3, 2), cell=40)
    ring = Emitter(
        name="ring",
        space="local",
        shape=Mask(["#.#", ".#."], cell=5),
        per_pixel=0.2,
        limit=30,
        behaviors=[Orbit(), flow, Kill(Circle((60, 0), 4))],
    )
    for emitter in (gun, spiral, ring):
        world.add(emitter)
    puff = Effect(Emitter(name="puff", rate=Curve(40, 0), duration=1.5, speed=Range(0, 50)))
    playback = world.play(puff, (10, 0), rotation=30, scale=2, flip_x=True, time_scale=0.5)
    gun.emit(6, damage=[5, 5, 5, 6, 6, 7], spin=Range(0, 90), scale=2, tint="gold", height=3)
    for frame in range(14):
        spiral.position = ring.position = playback.position = (frame * 3, frame)
        floor.shape.y += 0.5
        world.update(0.041)
    spiral.position = ring.position = (50, 20)
    spiral.rate = 26
    spiral.rate = 27
    floor.shape.y += 4
    world.time_scale = 0.9
    return world


def fingerprint(world):
    digest = hashlib.sha256(repr(world.time).encode())
    for emitter in world.emitters:
        for name in (*VALUES, *(["damage", "home", "armed"] if emitter.kind is Bullet else [])):
            array = getattr(emitter.particles, name)
            digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return f"{len(world.emitters)} {len(world)} {digest.hexdigest()[:16]}"


def go_on(world, frames=30):
    """Fingerprints now and as it runs, during which something new is played."""
    found = [fingerprint(world)]
    world.play(Emitter(burst=3, speed=Range(0, 9), lifetime=0.3))
    for frame in range(1, frames + 1):
        world.update(0.041)
        if frame in (1, frames // 2, frames):
            found.append(fingerprint(world))
    return found


def picture(world):
    canvas = motes.Canvas(200, 200)
    world.draw(canvas, motes.Camera((0, 0)))
    return canvas.to_array()


def split(data):
    """The document and the arrays' bytes, read as the manual describes them."""
    length = HEADER.unpack_from(data)[2]
    return json.loads(data[HEADER.size : HEADER.size + length]), data[HEADER.size + length :]


def join(document, arrays=b"", format=1):
    text = document if isinstance(document, bytes) else json.dumps(document).encode()
    checksum = zlib.crc32(text + arrays)
    return HEADER.pack(b"\x89motes\r\n", format, len(text), len(arrays), checksum) + text + arrays


if __name__ == "__main__":
    engine, *paths = sys.argv[1:]
    worlds = (World.from_bytes(Path(path).read_bytes(), KINDS, engine=engine) for path in paths)
    print(json.dumps([go_on(world, 6) for world in worlds]))
