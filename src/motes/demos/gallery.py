"""Browse the presets."""

import pygame

from motes import Sketch, Vec2, World, preset, presets
from motes._export import frame_effect

DARK, LIGHT = "#090b18", "#e2e8f0"
HELP = "Left / Right: browse     Click or drag: move it     B: background"


class Gallery(Sketch):
    """A browser of the presets."""

    size = (960, 600)
    background = DARK

    def setup(self) -> None:
        self.large, self.small = pygame.font.Font(None, 40), pygame.font.Font(None, 22)
        self.names = presets()
        self.show(0)

    def show(self, index: int) -> None:
        self.index = index % len(self.names)
        self.effect = preset(self.names[self.index])
        self.camera = frame_effect(self.effect, self.size)
        self.world = World(self.world.seed)
        self.playback = self.world.play(self.effect)

    def update(self, dt: float) -> None:
        if self.playback.finished:
            self.playback = self.world.play(self.effect, self.playback.position)

    def on_key_down(self, key: str) -> None:
        if key in ("left", "right", "space"):
            self.show(self.index + (-1 if key == "left" else 1))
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
        self.world.draw(screen, self.camera)
        ink, name = LIGHT if self.background == DARK else DARK, self.names[self.index]
        screen.blit(self.large.render(f'motes.preset("{name}")', True, ink), (20, 18))
        count = f"{self.index + 1} of {len(self.names)}, {len(self.world):,} particles"
        screen.blit(self.small.render(count, True, "#7a849c"), (20, 54))
        screen.blit(self.small.render(HELP, True, "#7a849c"), (20, self.size[1] - 30))


if __name__ == "__main__":
    Gallery().run()
