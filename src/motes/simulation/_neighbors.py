"""The particles near a particle, as they were at the start of the step."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler._rows import Rows
from motes.simulation._life import Life


def grid_tables(rows: Rows) -> list[NDArray[Any]]:
    """The `GRID_TABLES` tables that a kernel searches."""
    return [np.zeros(1, np.float32), np.zeros(1, np.int32)]


class Neighbors:
    def __init__(self, life: Life, radius: float, limit: int) -> None:
        raise NotImplementedError
