"""The choices of the export dialog, and what they come to for an effect."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from motes._export import (
    FORMATS,
    Crop,
    ExportFraming,
    ExportPlan,
    Frame,
    as_background,
    plan_export,
)
from motes.color import Color
from motes.editor.model._pixel_art import LARGEST_CELL, cell_of, zoomed
from motes.formats import Recipe
from motes.render import Camera
from motes.vector import Vec2

_STAGE_SIDE = 560  # the most pixels across the area that is previewed
_STAGE_MARGIN = 0.1  # round the effect and the crop, as a share of their longer side
_TALLEST = 720  # of a video of pixel art, unless more is asked for
_MOST_SHOWN = 120  # frames
_UNSEEN = 3  # an opacity, out of 255, that trimming may cut off
_CLEAR = Color(0, 0, 0, 0)

Progress = Callable[[int, int], None]
"""Told of the frames done and their total. It may raise, to cancel."""


@dataclass(frozen=True)
class ExportSetup:
    """What was chosen for one format. Zero and None are automatic."""

    format: str = "sheet"
    start: float = 0
    seconds: float = 0
    frames: int = 0
    fps: float = 0
    loop: bool | None = None
    crop: Crop | None = None
    zoom: float = 0
    pixel: int = 0  # for pixel art, in place of `zoom`: the file's pixels across one of the art's
    width: int = 0
    height: int = 0
    columns: int = 0
    background: str | None = None
    filters: bool = True

    def changed(self, name: str, value: Any) -> ExportSetup:
        """With one choice made, and any that it overrules left automatic."""
        setup = replace(self, **{name: value})
        if setup.seconds and setup.frames and setup.fps:
            setup = replace(setup, frames=0) if name == "fps" else replace(setup, fps=0)
        if value and name == "zoom":
            return replace(setup, width=0, height=0)
        return replace(setup, zoom=0) if value and name in ("width", "height") else setup

    @property
    def timing(self) -> dict[str, Any]:
        """As keywords of `export`. A still has only its moment."""
        names = ("start",) if self.format == "png" else ("start", "seconds", "frames", "fps")
        return {name: getattr(self, name) or None for name in names} | {"loop": self.loop}

    def recipe_of(self, recipe: Recipe) -> Recipe:
        return recipe if self.filters else replace(recipe, filters=())

    def plan(self, recipe: Recipe, seed: int) -> ExportPlan:
        return plan_export(
            self.recipe_of(recipe).build(), FORMATS[self.format], seed, **self.timing
        )


class ExportSetups:
    """The choices for each format, as a sheet and a video seldom want the same."""

    def __init__(self) -> None:
        self.setups = {"sheet": ExportSetup()}  # the last is in use

    @property
    def current(self) -> ExportSetup:
        return next(reversed(self.setups.values()))

    def of(self, format: str) -> ExportSetup:
        return self.setups.get(format, ExportSetup(format))

    def use(self, setup: ExportSetup) -> None:
        self.setups.pop(setup.format, None)
        self.setups[setup.format] = setup


class Stage(NamedTuple):
    """An area round the frame, on the same pixels, which the dialog shows and crops."""

    size: tuple[int, int]
    area: Crop
    zoom: float
    background: Color


class ExportShot:
    """A setup applied to its plan: the size of a frame, and the part of the effect in it.

    Pixel art is zoomed by whole cells, and its grid with it, so it looks as in the preview.
    """

    def __init__(self, setup: ExportSetup, recipe: Recipe, plan: ExportPlan) -> None:
        self.setup, self.plan, self._recipe = setup, plan, setup.recipe_of(recipe)
        self.cell = cell_of(self._recipe)
        sides = setup.width or setup.height, setup.height or setup.width
        framing = ExportFraming(sides if any(sides) else None, setup.zoom or None, None, setup.crop)
        if self.cell:
            framing = framing._replace(zoom=self._pixel(framing, self.cell) / self.cell)
        self.size, camera = self._zoomed(framing.zoom or 1).view(framing)
        self.zoom = camera.zoom
        self.area: Crop = (*camera.offset, self.size[0] / self.zoom, self.size[1] / self.zoom)
        self.background = as_background(setup.background, plan.format) or plan.background

    def _pixel(self, framing: ExportFraming, cell: int) -> int:
        """As many as fit the size asked for. Without one, an asset has one for each cell."""
        format = self.plan.format
        if self.setup.pixel or not (format.for_viewing or framing.size):
            return self.setup.pixel or 1
        cells = self._zoomed(1 / cell).view(framing._replace(size=None, zoom=1 / cell))[0]
        room = framing.size or (format.longest, min(format.longest, _TALLEST))
        return min(max(min(room[0] // cells[0], room[1] // cells[1]), 1), LARGEST_CELL)

    def _zoomed(self, zoom: float) -> ExportPlan:
        return replace(self.plan, filters=zoomed(self._recipe.build_filters(), zoom))

    @property
    def keywords(self) -> dict[str, Any]:
        """For `export`, besides the effect, the path and the seed."""
        setup = self.setup
        return setup.timing | {
            "format": setup.format,
            "size": self.size,
            "zoom": self.zoom,
            "crop": self.area,
            "columns": (setup.columns or None) if setup.format == "sheet" else None,
            "background": setup.background,
            "filters": self._zoomed(self.zoom).filters,
        }

    # Previewing

    @property
    def stage(self) -> Stage:
        found, (x, y, width, height) = self.plan.found, self.area
        low = np.minimum(found.center - found.extent / 2, (x, y))
        high = np.maximum(found.center + found.extent / 2, (x + width, y + height))
        margin = max(high - low) * _STAGE_MARGIN
        zoom = min(self.zoom, _STAGE_SIDE / (max(high - low) + 2 * margin))
        if self.cell and zoom * self.cell >= 1:
            zoom = math.floor(zoom * self.cell + 1e-9) / self.cell
        unit = self.cell if self.cell and zoom * self.cell >= 1 else 1 / zoom
        corner = np.floor((low - margin) / unit) * unit
        left, top = corner.tolist()
        width, height = (np.ceil((high + margin - corner) / unit) * unit).tolist()
        size = round(width * zoom), round(height * zoom)
        return Stage(size, (left, top, width, height), zoom, self.background)

    @property
    def stride(self) -> int:
        """Of the frames, the preview has one in so many."""
        return math.ceil(self.plan.length / _MOST_SHOWN)

    def frames(self, stage: Stage, stride: int = 1) -> Iterator[Frame]:
        camera = Camera(stage.area[:2], stage.zoom)
        return self._zoomed(stage.zoom).frames(stage.size, camera, stage.background, stride)

    def _inked(self, progress: Progress) -> Iterator[Any]:
        """For each frame, where on the stage anything shows. The first row has the least y."""
        for done, frame in enumerate(self.frames(self.stage._replace(background=_CLEAR)), 1):
            progress(done, self.plan.length)
            yield frame[:: -1 if self._recipe.y_up else 1, :, 3] > _UNSEEN

    def cropped_tightly(self, progress: Progress) -> ExportSetup:
        stage = self.stage
        inked = np.zeros(stage.size[::-1], bool)
        for each in self._inked(progress):
            inked |= each
        rows, columns = np.nonzero(inked)
        if not len(rows):
            raise ValueError("nothing is visible in these frames, so there is nothing to crop to")
        low, high = (
            Vec2(int(columns.min()), int(rows.min())),
            Vec2(int(columns.max()), int(rows.max())),
        )
        corner, extent = low / stage.zoom + stage.area[:2], (high - low + (1, 1)) / stage.zoom
        return replace(self.setup, crop=(*corner, *extent))

    def trimmed_in_time(self, seed: int, progress: Progress) -> ExportSetup:
        """From the first moment that anything shows to the last."""
        whole = replace(
            self.setup, format="sequence", start=0, seconds=0, frames=0, fps=60, loop=False
        )
        shot = ExportShot(whole, self._recipe, whole.plan(self._recipe, seed))
        seen = np.flatnonzero([inked.any() for inked in shot._inked(progress)])
        if not len(seen):
            raise ValueError("nothing is ever visible, so there is nothing to trim to")
        first, count = int(seen[0]), int(seen[-1] - seen[0]) + 1
        return self.setup.changed("start", first / 60).changed("seconds", count / 60)
