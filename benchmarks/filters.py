"""What filters add to a drawing, against pygame's own way to make a bloom."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.everyday import LOOK
from benchmarks.report import verdict
from benchmarks.workload import (
    BURST,
    DT,
    GRAVITY,
    LIFE,
    SIZE,
    SPEED,
    burst_places,
    medians,
    screen,
    timed,
)
from motes import (
    Behavior,
    Bloom,
    Camera,
    Canvas,
    Curve,
    Distort,
    Emitter,
    Liquid,
    Pixelate,
    Range,
    Rect,
    Trail,
    Vec2,
    World,
    preset,
)
from motes.math import noise

NIGHT = (9, 11, 24)
PALETTE = [(red, green, 40) for red in (60, 130, 200, 255) for green in (20, 90, 160, 230)]


def pygame_bloom() -> Callable[[], None]:
    """An eighth of the size, a blur of the same radius as `Bloom`'s, and back as light."""
    import pygame

    target = screen()
    small, blurred = (pygame.Surface((SIZE[0] // 8, SIZE[1] // 8), 0, target) for _ in range(2))
    large = target.copy()

    def bloom() -> None:
        pygame.transform.smoothscale(target, small.get_size(), small)
        pygame.transform.gaussian_blur(small, 3, dest_surface=blurred)
        pygame.transform.smoothscale(blurred, SIZE, large)
        target.blit(large, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    return bloom


def playing(*places: tuple[str, float, float]) -> World:
    world = World(seed=1, threads=1)
    for name, x, y in places:
        world.play(preset(name), at=(x, y))
    world.step(150)
    return world


def bursts(live: int) -> World:
    """Everyday sparks all over the screen."""
    world = World(seed=1, threads=1)
    motion = {"speed": Range(0, SPEED), "gravity": (0, GRAVITY), "lifetime": LIFE}
    sparks = world.add(Emitter(**LOOK, **motion, alpha=Curve(1, 0), blend="add"))
    for _, places in zip(range(150), burst_places(live), strict=False):
        for place in places:
            sparks.emit(BURST, at=place)
        world.step()
    return world


def added_by(world: World, **others: object) -> dict[str, float]:
    """The seconds that each filter adds to a plain drawing, and those of any other work."""
    target = screen()
    calls = {"plain": functools.partial(world.draw, target)}
    for name, other in others.items():
        if not callable(other):
            world.warm_up(target=target, filters=other)
        calls[name] = other if callable(other) else functools.partial(calls["plain"], filters=other)
    times = medians(calls, 5, dict.fromkeys(calls, functools.partial(target.fill, NIGHT)))
    plain = times.pop("plain")
    return {name: time - plain * (not callable(others[name])) for name, time in times.items()}


def figures() -> Iterator[str]:
    level = ("fire", 200, 600), ("magic", 560, 250), ("sparks", 700, 520), ("portal", 1050, 300)
    scenes = {
        "one fire": playing(("fire", 640, 450)),
        "a fire in two opposite corners": playing(("fire", 150, 240), ("fire", 1130, 680)),
        "four presets": playing(*level),
        "5,000 sparks all over the screen": bursts(5_000),
        "50,000 sparks all over the screen": bursts(50_000),
    }
    for name, world in scenes.items():
        bloom, recipe = added_by(world, bloom=Bloom(), recipe=pygame_bloom()).values()
        marks = ("met" if bloom <= share * recipe else "MISSED" for share in (1, 1 / 3))
        yield (
            f"`Bloom` on {name} adds {bloom * 1e3:.2f} ms: {bloom / recipe:.2f} times the "
            f"{recipe * 1e3:.1f} ms of pygame's recipe."
        ) + verdict("1x {}; goal a third {}".format(*marks))
    others = {"Pixelate": Pixelate(4, PALETTE), "Liquid": Liquid(), "Distort": Distort(opacity=1)}
    for name in ("one fire", "5,000 sparks all over the screen"):
        times = added_by(scenes[name], **others)
        costs = ", ".join(f"`{kind}` {time * 1e3:.2f} ms" for kind, time in times.items())
        yield f"On {name}, the others add: {costs}."
        blooms = {"narrow": Bloom(radius=8), "chain": [Bloom(), Bloom(0)]}
        narrow, chain, recipe = added_by(scenes[name], **blooms, recipe=pygame_bloom()).values()
        yield (
            f"On {name}, `Bloom(radius=8)` adds {narrow / recipe:.1f} times pygame's recipe, "
            f"and a `Bloom` in a chain {chain / recipe:.1f} times."
        ) + verdict("1x " + ("met" if max(narrow, chain) <= recipe else "MISSED"))
    yield line_art()


class Flow(Behavior):
    def update(self, p, dt):
        p.velocity = Vec2(120, 0).rotate(160 * noise(p.x / 300, p.y / 300))


def line_art() -> str:
    """As in the manual, at four times the size. At a break, four pixels together are blank."""
    world, paper = World(seed=1), Canvas(5120, 3840, "black", hdr=True)
    pen = Trail(DT, end_width=1, end_alpha=1, head=False, caps=False)
    look = {"size": 0.6, "alpha": 0.25, "blend": "add", "trail": pen, "lifetime": None}
    pens = world.add(Emitter(burst=12000, shape=Rect(0, 0, 1280, 960), behaviors=[Flow()], **look))
    world.warm_up(target=paper)
    places, seconds = [], 0.0
    for _ in range(120):
        world.step()
        seconds += timed(lambda: world.draw(paper, Camera(zoom=4)))
        places.append(4 * np.array([pens.particles.x[:1000], pens.particles.y[:1000]]))
    path = np.array(places[:-1])
    shares = np.linspace(0, 1, 8, endpoint=False)[:, None, None, None]
    x, y = np.moveaxis(path[:-1] + (path[1:] - path[:-1]) * shares, 2, 0)
    inside = (x >= 1) & (x < paper.width - 1) & (y >= 1) & (y < paper.height - 1)

    def blank(across: float, down: float) -> np.ndarray:
        return (
            paper.buffer[(y[inside] + down).astype(int), (x[inside] + across).astype(int), 0] == 0
        )

    pinholes = blank(0, 0).sum()
    breaks = np.all([blank(a, b) for a in (-0.5, 0.5) for b in (-0.5, 0.5)], axis=0).sum()
    return (
        f"Line art on a 5120x3840 float canvas, 12,000 pens for 120 steps, takes {seconds:.1f} s "
        f"to draw. Of {inside.sum():,} points on the paths, {breaks} are at a break, "
        f"and {pinholes} on a single blank pixel at the outside of a bend."
    ) + verdict("unbroken lines " + ("MISSED" if breaks else "met"))
