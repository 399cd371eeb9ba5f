"""A game: follow the mouse, and keep clear of the red balls."""

import numpy as np
import pygame

from motes import Bounce, Curve, Emitter, Gradient, Range, Rect, Sketch, Vec2

ACCELERATION = 720  # px/s^2
TOP_SPEED = 300  # px/s
REACH = 32  # px between centres: the player's radius and a ball's
CLEARANCE = 120  # px between the player and a new ball


class Dodge(Sketch):
    """A game of following the mouse and keeping clear of the red balls."""

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 28)
        walls = Bounce(Rect(0, 0, *self.size), inside=True)
        self.balls = self.world.add(
            Emitter(lifetime=None, image="disc", size=16, color="red", behaviors=[walls])
        )
        self.explosion = self.world.add(
            Emitter(
                speed=Range(20, 520),
                drag=4,
                lifetime=0.5,
                size=Range(4, 22),
                color=Gradient("#7fb0ff", "#ff9020", "#ff6010", "#c02010"),
                alpha=Curve(1, 0.8, 0),
                blend="add",
            )
        )
        self.restart()

    def restart(self) -> None:
        self.player, self.velocity = Vec2(*self.size) / 2, Vec2(0, 0)
        self.previous = self.player
        self.alive, self.survived = True, 0.0
        self.explosion.clear()
        self.balls.clear()
        while len(self.balls) < 5:
            place = Vec2(self.random.random(), self.random.random()) * self.size
            if place.distance(self.player) >= CLEARANCE:
                self.balls.emit(1, at=place, vx=150, vy=300)

    def update(self, dt: float) -> None:
        if not self.alive:
            return
        balls = self.balls.particles
        if (np.hypot(balls.x - self.player.x, balls.y - self.player.y) < REACH).any():
            self.alive = False
            self.explosion.emit(240, at=self.player)
            return
        pull = (self.mouse - self.player).with_length(ACCELERATION)
        self.velocity = (self.velocity + pull * dt).limit(TOP_SPEED)
        self.previous, self.player = self.player, self.player + self.velocity * dt
        self.survived += dt

    def on_key_down(self, key: str) -> None:
        if key == "r" or not self.alive:
            self.restart()

    def draw(self, screen: pygame.Surface) -> None:
        if self.alive:
            pygame.draw.circle(
                screen, "#2060ff", self.previous.lerp(self.player, self.fraction), 24
            )
        self.world.draw(screen)
        text = f"{self.survived:.1f} s" + ("" if self.alive else "   Press any key to play again")
        screen.blit(self.font.render(text, True, "white"), (10, 10))


if __name__ == "__main__":
    Dodge().run()
