"""Saving a world in memory, and going back to it."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING

from motes.simulation._runtime import Runtime

if TYPE_CHECKING:
    from motes.simulation._simulation import Simulation


class Snapshot:
    """A world at one moment: its particles, parameters, time, randomness and timers.

    Give it to `world.restore`, as often as you like. It holds no part of your own game's state.
    """

    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._counters = world._steps, world._added, world._fraction, world._keys.getstate()
        self._fixed_step, self._clock = copy.copy(world._fixed_step), world._clock._snapshot()
        self._clock_steps, self._callbacks = world._clock_steps, tuple(world._callbacks)
        self._reports = {
            (runtime.emitter, channel): list(words)
            for (runtime, channel), words in world._stage.reports.items()
        }
        self._emitters = [
            (emitter, runtime.plan, runtime.identity, runtime.placement, runtime.save())
            for emitter, runtime in world._runtimes.items()
        ]
        self._values = [
            (owner, dict(owner._values))
            for emitter in world._runtimes
            for owner in emitter._settings._walk()
        ]
        self._playbacks = [(playback, dict(vars(playback))) for playback in world._playbacks]

    def _restore(self, world: Simulation) -> None:
        if world is not self._world:
            raise ValueError("this snapshot was taken of another world")
        for emitter, *_ in self._emitters:
            if emitter._runtime is not None and emitter._runtime.world is not world:
                raise ValueError("an emitter of this snapshot is now in another world")
        for runtime in list(world._runtimes.values()):
            world._detach(runtime)
        self._restore_parameters()
        for emitter, plan, identity, placement, state in self._emitters:
            runtime = emitter._runtime = world._runtimes[emitter] = Runtime(
                emitter, world, plan, identity, placement
            )
            runtime.load(state)
            world._stage.admit(runtime)  # again, now that its flow is known
        world._playbacks = {playback: None for playback, _ in self._playbacks}
        for playback, attributes in self._playbacks:
            vars(playback).update(attributes)
        world._stage.reports.clear()
        for (emitter, channel), words in self._reports.items():
            if emitter in world._runtimes:
                world._stage.reports[world._runtimes[emitter], channel] = list(words)
        world._steps, world._added, world._fraction, keys = self._counters
        world._keys.setstate(keys)
        world._fixed_step = copy.copy(self._fixed_step)
        world._callbacks.clear()
        world._callbacks += self._callbacks
        world._clock_steps = self._clock_steps
        world._clock._restore(self._clock)

    def _restore_parameters(self) -> None:
        """All are put back before any is announced, as they may only be valid together."""
        changes = []
        for owner, values in self._values:
            changes += [(owner, name) for name in values if values[name] is not owner._values[name]]
            owner._values.update(values)
        for owner, name in changes:
            owner._forget(name)
        for owner, _ in self._values if changes else ():
            owner._watch_nested()
            for holder in owner._nesting:
                owner._forget(holder)
        for owner, name in changes:
            owner._changed(name)
