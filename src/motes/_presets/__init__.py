"""Ready-made effects, each a short function that uses only the public API."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from motes import Effect
from motes._spelling import suggest

__all__ = ["GROUPS", "preset", "presets", "recipe_for"]

# A module is imported when a preset of its own is first played, with only the behaviours it uses.
_NAMES_BY_MODULE = {
    "_celebration": "fireworks confetti",
    "_combat": "hit slash muzzle_flash blood",
    "_combustion": "fire smoke explosion sparks thruster",
    "_impacts": "splash debris shockwave",
    "_life": "fireflies bubbles flock",
    "_pixel_art": "pixel_explosion pixel_fire pixel_smoke pixel_sparkle",
    "_rewards": "pickup heal level_up teleport",
    "_spells": "fireball shield lightning beam dash",
    "_weather": "rain snow dust leaves fog",
    "_wonders": "magic portal galaxy",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

_ORDER = (  # new names go last, as programs may choose a preset by its place
    *("fireworks", "fire", "smoke", "explosion", "sparks", "rain", "snow", "confetti", "magic"),
    *("portal", "galaxy", "fireflies", "bubbles", "thruster", "dust", "flock", "hit", "slash"),
    *("muzzle_flash", "blood", "splash", "debris", "shockwave", "pickup", "heal", "level_up"),
    *("teleport", "fireball", "shield", "lightning", "beam", "dash", "leaves", "fog"),
    *("pixel_explosion", "pixel_fire", "pixel_smoke", "pixel_sparkle"),
)

GROUPS: dict[str, list[str]] = {
    "One-shots": [
        *("hit", "slash", "muzzle_flash", "blood", "splash", "debris", "shockwave", "explosion"),
        *("pickup", "heal", "level_up", "teleport", "dust", "fireworks", "confetti"),
    ],
    "Lasting": [
        *("fireball", "shield", "lightning", "beam", "dash"),
        *("fire", "smoke", "sparks", "thruster", "magic", "portal"),
    ],
    "Scenery": ["rain", "snow", "leaves", "fog", "fireflies", "bubbles", "flock", "galaxy"],
    "Pixel art": ["pixel_explosion", "pixel_fire", "pixel_smoke", "pixel_sparkle"],
}
"""Every preset's name, once, under the heading that the galleries show it by."""


def presets() -> list[str]:
    """The names that `preset` takes."""
    return list(_ORDER)


def recipe_for(name: str) -> Callable[[], Effect]:
    """The function that makes a preset. Its docstring describes the effect."""
    if not isinstance(name, str):
        raise TypeError(f"preset takes a name such as 'fire', not {name!r}")
    if name not in _MODULES:
        raise ValueError(f"there is no preset {name!r}{suggest(name.lower(), _ORDER)}")
    function: Callable[[], Effect] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return function


def preset(name: str, /, **overrides: Any) -> Effect:
    """A fresh copy of a ready-made effect, placed about the origin, for `world.play`.

    Overrides are `Emitter` keywords. One goes to the main emitter, `effect[name]`, and to any
    other that the recipe gives the same value, except these:

    color: repaints the whole effect, keeping its highlights, shadows and fades, and its shift of
        hue from hot to cool. A `Gradient` or other value instead replaces the main
        emitter's colour.
    position, heading, delay: move, turn or postpone the whole effect.
    duration, loop, prewarm, autostart: are set on every emitter that is not a sub-emitter. A
        part that starts late lasts that much less, so that a loop keeps time.
    layer, visible, smooth, target: are set on every emitter.
    behaviors: are added to the main emitter's own.
    """
    effect = recipe_for(name)()
    if overrides:
        from motes._presets._overrides import override

        override(effect, effect[name], overrides)
    return effect
