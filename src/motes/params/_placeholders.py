"""Values whose numbers are only known when they are read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from motes.params._cycles import PerCycle
from motes.params._domain import Domain, Value, changes, values_within
from motes.params._draws import require_numbers
from motes.params._packing import Packed, Reading, pack


@dataclass(frozen=True, eq=False)
class _Placeholder(Value):
    """A number that the subject supplies."""

    index: int
    _bounded = False

    @property
    def _parts(self) -> tuple[Any, ...]:
        return (0.0,)

    def _checked(self, domain: Domain, name: str) -> Value:
        require_numbers(self, domain, name)
        return self

    def _pack(self, domain: Domain) -> Packed:
        return pack(_read_placeholder, self.index)


def placeholder(index: int) -> Value:
    """A value that reads as `subject.number(index)`."""
    return _Placeholder(index)


def _read_placeholder(reading: Reading) -> Any:
    subject: Any = reading.subject
    return subject.number(reading.detail)


def is_drawn_once(value: Any) -> bool:
    """Whether a value depends on nothing but a particle's own random draws."""
    per_cycle = any(isinstance(inner, PerCycle) for inner in values_within(value))
    return not (per_cycle or changes(value))
