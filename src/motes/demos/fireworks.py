"""Each click makes a burst."""

import numpy as np
import pygame

from motes import Curve, Emitter, Range, Sketch, Vec2

PLUS = np.full((3, 3, 4), 255, np.uint8)
PLUS[..., 3] = [[0, 128, 0], [128, 255, 128], [0, 128, 0]]


class Fireworks(Sketch):
    """A night sky with a burst at each click."""

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.sparks = self.world.add(
            Emitter(
                speed=Range(0, 300), gravity=(0, 180), lifetime=2, alpha=Curve(1, 0.06), image=PLUS
            )
        )

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.sparks.emit(200, at=position)

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        text = f"{len(self.sparks)} particles. Click anywhere."
        screen.blit(self.font.render(text, True, "gray55"), (10, self.size[1] - 26))


if __name__ == "__main__":
    Fireworks().run()
