"""Runs the step of emitters that have passes: see `particles._substeps` for what each kernel does.

Emitters that read one another go in lockstep: they take the same number of sub-steps, and a pass
that they share is done for all of them before the next. Such groups that are alike, as the copies
of an effect are, make one `_Party`, which needs one call for each kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from motes.engines import Batch, Output
from motes.particles import KernelSet, PassOptions, PassPlan, Task
from motes.simulation._live import LiveEmitter
from motes.simulation._lookout import only_finds
from motes.simulation._roster import Cohort, Roster
from motes.spatial import refillers

_Call = Callable[[], Output | None]
_Role = tuple[KernelSet, PassPlan]
"""All that decides which kernels an emitter runs, and how often."""


class _KernelRun(NamedTuple):
    """One call of a kernel."""

    kernels: KernelSet
    task: Task
    members: Sequence[LiveEmitter]
    batch: Batch
    repeats: int = 1


class _PassLoop(NamedTuple):
    """Passes that are repeated together. For each, the calls that do it for a whole party."""

    options: tuple[PassOptions, ...]
    runs: tuple[list[_KernelRun], ...]


def step_in_passes(roster: Roster, cohorts: Sequence[Cohort]) -> None:
    """Take these cohorts through a step."""
    plans = {live: live.plan_passes() for cohort in cohorts for live in cohort.members.values()}
    parties: dict[tuple[_Role, ...], dict[_Role, list[LiveEmitter]]] = {}
    for group in _lockstep_groups(plans):
        roles = [(live.kernels, plans[live]) for live in group]
        party = parties.setdefault(tuple(roles), {})
        for role, live in zip(roles, group, strict=True):
            party.setdefault(role, []).append(live)
    companions = [companion for live in plans for companion in live.companions]
    for companion in companions:
        companion.before_step(roster.steps_left)
    for members in parties.values():
        _Party(roster, members).step()
    for companion in companions:
        companion.after_step()


def _lockstep_groups(emitters: dict[LiveEmitter, PassPlan]) -> Iterator[list[LiveEmitter]]:
    """Those that read one another, directly or not; each group in the order of adding."""
    if not any(live.peers for live in emitters):
        yield from ([live] for live in emitters)
        return
    ties: dict[LiveEmitter, list[LiveEmitter]] = {live: [] for live in emitters}
    for live in emitters:
        for peer in filter(ties.__contains__, live.peers):
            ties[live].append(peer)
            ties[peer].append(live)
    placed: set[LiveEmitter] = set()
    for first in sorted(emitters, key=lambda live: live.identity):
        if first not in placed:
            group = [first]
            placed.add(first)
            for live in group:
                group += (new := [peer for peer in dict.fromkeys(ties[live]) if peer not in placed])
                placed.update(new)
            yield sorted(group, key=lambda live: live.identity) if ties[first] else group


class _Party:
    """Emitters that go through their sub-steps and passes side by side."""

    def __init__(self, roster: Roster, members: dict[_Role, list[LiveEmitter]]) -> None:
        self._roster, self._substeps = roster, max(plan.substeps for _, plan in members)
        self._firsts: list[_KernelRun] = []
        self._loops: list[_PassLoop] = []
        for (kernels, plan), emitters in members.items():
            batch = Batch(live.store.slot for live in emitters)
            self._firsts.append(_KernelRun(kernels, "step", emitters, batch))
            self._add_passes(self._firsts[-1], plan)

    def _add_passes(self, first: _KernelRun, plan: PassPlan) -> None:
        """Each goes with the same pass of other emitters, as far as its own order allows."""
        position = 0
        for block, repeats in zip(first.kernels.passes, plan.repeats, strict=True):
            ahead = [loop.options for loop in self._loops[position:]]
            if block.options in ahead:
                position += ahead.index(block.options)
            else:
                self._loops.insert(
                    position, _PassLoop(block.options, tuple([] for _ in block.tasks))
                )
            for runs, task in zip(self._loops[position].runs, block.tasks, strict=True):
                runs.append(first._replace(task=task, repeats=repeats))
            position += 1

    def step(self) -> None:
        fields, last = self._roster.fields, self._substeps - 1
        # These are written for every emitter, as that is quickest; no other party is under way.
        fields.substeps[:], fields.substep[:], fields.repeat[:] = self._substeps, 0, 0
        self._make(self._calls_for(self._firsts))
        calls = self._calls_of_substep()
        middle = [call for call, when in calls if when == "each"]
        for substep in range(self._substeps):
            fields.substep.fill(substep)
            if 0 < substep < last:
                self._make(middle)
            else:
                is_due = {"each": True, "first": substep == 0, "last": substep == last}
                self._make([call for call, when in calls if is_due[when]])
        self._make(self._calls_for([run._replace(task="close") for run in self._firsts]))

    def _make(self, calls: Sequence[_Call]) -> None:
        for call in calls:
            if (output := call()) is not None:
                self._roster.collect(output)

    def _calls_of_substep(self) -> list[tuple[_Call, str]]:
        """In order, each with the sub-steps that it is for."""
        calls: list[tuple[_Call, str]] = []
        set_repeat = self._roster.fields.repeat.fill
        for loop in self._loops:
            repeats = max([run.repeats for run in loop.runs[0]])
            for repeat in range(repeats):
                for options, runs in zip(loop.options, loop.runs, strict=True):
                    due = self._calls_for([run for run in runs if repeat < run.repeats])
                    calls += [(call, options.substep) for call in due]
                if repeats > 1:
                    calls.append((partial(set_repeat, (repeat + 1) % repeats), "each"))
        moves = self._calls_for([run._replace(task="substep") for run in self._firsts])
        return calls + [(call, "each") for call in moves]

    def _calls_for(self, runs: Sequence[_KernelRun]) -> list[_Call]:
        """All look at the others before any of them changes. For "step" they have done so."""
        records = self._roster.records
        looks = [look for run in runs if run.task != "step" for look in _looks_for(run)]
        return looks + [partial(r.kernels.kernel(r.task).run, records, r.batch) for r in runs]


def _looks_for(run: _KernelRun) -> Sequence[_Call]:
    """What shows a run the particles that it reads, each time that it comes in this step."""
    kernels, task = run.kernels, run.task
    if not kernels.looks_in(task):
        return []
    lookouts = [live.lookout for live in run.members]
    if task != "close" and only_finds(kernels, task):  # hundreds of ropes then cost little
        refills = [each for lookout in lookouts for each in lookout.standing_look(task)]
        return refillers(refills, kernels.engine.runs_ir)
    return [partial(lookout.look, task) for lookout in lookouts]
