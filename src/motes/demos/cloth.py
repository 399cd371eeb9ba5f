"""A banner in the wind, which tears. Drag it, or cut it with the right button."""

import numpy as np
import pygame

from motes import Bounce, Links, Rect, Sketch, Turbulence, Vec2, cloth

COLUMNS, ROWS = 65, 41
HINT = "Drag to pull and tear. The right button cuts. Space hangs a new one."


class Cloth(Sketch):
    """Particles that are linked to the four beside them."""

    size = (960, 600)
    background = (14, 16, 32)

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.hang()

    def hang(self) -> None:
        self.links = Links(tear=2, width=2)
        wind = Turbulence(strength=450, scale=260)
        room = Bounce(Rect(0, 0, 960, 570), inside=True, restitution=0, friction=0.6)
        banner = cloth((160, 30, 640, 400), COLUMNS, ROWS, behaviors=[self.links, wind, room])
        banner.gravity = (0, 700)
        self.banner = self.world.add(banner)

        ids = banner.particles.id
        self.links.unpin(ids[ids % 8 != 0])  # so that it hangs from rings
        share = (ids % COLUMNS / COLUMNS + ids // COLUMNS / ROWS)[:, None] / 2
        banner.particles.color = (share * (-55, -140, 150, 0) + (255, 190, 70, 255)).astype(
            np.uint8
        )
        self.held, self.grip, self.blade = ids[:0], np.zeros((0, 2)), self.mouse

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.blade = position
        if button == "left":
            particles = self.banner.particles
            offsets = np.column_stack([particles.x, particles.y]) - position
            near = (np.hypot(*offsets.T) < 22) & ~np.isin(particles.id, self.links.pinned)
            self.held, self.grip = particles.id[near], offsets[near]

    def on_mouse_up(self, position: Vec2, button: str) -> None:
        if button == "left":
            self.links.unpin(self.held)
            self.held, self.grip = self.held[:0], self.grip[:0]

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.world.remove(self.banner)
            self.hang()

    def update(self, dt: float) -> None:
        self.links.pin(self.held, at=self.grip + self.mouse)
        if "right" in self.buttons:
            self.links.cut(self.blade, self.mouse)
        self.blade = self.mouse

    def draw(self, screen: pygame.Surface) -> None:
        self.world.draw(screen)
        text = f"{len(self.links):,} links. {HINT}"
        screen.blit(self.font.render(text, True, "#8f98c8"), (10, self.size[1] - 24))


if __name__ == "__main__":
    Cloth().run()
