"""A world without its drawing: the passing of time, and what game code hears of it."""

from __future__ import annotations

import copy
from collections import deque
from typing import Any
from weakref import WeakSet

from motes.clock import FixedStep, SimulatedClock
from motes.particles import (
    CALL,
    CONTACT,
    Call,
    KernelCache,
    events_of,
    oldest_first,
)
from motes.scene import Scene
from motes.simulation._emitter import Emitter, is_idle
from motes.simulation._live import LiveEmitter
from motes.simulation._playback import Playback, Player
from motes.simulation._registry import Draw, Registry
from motes.simulation._schedule import Schedule
from motes.simulation._snapshot import Callback, SimulationState


class Simulation:
    """Emitters and playing effects over time. `World` is its public face."""

    def __init__(
        self, seed: int, fixed_step: FixedStep, y_up: bool, kernels: KernelCache, draw: Draw
    ) -> None:
        """`kernels` may be shared with other simulations. `draw` serves `Emitter.draw`."""
        self.registry = Registry(seed, fixed_step.step, y_up, kernels, draw)
        self.player = Player(self.registry, lambda: self.steps)
        self.clock = SimulatedClock(fixed_step.step)
        self.steps = 0
        self.fraction = 1.0  # how far between the last two steps to draw
        self._fixed_step, self._draw = fixed_step, draw
        self._unstepped = 0.0  # seconds, since the last update that took a step
        self._pace = 1.0  # the time of that update's steps, over the time that they stood for
        # Emitters that left with one that was removed, and may be next in the game's loop.
        self._taken_along: WeakSet[Emitter] = WeakSet()
        self._callbacks: deque[Callback] = deque()

    def scenes(self) -> list[tuple[Any, Scene]]:
        """All that is visible: a scene for the world's target, None here, and for each other."""
        self.registry.restyle()
        return self.registry.scenes.by_target()

    def schedules(self) -> list[Schedule]:
        return [live.schedule for live in self.registry.live.values()]

    def remove(self, emitter: Emitter | Playback) -> None:
        if isinstance(emitter, Playback) and self.player.holds(emitter):
            self.player.end(emitter)
        elif isinstance(emitter, Emitter) and emitter in self.registry.live:
            playback = self.registry.playing.get(emitter)
            self._taken_along.update(self.registry.withdraw([emitter]))
            if playback is not None and playback.finished:
                self._taken_along.update(self.player.end(playback))
            self._taken_along.discard(emitter)
        elif isinstance(emitter, Emitter) and emitter in self._taken_along:
            self._taken_along.discard(emitter)
        else:
            raise ValueError(f"this world does not hold {emitter!r}")

    def clear(self) -> None:
        self.player.end_all()
        for emitter in self.registry.live:
            Emitter.clear(emitter)  # a kind may have a parameter of that name

    # Time

    def advance(self, dt: float) -> int:
        """Let `dt` seconds pass. Returns how many steps are due, for the caller to take."""
        self.registry.catch_up()
        steps = self._fixed_step.advance(dt)
        self.fraction, self._unstepped = self._fixed_step.fraction, self._unstepped + dt
        if steps:
            self._pace, self._unstepped = steps * self._fixed_step.step / self._unstepped, 0.0
        return steps

    def skip_ahead(self) -> None:
        """Get ready for steps that are taken without time passing."""
        self.registry.catch_up()
        self.fraction = self._pace = 1.0
        self._unstepped = 0.0

    def step(self, steps_left: int = 1) -> None:
        """Take one step, the first of so many, and then call the game back."""
        outer = self.registry.calling_back
        try:
            self._step(steps_left, outer)
        except KeyboardInterrupt:
            self._recover(outer)
            raise

    def _step(self, steps_left: int, outer: bool) -> None:
        registry = self.registry
        if registry.live:
            registry.stepper.step(steps_left, self._pace)
        else:
            registry.stepper.targets.forget()
        if registry.grids is not None:
            registry.grids.step(registry.stepper.records.threads)
        self.steps += 1
        registry.calling_back = True
        try:
            self._call_back()
        finally:
            registry.calling_back = outer

    def _recover(self, calling_back: bool) -> None:
        """Go on soundly from an interrupt, which may have come between any two lines.

        Saving and loading builds every index anew from the emitters themselves. Then each looks at
        its schedule again, and each playing effect at whether it has finished.
        """
        self.registry.calling_back = calling_back
        self.load(self.save())
        if not calling_back:
            self.clock.end_tick()
        for live in self.registry.live.values():
            live.resume()
        self._callbacks += [
            (self.player.retire, playback) for playback in self.player.adopt_strays()
        ]

    def _call_back(self) -> None:
        """If a callback raises, the rest are called after the next step."""
        stepper = self.registry.stepper
        try:
            if stepper.reports:
                self._report_events()
            stepper.warn_of_faults()
            self._drain()
            # Only now, as those callbacks may have emitted, or restored a snapshot.
            if emptied := self.registry.stepper.emptied():
                self._report_finished(emptied)
                self._drain()
            stepper.births.raise_errors()
        finally:
            while self.clock.steps < self.steps:  # a callback may have restored a snapshot
                self.clock.advance()

    def _drain(self) -> None:
        while self._callbacks:
            callback, argument = self._callbacks.popleft()
            callback(argument)

    def _report_events(self) -> None:
        reports = self.registry.stepper.reports
        for live, channel in sorted(reports, key=lambda key: (key[0].identity, -key[1])):
            if channel == CALL:
                batches: Any = reports[live, channel]
                self._callbacks += [(Call.make, call) for call in oldest_first(batches)]
                continue
            callback = live.values["on_contact" if channel == CONTACT else "on_death"]
            if callback is not None:
                for events in events_of(reports[live, channel], live.placement):
                    self._callbacks.append((callback, events))
        reports.clear()

    def _report_finished(self, emptied: list[LiveEmitter]) -> None:
        registry = self.registry
        playbacks: dict[Playback, None] = {}
        for live in sorted(emptied, key=lambda live: live.identity):
            if is_idle(emitter := registry.emitter_of[live]):
                live.announce_end()
                if live.values["on_finished"] is not None:
                    self._callbacks.append((live.values["on_finished"], emitter))
                if emitter in registry.playing:
                    playbacks[registry.playing[emitter]] = None
                if emitter in registry.kinship.leaving:
                    self._callbacks.append((registry.dismiss, emitter))
        self._callbacks += [(self.player.retire, playback) for playback in playbacks]

    # Snapshots

    def save(self) -> SimulationState:
        return SimulationState(
            self.registry,
            self.registry.save(),
            self.player.save(),
            self.clock.save(),
            copy.copy(self._fixed_step),
            tuple(self._callbacks),
            self.steps,
            self.fraction,
            self._unstepped,
        )

    def load(self, state: SimulationState) -> None:
        if state.source is not self.registry:
            raise ValueError("this snapshot was taken of another world")
        self.registry.load(state.registry)
        self.player.load(state.playbacks)
        self.clock.load(state.clock)
        self._fixed_step, self._callbacks = copy.copy(state.fixed_step), deque(state.callbacks)
        self.steps, self.fraction, self._unstepped = state.steps, state.fraction, state.unstepped
