"""The NumPy rasteriser, which the others are tested against."""
