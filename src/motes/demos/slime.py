"""Two slime moulds weave networks, and keep out of each other's way."""

import pygame

from motes import (
    Behavior,
    Circle,
    Emitter,
    Gradient,
    Grid,
    Mote,
    Param,
    Range,
    Rect,
    Sketch,
    Vec2,
    Wrap,
)
from motes.math import where

COLONIES = {
    (270, 270): Gradient(
        {0: "black", 0.04: "#4a1024", 0.3: "#d8431c", 0.65: "#ffb238", 1: "#fff6d8"}
    ),
    (690, 270): Gradient(
        {0: "black", 0.04: "#0a2458", 0.3: "#0f78b8", 0.65: "#3fe0c8", 1: "#eafff4"}
    ),
}


class Forage(Behavior):
    """Smells three spots ahead, turns toward the best, and leaves a scent of its own."""

    own = Param(type=Grid)
    rival = Param(type=Grid)
    reach = Param(9.0, unit="px")
    lure = Param((0, 0), unit="px")
    pull = Param(0.0, description="Toward the lure, or below 0 away from it.")

    def liking(self, point: Vec2) -> float:
        lure = self.pull * max(1 - point.distance(self.lure) / 170, 0) ** 2
        crowding: float = abs(self.own.at(point) - 15)  # too much puts it off, so the mould spreads
        rivalry: float = self.rival.at(point)
        return lure - crowding - rivalry

    def update(self, p: Mote, dt: float) -> None:
        ahead = p.velocity.with_length(self.reach * (0.4 + p.id % 4 * 0.5))
        left, front, right = (self.liking(p.position + ahead.rotate(turn)) for turn in (-30, 0, 30))
        turn = where((front > left) & (front > right), 0, where(left > right, -1, 1))
        p.velocity = p.velocity.rotate((turn * p.random() * 1300 + (p.random() - 0.5) * 500) * dt)
        p.deposit(self.own, 80 * dt)


class Slime(Sketch):
    """The left button feeds them, the right one drives them off, and the wheel sets their reach."""

    size = (960, 540)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        scents = [Grid(*self.size, color=color, levels=(0, 30)) for color in COLONIES.values()]
        for scent in scents:
            scent.diffusion, scent.decay, scent.edges, scent.blend = 4, 3, "wrap", "add"
        self.habits = [Forage(*scents), Forage(*reversed(scents))]
        for home, habit in zip(COLONIES, self.habits, strict=True):
            mould = Emitter(
                minimum=45_000,
                position=home,
                shape=Circle((0, 0), 230),
                speed=Range(60, 150),
                lifetime=Range(1, 6),
                visible=False,
                behaviors=[habit, Wrap(Rect(0, 0, *self.size))],
            )
            self.world.add(mould)

    def update(self, dt: float) -> None:
        for habit in self.habits:
            habit.lure = self.mouse
            habit.pull = 300 * (("left" in self.buttons) - 3 * ("right" in self.buttons))

    def on_scroll(self, amount: float) -> None:
        for habit in self.habits:
            habit.reach = min(max(habit.reach * 1.2**amount, 3), 50)

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        text = "Left button: food. Right button: poison. Wheel: how far they smell."
        screen.blit(self.font.render(text, True, "#c8d0e0"), (10, self.size[1] - 26))


if __name__ == "__main__":
    Slime().run()
