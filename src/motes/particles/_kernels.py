"""The columns and kernels for one structure of emitter, shared by all that have it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from motes.compiler import Graph, Layout, Place, Visit, is_motes, issue_cautions, located, trace
from motes.engines import Engine, Kernel, KernelSource
from motes.params import Form, Link, Linkable, fingerprint, owners_in, packed, walk
from motes.particles._behavior import field_owners
from motes.particles._columns import CHANNELS, INTERPOLATED, OPTIONAL, Columns
from motes.particles._emitter_path import PATH_COLUMNS
from motes.particles._kinds import curved_names, params_to_give
from motes.particles._mote import Mote
from motes.particles._named_grids import first_grid_table, table_of_named
from motes.particles._passes import PassTask, blocks_of
from motes.particles._record import FIRST_PARAM_TABLE
from motes.particles._requests import FIRST_FORM_CHANNEL, RequestForm
from motes.particles._settings import Settings, acting_behaviors
from motes.particles._sight_plans import Need, SightPlans
from motes.particles._starts import AT_ONCE, BirthMode, given_params
from motes.particles._step import StepRules
from motes.particles._substeps import SubstepRules
from motes.particles._variants import KernelVariants
from motes.shapes import TARGETS_TABLE, on_capture
from motes.vector import Vec2

if TYPE_CHECKING:
    from motes.outside import CallSites, OutsideState
    from motes.shapes import Targets

Task = BirthMode | PassTask | Literal["step", "substep", "close", "cull"]
"""What a kernel is for."""

Kept = frozenset[str]
"""Optional columns that live particles have values in, whether or not the kernels need them."""

ChildFor = Callable[[Any], Any]
"""Gives the emitter to use in place of one that a method refers to without a Param."""

_MOST_KERNEL_SETS = 512
_EMITTERS_PARAMS = given_params({"inherit_velocity": Settings.inherit_velocity}, of_kind=False)


class _Needs(NamedTuple):
    """What a set's graphs need, as plain data that can be kept between runs."""

    columns: list[str]
    step_tables: list[int]
    birth_tables: list[int]
    searches: bool  # whether any of them reads other particles
    leaves_more: bool  # whether tracing also fills in the set, so that it cannot be skipped


