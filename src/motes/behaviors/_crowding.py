"""What `Collide` and `Fluid` share: sub-steps, and the care of particles born on top of others.

The forces that hold up a deep pile would shoot out two that are born on one spot. So a particle
starts *soft*: it is moved out of a crowd as firmly as any, but gains little speed from that.
"""

from __future__ import annotations

from motes.math import floor, maximum, minimum, sqrt, where
from motes.params import Param, with_traits
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2

TINY = 1e-12

_YOUTH = 0.15  # seconds, in which it is hardly pushed at all, so that a jet does not spray
_FIRMING = 0.4  # seconds, once it is no longer buried
_FIRMING_BURIED = 4.0
_SOFT_GAIN = 60.0  # px/s


def substeps_param(default: int) -> Param[int, int]:
    description = "In each sixtieth of a second. More are firmer, and cost in proportion."
    param = Param(default, type=int, min=1, max=64, description=description)
    return with_traits(param, affects="nothing")


class Crowding(Behavior):
    """A behaviour whose particles push one another apart, in sub-steps."""

    _crowd_firmness = Field(0.0, description="0 until its first sub-step; it is soft below 1.")
    _soft_speed = Field(0.0, description="Beyond which it is not pushed while it is soft.")

    @property
    def _longest_step(self) -> float:
        substeps: int = self._values["substeps"]
        return 1 / (60 * substeps)


def is_soft(p: Mote) -> bool:
    firmness: float = p._crowd_firmness
    return firmness < 1


def firm_up(p: Mote, is_clear: bool, is_buried: bool, dt: float) -> None:
    """One that is born clear of the rest is firm at once."""
    is_new = p._crowd_firmness == 0
    p._soft_speed = where(is_new, p.velocity.length() + _SOFT_GAIN, p._soft_speed)
    gain = dt * where(is_buried, 1 / _FIRMING_BURIED, 1 / _FIRMING)
    p._crowd_firmness = where(is_new & is_clear, 1.0, minimum(p._crowd_firmness + gain, 1.0))


def kick(p: Mote, change: Vec2) -> None:
    """Add to its velocity. That may slow or turn a soft particle, but not make it much faster."""
    youth = minimum(p.age * (1 / _YOUTH), 1.0)
    after = p.velocity + change * where(is_soft(p), youth * youth, 1.0)
    most = maximum(p.velocity.length_squared(), p._soft_speed * p._soft_speed)
    p.velocity = after * where(is_soft(p), sqrt(most / maximum(after.length_squared(), most)), 1)


def nudge(chance: float) -> Vec2:
    """From a random number's lower bits, a step of up to a hundredth each way."""
    x, y = (bits - floor(bits) - 0.5 for bits in (chance * 2**10, chance * 2**15))
    return Vec2(x, y) * 0.02
