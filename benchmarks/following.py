"""What it costs for a behaviour to follow the game's own objects."""

from collections.abc import Iterator

from benchmarks.report import Row
from benchmarks.workload import DT, medians
from motes import Behavior, Emitter, Param, Range, World

LIVE = 1000


class Player:
    def __init__(self) -> None:
        self.x = 640.0


player = Player()


class ToConstant(Behavior):
    def update(self, p, dt):
        p.accelerate((640.0 - p.x) * 4, 0)


class ToGlobal(Behavior):
    def update(self, p, dt):
        p.accelerate((player.x - p.x) * 4, 0)


class ToParameter(Behavior):
    player = Param(type=object)

    def update(self, p, dt):
        p.accelerate((self.player.x - p.x) * 4, 0)


def frame_of(behavior: Behavior):
    """The player moves in every frame, whether or not the behaviour looks."""
    world = World(seed=1)
    world.add(Emitter(burst=LIVE, lifetime=None, speed=Range(0, 99), drag=1, behaviors=[behavior]))

    def frame() -> None:
        player.x = (player.x + 3) % 1280
        world.update(DT)

    world.warm_up()
    frame()
    return frame


def following() -> Iterator[Row]:
    behaviors = ToConstant(), ToGlobal(), ToParameter(player)
    constant, *times = medians({type(b).__name__: frame_of(b) for b in behaviors}).values()
    works = "A behaviour that follows `player.x`, 1,000 live, update", "The same, through a `Param`"
    for work, time in zip(works, times, strict=True):
        yield Row(work, "The same with a constant", constant, [time], 1.2, cost=True)
