"""PixiJS files from before version 5, rewritten as the behaviours of later ones."""

from __future__ import annotations

from typing import Any

from motes.formats.common._errors import EffectError, brief
from motes.formats.common._translating import Entries

_SPAWN_KEYS = "spawnRect spawnCircle spawnPolygon particleSpacing angleStart"
KEYS = (
    "alpha scale color speed minimumScaleMultiplier minimumSpeedMultiplier acceleration maxSpeed "
    "extraData startRotation rotationSpeed rotationAcceleration noRotation blendMode spawnType "
    f"orderedArt {_SPAWN_KEYS}"
).split()


def upgraded(old: Entries) -> dict[str, Entries]:
    """Each behaviour's settings, by its type."""
    start, spin = old.inner("startRotation"), old.inner("rotationSpeed")
    new: dict[str, Any] = {
        "rotation": {
            "minStart": start.number("min"),
            "maxStart": start.number("max"),
            "minSpeed": spin.number("min"),
            "maxSpeed": spin.number("max"),
            "accel": old.number("rotationAcceleration"),
        },
        "blendMode": {"blendMode": old.text("blendMode") or "normal"},
        "textureOrdered" if old.flag("orderedArt") else "textureRandom": {},
        **{name: _value_list(old, name) for name in ("alpha", "scale", "color") if name in old},
        **({"noRotation": {}} if old.flag("noRotation") else {}),
        **(_movement(old) if "speed" in old else {}),
        **_birthplace(old),
    }
    return {name: Entries(config) for name, config in new.items()}


def _value_list(old: Entries, name: str) -> dict[str, Any]:
    key = f"minimum{name.title()}Multiplier"
    values = old.get(name)
    least = old.number(key, 1) if key in old else Entries(values, f"{name}.").number(key, 1)
    rest = {inner: value for inner, value in values.items() if inner.lower() != key.lower()}
    return {name: rest} | ({"minMult": least} if name in ("scale", "speed") else {})


def _movement(old: Entries) -> dict[str, Any]:
    speed, pull = _value_list(old, "speed"), old.inner("acceleration")
    x, y = pull.number("x"), pull.number("y")
    if x or y:
        values = Entries(speed["speed"], "speed.")
        if "list" in values:
            first = values.each("list")[0].number("value")
        else:
            first = values.number("start", None)
        config = {
            "minStart": first * speed["minMult"],
            "maxStart": first,
            "accel": {"x": x, "y": y},
            "rotate": not old.flag("noRotation"),
            "maxSpeed": old.number("maxSpeed"),
        }
        return {"moveAcceleration": config}
    extra = old.get("extraData")
    if isinstance(extra, dict) and extra.get("path"):
        return {"movePath": speed | {"path": extra["path"]}}
    return {"moveSpeed": speed}


def _birthplace(old: Entries) -> dict[str, Any]:
    match old.text("spawnType", "point").lower():
        case "point":
            return {}
        case "rect":
            return {"spawnShape": {"type": "rect", "data": old.get("spawnRect")}}
        case "polygonalchain":
            return {"spawnShape": {"type": "polygonalChain", "data": old.get("spawnPolygon")}}
        case "burst":
            angles = {"start": old.number("angleStart"), "spacing": old.number("particleSpacing")}
            return {"spawnBurst": angles}
        case "circle" | "ring" as name:
            circle, ring = old.inner("spawnCircle"), name == "ring"
            data = {"x": circle.number("x"), "y": circle.number("y"), "radius": circle.number("r")}
            data |= {"innerRadius": circle.number("minR") * ring, "affectRotation": ring}
            return {"spawnShape": {"type": "torus", "data": data}}
        case other:
            raise EffectError(
                "spawnType must be point, rect, circle, ring, burst or polygonalChain, "
                f"not {brief(other)}"
            )
