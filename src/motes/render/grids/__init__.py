"""Drawing grids on pixels in memory."""
