"""Keeping an effect's images up with their files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from motes.formats import Recipe
from motes.images import Sprite, as_sprite


def _fresh(value: Any) -> Any:
    if not isinstance(value, Sprite):
        return value
    if value.parts:
        parts = tuple(map(_fresh, value.parts))
        return value if parts == value.parts else as_sprite(parts)
    if not isinstance(value.source, Path):
        return value
    try:
        return as_sprite(value.source)  # the very same object, unless the file has changed
    except (OSError, ValueError):  # it is gone, or half written
        return value


def with_fresh_images(recipe: Recipe) -> Recipe:
    """The same object if no image has been repainted."""
    fresh = recipe.mapped(_fresh)
    return recipe if fresh == recipe else fresh


def image_name(sprite: Sprite) -> object:
    """What a file would call it, which repainting does not change."""
    return tuple(map(image_name, sprite.parts)) or sprite.source or sprite


def is_dot(image: Any) -> bool:
    """Whether it is the soft dot, which stands in for an image that a file did not supply."""
    return isinstance(image, Sprite) and image.frames is as_sprite("dot").frames
