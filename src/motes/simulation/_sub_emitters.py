"""Which emitters of a world give birth in which others, and which are only there for that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from motes.simulation._access import children_of
from motes.simulation._emitter import Emitter


@dataclass(frozen=True)
class KinshipState:
    """A `Kinship` at some moment. Its links follow from the emitters' settings."""

    guardians: dict[Emitter, Emitter]
    leaving: frozenset[Emitter]


class Kinship:
    """The links between a world's emitters, in both directions.

    A child that came into the world with a parent has a guardian, and goes when that does, unless
    another parent takes it over.
    """

    def __init__(self) -> None:
        self.leaving: set[Emitter] = set()  # children with no parent now, which go once empty
        self._children: dict[Emitter, tuple[Emitter, ...]] = {}
        self._parents: dict[Emitter, dict[Emitter, None]] = defaultdict(dict)
        self._guardians: dict[Emitter, Emitter] = {}
        self._wards: dict[Emitter, dict[Emitter, None]] = defaultdict(dict)

    def link(self, parent: Emitter) -> tuple[Emitter, ...]:
        """Note a parent's present children. Returns those that it had before."""
        former = self._unlink(parent)
        if children := children_of(parent):
            self._children[parent] = children
            for child in children:
                self._parents[child][parent] = None
        return former

    def _unlink(self, parent: Emitter) -> tuple[Emitter, ...]:
        former = self._children.pop(parent, ())
        for child in dict.fromkeys(former):
            del self._parents[child][parent]
            if not self._parents[child]:
                del self._parents[child]
        return former

    def forget(self, emitter: Emitter) -> list[Emitter]:
        """Drop an emitter that leaves the world. Returns the wards that it leaves behind."""
        self._unlink(emitter)
        self.disown(emitter)
        self.leaving.discard(emitter)
        orphans = list(self._wards.pop(emitter, ()))
        for orphan in orphans:
            del self._guardians[orphan]
        return orphans

    def parent_of(self, child: Emitter) -> Emitter | None:
        return next(iter(self._parents.get(child, ())), None)

    def wards_of(self, parent: Emitter) -> list[Emitter]:
        return list(self._wards.get(parent, ()))

    def is_stranded(self, child: Emitter) -> bool:
        """Whether it came in with a parent, and now has none."""
        return child in self._guardians and child not in self._parents

    def adopt(self, parent: Emitter, children: Iterable[Emitter]) -> None:
        for child in children:
            self._guardians[child], self._wards[parent][child] = parent, None

    def disown(self, child: Emitter) -> None:
        """From now on it is in the world in its own right."""
        if (guardian := self._guardians.pop(child, None)) is not None:
            del self._wards[guardian][child]

    def save(self) -> KinshipState:
        return KinshipState(dict(self._guardians), frozenset(self.leaving))

    def load(self, state: KinshipState) -> None:
        """Fill one that has no guardians."""
        for child, guardian in state.guardians.items():
            self.adopt(guardian, [child])
        self.leaving = set(state.leaving)
