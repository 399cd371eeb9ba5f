"""The same work in motes, with default settings."""

from typing import Any

from benchmarks.workload import (
    BURST,
    DT,
    FLOOR,
    GRAVITY,
    KILL_CHANCE,
    LAST_ALPHA,
    LIFE,
    PLUS,
    PULL,
    SIZE,
    SPEED,
    Contender,
    burst_places,
    screen,
)
from motes import Behavior, Curve, Effect, Emitter, Mote, Param, Particle, Range, Vec2, World
from motes.math import sqrt


class RandomKills(Behavior):
    def update(self, p: Mote, dt: float) -> None:
        if p.random() < KILL_CHANCE:
            p.kill()


def attract(p: Mote, dt: float) -> None:
    offset = Vec2(*SIZE) / 2 - p.position
    square = offset.length_squared() + 100
    p.velocity += offset * (PULL * dt / (square * sqrt(square)))
    if p.y > FLOOR:
        p.y = FLOOR
        p.vy *= -0.8


class AttractorAndFloor(Behavior):
    def update(self, p: Mote, dt: float) -> None:
        attract(p, dt)


class Attracted(Particle):
    """The NumPy baseline's arithmetic as a kind: none of `StandardParticle`'s drag or spin."""

    speed = Param(Range(0, SPEED))
    gravity = Param((0, GRAVITY))

    def spawn(self, p: Mote) -> None:
        p.velocity = Vec2.from_angle(p.random() * 360, self.speed)

    def update(self, p: Mote, dt: float) -> None:
        attract(p, dt)
        p.vy += self.gravity.y * dt
        p.position += p.velocity * dt


def reference_emitter(**changes: Any) -> Emitter:
    look = {"image": PLUS, "alpha": Curve(1, LAST_ALPHA)}
    motion = {"speed": Range(0, SPEED), "gravity": (0, GRAVITY), "lifetime": LIFE}
    return Emitter(**look | motion | changes)


def varied() -> dict[str, Any]:
    return {"lifetime": Range(1, 3), "behaviors": [RandomKills()]}


class Scene(Contender):
    def __init__(self, threads: int | None = None, engine: Any = "native") -> None:
        self.world = World(seed=1, threads=threads, engine=engine)
        self.world.update(DT / 2)  # so that every frame is drawn between two steps

    def update(self) -> None:
        self.world.update(DT)

    def draw(self) -> None:
        self.world.draw(screen())

    def on_screen(self) -> float:
        arrays = [(emitter.particles.x, emitter.particles.y) for emitter in self.world.emitters]
        inside = [(x >= 0) & (x < SIZE[0]) & (y >= 0) & (y < SIZE[1]) for x, y in arrays]
        return sum(int(mask.sum()) for mask in inside) / len(self.world)


class Bursts(Scene):
    def __init__(
        self, live: int, threads: int | None = None, engine: Any = "native", **changes: Any
    ) -> None:
        super().__init__(threads, engine)
        self.emitter = self.world.add(reference_emitter(**changes))
        self.places = burst_places(live)

    def births(self) -> None:
        for place in next(self.places):
            self.emitter.emit(BURST, at=place)

    def advance(self) -> None:
        self.world.update(DT)

    def update(self) -> None:
        self.births()
        self.advance()


class Emitters(Scene):
    def __init__(self, positions: list[tuple[float, float]], each: int, threads: int) -> None:
        super().__init__(threads)
        recipe = reference_emitter(rate=each / LIFE)
        for position in positions:
            self.world.play(recipe, at=position)
            self.world.step()  # so that they do not all give birth in the same step


class Playing(Scene):
    """An effect that is played again whenever it finishes."""

    def __init__(self, effect: Effect, threads: int | None = None, engine: Any = "native") -> None:
        super().__init__(threads, engine)
        self.effect = effect

    def update(self) -> None:
        if not self.world.emitters:
            self.world.play(self.effect, at=Vec2(*SIZE) / 2)
        super().update()
