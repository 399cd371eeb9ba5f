"""A recipe running in a real world, which takes up edits as it plays and can be scrubbed.

No frame waits long. A replay that would take more than a frame is shared among several, and during
a drag an edit that would compile waits until the drag ends.
"""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from motes._world import World, reuse_kernels, simulation_of
from motes.editor.model._motion import Motion
from motes.editor.model._problems import explain
from motes.editor.model._quantities import bounds
from motes.filters import Filter
from motes.formats import Recipe, share_grids
from motes.params import Declared, Frozen, packed, params_of, thaw, values_of
from motes.particles import Settings
from motes.render import Camera, Canvas
from motes.simulation import Effect, Emitter, Playback, Snapshot, settings_of
from motes.vector import Vec2

STEP = 1 / 60
ENDLESS_LENGTH = 20.0
MAX_LENGTH = 600.0

_CHECKPOINT_STEPS = 30
_CHECKPOINT_PARTICLES = 3_000_000
_REPLAY_BUDGET = 0.015  # seconds of replaying in one frame
_SETTLING = 0.2  # seconds without an edit, after which a dearer replay is worth a hitch
_LONGEST_HITCH = 0.5
_REST = 0.25  # seconds of nothing before a finished effect plays again
_FLOWING = frozenset({"position", "heading", "rate", "per_pixel", "name"})
"""Edits that look best when they only affect what is born next."""


def natural_length(recipe: Recipe) -> float:
    """Seconds by which the effect has finished, or infinity."""
    ends: dict[int, float] = {}

    def most(value: Any) -> float:
        return math.inf if value is None else bounds(value)[1]

    def end_of(key: int) -> float:
        if key not in ends:
            node = recipe.emitters[key]
            flow = most(node["duration"]) if most(node["rate"]) or node["per_pixel"] else 0.0
            if node["limit"] is not None and (slowest := bounds(node["rate"])[0]) > 0:
                flow = min(flow, node["limit"] / slowest)
            for burst in node["bursts"]:
                repeats = burst["every"] * (most(burst["times"]) - 1) if burst["every"] else 0
                flow = max(flow, min(burst["at"] + repeats, most(node["duration"])))
            if node["loop"] and node["duration"] is not None:
                flow = math.inf
            births = max([most(node["delay"]) + flow, *map(end_of, recipe.parents(key))])
            ends[key] = births + most(node["params"]["lifetime"])
        return ends[key]

    return max(map(end_of, recipe.emitters), default=math.inf)


