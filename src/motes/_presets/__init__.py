"""Ready-made effects, each a short function that uses only the public API."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from motes import Effect
from motes._presets._celebration import confetti, fireworks
from motes._presets._combat import blood, hit, muzzle_flash, slash
from motes._presets._combustion import explosion, fire, smoke, sparks, thruster
from motes._presets._impacts import debris, shockwave, splash
from motes._presets._life import bubbles, fireflies, flock
from motes._presets._overrides import override
from motes._presets._pixel_art import pixel_explosion, pixel_fire, pixel_smoke, pixel_sparkle
from motes._presets._rewards import heal, level_up, pickup, teleport
from motes._presets._spells import beam, dash, fireball, lightning, shield
from motes._presets._weather import dust, fog, leaves, rain, snow
from motes._presets._wonders import galaxy, magic, portal
from motes._spelling import suggest

__all__ = ["GROUPS", "PRESETS", "preset", "presets"]

PRESETS: dict[str, Callable[[], Effect]] = {
    recipe.__name__: recipe
    for recipe in (
        *(fireworks, fire, smoke, explosion, sparks, rain, snow, confetti),
        *(magic, portal, galaxy, fireflies, bubbles, thruster, dust, flock),
        *(hit, slash, muzzle_flash, blood, splash, debris, shockwave, pickup, heal, level_up),
        *(teleport, fireball, shield, lightning, beam, dash, leaves, fog),
        *(pixel_explosion, pixel_fire, pixel_smoke, pixel_sparkle),
    )
}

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
    return list(PRESETS)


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
    if not isinstance(name, str):
        raise TypeError(f"preset takes a name such as 'fire', not {name!r}")
    if name not in PRESETS:
        raise ValueError(f"there is no preset {name!r}{suggest(name.lower(), PRESETS)}")
    effect = PRESETS[name]()
    override(effect, effect[name], overrides)
    return effect
