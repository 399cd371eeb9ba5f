"""A tank of water, with a ball to stir it. The left button pours more in."""

import pygame

from motes import Bounce, Circle, Emitter, Fluid, Gradient, Liquid, Rect, Sketch

HINT = "Stir with the mouse. The left button pours; the arrow keys tilt the tank."
SPACING = 6


class Water(Sketch):
    """A `Fluid`, drawn as soft dots that a `Liquid` filter merges."""

    size = (960, 600)
    background = (12, 16, 30)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.ball = Circle(self.mouse, 34)
        tank = Bounce(Rect(0, -300, 960, 870), inside=True, radius=3, restitution=0)
        water = Emitter(
            lifetime=None,
            size=SPACING * 2.2,
            color=Gradient("#1668d8", "#35b4f5", "#eaffff", speed=650),
            shape=Rect(-24, 40, 48, 12),
            angle=90,
            capacity=9000,
            overflow="replace",
            behaviors=[Fluid(SPACING, viscosity=0.08), tank, Bounce(self.ball, restitution=0)],
        )
        self.water = self.world.add(water)
        columns, rows = 55, 75
        x = [(index % columns + 0.5) * SPACING for index in range(columns * rows)]
        y = [570 - (index // columns + 0.5) * SPACING for index in range(columns * rows)]
        water.emit(len(x), x=x, y=y)
        water.speed = 320
        self.liquid = Liquid(radius=6)

    def update(self, dt: float) -> None:
        self.ball.center = self.water.position = self.mouse
        self.water.rate = 450 if "left" in self.buttons else 0
        self.water.gravity = 450 * (("right" in self.keys) - ("left" in self.keys)), 900

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen, filters=[self.liquid])
        pygame.draw.circle(screen, "#ff8a5c", self.ball.center, self.ball.radius - 3)
        screen.blit(self.font.render(HINT, True, "#8f98c8"), (10, self.size[1] - 24))


if __name__ == "__main__":
    Water().run()
