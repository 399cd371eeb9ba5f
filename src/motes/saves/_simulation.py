"""A whole simulation in a saved game: from what its parts' `save` give to a document, and back."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from motes.clock import part_step_of, set_part_step
from motes.grids import Grid
from motes.params import family, save_values
from motes.particles import WITH_VALUES, KernelSet, Settings, targets_in
from motes.saves._children import LoadedChildren, captured_by
from motes.saves._document import Entries, JsonObject, SavedNumber, whole, write_entries
from motes.saves._game_things import GameThings
from motes.saves._live import IDENTITY, STEP_SECONDS, read_live, write_live
from motes.saves._parameters import ParameterReader, ParameterWriter
from motes.saves._reports import read_courses, read_reports, write_courses, write_reports
from motes.shapes import Targets
from motes.simulation import (
    Emitter,
    GridsState,
    Identity,
    KinshipState,
    Playback,
    PlaybackState,
    RegistryState,
    Simulation,
    SimulationState,
    finish_callback_of,
    has_finished,
    label_of,
    set_ended,
    settings_of,
)
from motes.vector import Vec2

TIME: Entries = {
    "steps": whole("steps", 0, 2**63),
    "fraction": SavedNumber("drawn_fraction", low=0, high=1),
    "unstepped": SavedNumber("seconds_since_step", low=0),
}
CLOCK: Entries = {
    "reading": SavedNumber("changed_at"),
    "elapsed": SavedNumber("time_then"),
    "scale": SavedNumber("time_scale", low=0),
    "paused": SavedNumber("paused", bool),
}
PLAYBACK: Entries = {
    "mirror": whole("y_sign", -1, 1),
    "flip": whole("x_sign", -1, 1),
    "position": SavedNumber("position", length=2),
    "anchor": SavedNumber("anchor", length=2),
    "rotation": SavedNumber("rotation"),
    "scale": SavedNumber("scale", low=1e-4, high=1e4),
    "step_seconds": STEP_SECONDS,
    "stopped": SavedNumber("stopped", bool),
    "began": whole("began", -(2**63), 2**63),
}
_PART_STEP = SavedNumber("part_of_next_step", low=-1, high=1)
_ADDED = whole("emitters_added", 0, 2**63)
_DUE = SavedNumber("due_to_leave", bool)


def write_simulation(
    simulation: Simulation, state: SimulationState, things: GameThings
) -> dict[str, Any]:
    """`state` must have just been saved, as parameters are read from the emitters themselves."""
    return _SimulationWriter(simulation, state, things).document()


def read_simulation(document: JsonObject, simulation: Simulation, things: GameThings) -> None:
    """Fill a new simulation."""
    simulation.load(_SimulationReader(document, simulation, things).state())


def _targets_used(settings: Settings, kernels: KernelSet, things: GameThings) -> list[Targets]:
    """A `Targets` that a method names is the game's, and may hold other things after loading."""
    named = kernels.captured_targets if things.shared is not None else ()
    return [*targets_in(settings), *named]


