"""The 2D effect files of libGDX."""
