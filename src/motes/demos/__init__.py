"""Small complete programs, each a `Sketch` in one file. `motes demo` runs them."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from motes.sketch import Sketch

__all__ = ["SUMMARIES", "load_demo"]

SUMMARIES = {
    "fountain": "Particles fall and fade; a click adds another emitter.",
    "fireworks": "Each click makes a burst.",
    "timing": "One motion at 15, 60 and 144 Hz; timers, pause and slow motion.",
    "dodge": "A game: follow the mouse, and keep clear of the red balls.",
    "shooter": "A bullet-hell level: the ship follows the mouse; hold a button to fire.",
    "pit": "Sand heaps up and balls roll down it; pour and stir with the mouse.",
    "water": "A tank to stir, fill and tilt.",
    "cloth": "A banner in the wind: drag it to tear it; the right button cuts.",
    "orbits": "Galaxies collide. Drag to fling another; the right button is a black hole.",
    "slime": "Two slime moulds weave networks; feed or poison them with the mouse.",
    "life": "Particle life: five species, whose likings make cells that crawl.",
    "gallery": "Browse the presets.",
}


def load_demo(name: str) -> type[Sketch]:
    sketch: type[Sketch] = getattr(import_module(f"{__name__}.{name}"), name.capitalize())
    return sketch
