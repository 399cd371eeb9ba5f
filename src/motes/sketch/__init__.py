"""Whole small programs: a window, a loop, input and a world, in one class."""

from motes.sketch._display import import_pygame
from motes.sketch._loading import load_sketch
from motes.sketch._sketch import Sketch

__all__ = ["Sketch", "import_pygame", "load_sketch"]
