"""Values that differ between particles or change over time, for use in any parameter."""

from motes.params._domain import Value
from motes.values._curves import Curve, Gradient
from motes.values._cycles import PerCycle
from motes.values._draws import Choice, Normal, Range
from motes.values._mixes import Mix

__all__ = ["Choice", "Curve", "Gradient", "Mix", "Normal", "PerCycle", "Range", "Value"]
