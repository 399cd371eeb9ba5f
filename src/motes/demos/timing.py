"""One motion at three update rates, with timers, pause and slow motion."""

import pygame

from motes import FixedStep, Sketch

SPEED = 150  # px/s
TOP, DROP = 90, 200  # the track, in px
NIGHTFALL = 4  # s


class Runner:
    """A dot that goes down the track and back, in steps of its own length."""

    def __init__(self, hertz: int) -> None:
        self.hertz, self.fixed = hertz, FixedStep(1 / hertz)
        self.steps, self.distance = 0, 0.0

    def update(self, dt: float) -> None:
        for _ in range(self.fixed.advance(dt)):
            self.steps += 1
            self.distance += SPEED * self.fixed.step

    def y(self, smooth: bool) -> float:
        """At the last step, or, if `smooth`, carried on through the time not yet stepped."""
        distance = self.distance + (SPEED * self.fixed.remainder if smooth else 0)
        return TOP + DROP - abs(distance % (2 * DROP) - DROP)


class Timing(Sketch):
    """Three runners side by side, under a sky that timers change."""

    background, ink = "#dfe9f5", "#1b2640"
    step = 1 / 240  # fine enough to keep slow motion smooth

    def setup(self) -> None:
        self.font = pygame.font.Font(None, 24)
        self.runners = [Runner(15), Runner(60), Runner(144)]
        self.marker = True
        self.world.clock.schedule_interval(self.blink, 0.5)
        self.nightfall = self.world.clock.schedule_once(self.change_scene, NIGHTFALL)

    def blink(self, dt: float) -> None:
        self.marker = not self.marker

    def change_scene(self, dt: float) -> None:
        self.background, self.ink = "#0d1226", "#dfe9f5"

    def update(self, dt: float) -> None:
        for runner in self.runners:
            runner.update(dt)

    def on_key_down(self, key: str) -> None:
        if key == "space":
            self.world.paused = not self.world.paused
        elif key == "s":
            self.world.time_scale = 0.2 if self.world.time_scale == 1 else 1

    def draw(self, screen: pygame.Surface) -> None:
        level = self.runners[0].y(smooth=True)
        pygame.draw.line(screen, "#8795b3", (110, level), (530, level))
        for x, runner in zip((160, 320, 480), self.runners, strict=True):
            pygame.draw.circle(screen, "#2f80ed", (x, runner.y(smooth=True)), 11)
            pygame.draw.circle(screen, self.ink, (x, runner.y(smooth=False)), 17, 2)
            self.write(screen, f"{runner.hertz} Hz: {runner.steps} steps", x, 52)
        if self.marker:
            pygame.draw.circle(screen, "#f2542d", (22, 22), 8)
        pace = "paused" if self.world.paused else f"speed x{self.world.time_scale:g}"
        wait = f", night in {NIGHTFALL - self.world.time:.1f} s" if self.nightfall.active else ""
        self.write(screen, f"{self.world.time:.1f} s, {pace}{wait}", 320, 22)
        self.write(screen, "Ring: last step. Disc: smoothed. Space pauses, S slows.", 320, 338)

    def write(self, screen: pygame.Surface, text: str, x: int, y: int) -> None:
        label = self.font.render(text, True, self.ink)
        screen.blit(label, label.get_rect(center=(x, y)))


if __name__ == "__main__":
    Timing().run()
