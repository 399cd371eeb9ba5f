"""Shapes, for spawning, bouncing, killing and queries."""

from motes.shapes._lines import Line, Polygon, Polyline
from motes.shapes._mask import Mask
from motes.shapes._rect import Rect
from motes.shapes._round import Circle, Ring
from motes.shapes._shape import Shape

__all__ = ["Circle", "Line", "Mask", "Polygon", "Polyline", "Rect", "Ring", "Shape"]
