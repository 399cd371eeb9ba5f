"""What a kernel outputs of a dying particle whose trail is to outlive it."""

from __future__ import annotations

from typing import Any

from motes.compiler import Layout
from motes.particles._contact import color_word
from motes.particles._events import REMAINS
from motes.particles._state import ParticleState


def remains_layout(segments: int) -> Layout:
    """The words of the event, which are also the columns that draw the trail."""
    history = [f"trail_{axis}{k}" for k in range(segments + 1) for axis in "xy"]
    looks, places = ("size", "rotation", "alpha", "frame"), ("previous_x", "previous_y", "x", "y")
    return {"died": "int", "color": "int", **dict.fromkeys((*looks, *places, *history), "float")}


def leave_trail(state: ParticleState, dying: Any) -> None:
    """Call it once the particle's past has been stored."""
    visit, layout = state.visit, remains_layout(len(state.columns.trail) - 1)

    def stored(name: str) -> Any:
        return visit.stores[name] if name in visit.stores else visit.load(name, "float")

    words = state.values | {"died": state.step, "color": color_word(state)}
    if "erosion" in state.columns.layout:
        words["alpha"] *= 1 - stored("erosion")
    visit.output(dying, REMAINS, *(words[n] if n in words else stored(n) for n in layout))
