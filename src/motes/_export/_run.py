"""One run of an effect, which can be wound forward to any moment."""

from __future__ import annotations

import math
import weakref
from contextvars import Context
from typing import Any

from motes._world import World, simulation_of
from motes.clock import TOLERANCE
from motes.params import clone, family
from motes.particles import KernelCache
from motes.simulation import Effect, Emitter

STEP = 1 / 60
"""A default world's, whatever the frame rate, so that an export shows what a game would."""

_kernels: weakref.WeakKeyDictionary[Effect, KernelCache] = weakref.WeakKeyDictionary()


def _silenced(emitter: Emitter) -> Emitter:
    """Cut a copy off from its game, as an export runs it several times."""
    for member in family([emitter]):
        for name in ("on_finished", "on_contact", "on_death", "target"):
            setattr(member.settings, name, None)
    return emitter


class Run:
    """One run of an effect, in a world of its own.

    With `births`, it has only the particles born between those two times, and their children.
    """

    def __init__(
        self, effect: Effect, seed: int, births: tuple[float, float] | None = None
    ) -> None:
        self.world = World(seed, STEP, y_up=effect.y_up)
        self.simulation = simulation_of(self.world)
        registry = self.simulation.registry
        registry.borrows_grids = True
        # A child that a behaviour names as a global may be in the game's world, or another run's.
        copies: dict[int, Any] = {}

        def copy_of(child: Emitter) -> Emitter:  # called while tracing, but no part of that
            return Context().run(lambda: _silenced(clone(child, copies)))

        own = KernelCache(registry.kernels.engine, copy_of)
        registry.kernels = _kernels.get(effect, own)
        silent = effect.copy()
        for emitter in silent.emitters:
            _silenced(emitter)
        self.playback = self.world.play(silent)
        if not copies:
            _kernels[effect] = registry.kernels  # so that it is traced only once
        self._steps = 0
        self._last_birth = math.inf
        if births is not None:
            first, self._last_birth = (round(time / STEP) for time in births)
            self._step_to(first)
            for emitter in self.world.emitters:
                type(emitter).clear(emitter)  # a kind may have a parameter of that name

    def wind_to(self, time: float) -> None:
        """Be ready to draw a moment that is no earlier than the last."""
        steps = math.ceil(time / STEP - TOLERANCE)
        if self._steps <= self._last_birth <= steps:
            self._step_to(int(self._last_birth))
            self.playback.stop()
        self._step_to(steps)
        # `World.update` would show the moment one step before.
        self.simulation.fraction = min(max(1 - (self._steps - time / STEP), 0.0), 1.0)

    def _step_to(self, steps: int) -> None:
        if steps > self._steps:
            self.world.step(steps - self._steps)
            self._steps = steps

    def run_out(self, deadline: float) -> float | None:
        """Wind on until it has finished and return that time, or None if it has not by then."""
        while not self.playback.finished:
            if self._steps * STEP >= deadline:
                return None
            self.wind_to((self._steps + 1) * STEP)
        return self._steps * STEP