class _SimulationWriter:
    """A writer of one simulation's document."""

    def __init__(self, simulation: Simulation, state: SimulationState, things: GameThings) -> None:
        self.simulation, self.things, self.state = simulation, things, state
        self.registry = self.state.registry
        self.parameters = ParameterWriter(self.registry.emitters, things)
        self.playbacks = {playback: n for n, playback in enumerate(self.state.playbacks)}
        self.courses = dict(self.registry.targets)
        self.reports: dict[Emitter, dict[int, list[Any]]] = defaultdict(dict)
        for (emitter, channel), reports in self.registry.reports.items():
            self.reports[emitter][channel] = reports
        self.due = set()
        for callback, argument in self.state.callbacks:
            if callback in (simulation.player.retire, simulation.registry.dismiss):
                self.due.add(argument)
            else:
                things.leave_out("calls that are waiting to be made")

    def document(self) -> dict[str, Any]:
        state = self.state
        if state.clock.timers:
            self.things.leave_out("the timers of world.clock")
        playbacks = [self.playback(*item) for item in state.playbacks.items()]
        emitters = [self.emitter(emitter) for emitter in self.parameters.emitters]
        members = {} if self.registry.grids is None else self.registry.grids.members
        grids = [self.parameters.grid(grid) | {"added": added} for grid, added in members.items()]
        return {
            **({"grids": grids} if grids else {}),
            **write_entries(state, TIME),
            _PART_STEP.name: part_step_of(state.fixed_step),
            "clock": write_entries(state.clock.pace, CLOCK),
            _ADDED.name: self.registry.added,
            "random": np.array(self.registry.keys[1], np.uint32),
            "emitters": emitters,
            "playbacks": playbacks,
            **self.parameters.lists,
        }

    def emitter(self, emitter: Emitter) -> dict[str, Any]:
        registry, number_of = self.registry, self.parameters.number_of
        data = self.parameters.emitter(emitter)
        if (state := registry.emitters.get(emitter)) is None:
            return data | {"finished": has_finished(emitter)}
        settings, cache = settings_of(emitter), self.simulation.registry.kernels
        live = write_live(state) | write_reports(self.reports[emitter], self.things)
        live |= self.ties(emitter, label_of(emitter))
        if captured := captured_by(settings, state.kernels, cache):
            live["emits_into"] = list(map(number_of, captured))
        if state.kernels.captured_grids:
            named = self.simulation.registry.own_grids().named_by(state.kernels)
            live["names_grids"] = list(map(self.parameters.grid, named))
        if emitter in registry.kinship.guardians:
            live["came_with"] = number_of(registry.kinship.guardians[emitter])
        if emitter in registry.kinship.leaving:
            live["leaves_when_empty"] = True
        if registry.playing.get(emitter) in self.playbacks:
            live["playback"] = self.playbacks[registry.playing[emitter]]
        used = _targets_used(settings, state.kernels, self.things)
        if courses := write_courses(used, self.courses, self.things):
            live["targets"] = courses
        return data | {"live": live}

    def playback(self, playback: Playback, state: PlaybackState) -> dict[str, Any]:
        data = write_entries(state, PLAYBACK) | self.ties(playback, "a playing effect")
        data["emitters"] = list(map(self.parameters.number_of, playback.emitters))
        data["identities"] = [write_entries(each, IDENTITY) for each in state.identities]
        if (callback := finish_callback_of(playback)) is not None:
            what = "on_finished of a playing effect"
            data["on_finished"] = self.things.write_object(callback, what)
        return data

    def ties(self, owner: Emitter | Playback, label: str) -> dict[str, Any]:
        data: dict[str, Any] = {_DUE.name: True} if owner in self.due else {}
        if (followed := self.registry.followers.get(owner)) is not None:
            data["follows"] = self.things.write_object(followed, f"what {label} follows")
        return data


