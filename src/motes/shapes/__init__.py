"""Shapes, for spawning, bouncing, killing and queries."""

from motes.shapes._lines import Line, Polygon, Polyline
from motes.shapes._mask import Mask
from motes.shapes._outlines import runs
from motes.shapes._rect import Rect
from motes.shapes._round import Circle, Ring
from motes.shapes._shape import Floats, Shape, as_shape
from motes.shapes._sweeps import NEVER, ROUNDING, TINY, Hit, Path, negate

__all__ = [
    "NEVER",
    "ROUNDING",
    "TINY",
    "Circle",
    "Floats",
    "Hit",
    "Line",
    "Mask",
    "Path",
    "Polygon",
    "Polyline",
    "Rect",
    "Ring",
    "Shape",
    "as_shape",
    "negate",
    "runs",
]
