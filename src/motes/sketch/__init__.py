"""Whole small programs: a window, a loop, input and a world, in one class."""

from motes.sketch._sketch import Sketch

__all__ = ["Sketch"]
