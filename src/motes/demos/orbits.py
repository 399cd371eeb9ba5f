"""Every star pulls on every other. Galaxies wind up, throw off tails and merge."""

import numpy as np
import pygame

from motes import (
    Attractor,
    Behavior,
    Choice,
    Emitter,
    Gradient,
    Gravitation,
    Grid,
    Mote,
    Param,
    Range,
    Sketch,
    Vec2,
)

STRENGTH, SOFTENING = 130, 15
GLOW = Gradient(
    {0: "black", 0.04: "#10143c", 0.15: "#33307e", 0.4: "#b0568c", 0.7: "#ffb070", 1: "#fff8e0"}
)


class Shine(Behavior):
    """Leaves light in a grid, which blurs it into a haze."""

    haze = Param(type=Grid)

    def update(self, p: Mote, dt: float) -> None:
        p.deposit(self.haze, dt)


class Orbits(Sketch):
    """Drag to fling a new galaxy. The right button holds a black hole, and space starts again."""

    size = (960, 540)
    background = "#03040c"

    def setup(self) -> None:
        self.font, self.grab = pygame.font.Font(None, 24), self.mouse
        haze = Grid(480, 270, 2, diffusion=90, decay=4, color=GLOW, levels=(0, 0.38), blend="add")
        self.hole = Attractor(strength=0)
        stars = Emitter(
            lifetime=None,
            capacity=9000,
            overflow="replace",
            size=Range(1.5, 3.5),
            color=Choice("#9db8ff", "#dce6ff", "#ffd9a8", weights=[5, 3, 2]),
            alpha=0.6,
            blend="add",
            behaviors=[Gravitation(STRENGTH, SOFTENING), self.hole, Shine(haze)],
        )
        self.stars = self.world.add(stars)
        self.on_key_down("space")

    def add_galaxy(self, count: int, radius: float, at: Vec2, velocity: Vec2) -> None:
        """A disc that is dense in the middle, in which each star has the speed to circle it."""
        share = (np.arange(count) + 0.5) / count  # of the stars, that are nearer the middle
        distance = radius * share**2.8
        speed = distance * np.sqrt(STRENGTH * count * share / (distance**2 + SOFTENING**2) ** 1.5)
        arm = np.exp(1j * np.array([self.random.uniform(0, 2 * np.pi) for _ in share]))
        place, motion = arm * distance + complex(*at), arm * speed * 1j + complex(*velocity)
        self.stars.emit(count, x=place.real, y=place.imag, vx=motion.real, vy=motion.imag)

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.stars.clear()
            self.add_galaxy(5000, 190, Vec2(350, 290), Vec2(4, 7))
            self.add_galaxy(2000, 110, Vec2(790, 210), Vec2(-10, -17.5))

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.grab = position

    def on_mouse_up(self, position: Vec2, button: str) -> None:
        if button == "left":
            self.add_galaxy(900, 50, self.grab, (position - self.grab) * 0.6)

    def update(self, dt: float) -> None:
        self.hole.position = self.mouse
        self.hole.strength = 150 if "right" in self.buttons else 0

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        if "left" in self.buttons:
            pygame.draw.circle(screen, "#8090c0", self.grab, 50, 1)
            pygame.draw.aaline(screen, "#c8d0e0", self.grab, self.mouse)
        text = "Drag to fling a galaxy. Right button: a black hole. Space: start again."
        screen.blit(self.font.render(text, True, "#8090c0"), (10, self.size[1] - 26))


if __name__ == "__main__":
    Orbits().run()
