"""The window of `motes play`."""

from __future__ import annotations

import textwrap
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motes._export import frame_survey, survey_effect
from motes.cli._output import one_line
from motes.color import ColorLike, as_color
from motes.filters import Filters
from motes.formats import EffectWarning, watch
from motes.simulation import Effect
from motes.sketch import Sketch, import_pygame
from motes.vector import Vec2

if TYPE_CHECKING:
    from pygame import Surface

_HELP = "Click or drag: move     Wheel: zoom     F: frame     R: replay     Space: pause"
_LINE = 20  # pixels


class Viewer(Sketch):
    """A window that plays an effect over and over. It reloads any `file`, with `options`."""

    size = (960, 600)
    filters: Filters = None  # which stands for the effect's own

    def __init__(
        self, effect: Effect, file: Path | None, options: dict[str, Any], color: ColorLike | None
    ) -> None:
        self.effect, self.file, self.options = effect, file, options
        self.color = None if color is None else as_color(color, "background")

    def setup(self) -> None:
        self.font = import_pygame().font.Font(None, 22)
        self.watch = None
        if self.file is None:
            self.playback = self.world.play(self.effect)
        else:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", EffectWarning)  # said when `effect` was loaded
                self.watch = watch(self.world, self.file, **self.options)
            self.playback = self.watch.playback
            self.clock.schedule_interval(self.follow_file, 0.1)
        self.frame()

    def follow_file(self, dt: float = 0) -> None:
        """Keep up with the watch, which the world polls only while it steps."""
        if self.watch is not None:
            if self.world.paused:
                self.watch.poll()
            self.effect, self.playback = self.watch.effect, self.watch.playback

    def frame(self) -> None:
        """Not on each reload, or a change of size would be zoomed away."""
        found = survey_effect(self.effect)
        self.camera, self.background = frame_survey(found, self.size), self.color or found.backdrop
        self.camera.offset += self.playback.position

    def replay(self, at: Vec2) -> None:
        self.follow_file()
        self.world.remove(self.playback)
        self.playback = self.world.play(self.effect, at)
        if self.watch is not None:
            self.watch.playback = self.playback

    def update(self, dt: float) -> None:
        self.follow_file()
        if self.playback.finished:
            self.replay(self.playback.position)

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.world.paused = not self.world.paused
        elif key == "r":
            self.replay(self.playback.position)
        elif key == "f":
            self.frame()

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        self.replay(self.pointed_at())

    def on_mouse_move(self, position: Vec2) -> None:
        if self.buttons:
            self.playback.position = self.pointed_at()

    def on_scroll(self, amount: float) -> None:
        before = self.pointed_at()
        self.camera.zoom = min(max(self.camera.zoom * 1.15**amount, 0.01), 1000)
        self.camera.offset += before - self.pointed_at()

    def pointed_at(self) -> Vec2:
        return self.mouse / self.camera.zoom + self.camera.offset

    def draw(self, screen: Surface) -> None:
        filters = self.effect.filters if self.filters is None else self.filters
        self.world.draw(screen, self.camera, filters=filters)
        width, height = self.size
        status = f"{len(self.world):,} particles, zoom {self.camera.zoom:.0%}     {_HELP}"
        screen.blit(self.font.render(status, True, "#7a849c"), (12, height - 26))
        if self.watch is not None and self.watch.error is not None:
            lines = textwrap.wrap(one_line(str(self.watch.error)), max(width // 9, 8), max_lines=8)
            lines.append("Showing the last good version.")
            screen.fill("#8f1d1d", (0, 0, width, _LINE * len(lines) + 16))
            for index, line in enumerate(lines):
                screen.blit(self.font.render(line, True, "white"), (12, 10 + _LINE * index))
