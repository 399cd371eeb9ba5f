"""Sprites and blend modes: what a particle looks like, apart from how it is drawn."""
