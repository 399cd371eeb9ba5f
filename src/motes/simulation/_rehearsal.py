"""Compile all that some effects can need, without playing them or touching any world."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from motes.params import family
from motes.particles import (
    AT_ONCE,
    FROM_PARENTS,
    FROM_PARENTS_WITH_VALUES,
    OWN_EMITTER,
    STEADY,
    TIMED,
    WITH_VALUES,
    KernelSet,
    Record,
    RequestForm,
    Task,
)
from motes.scene import Placement, Scene
from motes.shapes import indexer_code
from motes.simulation._access import settings_of
from motes.simulation._effect import Effect
from motes.simulation._emitter import Emitter
from motes.simulation._live import LiveEmitter
from motes.simulation._live_state import Identity
from motes.simulation._registry import Registry
from motes.simulation._starts import columns_for, keyword_for


@dataclass
class _BirthWays:
    """The ways in which an emitter may come to give birth."""

    held: bool = False  # by the game, which may set any schedule
    listed: bool = False  # in an effect, where the game can reach it
    is_child: bool = False
    forms: list[RequestForm] = field(default_factory=list)  # of the values that it is passed


def rehearse(registry: Registry, effects: Sequence[Effect | Emitter]) -> Scene:
    """Compile the simulation's kernels. Returns a scene with every look, for the renderer's."""
    rehearsal = _Rehearsal(registry)
    for effect in effects:
        if isinstance(effect, Emitter):
            rehearsal.cast([effect], held=True)
        elif isinstance(effect, Effect):
            rehearsal.cast(effect.emitters, held=False)
        else:
            hint = f"; write motes.preset({effect!r})" if isinstance(effect, str) else ""
            raise TypeError(f"warm_up takes Effects and Emitters, not {effect!r}{hint}")
    return rehearsal.compile()


class _Rehearsal:
    """Some emitters with their descendants, brought to life in records of their own."""

    def __init__(self, registry: Registry) -> None:
        self._registry, self._engine = registry, registry.kernels.engine
        self._records = self._engine.new_records(Record)
        self._roles: dict[Emitter, _BirthWays] = {}

    def cast(self, emitters: Sequence[Emitter], held: bool) -> None:
        members = family(emitters)
        for emitter in members:  # which grows by those that only tracing finds
            role = self._role(emitter)
            role.held |= held or emitter in self._registry.live
            role.listed |= emitter in emitters
            live = self._double(emitter)
            members += [child for child in live.children if child not in members]
            for form in live.kernels.forms:
                child = emitter if form.child == OWN_EMITTER else live.children[form.child]
                self._role(child).forms.append(form)
            for child in live.children:
                self._role(child).is_child = True

    def _role(self, emitter: Emitter) -> _BirthWays:
        return self._roles.setdefault(emitter, _BirthWays())

    def _double(self, emitter: Emitter, columns: frozenset[str] = frozenset()) -> LiveEmitter:
        """The emitter as it would run, with some further columns."""
        registry, settings = self._registry, settings_of(emitter)
        real = registry.live.get(emitter)
        if real is None:
            kernels = registry.kernels.kernels_for(settings, columns)
        else:
            kernels = registry.kernels.kernels_for(settings, real.kernels.kept | columns)
        step = registry.step_seconds
        return LiveEmitter(settings, kernels, Identity(0, 0), Placement(), self._records, step)

    def _doubles(self, emitter: Emitter, role: _BirthWays) -> Iterator[LiveEmitter]:
        """As it starts, and after each time that its parents' values make it keep more."""
        yield (live := self._double(emitter))
        kept: frozenset[str] = frozenset()
        for form in role.forms:
            with contextlib.suppress(TypeError):  # a wrong name is reported as it is passed
                keywords = {each.name: keyword_for(each.name, live) for each in form.passed}
                if more := columns_for(keywords, live):
                    kept |= more
                    yield (live := self._double(emitter, kept))

    def compile(self) -> Scene:
        from motes.simulation._lines import LineLayer

        doubles = [
            (live, role)
            for emitter, role in self._roles.items()
            for live in self._doubles(emitter, role)
        ]
        kernels = [
            live.kernels.kernel(task) for live, role in doubles for task in _tasks(live, role)
        ]
        lines = [LineLayer(each, self._records) for live, _ in doubles for each in live.companions]
        kernels += [each.kernel for each in lines]
        for kernel in reversed(kernels):  # the background thread works from the other end
            kernel.warm_up(wait=False)
        for kernel in kernels:
            kernel.warm_up(wait=True)
        if self._engine.runs_ir and any(live.kernels.reads_targets for live, _ in doubles):
            indexer_code().final()
        for live, role in doubles if self._engine.runs_ir else ():
            _warm_up_indexes(live.kernels, _tasks(live, role))
        layers = [live.layer for live, _ in doubles] + [each.layer for each in lines]
        layers += [live.remains.layer for live, _ in doubles if live.remains is not None]
        scene = Scene(layers, self._records, self._registry.y_up, self._engine.runs_ir)
        if self._registry.grids is not None or any(live.kernels.uses_grids for live, _ in doubles):
            scene.grids = self._registry.own_grids().warm_up([live for live, _ in doubles])
        return scene


def _warm_up_indexes(kernels: KernelSet, tasks: list[Task]) -> None:
    for task in filter(kernels.looks_in, tasks):
        from motes.spatial import warm_up_index

        for query, _, copies in kernels.sights_for(task):
            warm_up_index(query.way, not query.of, [len(columns) for _, columns in copies])


def _tasks(live: LiveEmitter, role: _BirthWays) -> list[Task]:
    settings, reachable = live.settings, role.held or role.listed
    flows = settings.rate != 0 or settings.per_pixel != 0
    timed = settings.bursts or settings.delay != 0 or settings.duration is not None
    needed: dict[Task, object] = {
        **dict.fromkeys(live.kernels.step_tasks, True),
        "cull": reachable and live.kernels.reacts_to_death,
        AT_ONCE: reachable or settings.burst != 0,
        WITH_VALUES: reachable or role.forms,
        STEADY: role.held or flows,
        TIMED: role.held or timed or settings.limit is not None or settings.minimum,
        FROM_PARENTS: role.is_child,
        FROM_PARENTS_WITH_VALUES: any(form.child != OWN_EMITTER for form in role.forms),
    }
    return list(filter(needed.get, needed))
