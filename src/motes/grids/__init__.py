"""Fields of numbers that particles add to and read: what one is, and how it changes in a step."""

from motes.grids._grid import MOST_CELLS, Grid, deposit, grid_layer, grids_in, lodging_of, table_of
from motes.grids._stepping import GridStepper, stepping_code

__all__ = [
    "MOST_CELLS",
    "Grid",
    "GridStepper",
    "deposit",
    "grid_layer",
    "grids_in",
    "lodging_of",
    "stepping_code",
    "table_of",
]
