"""Particles fall and fade. A click adds another emitter."""

import pygame

from motes import Curve, Emitter, Range, Sketch, Vec2


class Fountain(Sketch):
    """A fountain, and another at each click."""

    background = (133, 173, 242)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.add_emitter(Vec2(self.size[0] / 2, 50))

    def add_emitter(self, position: Vec2) -> None:
        drops = Emitter(
            position=position,
            rate=60,
            angle=Range(-150, -30),
            speed=Range(20, 110),
            gravity=(0, 180),
            lifetime=2,
            image="disc",
            size=Range(5, 11),
            alpha=Curve(1, 0.7, 0),
        )
        self.world.add(drops)

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.add_emitter(position)

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        text = f"{len(self.world)} particles. Click to add an emitter."
        screen.blit(self.font.render(text, True, "#10275c"), (10, self.size[1] - 26))


if __name__ == "__main__":
    Fountain().run()
