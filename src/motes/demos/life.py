"""Particle life: a few species, each drawn to or fleeing the others, make cells that crawl."""

from typing import Any

import numpy as np
import pygame

from motes import Emitter, Field, Mote, Param, Rect, Sketch, StandardParticle, Table, Vec2, Wrap
from motes.math import maximum

HINT = "The left button attracts, and the right one repels. Space draws new rules."
COLORS = np.array([(255, 84, 112), (255, 190, 60), (90, 230, 140), (70, 170, 255), (200, 130, 255)])
SPECIES, COUNT = len(COLORS), 4500


class Cell(StandardParticle):
    """Keeps clear of all that are close, and further off follows its species' likings."""

    lifetime, size, drag, blend = None, 7, 8, "add"  # type: ignore[assignment]
    species = Field(0)
    liking = Param(type=Table, description="How much each species likes each, from -1 to 1.")
    sight = Param(56, unit="px")
    hand = Param((0, 0), unit="px")
    pull = Param(0, unit="px/s^2")

    def update(self, p: Mote, dt: float) -> None:
        super().update(p, dt)

        def feel(other: Any) -> tuple[Vec2, Vec2]:
            offset = other.position - p.previous_position
            share = offset.length() / self.sight
            liked = self.liking[p.species, other.species]
            toward = offset.normalize()
            drawn = liked * maximum(1 - abs(2 * share - 1.3) / 0.7, 0)
            return toward * drawn, toward * maximum(1 - share / 0.3, 0)

        near = p.nearby(self.sight, limit=200)
        drawn, crowded = near.sum(feel)
        p.accelerate(drawn * (16_000 / maximum(near.count, 50)) - crowded * 700)
        to_hand = self.hand - p.midpoint
        p.accelerate(to_hand.with_length(self.pull * maximum(1 - to_hand.length() / 200, 0)))


class Life(Sketch):
    """Every pattern here comes from one small table of numbers."""

    size = (960, 600)
    background = (6, 6, 14)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        room = Rect(0, 0, *self.size)
        cells = Emitter(Cell, liking=self.new_rules(), shape=room, behaviors=[Wrap(room)])
        self.cells = self.world.add(cells)
        species = np.arange(COUNT) % SPECIES
        cells.emit(COUNT, species=species, color=COLORS[species])

    def new_rules(self) -> Table:
        """Each species keeps together and chases the next; the rest is chance."""
        random, own = np.random.default_rng(self.random.getrandbits(32)), np.arange(SPECIES)
        liking = random.uniform(-0.6, 0.3, (SPECIES, SPECIES))
        liking[own, own] = random.uniform(0.3, 1, SPECIES)
        liking[own, (own + 1) % SPECIES] += 0.5
        return Table(liking)

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.cells.liking = self.new_rules()

    def update(self, dt: float) -> None:
        self.cells.hand = self.mouse
        self.cells.pull = 3000 * ("left" in self.buttons) - 9000 * ("right" in self.buttons)

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        screen.blit(self.font.render(HINT, True, "#8f98c8"), (10, self.size[1] - 24))


if __name__ == "__main__":
    Life().run()
