"""Behaviours that give each of an emitter's particles its own place in a whole."""

from __future__ import annotations

from typing import Any

from motes.behaviors._motion import quarter_turn
from motes.color import Color
from motes.math import floor, maximum, minimum, noise, where
from motes.params import (
    NumberValue,
    Param,
    PerCycle,
    Range,
    Table,
    VectorValue,
    built_in,
    derived,
)
from motes.particles import Behavior, Field, Mote
from motes.vector import Vec2


@built_in(group="Paths")
class Strand(Behavior):
    """A line of particles from the emitter to a point, for a `Ribbon` to make a beam of.

    They keep to the line as it moves. Each `points` births make one line, with jags of its own.
    """

    to: Param[Vec2, VectorValue] = Param(
        (200, 0), unit="px", description="The far end, from the emitter, turned by its heading."
    )
    points: Param[int, int] = Param(
        16, type=int, min=2, max=1_000_000, description="Particles in each line."
    )
    jitter: Param[float, NumberValue] = Param(
        0, min=0, unit="px", description="About how far it strays sideways, as lightning does."
    )
    share = Field(0.0)
    stray = Field(0.0)

    @derived()
    def _seed(self) -> Any:
        """The same for all the particles of a line, but not for each copy of an effect."""
        return PerCycle(Range(0, 500))

    def spawn(self, p: Mote) -> None:
        p.share = share = p.id % self.points / (self.points - 1)
        line = self._seed + p.id // self.points % 997 * 1.618
        bends = noise(share * 2.3 + line, line) * 1.1 + noise(share * 6.1, line + 71) * 0.6
        p.stray = (bends + (p.random() - 0.5) * 0.9) * minimum(share * (1 - share) * 7, 1.0)
        self.update(p, 0.0)

    def update(self, p: Mote, dt: float) -> None:
        arm = self.to.rotate(p.heading)
        sideways = quarter_turn(arm.normalize()) * (p.stray * self.jitter)
        p.position = p.origin + arm * p.share + sideways


_ROWS: dict[str, tuple[list[tuple[int, ...]], str]] = {
    "points": ([(2,)], "an x and a y"),
    "frames": ([()], "one number"),
    "colors": ([(3,), (4,)], "RGB or RGBA"),
    "waits": ([()], "one number"),
}


def _row_for(id: int, table: Table) -> int:
    return id % maximum(table.shape[0], 1)


def _column(description: str, unit: str = "") -> Param[Any, Any]:
    return Param(None, type=Table, unit=unit, description=description)


@built_in(group="Births")
class Mosaic(Behavior):
    """A picture made of particles: each birth takes the next row of some tables.

    A table that runs out starts again. List it after any forces, which must not move a particle
    that waits.
    """

    points: Param[Table, Any] = Param(
        Table([(-20.0, 0.0), (0.0, 0.0), (20.0, 0.0)]),
        unit="px",
        description="An x and a y for each, from where it would have been born.",
    )
    frames: Param[Table | None, Any] = _column("A frame of the image for each.")
    colors: Param[Table | None, Any] = _column("RGB or RGBA for each, to multiply `color`.")
    waits: Param[Table | None, Any] = _column("How long each keeps still, and lives longer.", "s")
    outward: Param[float, NumberValue] = Param(
        0, unit="px/s", at_birth=True, description="Added to the launch, away from the middle."
    )
    rigid: Param[bool, bool] = Param(
        False, description="Points are in sizes, and grow and turn with the sprites, as letters do."
    )
    arm = Field((0.0, 0.0))
    placed = Field((0.0, 0.0))
    wait = Field(0.0)

    def _validate(self) -> None:
        for name, (widths, content) in _ROWS.items():
            if (table := self._values[name]) is not None and table.shape[1:] not in widths:
                raise ValueError(f"{name} needs {content} in each row, not the shape {table.shape}")

    @property
    def _gives_color(self) -> bool:
        return self.colors is not None

    def _tint_of(self, id: int) -> Color:
        colors = self.colors
        assert colors is not None
        row = _row_for(id, colors)
        red, green, blue, alpha = (colors[row, at] * 1.0 for at in range(4))
        return Color(red, green, blue, where(colors.shape[1] > 3, alpha, 255.0))

    def spawn(self, p: Mote) -> None:
        row = _row_for(p.id, self.points)
        p.arm = Vec2(self.points[row, 0], self.points[row, 1])
        p.placed = where(self.rigid, p.arm.rotate(p.rotation) * p.size, p.arm.rotate(p.heading))
        p.position += p.placed
        p.velocity += p.placed.normalize() * self.outward
        if self.frames is not None:
            p.frame = floor(self.frames[_row_for(p.id, self.frames)])
        if self.waits is not None:
            p.wait = self.waits[_row_for(p.id, self.waits)]
            p.lifetime += p.wait

    def update(self, p: Mote, dt: float) -> None:
        placed = where(self.rigid, p.arm.rotate(p.rotation) * p.size, p.placed)
        p.position, p.placed = p.position + (placed - p.placed), placed
        if self.waits is not None:
            waiting = p.age <= p.wait
            p.position = where(waiting, p.position - p.travel, p.position)
            p.velocity = where(waiting, p.previous_velocity, p.velocity)
