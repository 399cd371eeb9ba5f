"""Switching a behaviour off without losing it."""

from __future__ import annotations

from motes.params import Param, built_in
from motes.particles import Behavior


@built_in(group="Muting")
class Muted(Behavior):
    """A behaviour that is switched off: it keeps its place and its values, and does nothing.

    It is saved with the effect, and is what the editor's mute switch makes.
    """

    behavior: Param[Behavior, Behavior] = Param(type=Behavior, description="The one that is off.")