class KernelSet:
    """The kernels for one structure of emitter, and the columns that they work on.

    Making one traces the user's methods, so their errors come now; compiling waits for use. If
    it is all motes' own code, what tracing would find may be known from an earlier run.
    """

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        kept: Kept = frozenset(),
        outside: OutsideState | None = None,
        child_for: ChildFor | None = None,
    ) -> None:
        self.outside = outside or outside_of(settings)
        self.engine, self.form = engine, packed(settings).form
        self.columns = columns_of(settings, kept)
        self.passes = blocks_of((settings.params, *acting_behaviors(settings)))
        self.step_tasks: list[Task] = ["step"]  # all that a step runs
        if self.passes:
            self.step_tasks += [task for block in self.passes for task in block.tasks]
            self.step_tasks += ["substep", "close"]
        self.kept, self._child_for = kept, child_for
        self.captured: list[Any] = []  # emitters that methods refer to without a Param
        self.captured_targets: dict[Targets, None] = {}  # likewise
        self.captured_grids: list[Any] = []  # likewise
        self.forms: list[RequestForm] = []  # of the requests that pass values
        self.warned = False  # of NaN; here, so that each copy of an effect does not warn again
        self._mixes_frames: Place | None = None
        self._sources: dict[Task, KernelSource] = {}
        self._kernels: dict[Task, Kernel] = {}
        self.sights = SightPlans(packed(settings))
        self.layout: Layout = self.columns.layout
        self.reads_targets = self.spawn_reads_targets = True
        self.searches = self.reads_tables = True  # with no graph to look at, they might
        is_plain = engine.traces and self.outside is None
        self._fingerprint = fingerprint(self.form, Mote, Vec2) if is_plain else None
        if engine.traces:
            needs = _Needs(*self._source("step").fact("needs", self._find_needs))
            if self._fingerprint and needs.leaves_more:
                self._fingerprint = None
                for source in self._sources.values():
                    source.fingerprint = None
                self._find_needs()
            self.layout = {name: self.layout[name] for name in needs.columns}
            self.searches = needs.searches
            for task in (*self.step_tasks, AT_ONCE) if needs.searches else ():
                self.sights_for(task)
            self.spawn_reads_targets = TARGETS_TABLE in needs.birth_tables
            self.reads_targets = self.spawn_reads_targets or TARGETS_TABLE in needs.step_tables
            self.reads_tables = self.searches or self.reads_targets or self.form.size[1] > 0
        if self.outside is not None:
            self._finish_following(self.outside, settings)
        self.uses_grids = bool(self.captured_grids or owners_in(packed(settings)))

    @cached_property
    def calls(self) -> CallSites:
        from motes.outside import CallSites

        return CallSites(self.engine.traces)

    def _finish_following(self, outside: OutsideState, settings: Settings) -> None:
        from motes.particles._mistakes import unused_methods

        if self.engine.traces:
            outside.close()
            self.reads_tables = True
        else:  # the methods will see the game itself, but must not hide what tracing would tell
            for task in (*self.step_tasks, AT_ONCE):
                outside.rehearse(self._source(task).body)
            self.outside, self.captured, self.forms = None, [], []
        self._mixes_frames = outside.mixes_frames
        for behavior in (settings.params, *settings.behaviors):
            issue_cautions(unused_methods(type(behavior)))

    def check_own_frame(self) -> None:
        """Warn, once, if its methods are wrong for particles with coordinates of their own."""
        place, self._mixes_frames = self._mixes_frames, None
        if place is not None:
            from motes.outside import MIXED_FRAMES

            issue_cautions([(MIXED_FRAMES, place)])

    def _find_needs(self) -> _Needs:
        steps = [self._source(task).graph for task in self.step_tasks]
        birth = self._source(AT_ONCE).graph
        sights = [need for task in (*self.step_tasks, AT_ONCE) for need in self.sights_for(task)]
        copied = {
            column.name for need in sights for _, columns in need.copies for column in columns
        }
        kept = self.kept | (copied & self.columns.working.keys())
        return _Needs(
            list(_needed_columns(self.columns, steps, birth, kept)),
            [table for step in steps for table in step.tables if isinstance(table, int)],
            [table for table in birth.tables if isinstance(table, int)],
            searches=bool(sights),
            leaves_more=bool(self.captured or self.captured_targets or self.forms),
        )

    def kernel(self, task: Task) -> Kernel:
        if (kernel := self._kernels.get(task)) is None:
            kernel = self._kernels[task] = self.engine.compile(
                self._source(task), self.layout, appends=isinstance(task, BirthMode)
            )
        return kernel

    def has_kernel(self, task: Task) -> bool:
        return task in self._kernels

    def sights_for(self, task: Task) -> tuple[Need, ...]:
        """What a traced kernel must be shown of other particles."""
        if (needs := self.sights.needs.get(task)) is None:
            needs = self.sights.settle(task, self._source(task))
        return needs

    def looks_in(self, task: Task) -> bool:
        """Whether a kernel may read other particles. Users' may on a path that is traced late."""
        if not self.engine.traces:
            return True
        return (self.searches or self.outside is not None) and bool(self.sights_for(task))

    def graph(self, task: Task) -> Graph:
        return self._source(task).graph.storing(self.layout)

    @property
    def reacts_to_death(self) -> bool:
        cull = self._source("cull")
        return not self.engine.traces or cull.fact("reacts", lambda: bool(cull.graph.events))

    def _source(self, task: Task) -> KernelSource:
        def body(visit: Visit) -> None:
            token = on_capture.set(self.captured_targets.setdefault)
            try:
                apply_rules(visit)
            finally:
                on_capture.reset(token)

        def apply_rules(visit: Visit) -> None:
            new = isinstance(task, BirthMode)
            rules = (SubstepRules if self.passes else StepRules)(
                visit, self.form, self.columns, self._channel, new
            )
            rules.state.words_of_call = partial(self._words_of_call, visit, rules.behaviors)
            rules.state.sights = self.sights.for_visit(visit, task)
            grids = self.captured_grids, first_grid_table(self.form)
            visit.subject, rules.state.table_of_grid = (
                rules.state,
                partial(table_of_named, *grids, visit),
            )
            if self.outside is not None:
                self.outside.follow(visit, rules.behaviors)
            if isinstance(task, BirthMode):
                rules.birth(task)
            elif isinstance(task, PassTask):
                assert isinstance(rules, SubstepRules)
                rules.run_pass(task)
            else:
                getattr(rules, task)()

        tracer = trace if self.outside is None else self.outside.trace
        name = self._fingerprint and f"{self._fingerprint} {sorted(self.kept)} {task}"
        return self._sources.setdefault(task, KernelSource(body, tracer, name))

    def _words_of_call(self, *arguments: Any) -> list[Any]:
        return self.calls.words_of(*arguments)

    def _channel(self, child: Any) -> int:
        """Children are numbered: those held in parameters first, then those captured.

        The forms of requests have numbers of their own.
        """
        if self.outside is not None:
            child = self.outside.real(child)
        if isinstance(child, RequestForm):
            if child not in self.forms:
                self.forms.append(child)
            return FIRST_FORM_CHANNEL + self.forms.index(child)
        if isinstance(child, Link):
            return child.number
        if not isinstance(child, Linkable):
            raise located(
                f"p.emit takes an Emitter, not {child!r}. "
                "Declare `child = Param(type=Emitter)` and pass self.child"
            )
        if self._child_for is not None:
            child = self._child_for(child)
        if child not in self.captured:
            self.captured.append(child)
        return self.form.size[2] + self.captured.index(child)


