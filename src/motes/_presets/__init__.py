"""Ready-made effects, each a short function that uses only the public API."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from motes import Effect
from motes._presets._celebration import fireworks
from motes._presets._overrides import override
from motes._spelling import suggest

__all__ = ["preset", "presets"]

RECIPES: dict[str, Callable[[], Effect]] = {recipe.__name__: recipe for recipe in (fireworks,)}


def presets() -> list[str]:
    """The names that `preset` takes."""
    return list(RECIPES)


def preset(name: str, /, **overrides: Any) -> Effect:
    """A fresh copy of a ready-made effect, placed about the origin, for `world.play`."""
    if not isinstance(name, str):
        raise TypeError(f"preset takes a name such as 'fire', not {name!r}")
    if name not in RECIPES:
        raise ValueError(f"there is no preset {name!r}{suggest(name.lower(), RECIPES)}")
    effect = RECIPES[name]()
    override(effect, effect[name], overrides)
    return effect
