"""A 2D particle and motion engine."""
