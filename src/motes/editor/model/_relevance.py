"""Which parameters have no effect as things stand, so that the editor need not show them."""

from __future__ import annotations

from motes.behaviors import Links, Muted, SubEmitter
from motes.formats import Recipe
from motes.params import Address, Frozen, PerCycle, Ref, Value, operands_of, params_of
from motes.particles import Burst, Erosion, Ribbon, Settings

_BIRTHS = ("rate", "burst", "bursts", "per_pixel", "minimum")
_SCHEDULE = ("delay", "duration", "loop", "limit", "prewarm", "autostart")


def is_only_fed(recipe: Recipe, key: int) -> bool:
    """Whether it is a sub-emitter with no births of its own."""
    node = recipe.emitters[key]
    return bool(recipe.parents(key)) and not any(name in node.values for name in _BIRTHS)


def feeders_of(recipe: Recipe, key: int) -> list[Address]:
    """Where the behaviours and kinds that give birth in an emitter are."""
    found: list[Address] = []
    for parent in recipe.parents(key):
        emitter = recipe.emitters[parent]
        holders: dict[Address, Frozen] = {(parent, "params"): emitter["params"]}
        holders |= {(parent, "behaviors", i): each for i, each in enumerate(emitter["behaviors"])}
        for start, holder in holders.items():
            for address, node in holder.walk(start) if key in holder.links else ():
                found += [address] * any(value == Ref(key) for value in node.values.values())
    return found


def is_muted(recipe: Recipe, address: Address) -> bool:
    """Whether what is there belongs to a muted behaviour."""
    return address[1:2] == ("behaviors",) and len(address) > 2 and recipe[address[:3]].cls is Muted


def idle_names(recipe: Recipe, key: int | None, node: Frozen) -> set[str]:
    """The parameters of a node, within the emitter `key`, that do nothing at present."""
    if node.cls is Settings and key is not None:
        return _idle_settings(recipe, key)
    if node.cls is SubEmitter and node["on"] != "life":
        return {"rate"}
    if node.cls is Ribbon and node["fit"] != "tile":
        return {"tile", "scroll"}
    if node.cls is Erosion and node["map"] is not None:
        return {"grain", "noise"}
    if node.cls is Links:  # which code fills in
        return {"starting_links", "starting_pins"} - node.values.keys()
    if node.cls is Burst and node["every"] is None:
        return {"times"} - node.values.keys()
    return set()


def _idle_settings(recipe: Recipe, key: int) -> set[str]:
    node, idle = recipe.emitters[key], set[str]()
    if node["shape"] is None:
        idle |= {"emit_from", "along_normal"}
    if node["duration"] is None:
        idle.add("loop")
    if not recipe.parents(key):
        idle.add("inherit_color")
    if is_only_fed(recipe, key):
        parts = [part for _, part in node.walk()]
        if not any(_has_cycle(value) for part in parts for value in part.values.values()):
            idle.update(_SCHEDULE)
        relative = any("relative" in params_of(p.cls) and p["relative"] is True for p in parts)
        if node["space"] == "world" and not relative:
            idle |= {"position", "path"}
    return idle


def _has_cycle(value: object) -> bool:
    if isinstance(value, PerCycle):
        return True
    parts = (
        value if type(value) is tuple else operands_of(value) if isinstance(value, Value) else ()
    )
    return any(map(_has_cycle, parts))
