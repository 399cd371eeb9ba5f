"""The columns and kernels for one structure of emitter, shared by all that have it."""

from __future__ import annotations

from typing import Any, Literal

from motes.compiler._engines import Engine, compile_graph
from motes.compiler._errors import located
from motes.compiler._graph import Graph
from motes.compiler._kernel import Kernel
from motes.compiler._row import Body, Row
from motes.compiler._rows import Layout
from motes.compiler._tracer import trace
from motes.params._packing import Form
from motes.params._param import Link, Linkable
from motes.simulation._columns import CHANNELS, INTERPOLATED, OPTIONAL, Columns
from motes.simulation._program import AT_ONCE, Births, Program
from motes.simulation._settings import Settings
from motes.simulation._signals import FIRST_PARAM_TABLE, GRID_TABLE

Job = Births | Literal["step", "cull"]

Kept = frozenset[str]
"""Optional columns that live particles have values in, whether or not the plan needs them."""

_MOST_PLANS = 512
_GRID = range(GRID_TABLE, FIRST_PARAM_TABLE)


class Plan:
    """Making one traces the user's methods, so their errors come now; compiling waits for use."""

    def __init__(self, engine: Engine, settings: Settings, kept: Kept = frozenset()) -> None:
        self.engine, self.form = engine, settings._pack().form
        stages = [type(settings.params), *map(type, settings.behaviors)]
        trail = settings.trail.segments if settings.trail else 0
        self.columns = Columns(stages, trail, _keeps_tint(settings))
        self.captured: list[Any] = []  # emitters that methods refer to without a Param
        self.warned = False  # of NaN; here, so that each copy of an effect does not warn again
        self._graphs: dict[Job, Graph] = {}
        self._kernels: dict[Job, Kernel] = {}
        self.layout: Layout = self.columns.layout
        self.searches = self.reads_tables = engine == "python"
        if engine != "python":
            step, birth = self._trace("step"), self._trace(AT_ONCE)
            self.layout = _needed_columns(self.columns, step, birth, kept)
            self.searches = not (step.tables | birth.tables).isdisjoint(_GRID)
            self.reads_tables = self.searches or self.form.size[1] > 0

    def kernel(self, job: Job) -> Kernel:
        if (kernel := self._kernels.get(job)) is None:
            appends = isinstance(job, Births)
            if self.engine == "python":
                from motes.compiler._python import PythonKernel

                kernel = PythonKernel(self._body(job), appends)
            else:
                kernel = compile_graph(self.engine, self.graph(job), self.layout, appends)
            self._kernels[job] = kernel
        return kernel

    def graph(self, job: Job) -> Graph:
        return self._trace(job).storing(self.layout)

    @property
    def reacts_to_death(self) -> bool:
        return self.engine == "python" or bool(self._trace("cull").events)

    def _trace(self, job: Job) -> Graph:
        if job not in self._graphs:
            self._graphs[job] = trace(self._body(job))
        return self._graphs[job]

    def _body(self, job: Job) -> Body:
        def body(row: Row) -> None:
            program = Program(row, self.form, self.columns, self._channel, isinstance(job, Births))
            if isinstance(job, Births):
                program.birth(job)
            else:
                getattr(program, job)()

        return body

    def _channel(self, child: Any) -> int:
        """Children are numbered: those held in parameters first, then those captured."""
        if isinstance(child, Link):
            return child.number
        if not isinstance(child, Linkable):
            raise located(
                f"p.emit takes an Emitter, not {child!r}. "
                "Declare `child = Param(type=Emitter)` and pass self.child"
            )
        if child not in self.captured:
            self.captured.append(child)
        return self.form.size[2] + self.captured.index(child)


def _keeps_tint(settings: Settings) -> bool:
    """A colour curve would wipe out the colour taken from a parent or an image."""
    inherits = settings.inherit_color or getattr(settings.shape, "_gives_color", False)
    return inherits and "color" in settings.params._curves.split()


def _needed_columns(columns: Columns, step: Graph, birth: Graph, kept: Kept) -> Layout:
    unused = {f"previous_{name}" for name in INTERPOLATED[2:] if name not in step.stores}
    for name, default in OPTIONAL.items():
        node = birth.stores[name]
        if name not in step.stores and (node.op, node.detail) == ("constant", default):
            unused.add(name)
    unused = (unused | set(CHANNELS)) - kept
    loaded = step.storing(columns.layout.keys() - unused).loads
    unused -= loaded | (set(CHANNELS) if loaded.intersection(CHANNELS) else set())
    return {name: type for name, type in columns.layout.items() if name not in unused}


class Plans:
    """A world's plans, of which those used least recently are forgotten."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._known: dict[tuple[Form, Kept], Plan] = {}

    def plan_for(self, settings: Settings, kept: Kept = frozenset()) -> Plan:
        key = settings._pack().form, kept
        known = self._known.pop(key, None)
        plan = self._known[key] = known or Plan(self.engine, settings, kept)
        if len(self._known) > _MOST_PLANS:
            del self._known[next(iter(self._known))]
        return plan
