"""Shapes, for spawning, bouncing, killing and queries."""

from motes.shapes._shape import Shape

__all__ = ["Shape"]
