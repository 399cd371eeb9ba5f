"""A ball pit and a sand heap. The left button pours, and the right one stirs."""

from typing import Any

import pygame

from motes import Bounce, Choice, Circle, Collide, Emitter, Line, Range, Rect, Sketch

HINT = "The left button pours, and the right one stirs. Space swaps sand and balls."
AWAY = (-100, -100)
RATES = {"sand": 400, "balls": 50}


class Pit(Sketch):
    """Two emitters of discs that collide with each other."""

    size = (960, 600)
    background = (22, 20, 34)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.spoon = Circle(AWAY, 36)
        self.ramps = [Line((700, 170), (900, 130)), Line((520, 240), (760, 320))]
        walls = [
            Bounce(Rect(0, -200, 960, 770), inside=True, radius=2, restitution=0, friction=0.6),
            Bounce([self.spoon, *self.ramps], radius=5, restitution=0.2),
        ]
        falling: dict[str, Any] = {
            "lifetime": None,
            "image": "disc",
            "gravity": (0, 900),
            "angle": 90,
            "speed": 260,
        }
        sand = Emitter(
            name="sand",
            position=(210, 120),
            shape=Rect(-20, -10, 40, 20),
            size=Range(3.5, 5),
            color=Choice("#f2cf87", "#e3b566", "#d19a4e", "#f8e2ae"),
            capacity=7000,
            overflow="replace",
            behaviors=[Collide(restitution=0, friction=0.6), *walls],
            **falling,
        )
        roomy = Bounce(Rect(0, -200, 960, 770), inside=True, radius=7, restitution=0.3)
        balls = Emitter(
            name="balls",
            position=(820, 0),
            shape=Rect(-30, -10, 60, 20),
            size=Range(11, 16),
            color=Choice("#ff5d73", "#4fc3f7", "#7ee081", "#b388ff", "#ffffff"),
            capacity=600,
            overflow="replace",
            behaviors=[Collide(restitution=0.5, friction=0.05, others=[sand]), roomy, walls[1]],
            **falling,
        )
        self.pouring, self.other = self.world.add(sand), self.world.add(balls)
        self.opening = 8.0  # seconds for which both pour by themselves

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.pouring, self.other = self.other, self.pouring

    def update(self, dt: float) -> None:
        is_held = "left" in self.buttons
        self.opening = 0 if is_held else self.opening - dt
        if is_held:
            self.pouring.teleport(self.mouse)
        for emitter in (self.pouring, self.other):
            is_on = self.opening > 0 or (is_held and emitter is self.pouring)
            emitter.rate = RATES[emitter.name] if is_on else 0
        # It grows from nothing, so that it shoves its way in rather than sweeping in from afar.
        self.spoon.center = self.mouse
        self.spoon.radius = min(self.spoon.radius + 4, 36) if "right" in self.buttons else 0

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        pygame.draw.circle(screen, "#6f7396", self.spoon.center, self.spoon.radius)
        for ramp in self.ramps:
            pygame.draw.line(screen, "#6f7396", ramp.a, ramp.b, 4)
        screen.blit(self.font.render(HINT, True, "#8f98c8"), (10, self.size[1] - 24))


if __name__ == "__main__":
    Pit().run()
