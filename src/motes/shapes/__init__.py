"""Shapes, for spawning, bouncing, killing and queries."""

from motes.shapes._arc import Arc
from motes.shapes._entries import NO_ENTRY, Entry, Probe, entry_of, fold_entries
from motes.shapes._lines import Line, Polygon, Polyline
from motes.shapes._mask import Mask
from motes.shapes._outlines import runs
from motes.shapes._rect import Rect
from motes.shapes._round import Circle, Ring
from motes.shapes._shape import Floats, Shape, as_shape, is_constant
from motes.shapes._sweeps import (
    LEAST_SKIN,
    MISS,
    NEVER,
    ROUNDING,
    TINY,
    Hit,
    Path,
    leeway,
    negate,
    only_if,
    turned_by,
)
from motes.shapes._target_index import indexer_code
from motes.shapes._target_pool import PoolState, TargetPool
from motes.shapes._target_table import TARGETS_TABLE
from motes.shapes._target_view import TargetView, Thing
from motes.shapes._targets import (
    Targets,
    as_targets,
    holds_shapes,
    intricate_shapes,
    meetings,
    on_capture,
    view_of,
)
from motes.shapes._things import place_reader
from motes.shapes._tracker import places_reached, state_reached

__all__ = [
    "LEAST_SKIN",
    "MISS",
    "NEVER",
    "NO_ENTRY",
    "ROUNDING",
    "TARGETS_TABLE",
    "TINY",
    "Arc",
    "Circle",
    "Entry",
    "Floats",
    "Hit",
    "Line",
    "Mask",
    "Path",
    "Polygon",
    "Polyline",
    "PoolState",
    "Probe",
    "Rect",
    "Ring",
    "Shape",
    "TargetPool",
    "TargetView",
    "Targets",
    "Thing",
    "as_shape",
    "as_targets",
    "entry_of",
    "fold_entries",
    "holds_shapes",
    "indexer_code",
    "intricate_shapes",
    "is_constant",
    "leeway",
    "meetings",
    "negate",
    "on_capture",
    "only_if",
    "place_reader",
    "places_reached",
    "runs",
    "state_reached",
    "turned_by",
    "view_of",
]