class _SimulationReader:
    """A reader of one document, as a state for a simulation to load."""

    def __init__(self, document: JsonObject, simulation: Simulation, things: GameThings) -> None:
        self.document, self.simulation, self.things = document, simulation, things
        self.children = simulation.registry.kernels.child_for = LoadedChildren()
        self.parameters = ParameterReader(document, things)
        self.emitters = self.parameters.emitters
        self.empty = simulation.save()
        self.registry = replace(self.empty.registry, kinship=KinshipState({}, frozenset()))
        self.playbacks: dict[Playback, PlaybackState] = {}
        self.callbacks: list[Any] = []
        self.stand_ins: dict[Grid, Grid] = {}  # for the game's own grids, which methods name

    def state(self) -> SimulationState:
        document, empty = self.document, self.empty
        with document.blamed("emitters"):
            family(self.emitters)  # which refuses a cycle
        for saved in document.sections("playbacks"):
            self.playback(saved)
        playbacks, leaving = list(self.playbacks), set()
        for emitter, saved in zip(self.emitters, document.sections("emitters"), strict=True):
            if "live" not in saved:
                set_ended(emitter, saved.get("finished", bool))
                continue
            self.live(emitter, live := saved.section("live"), playbacks)
            if "leaves_when_empty" in live:
                leaving.add(emitter)
        self.children.expect([])
        time = document.read_all(TIME)
        set_part_step(empty.fixed_step, document.read(_PART_STEP))
        pace = empty.clock.pace._replace(**document.section("clock").read_all(CLOCK))
        return replace(
            empty,
            registry=self.finished_registry(frozenset(leaving)),
            playbacks=self.playbacks,
            clock=empty.clock._replace(steps=time["steps"], pace=pace),
            callbacks=tuple(self.callbacks),
            **time,
        )

    def finished_registry(self, leaving: frozenset[Emitter]) -> RegistryState:
        registry, words = self.registry, self.document.array("random")
        if words.shape != (625,) or words.dtype != np.uint32 or words[-1] > 624:
            raise self.document.error("this is no state of a Mersenne Twister", "random")
        version, _, spare = registry.keys
        return replace(
            registry,
            values=save_values(map(settings_of, registry.emitters)),
            kinship=replace(registry.kinship, leaving=leaving),
            added=self.document.read(_ADDED),
            keys=(version, tuple(words.tolist()), spare),
            grids=self.grids(),
        )

    def grids(self) -> GridsState | None:
        saved = self.document.sections("grids")
        members = {self.parameters.grid(each): each.get("added", bool) for each in saved}
        if not (members or self.stand_ins):
            return None
        return GridsState(members, {grid: grid.array for grid in members}, [], self.stand_ins)

    def match_grids(self, kernels: KernelSet, saved: JsonObject) -> None:
        """Those that methods name are matched by the order in which tracing meets them."""
        loaded = list(map(self.parameters.grid, saved.sections("names_grids")))
        if len(loaded) > len(kernels.captured_grids):  # some only `emit` with values leads to
            kernels.kernel(WITH_VALUES)
        for named, grid in zip(kernels.captured_grids, loaded, strict=False):
            self.stand_ins.setdefault(named, grid)

    def live(self, emitter: Emitter, saved: JsonObject, playbacks: list[Playback]) -> None:
        registry, settings, things = self.registry, settings_of(emitter), self.things
        cache = self.simulation.registry.kernels
        self.children.expect(saved.some_of("emits_into", self.emitters))
        try:
            state = registry.emitters[emitter] = read_live(saved, settings, cache, things)
            if "emits_into" in saved:
                state.kernels.captured[:] = captured_by(settings, state.kernels, cache)
        except (AttributeError, TypeError) as error:
            if not (missing := self.parameters.missing):
                raise
            wanted = ", ".join(f"{name!r}: ..." for name in missing if not name.startswith("on_"))
            raise ValueError(
                f"{label_of(emitter)} cannot run without an object that was left out of the saved "
                f"game ({error}): pass objects={{{wanted}}} to from_bytes"
            ) from error
        self.match_grids(state.kernels, saved)
        if "came_with" in saved:
            registry.kinship.guardians[emitter] = saved.one_of("came_with", self.emitters)
        if "playback" in saved:
            registry.playing[emitter] = saved.one_of("playback", playbacks)
        for channel, reports in read_reports(saved, state.kernels.columns, things).items():
            registry.reports[emitter, channel] = reports
        used = _targets_used(settings, state.kernels, things)
        registry.targets.update(read_courses(saved.section("targets"), used))
        self.ties(emitter, saved, self.simulation.registry.dismiss)

    def playback(self, saved: JsonObject) -> None:
        values, emitters = saved.read_all(PLAYBACK), saved.some_of("emitters", self.emitters)
        if not (values["mirror"] and values["flip"] and emitters):
            raise saved.error("an effect has emitters, and signs of 1 or -1")
        values |= {name: Vec2(*values[name]) for name in ("position", "anchor")}
        identities = [Identity(**each.read_all(IDENTITY)) for each in saved.sections("identities")]
        state = PlaybackState(**values, identities=tuple(identities))
        callback = self.things.read_object(saved.section("on_finished"))
        playback = Playback(self.simulation.player, tuple(emitters), state, callback)
        self.playbacks[playback] = state
        self.ties(playback, saved, self.simulation.player.retire)

    def ties(self, owner: Emitter | Playback, saved: JsonObject, leave: Any) -> None:
        if (followed := self.things.read_object(saved.section("follows"))) is not None:
            self.registry.followers[owner] = followed
        if _DUE.name in saved:
            self.callbacks.append((leave, owner))
