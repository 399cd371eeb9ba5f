"""What a parameter amounts to while it is None, so that giving it a value keeps the picture."""

from __future__ import annotations

from typing import Any

from motes.behaviors import (
    Attractor,
    Flock,
    Links,
    Mosaic,
    Orbit,
    RadialForce,
    Seek,
    Stretch,
    Vortex,
)
from motes.editor.model._colors import NEUTRALS, colors_in
from motes.editor.model._preview import ENDLESS_LENGTH
from motes.editor.model._quantities import scaled
from motes.filters import Liquid, Pixelate
from motes.formats import Recipe
from motes.images import Sprite
from motes.params import Frozen, check_value, construct, params_of, thaw
from motes.particles import (
    Burst,
    Erosion,
    Flipbook,
    Particle,
    Ribbon,
    Settings,
    sprite_of,
    start_of,
)

_GENTLE: dict[tuple[type, str], Any] = {
    (Particle, "lifetime"): ENDLESS_LENGTH,
    (Settings, "limit"): 100,
    (Burst, "every"): 0.25,
    (Burst, "times"): 3,
    (Ribbon, "points"): 1000,
    (Ribbon, "gap"): 500,
    (Erosion, "map"): "smoke",
    (Links, "tear"): 4,
    (Mosaic, "frames"): [0],
    (Mosaic, "colors"): [(255, 255, 255)],
    (Mosaic, "waits"): [0.0],
    (Attractor, "radius"): 500,
    (Vortex, "radius"): 500,
    (Orbit, "radius"): 60,
    (Flock, "speed"): 100,
    (RadialForce, "forward"): 0,
    (Seek, "turn_rate"): 360,
    (Stretch, "limit"): 10,
    (Pixelate, "outline"): "#14101c",
    (Liquid, "color"): "#3c96f0",
}
"""Where no value is the same as None, one that changes little."""


def stand_in(recipe: Recipe, node: Frozen, name: str) -> Any:
    """The value that is most like None for this parameter, or None if any will do."""
    param = params_of(node.cls)[name]
    if param is params_of(Particle).get(name) and name in ("size", "height", "frame"):
        return check_value(param, _look(node, name))
    if node.cls is Flipbook and name == "frames":
        return len(sprite_of(thaw(node, {})).frames)
    if node.cls is Pixelate and name == "palette":
        return tuple(colors_in(recipe)[:16]) or NEUTRALS
    for cls in node.cls.__mro__:
        if (cls, name) in _GENTLE:
            return check_value(param, _GENTLE[cls, name])
    return None


def _look(node: Frozen, name: str) -> Any:
    image = thaw(node["image"], {})
    sprite: Sprite = sprite_of(image)
    if name == "frame":
        return start_of(construct(Particle, {"image": image}), "frame") or 0
    size = float(sprite.natural_width) if node["size"] is None else node["size"]
    return size if name == "size" else scaled(size, sprite.height / sprite.width)
