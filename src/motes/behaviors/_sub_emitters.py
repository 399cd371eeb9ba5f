"""Particles that give birth to others."""

from __future__ import annotations

import math
from typing import Any

from motes.math import clamp, floor, lerp, maximum, where
from motes.params import NumberValue, Param, built_in, values_of, with_traits
from motes.particles import AIM, MAX_COUNT, Behavior, Field, Mote, without_fields
from motes.simulation import Emitter

_SLACK = 1e-3  # by how much of its interval an emission may be early, as sums round
_NEVER = -1e30


@built_in(group="Sub-emitters")
class SubEmitter(Behavior):
    """A link that gives birth in another emitter, where a particle is born, dies, hits or passes.

    The child's `inherit_velocity` and `inherit_color` say what its particles take from the parent.
    It joins the world with this emitter. An emitter cannot be its own descendant.
    """

    child: Param[Emitter, Emitter] = Param(type=Emitter, description="Where they are born.")
    on: Param[str, str] = Param(
        "death",
        choices=("death", "birth", "contact", "life"),
        description="When: `life` is all along the way, at `rate`.",
    )
    count: Param[float, NumberValue] = Param(
        1, min=0, max=MAX_COUNT, description="Particles each time, to the nearest whole number."
    )
    rate: Param[float, NumberValue] = Param(
        30, min=0, max=MAX_COUNT, unit="1/s", description="For `life`, how often."
    )
    chance: Param[float, NumberValue] = Param(
        1, min=0, max=1, description="The share of the particles, or of the contacts, that emit."
    )
    aim: Param[str, str] = with_traits(
        Param(
            "heading",
            choices=("heading", "normal", "velocity"),
            description="What the child's `angle` is measured from: its own heading, the normal of "
            "the contact, or the particle's velocity.",
        ),
        late=True,
    )
    owed = Field(0.0)
    last_rate = Field(0.0)

    def spawn(self, p: Mote) -> None:
        if self.on == "birth":
            p.emit(self.child, self._by_chance(p), **self._aim_of(p))
        elif self.on == "life":
            p.owed, p.last_rate = where(p.random() < self.chance, 0.0, _NEVER), self.rate

    def collide(self, p: Mote, dt: float) -> None:
        """Emit along the path, which is only known once every force has acted."""
        if self.on != "life":
            return
        lived = clamp(p.lifetime - (p.age - dt), 0.0, dt)
        rate = maximum((p.last_rate + self.rate) * 0.5, 0.0)
        owed = p.owed + rate * lived
        times = maximum(floor(owed + _SLACK), 0.0)
        p.owed, p.last_rate = owed - times, self.rate
        last_due = clamp((lived - p.owed / maximum(rate, 1e-9)) / maximum(dt, 1e-9), 0.0, 1.0)
        end = lerp(p.previous_position, p.position, last_due)
        p.emit(self.child, times * floor(self.count + 0.5), at=end, spread=True, **self._aim_of(p))

    def on_contact(self, p: Mote) -> None:
        if self.on == "contact":
            p.emit(self.child, self._by_chance(p), at=p.contact.point, **self._aim_of(p))

    def on_death(self, p: Mote) -> None:
        if self.on == "death":
            p.emit(self.child, self._by_chance(p), **self._aim_of(p))

    def _aim_of(self, p: Mote) -> dict[str, Any]:
        """With no direction to go by, the child keeps its heading."""
        p, aim = without_fields(p), values_of(self)["aim"]
        if aim not in ("normal", "velocity"):
            return {}
        direction = p.contact.normal if aim == "normal" else p.velocity
        return {AIM: where(direction.length_squared() > 0, direction.angle, math.nan)}

    def _by_chance(self, p: Mote) -> float:
        return where(p.random() < self.chance, self.count + 0.5, 0.0)