def outside_of(settings: Settings) -> OutsideState | None:
    """None for an emitter of built-in classes alone, which so pays nothing."""
    classes = [type(each) for each in walk(settings) if not is_motes(type(each).__module__)]
    if not classes:
        return None
    from motes.outside import OutsideState, note_use

    for cls in classes:
        note_use(cls)
    return OutsideState(packed(settings), FIRST_PARAM_TABLE)


def columns_of(settings: Settings, kept: Kept = frozenset()) -> Columns:
    kind = settings.params
    behaviors = acting_behaviors(settings)
    owners = field_owners(type(kind), *map(type, behaviors))
    # A colour curve would wipe out the colour taken from a parent or an image, unless it is kept.
    givers = (getattr(each, "_gives_color", False) for each in (settings.shape, *behaviors))
    inherits = settings.inherit_color or any(givers)
    extras = kept | {"tint"} if inherits and "color" in curved_names(kind) else kept
    params = _EMITTERS_PARAMS | params_to_give(type(kind))
    segments = settings.trail.segments if settings.trail else 0
    further = ["erosion", "previous_erosion"] if settings.erosion else []
    further += PATH_COLUMNS if settings.path and settings.space == "local" else ()
    return Columns(owners, segments, params, extras, further)


def _needed_columns(columns: Columns, steps: Sequence[Graph], birth: Graph, kept: Kept) -> Layout:
    changed = {name for step in steps for name in step.stores}
    unused = {f"previous_{name}" for name in INTERPOLATED[2:] if name not in changed}
    for name, default in OPTIONAL.items():
        node = birth.stores[name]
        if name not in changed and (node.op, node.detail) == ("constant", default):
            unused.add(name)
    unused = (unused | set(CHANNELS) | columns.working.keys()) - kept
    while True:  # a column that one kernel needs may be made from others, by another
        stored = columns.layout.keys() - unused
        loaded = {name for step in steps for name in step.storing(stored).loads}
        if not (needed := unused & loaded):
            break
        unused -= needed | (set(CHANNELS) if needed.intersection(CHANNELS) else set())
    return {name: type for name, type in columns.layout.items() if name not in unused}


class KernelCache:
    """A world's kernel sets, of which those used least recently are forgotten."""

    def __init__(self, engine: Engine, child_for: ChildFor | None = None) -> None:
        self.engine, self.child_for = engine, child_for
        self._known: dict[tuple[Form, Kept], KernelVariants[KernelSet]] = {}

    def kernels_for(
        self, settings: Settings, kept: Kept = frozenset(), running: KernelSet | None = None
    ) -> KernelSet:
        """Kernels that suit the game as it is now. If none can be traced, those `running`."""
        inputs = packed(settings)
        key = inputs.form, kept
        known = self._known.pop(key, None)
        variants = self._known[key] = known or KernelVariants[KernelSet]()
        if (kernels := variants.suiting(inputs)) is None:
            outside = outside_of(settings)
            make = partial(KernelSet, self.engine, settings, kept, outside, self.child_for)
            kernels = variants.traced(inputs, outside, make, running)
        if len(self._known) > _MOST_KERNEL_SETS:
            del self._known[next(iter(self._known))]
        return kernels
