"""What a snapshot has of a world's grids. It is apart, so as to be known without loading them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from motes.params import SavedValues

if TYPE_CHECKING:
    from motes.grids import Grid


@dataclass(frozen=True)
class GridsState:
    """A world's grids at some moment."""

    members: dict[Grid, bool]  # whether each was added, in the order of coming
    numbers: dict[Grid, NDArray[np.float32]]
    values: list[SavedValues]
    stand_ins: dict[Grid, Grid]  # for those that methods name
