"""Which grids are in a world, and their part in a step.

A grid is there because the game added it, or because an emitter that uses it brought it along. One
that is brought along goes with its last user. If it is held in a parameter it also shares the frame
and the pace of its first, so that a playing effect's own grid is scaled and mirrored with it.

Deposits wait until the end of a step, so that every kernel reads the numbers that it began with.
They are added emitter by emitter, in the order of adding, whichever kernel ran first.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from motes.compiler import refuse_in_body
from motes.grids import Grid, GridStepper, grid_layer, lodging_of, stepping_code, table_of
from motes.params import (
    Declared,
    add_watcher,
    load_values,
    owners_in,
    packed,
    save_values,
)
from motes.particles import MOST_NAMED_GRIDS, KernelSet, Settings, first_grid_table
from motes.scene import GridLayer, Placement
from motes.simulation._grids_state import GridsState
from motes.simulation._live import LiveEmitter
from motes.simulation._scenes import Layers


class Grids:
    """The grids of one world."""

    def __init__(self, world: object, step_seconds: float, compiled: bool, borrows: bool) -> None:
        """`world` is what each grid's `Lodging` is to have. One that `borrows` is a tool's, and
        works on copies of the grids that methods name."""
        self._world, self._step_seconds, self._compiled = world, step_seconds, compiled
        self._borrows = borrows
        self._stand_ins: dict[Grid, Grid] = {}  # for those that methods name, as after loading
        self.members: dict[Grid, GridStepper] = {}  # in the order of coming
        self._used: dict[LiveEmitter, list[Grid]] = {}
        self._named: dict[LiveEmitter, int] = {}  # how many of those its methods name
        self._users: dict[Grid, dict[LiveEmitter, None]] = {}
        self._deposits: list[tuple[LiveEmitter, NDArray[np.int32]]] = []

    # Coming and going

    def named_by(self, kernels: KernelSet) -> list[Grid]:
        """The grids that some kernels' methods refer to without a Param, as this world has them."""
        for grid in kernels.captured_grids if self._borrows else ():
            if grid not in self._stand_ins:
                self._stand_ins[grid] = copy.copy(grid)
        return [self._stand_ins.get(grid, grid) for grid in kernels.captured_grids]

    def used_by(self, settings: Settings, kernels: KernelSet) -> list[Grid]:
        return list(dict.fromkeys([*owners_in(packed(settings)), *self.named_by(kernels)]))

    def refuse_strangers(self, grids: Iterable[Grid]) -> None:
        for grid in grids:
            if lodging_of(grid).world not in (None, self._world):
                raise ValueError(
                    f"{grid!r} is in another world: remove it there, or use copy.copy(grid)"
                )

    def add(self, grid: Grid) -> None:
        refuse_in_body("adding to a world", "Do it from your game's code")
        self.refuse_strangers([grid])
        self._admit(grid, is_added=True)
        self._place(grid)

    def _admit(self, grid: Grid, is_added: bool) -> None:
        if grid not in self.members:
            self.members[grid] = GridStepper(grid, self._compiled)
        lodging_of(grid).world, lodging_of(grid).is_added = self._world, is_added

    def remove(self, grid: Grid) -> None:
        """Its users can still read it, but it no longer changes."""
        if (stepper := self.members.pop(grid, None)) is None:
            raise ValueError(f"this world does not hold {grid!r}")
        lodging_of(grid).world, lodging_of(grid).is_added = None, False
        stepper.place(Placement())

    def note(self, live: LiveEmitter, admits: bool = True) -> None:
        """Call this when an emitter comes, has other settings or kernels, or is placed anew."""
        self._tie(live, self.used_by(live.settings, live.kernels), admits)
        self._show(live)

    def _show(self, live: LiveEmitter) -> None:
        if named := self.named_by(live.kernels):
            self._named[live], tables = len(named), map(table_of, named[:MOST_NAMED_GRIDS])
            live.use_tables(dict(enumerate(tables, first_grid_table(live.kernels.form))))

    def catch_up(self, live: LiveEmitter) -> None:
        """Note an emitter again if its kernels have come to name further grids."""
        if self._named.get(live, 0) != len(live.kernels.captured_grids):
            self.note(live)

    def forget(self, live: LiveEmitter) -> None:
        self._tie(live, [], admits=False)
        self._named.pop(live, None)

    def _tie(self, live: LiveEmitter, grids: list[Grid], admits: bool) -> None:
        former = self._used.pop(live, [])
        if grids:
            self._used[live] = grids
        for grid in grids:
            self._users.setdefault(grid, {})[live] = None
            add_watcher(grid, self)
            if admits and grid not in former and lodging_of(grid).world is None:
                self._admit(grid, is_added=False)
        for grid in set(former).difference(grids):
            del self._users[grid][live]
            if not self._users[grid]:
                del self._users[grid]
                if grid in self.members and not lodging_of(grid).is_added:
                    self.remove(grid)
        for grid in filter(self.members.__contains__, (*grids, *former)):
            self._place(grid)

    def _owner(self, grid: Grid) -> LiveEmitter | None:
        """The emitter whose frame and pace it has; None for the world's."""
        if lodging_of(grid).is_added or grid not in self._users:
            return None
        first = next(iter(self._users[grid]))
        return None if grid in self.named_by(first.kernels) else first

    def _place(self, grid: Grid) -> None:
        owner, stepper = self._owner(grid), self.members[grid]
        stepper.place(Placement() if owner is None else owner.placement)
        stepper.seconds = self._step_seconds if owner is None else owner.step_seconds

    def _notice(self, source: Declared, name: str) -> None:
        """A grid of another size has another table, of which only its holders have heard."""
        if isinstance(source, Grid) and name in ("columns", "rows"):
            for live in self._users.get(source, ()):
                self._show(live)

    def _sinks_for(self, source: Declared, owner: Declared, name: str) -> None:
        """A grid asks for none."""

    def used_only_by(
        self, emitters: Collection[LiveEmitter], added_too: bool = False
    ) -> list[Grid]:
        """Without `added_too`, only those that are their own."""
        used = {grid for live in emitters for grid in self._used.get(live, ())}
        return [
            grid
            for grid in self.members
            if grid in used
            and self._users[grid].keys() <= set(emitters)
            and (added_too or self._owner(grid))
        ]

    def rewind(self, emitters: Iterable[Settings]) -> None:
        """For an effect that has left the world, give its own grids their first numbers."""
        for grid in {grid for settings in emitters for grid in owners_in(packed(settings))}:
            if (lodging := lodging_of(grid)).world is None:
                grid.array = 0 if lodging.start is None else lodging.start

    # A step

    def take(self, live: LiveEmitter, sums: NDArray[np.int32], at_once: bool) -> None:
        """Take the deposits of one run of an emitter's kernel, as rows of `Output.sums`."""
        if at_once:
            self._add(live, sums, self.members)
        else:
            self._deposits.append((live, sums))

    def _add(self, live: LiveEmitter, sums: NDArray[np.int32], grids: Collection[Grid]) -> None:
        for grid in self._used.get(live, ()):
            if grid in grids:
                self.members[grid].add(sums)

    def step(self, threads: int | None, only: Collection[Grid] | None = None) -> None:
        """End a step. With `only`, the others stand still, and lose their deposits."""
        grids = self.members if only is None else only
        deposits, self._deposits = self._deposits, []
        for live, sums in sorted(deposits, key=lambda deposit: deposit[0].identity):
            self._add(live, sums, grids)
        for grid in grids:
            self.members[grid].spread(threads)

    # Drawing

    def layers(self, numbers: Layers, of: Collection[LiveEmitter] | None) -> list[GridLayer]:
        """From back to front: those in some layers, or only those `of` some emitters."""
        shown = filter(None, map(grid_layer, self.members if of is None else self.used_only_by(of)))
        chosen = [grid for grid in shown if numbers is None or grid.layer in numbers]
        return sorted(chosen, key=lambda grid: grid.layer)

    def warm_up(self, emitters: Iterable[LiveEmitter]) -> list[GridLayer]:
        """Compile what grids need in a step. Gives those to draw, if these emitters were here."""
        for code in stepping_code() if self._compiled else ():
            code.final()
        used = [grid for live in emitters for grid in self.used_by(live.settings, live.kernels)]
        return list(filter(None, map(grid_layer, dict.fromkeys([*self.members, *used]))))

    # Snapshots

    def save(self) -> GridsState:
        return GridsState(
            {grid: lodging_of(grid).is_added for grid in self.members},
            {grid: grid.array.copy() for grid in self.members},
            save_values(self.members),
            dict(self._stand_ins),
        )

    def empty(self) -> None:
        for grid in list(self.members):
            self.remove(grid)
        self._users.clear()  # as it may go on hearing of them

    def load(self, state: GridsState) -> None:
        """Fill an empty one. The emitters are noted afterwards."""
        load_values(state.values)
        self._stand_ins = dict(state.stand_ins)
        for grid, is_added in state.members.items():
            self._admit(grid, is_added)
            self._place(grid)
            grid.array = state.numbers[grid]
