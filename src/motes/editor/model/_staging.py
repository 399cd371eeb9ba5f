"""How an effect is being tried out. It is in the history, but is no part of the effect's file."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from motes.editor.model._motion import Motion
from motes.vector import Vec2


class Backdrop(NamedTuple):
    """A colour, perhaps with a daytime sky or a screenshot over it."""

    color: str = "#0e1014"
    has_clouds: bool = False
    screenshot: Path | None = None
    center: Vec2 = Vec2(0, 0)  # of the screenshot, in a world whose y points down


class Staging(NamedTuple):
    """The backdrop, the test motion and the seed that the preview uses."""

    backdrop: Backdrop = Backdrop()
    motion: Motion = Motion()
    seed: int = 1
