"""Shows the game's own objects to the emitters whose kernels read them."""

from __future__ import annotations

from collections.abc import Sequence

from motes.shapes import TargetPool
from motes.simulation._live import LiveEmitter


def show_targets(pool: TargetPool, users: Sequence[LiveEmitter], steps_left: int | None) -> None:
    """For a step that is the first of so many, or with None at rest, outside the world's time."""
    captured = {targets: None for live in users for targets in live.kernels.captured_targets}
    used = captured | {targets: None for live in users for targets in live.targets}
    unforeseeable = bool(users) and not users[0].kernels.engine.traces
    pool.keep(captured)
    if steps_left is None:
        pool.stand(used, unforeseeable)
    else:
        pool.advance(used, steps_left, unforeseeable)
    for live in users:
        live.use_targets(pool.table)
