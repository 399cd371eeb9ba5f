"""Which emitters are in a world: adding, starting and removing them, sub-emitters included."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from struct import Struct
from typing import TYPE_CHECKING, Any

from motes.compiler import current_visit, refuse_in_body
from motes.params import (
    Declared,
    SavedValues,
    Sink,
    assign,
    family,
    load_values,
    params_of,
    save_values,
    traits_of,
)
from motes.particles import KernelCache, KernelSet, Record, look_of
from motes.scene import Placement, Scene
from motes.simulation._access import (
    children_of,
    followed_by,
    membership_of,
    set_followed,
    set_membership,
    settings_of,
)
from motes.simulation._emitter import UNPLACED, Emitter, Membership
from motes.simulation._fitted import Change
from motes.simulation._following import Followed
from motes.simulation._grids_state import GridsState
from motes.simulation._live import LiveEmitter
from motes.simulation._live_state import Identity, LiveState
from motes.simulation._scenes import Scenes
from motes.simulation._stepper import Stepper
from motes.simulation._sub_emitters import Kinship, KinshipState
from motes.vector import Vec2

if TYPE_CHECKING:
    from motes.shapes import PoolState
    from motes.simulation._grids import Grids

Draw = Callable[[Scene, Any, Any, Any], None]  # on a target, with a camera and filters
"""Draws a scene on a target, through a camera."""

_write_point, _GOAL = Struct("2d").pack_into, Record.goal.offset


@dataclass(frozen=True)
class RegistryState:
    """A `Registry` and its emitters at some moment."""

    emitters: dict[Emitter, LiveState]
    values: list[SavedValues]
    kinship: KinshipState
    playing: dict[Emitter, Any]
    followers: dict[Any, Followed]
    reports: dict[tuple[Emitter, int], list[Any]]
    targets: PoolState
    added: int
    keys: Any
    grids: GridsState | None


class Registry:
    """The emitters of one world. It is their `Owner`."""

    def __init__(
        self, seed: int, step: float, y_up: bool, kernels: KernelCache, draw: Draw
    ) -> None:
        self.step_seconds, self.y_up, self.kernels, self._draw = step, y_up, kernels, draw
        self.calling_back = False  # whether game code is running between two steps
        self._keys = random.Random(str(seed))  # as text, since ints lose their sign
        self.borrows_grids = False  # whether it is a tool's, which must leave the game's alone
        self._added = 0
        self._threads: int | None = None
        self._start_empty()

    def _start_empty(self) -> None:
        engine = self.kernels.engine
        self.live: dict[Emitter, LiveEmitter] = {}  # in the order added
        self.emitter_of: dict[LiveEmitter, Emitter] = {}
        self.playing: dict[Emitter, Any] = {}  # the playback, for those that are part of one
        self.followers: dict[Any, Followed] = {}  # emitters and playbacks
        self._restyled: dict[LiveEmitter, object] = {}  # waiting for `restyle`
        self.kinship = Kinship()
        self.grids: Grids | None = None  # until there is one
        self.stepper = Stepper(engine, self._find_child, self._widen, self._retrace)
        self.scenes = Scenes(self.stepper.records, self.y_up, engine)
        self.stepper.grids_for = self._grids_for
        self.limit_threads(self._threads)

    def limit_threads(self, most: int | None) -> None:
        self._threads = self.stepper.records.threads = most

    # Coming

    def add(self, emitter: Emitter) -> None:
        """Bring in an emitter, to stay until it is removed, and its sub-emitters."""
        if emitter in self.live:
            self.kinship.disown(emitter)
            return
        new = self.attach(family([emitter]), UNPLACED, self.step_seconds)
        self.kinship.adopt(emitter, new[1:])
        self.launch(new)

    def attach(
        self,
        emitters: Sequence[Emitter],
        placement: Placement,
        step_seconds: float,
        identities: Sequence[Identity] = (),
    ) -> list[Emitter]:
        """Bring to life those that are new here, and return them. Any error precedes any change."""
        refuse_in_body("adding to a world", "Use p.emit(child, n), or an on_death callback")
        new: dict[Emitter, KernelSet] = {}
        for emitter in emitters:
            if emitter not in self.live:
                kernels = new[emitter] = self.kernels.kernels_for(settings_of(emitter))
                for stranger in filter(self._is_elsewhere, (emitter, *kernels.captured)):
                    raise ValueError(
                        f"{stranger!r} is in another world: remove it there, or use emitter.copy()"
                    )
                if kernels.uses_grids:
                    grids = self.own_grids()
                    grids.refuse_strangers(grids.used_by(settings_of(emitter), kernels))
        for index, (emitter, kernels) in enumerate(new.items()):
            identity = identities[index] if identities else self._next_identity()
            self.stepper.admit(
                self._bring_to_life(emitter, kernels, identity, placement, step_seconds)
            )
        return list(new)

    def _is_elsewhere(self, emitter: Emitter) -> bool:
        return emitter not in self.live and membership_of(emitter) is not None

    def _next_identity(self) -> Identity:
        self._added += 1
        return Identity(self._added, self._keys.getrandbits(32) - 2**31)

    def _bring_to_life(
        self,
        emitter: Emitter,
        kernels: KernelSet,
        identity: Identity,
        placement: Placement,
        step_seconds: float,
        is_new: bool = True,
    ) -> LiveEmitter:
        settings, records = settings_of(emitter), self.stepper.records
        live = LiveEmitter(settings, kernels, identity, placement, records, step_seconds)
        self.live[emitter], self.emitter_of[live] = live, emitter
        set_membership(emitter, Membership(self, live))
        if live.links or kernels.captured:
            self.kinship.link(emitter)
        if (followed := followed_by(emitter)) is not None:
            self.followers[emitter] = followed
        if kernels.uses_grids:
            self.own_grids().note(live, admits=is_new)
        self.scenes.update(live)
        return live

    def launch(self, emitters: list[Emitter]) -> None:
        """Start emitters that have just been attached, or take them out again on an error."""
        try:
            for emitter in emitters:
                if self.followers:
                    self.catch_up(emitter)
                if self.live[emitter].kernels.captured:
                    self._adopt_children(emitter)
            self.start([emitter for emitter in emitters if self.live[emitter].values["autostart"]])
        except BaseException:
            self.withdraw(emitters)
            raise

    def restore_order(self) -> None:
        """Put emitters that came back under their old identities in their old places."""
        ordered = sorted(self.live.items(), key=lambda item: item[1].identity)
        self.live.clear()
        self.live.update(ordered)

    # What emitters ask of their owner

    def start(self, emitters: list[Emitter]) -> None:
        """Begin the schedules that are not under way."""
        prewarms = {}
        for emitter in emitters:
            live = self.live[emitter]
            if not live.scheduled:
                if count := live.start():
                    self.stepper.births.emit(live, count, live.goal())
                if seconds := live.values["prewarm"]:
                    prewarms[emitter] = round(seconds / live.step_seconds)
        if prewarms:
            self._prewarm(prewarms)
        self.stepper.warn_of_faults()

    def _prewarm(self, steps: dict[Emitter, int]) -> None:
        """Run emitters ahead. They end together, so that a child that they share steps once."""
        for length, shorter in pairwise([*sorted(set(steps.values()), reverse=True), 0]):
            chosen = [each for each in steps if steps[each] >= length]
            self.run_apart(chosen, length - shorter, with_added_grids=True)
        for emitter in steps:
            self.live[emitter].rest()

    def run_apart(
        self, parents: Sequence[Emitter], steps: int, with_added_grids: bool = False
    ) -> None:
        """Step some emitters, with the children and grids that are theirs alone; the rest wait."""
        self.restyle()
        playbacks = {self.playing[parent] for parent in parents if parent in self.playing}
        theirs = {each for parent in parents for each in (parent, *self.kinship.wards_of(parent))}
        chosen = [
            self.live[emitter]
            for emitter in family(parents)
            if emitter in self.live
            and (emitter in theirs or self.playing.get(emitter) in playbacks)
        ]
        grids = self.grids.used_only_by(chosen, with_added_grids) if self.grids else []
        try:
            with self.stepper.apart(chosen) as stepper:
                for _ in range(steps):
                    stepper.step()
                    stepper.reports.clear()
                    if self.grids is not None:
                        self.grids.step(self._threads, only=grids)
        finally:
            for live in filter(self.emitter_of.__contains__, chosen):  # their records have moved
                self.scenes.update(live)

    def reset(self, emitter: Emitter) -> None:
        for member in family([emitter]):
            if (live := self.live.get(member)) is not None:
                live.rewind()
                if member in self.playing:  # forgotten, unless started again
                    live.expect_end()

    def changed(self, emitter: Emitter, name: str) -> None:
        live = self.live[emitter]
        change = live.apply(name, self.kernels)
        if change is Change.POSE:
            self._moved(live)
        if Change.SCENE in change:
            self.scenes.update(live)
        if Change.KERNELS in change:
            self.stepper.release(live)
            self.stepper.admit(live)
        self.note_grids(live)
        if change & (Change.LINKS | Change.KERNELS):
            self._let_go(self._adopt_children(emitter))

    def _widen(self, live: LiveEmitter, columns: frozenset[str]) -> None:
        live.widen(columns, self.kernels)
        self.note_grids(live)
        self.scenes.update(live)

    def _retrace(self, live: LiveEmitter) -> None:
        if live.retrace(self.kernels):
            self.note_grids(live)
            self.scenes.update(live)
            self._let_go(self._adopt_children(self.emitter_of[live]))

    def sinks(self, emitter: Emitter, owner: Declared, name: str) -> list[Sink] | None:
        """Where a number within an emitter's settings must go when it changes."""
        live = self.live[emitter]
        match traits_of(params_of(owner)[name]).affects:
            case "pose":
                return [partial(self._placed if name == "position" else self._moved, live)]
            case "look" | "scene" if params_of(owner)[name].type in (float, int, bool):
                return [partial(self._restyled.__setitem__, live)]  # a `Sink` of one number
            case "look" | "scene":
                return None
        return live.sinks(owner, name)

    def shift(self, emitters: Sequence[Emitter], across: float, down: float) -> None:
        """Move some emitters within their own frame, by the same shortcut as `_placed`."""
        is_plain = not self.calling_back and current_visit.get() is None
        for emitter in emitters:
            if is_plain and (live := self.live.get(emitter)) is not None and live.moves_simply:
                x, y = live.values["position"]
                x, y = live.values["position"] = tuple.__new__(Vec2, (x + across, y + down))
                _write_point(live.store.ints, _GOAL, x, y)
                self.stepper.travelling = True
            else:
                settings = settings_of(emitter)
                assign(settings, "position", settings.position + Vec2(across, down))

    def _placed(self, live: LiveEmitter, x: float, y: float) -> None:
        """A shortcut for `_moved`, as a game may move hundreds of emitters on every frame."""
        if live.moves_simply and not self.calling_back:
            _write_point(live.store.ints, _GOAL, x, y)
            self.stepper.travelling = True
        else:
            self._moved(live)

    def _moved(self, live: LiveEmitter, *numbers: float) -> None:
        """As a `Sink`, it is given the new numbers, which the settings hold already."""
        live.aim(self.calling_back)
        self.stepper.travelling = True

    def restyle(self) -> None:
        """Make new layers for the emitters whose looks have been changed by a number."""
        while self._restyled:
            live = self._restyled.popitem()[0]
            if live in self.emitter_of:
                live.place(live.placement, look_of(live.settings, live.step_seconds))
                self.scenes.update(live)

    def follows(self, emitter: Emitter) -> None:
        """Note that an emitter has begun or ceased to follow something."""
        if (followed := followed_by(emitter)) is None:
            self.followers.pop(emitter, None)
        else:
            self.followers[emitter] = followed

    def catch_up(self, emitter: Emitter | None = None) -> None:
        """Move all that follow something, or only what decides one emitter's place, to it."""
        if self._restyled:
            self.restyle()
        if emitter is None:
            for follower, followed in list(self.followers.items()):
                followed.lead(follower)
        elif self.followers:
            for follower in (self.playing.get(emitter), emitter):
                if follower is not None and follower in self.followers:
                    self.followers[follower].lead(follower)

    def draw(self, emitter: Emitter, target: Any, camera: Any, filters: Any) -> None:
        self.catch_up(emitter)
        self._draw(self.scenes.alone(self.live[emitter]), target, camera, filters)

    def draw_scenes(
        self, scenes: list[tuple[Any, Scene]], target: Any, camera: Any, filters: Any
    ) -> None:
        """Draw each scene on its own target, or else on this one."""
        if target is None and any(
            own is None and (scene.layers or scene.grids) for own, scene in scenes
        ):
            raise TypeError("draw needs a target, as not every emitter has one of its own")
        if len(scenes) > 1 and isinstance(filters, Iterator):
            filters = tuple(filters)  # or the first scene would use them up
        for own, scene in scenes:
            if own is not None or target is not None:
                self._draw(scene, target if own is None else own, camera, filters)

    # Grids

    def own_grids(self) -> Grids:
        if self.grids is None:
            from motes.simulation._grids import Grids

            compiled = self.kernels.engine.runs_ir
            self.grids = Grids(self, self.step_seconds, compiled, self.borrows_grids)
            self.scenes.grid_layers = self.grids.layers
        return self.grids

    def note_grids(self, live: LiveEmitter) -> None:
        if self.grids is not None or live.kernels.uses_grids:
            self.own_grids().note(live)

    def _grids_for(self, live: LiveEmitter) -> Grids:
        (grids := self.own_grids()).catch_up(live)
        return grids

    # Sub-emitters

    def _adopt_children(self, parent: Emitter) -> tuple[Emitter, ...]:
        """Bring in the children that a parent has come to refer to. Returns those it had before."""
        live = self.live[parent]
        if any(child not in self.live for child in live.children):
            new = self.attach(family([parent]), live.placement, live.step_seconds)
            self.kinship.adopt(parent, new)
            if parent in self.playing:
                self.playing |= dict.fromkeys(new, self.playing[parent])
            self.launch(new)
        elif live.kernels.captured:
            family([parent])  # which refuses a cycle
        return self.kinship.link(parent)

    def _find_child(self, parent: LiveEmitter, channel: int) -> LiveEmitter | None:
        if parent.kernels.captured and not self.kernels.engine.traces:  # found only as it runs
            self._adopt_children(self.emitter_of[parent])
        return self.live.get(parent.children[channel])

    def _let_go(self, children: Sequence[Emitter]) -> None:
        """Those that came in with a parent, and now have none, leave once they are empty."""
        for child in filter(self.kinship.is_stranded, children):
            self.live[child].stop()
            self.live[child].expect_end()
            self.kinship.leaving.add(child)

    def dismiss(self, child: Emitter) -> None:
        """Take out a child that is leaving and has emptied, unless it has found a parent again."""
        if child in self.live and self.kinship.parent_of(child) is None:
            grandchildren = children_of(child)
            self.withdraw([child])
            self._let_go(grandchildren)

    # Going

    def withdraw(self, emitters: Sequence[Emitter]) -> list[Emitter]:
        """Take emitters out, with the children that came with them and that no other needs.

        Returns all that went.
        """
        gone = [emitter for emitter in dict.fromkeys(emitters) if emitter in self.live]
        orphans = deque(orphan for emitter in gone for orphan in self._detach(emitter))
        while orphans:
            if (orphan := orphans.popleft()) not in self.live:
                continue
            if (parent := self.kinship.parent_of(orphan)) is not None:
                self.kinship.adopt(parent, [orphan])
            else:
                orphans += self._detach(orphan)
                gone.append(orphan)
        return gone

    def _detach(self, emitter: Emitter) -> list[Emitter]:
        """Returns the children that had come in with it."""
        self.scenes.remove(self.live[emitter])
        set_membership(emitter, None)
        live = self.live.pop(emitter)
        del self.emitter_of[live]
        self.playing.pop(emitter, None)
        self.followers.pop(emitter, None)
        if self.grids is not None:
            self.grids.forget(live)
        self.stepper.release(live)
        self.stepper.records.release(live.store.slot)
        if live.remains is not None:
            live.remains.release()
        return self.kinship.forget(emitter)

    # Snapshots

    def save(self) -> RegistryState:
        self.restyle()
        return RegistryState(
            {emitter: live.save() for emitter, live in self.live.items()},
            save_values(map(settings_of, self.live)),
            self.kinship.save(),
            dict(self.playing),
            dict(self.followers),
            {
                (self.emitter_of[live], channel): list(events)
                for (live, channel), events in self.stepper.reports.items()
                if self.emitter_of.get(live) in self.live
            },
            self.stepper.targets.save(),
            self._added,
            self._keys.getstate(),
            None if self.grids is None else self.grids.save(),
        )

    def load(self, state: RegistryState) -> None:
        if any(map(self._is_elsewhere, state.emitters)):
            raise ValueError("an emitter of this snapshot is now in another world")
        if state.grids is not None:
            self.own_grids().refuse_strangers(state.grids.members)
        for emitter in self.live:
            set_membership(emitter, None)
        if self.grids is not None:
            self.grids.empty()
        self._start_empty()
        load_values(state.values)
        if state.grids is not None:
            self.own_grids().load(state.grids)
        self.followers = dict(state.followers)
        for emitter, saved in state.emitters.items():
            set_followed(emitter, state.followers.get(emitter))
            live = self._bring_to_life(
                emitter, saved.kernels, saved.identity, saved.placement, saved.step_seconds, False
            )
            live.load(saved)
            self.stepper.admit(live)
        self.kinship.load(state.kinship)
        self.playing, self._added = dict(state.playing), state.added
        self._keys.setstate(state.keys)
        self.stepper.targets.load(state.targets)
        self.stepper.travelling = True
        for (emitter, channel), events in state.reports.items():
            self.stepper.reports[self.live[emitter], channel] = list(events)
