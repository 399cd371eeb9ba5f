"""Values that belong to an emitter's cycle, rather than to a particle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from motes.params._domain import Domain, Value, describe
from motes.params._packing import Packed, Reading, pack


@dataclass(frozen=True, eq=False, repr=False)
class PerCycle(Value):
    """A value read as `rate` is: ranges are drawn once a cycle, and curves span `duration`.

    With `lifetime=PerCycle(Curve(2, 0.5))`, later births live less long.
    """

    value: Any

    def __repr__(self) -> str:
        return f"PerCycle({describe(self.value)})"

    @property
    def _parts(self) -> tuple[Any, ...]:
        """Only a constant, to show the type: a curve in here does not follow a particle's life."""
        sample = self.value
        while isinstance(sample, Value):
            sample = sample._parts[0]
        return (tuple(0.0 for _ in sample) if isinstance(sample, tuple) else sample,)

    @property
    def _operands(self) -> tuple[Any, ...]:
        return (self.value,)

    def _checked(self, domain: Domain, name: str) -> PerCycle:
        if name == "rate":
            raise TypeError(f"rate takes no PerCycle: give it {describe(self.value)} itself")
        return PerCycle(domain.check(self.value, name))

    def _pack(self, domain: Domain) -> Packed:
        return pack(_read_per_cycle, parts=[domain.pack(self.value)])._replace(follows_life=False)


def _read_per_cycle(reading: Reading) -> Any:
    cycle = getattr(reading.subject, "cycle", reading.subject)
    return reading._replace(subject=cycle).part(0)