class Preview:
    """A recipe as it plays. What a user's code raises ends up in `error`, and stops only this."""

    def __init__(self, recipe: Recipe, seed: int = 1) -> None:
        self.playing, self.looping, self.speed = True, True, 1.0
        self.chosen_length: float | None = None
        self.error = self.warning = ""
        self.emitters: dict[int, Emitter] = {}
        self.filters: tuple[Filter, ...] = ()
        self.pointer = Vec2(0, 0)
        """Where the effect goes when it follows the mouse."""
        self.is_stale = False
        """Whether an edit is still being replayed, so that the last picture is the better one."""
        self.revision = 0
        """Goes up whenever the picture may have changed."""
        self._motion, self._seed = Motion(), seed
        self._wanted, self._held = recipe, False
        self._goal: int | None = None  # the step that it is working towards
        self._first_step = 0  # of the world, at which the effect last began
        self._hidden: frozenset[int] = frozenset()
        self._world: World | None = None
        self._traced: World | None = None  # the last world, whose kernels the next one reuses
        self._playback: Playback | None = None
        self._checkpoints: dict[int, Snapshot] = {}
        self._saved_particles = self._steps = 0
        self._step_cost = 0.0
        self._exact = True  # whether playing from the start would give what is here now
        self._replay_in = math.inf  # real seconds until an edit is applied from the start
        self._adopt(recipe)
        self._rebuild()

    @property
    def time(self) -> float:
        return (self._steps if self._goal is None else self._goal) * STEP

    @property
    def length(self) -> float:
        """The seconds that the timeline spans."""
        if self.chosen_length is not None:
            return self.chosen_length
        if self._natural == math.inf:
            return ENDLESS_LENGTH
        return min(math.ceil((self._natural + _REST) * 4) / 4, MAX_LENGTH)

    @property
    def seed(self) -> int:
        return self._seed

    @seed.setter
    def seed(self, seed: int) -> None:
        self._seed = seed
        self._rebuild()

    @property
    def motion(self) -> Motion:
        return self._motion

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self._motion = motion
        self._rebuild()

    @property
    def is_behind(self) -> bool:
        """Whether it has still to reach `time`."""
        return self._goal is not None

    def count(self) -> int:
        return sum(map(len, self.emitters.values()))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                yield
            except (Exception, SystemExit) as error:
                self.error, self._world, self.emitters = explain(error), None, {}
                self._goal, self.is_stale = None, False
        if caught:
            self.warning = str(caught[-1].message)

    # Edits

    def _adopt(self, recipe: Recipe) -> None:
        self._recipe, self._natural = recipe, natural_length(recipe)
        self.filters = recipe.build_filters()
        self.revision += 1

    def show(self, recipe: Recipe, held: bool = False) -> None:
        """Go on from the same moment with an edited recipe. `held` is for during a drag.

        Values are set on the running emitters. The effect is then replayed up to now, unless that
        would be too slow, so that what is read at birth shows in particles that are alive.
        """
        before, self._wanted, self._held = self._recipe, recipe, held
        if recipe is before or (held and (self.is_stale or self._would_compile(recipe))):
            return
        self._adopt(recipe)
        if self._world is None or _cast(before) != _cast(recipe):
            self._rebuild()
            return
        if all(node is before.emitters[key] for key, node in recipe.emitters.items()):
            return  # only the filters differ
        changed: set[str] = set()
        was_idle = any(
            self.emitters[key].finished
            for key, node in recipe.emitters.items()
            if node is not before.emitters[key] and not recipe.parents(key)
        )
        with self._guarded():
            for key, node in recipe.emitters.items():
                changed |= self._apply(settings_of(self.emitters[key]), before.emitters[key], node)
            share_grids(self.emitters.values())
        if self._world is None:  # some values are only valid together
            self._rebuild()
            return
        self._exact = False
        self._show_and_hide()
        cost = self._replay_cost
        if not self.playing or was_idle or self.is_behind:
            self._replay_in = 0
        elif not changed <= _FLOWING and cost < _LONGEST_HITCH:
            self._replay_in = 0 if cost < _REPLAY_BUDGET else _SETTLING

    def _would_compile(self, recipe: Recipe) -> bool:
        if self._world is None or _cast(self._recipe) != _cast(recipe):
            return True
        return any(
            packed(thaw(node, self.emitters)).form is not packed(settings_of(self.emitters[k])).form
            for k, node in recipe.emitters.items()
            if node is not self._recipe.emitters[k]
        )

    @property
    def _prewarm_cost(self) -> float:
        prewarm = max((node["prewarm"] for node in self._recipe.emitters.values()), default=0.0)
        return prewarm / STEP * self._step_cost

    @property
    def _replay_cost(self) -> float:
        return self.time / STEP * self._step_cost + self._prewarm_cost

    def _apply(self, live: Declared, old: Frozen, new: Frozen) -> set[str]:
        """Set what differs on a running object. Returns the names of what was set."""
        changed: set[str] = set()
        for name in params_of(new.cls) if new is not old else ():
            was, now = old[name], new[name]
            if was is now or was == now:
                continue
            if _same_class(was, now):
                changed |= self._apply(values_of(live)[name], was, now)
            elif type(was) is type(now) is tuple and _same_classes(was, now):
                for item in zip(values_of(live)[name], was, now, strict=True):
                    changed |= self._apply(*item)
            else:
                if new.cls is Settings and name == "position" and self._playback is not None:
                    now += self._playback.position  # where the test motion has taken it
                setattr(live, name, thaw(now, self.emitters))
                changed.add(name)
        return changed

    def _rebuild(self) -> None:
        self.error = self.warning = ""
        seconds, self._steps = self.time, 0
        with self._guarded():
            built = self._recipe.build_emitters()
            effect = Effect(*built.values(), y_up=self._recipe.y_up)
            self._world = World(self._seed, STEP, y_up=effect.y_up)
            simulation_of(self._world).registry.borrows_grids = True
            reuse_kernels(self._world, self._traced or self._world)
            self._traced = self._world
            self._playback = self._world.play(effect, self._motion.at(0, self.pointer))
            if self._motion.kind != "still":
                self._world.clock.schedule_interval(self._move, STEP)
            copies = dict(zip(effect.emitters, self._playback.emitters, strict=True))
            self.emitters = {key: copies[emitter] for key, emitter in built.items()}
            self._mark_start(self._world)
        self._replay(seconds)
        if self.error:  # once it is mended, it goes on from here
            self._steps = round(seconds / STEP)

    def _move(self, dt: float) -> None:
        if self._world is not None and self._playback is not None:
            seconds = (simulation_of(self._world).steps - self._first_step) * STEP
            self._playback.position = self._motion.at(seconds, self.pointer)
            self._exact &= self._motion.kind != "pointer"

    def hide(self, keys: frozenset[int]) -> None:
        """Leave these emitters out of the picture; they still run."""
        self._hidden = keys
        self._show_and_hide()

    def _show_and_hide(self) -> None:
        self.revision += 1
        for key, emitter in self.emitters.items():
            visible = self._recipe.emitters[key]["visible"] and key not in self._hidden
            if settings_of(emitter).visible != visible:
                settings_of(emitter).visible = visible

    # Time

    def advance(self, dt: float) -> None:
        """Let a frame of real time pass."""
        self.show(self._wanted, self._held)
        self._replay_in -= dt
        # Prewarming is done all at once, so a dear one waits for the end of a drag.
        if self._replay_in <= 0 and not (self._held and self._prewarm_cost > _REPLAY_BUDGET):
            self._replay(self.time)
        elif self.is_behind:
            self._catch_up(_REPLAY_BUDGET)
            return
        if not self.playing or self._world is None or self.is_behind:
            return
        if self.time >= self.length - STEP / 2:
            if self.looping:
                if self._exact or not (self._held and self._prewarm_cost > _REPLAY_BUDGET):
                    self.seek(0)
            else:
                self.playing = False
            return
        world, began = self._world, time.perf_counter()
        with self._guarded():
            before = simulation_of(world).steps
            world.update(min(min(dt, 0.1) * self.speed, self.length - self.time))
            self._stepped(world, simulation_of(world).steps - before, began)

    def set_playing(self, playing: bool) -> None:
        """Playing from the end starts again."""
        if playing and self.time >= self.length - STEP / 2:
            self.seek(0)
        self.playing = playing

    def step(self, steps: int) -> None:
        self.playing = False
        self.seek(self.time + steps * STEP)

    def seek(self, seconds: float) -> None:
        """Show exactly what playing from the start shows at this time, to the nearest step."""
        self._aim_at(seconds)
        self._catch_up(math.inf)

    def seek_soon(self, seconds: float) -> None:
        """As `seek`, but what does not fit in a frame is left to `advance`."""
        self._aim_at(seconds)
        self._catch_up(_REPLAY_BUDGET)

    def _replay(self, seconds: float) -> None:
        self._aim_at(seconds)
        self.is_stale = self.is_behind
        self._catch_up(math.inf if self._replay_cost < _REPLAY_BUDGET else _REPLAY_BUDGET)

    def _aim_at(self, seconds: float) -> None:
        goal = round(min(max(seconds, 0), self.length) / STEP)
        world, playback, self._replay_in = self._world, self._playback, math.inf
        if world is None or playback is None:
            return
        with self._guarded():
            if not self._exact:
                if self._motion.kind != "still":
                    playback.teleport(self._motion.at(0, self.pointer))
                playback.seek(0)
                self._mark_start(world)
            # Stopping short of the goal leaves a step to take, which ends any interpolation.
            nearest = max(step for step in self._checkpoints if step < goal or step == 0)
            if not nearest <= self._steps < goal:
                world.restore(self._checkpoints[nearest])
                self._steps = nearest
            self._show_and_hide()
            self._goal = goal

    def _catch_up(self, budget: float) -> None:
        if (world := self._world) is None or (goal := self._goal) is None:
            return
        deadline = time.perf_counter() + budget
        with self._guarded():
            while self._steps < goal:
                if (began := time.perf_counter()) > deadline:
                    return
                affordable = (deadline - began) / max(self._step_cost, 1e-4)
                steps = int(min(goal - self._steps, _CHECKPOINT_STEPS, affordable + 1))
                world.step(steps)
                self._stepped(world, steps, began)
            self._goal, self.is_stale = None, False

    def _mark_start(self, world: World) -> None:
        self._steps, self._exact, self._first_step = 0, True, simulation_of(world).steps
        self._checkpoints, self._saved_particles = {0: world.snapshot()}, len(world)

    def _stepped(self, world: World, steps: int, began: float) -> None:
        self.revision += 1
        if not steps:
            return
        self._steps += steps
        cost = (time.perf_counter() - began) / steps
        # A step that compiled is no guide to the next, so the estimate rises slowly.
        self._step_cost = min(cost, self._step_cost * 1.2 + 1e-5)
        due = self._steps >= next(reversed(self._checkpoints)) + _CHECKPOINT_STEPS
        if self._exact and due and self._saved_particles < _CHECKPOINT_PARTICLES:
            self._checkpoints[self._steps] = world.snapshot()
            self._saved_particles += len(world)

    # The picture

    def draw(self, canvas: Canvas, camera: Camera, filters: Sequence[Filter] = ()) -> None:
        if (world := self._world) is not None:
            with self._guarded():
                world.draw(canvas, camera, filters=filters)


def _cast(recipe: Recipe) -> object:
    """What a running effect cannot take up without being played afresh."""
    nodes = recipe.emitters.items()
    return recipe.y_up, [(key, node["params"].cls, node.links) for key, node in nodes]


def _same_class(a: Any, b: Any) -> bool:
    return isinstance(a, Frozen) and isinstance(b, Frozen) and a.cls is b.cls


def _same_classes(a: tuple[Any, ...], b: tuple[Any, ...]) -> bool:
    return len(a) == len(b) and all(map(_same_class, a, b))
