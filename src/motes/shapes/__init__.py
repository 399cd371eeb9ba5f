"""Shapes, for spawning, bouncing, killing and queries."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_arc": "Arc",
        "_entries": "NO_ENTRY Entry Probe entry_of fold_entries",
        "_in_kernels": "TARGETS_TABLE on_capture",
        "_lines": "Line Polygon Polyline",
        "_mask": "Mask",
        "_outlines": "runs",
        "_rect": "Rect",
        "_round": "Circle Ring",
        "_shape": "Floats Shape as_shape is_constant",
        "_sweeps": "LEAST_SKIN MISS NEVER ROUNDING TINY Hit Path leeway negate only_if turned_by",
        "_target_index": "indexer_code",
        "_target_pool": "PoolState TargetPool",
        "_target_view": "TargetView Thing",
        "_targets": "Targets as_targets holds_shapes intricate_shapes meetings view_of",
        "_things": "place_reader",
        "_tracker": "places_reached state_reached",
    },
)
