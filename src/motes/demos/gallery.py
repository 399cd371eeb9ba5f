"""Browse the presets."""

import pygame

from motes import Camera, Sketch, Vec2, World, preset
from motes._export import frame_effect
from motes._presets import GROUPS

DARK, LIGHT = "#090b18", "#8cc3f5"
HELP = "Left / Right: browse     Up / Down: group     Click or drag: move it     B: background"
GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}
PIXEL = 6  # how much pixel art is enlarged


class Gallery(Sketch):
    """A browser of the presets."""

    size = (960, 600)
    background = DARK

    def setup(self) -> None:
        self.large, self.small = pygame.font.Font(None, 40), pygame.font.Font(None, 22)
        self.names = list(GROUP_OF)
        self.show(0)

    def show(self, index: int) -> None:
        self.index = index % len(self.names)
        self.effect = preset(self.names[self.index])
        self.group = GROUP_OF[self.names[self.index]]
        self.camera = frame_effect(self.effect, self.size)
        if self.group == "Pixel art":
            half = Vec2(*self.size) / 2
            self.camera = Camera(self.in_world(half) - half / PIXEL, PIXEL)
        self.world = World(self.world.seed)
        self.playback = self.world.play(self.effect)

    def update(self, dt: float) -> None:
        if self.playback.finished:
            self.playback = self.world.play(self.effect, self.playback.position)

    def on_key_down(self, key: str) -> None:
        if key in ("left", "right", "space"):
            self.show(self.index + (-1 if key == "left" else 1))
        elif key in ("up", "down"):
            groups = list(GROUPS)
            group = groups[(groups.index(self.group) + (-1 if key == "up" else 1)) % len(groups)]
            self.show(self.names.index(GROUPS[group][0]))
        elif key == "b":
            self.background = LIGHT if self.background == DARK else DARK

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.world.remove(self.playback)
        self.playback = self.world.play(self.effect, self.in_world(position))

    def on_mouse_move(self, position: Vec2) -> None:
        if self.buttons:
            self.playback.position = self.in_world(position)

    def in_world(self, position: Vec2) -> Vec2:
        return position / self.camera.zoom + self.camera.offset

    def draw(self, screen: pygame.Surface) -> None:
        if self.group == "Pixel art":
            small = pygame.Surface((self.size[0] // PIXEL, self.size[1] // PIXEL), depth=32)
            small.fill(self.background)
            self.world.draw(small, Camera(self.camera.offset))
            screen.blit(pygame.transform.scale(small, self.size), (0, 0))
        else:
            self.world.draw(screen, self.camera)
        ink, name = LIGHT if self.background == DARK else DARK, self.names[self.index]
        screen.blit(self.large.render(f'motes.preset("{name}")', True, ink), (20, 18))
        count = (
            f"{self.group}: {self.index + 1} of {len(self.names)}, {len(self.world):,} particles"
        )
        screen.blit(self.small.render(count, True, ink), (20, 54))
        screen.blit(self.small.render(HELP, True, ink), (20, self.size[1] - 30))


if __name__ == "__main__":
    Gallery().run()
