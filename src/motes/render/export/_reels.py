"""What an export shows at each moment: one take as it is, or several that make a loop."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable

import numpy as np

from motes.render._camera import Camera
from motes.render._canvas import Canvas
from motes.render.export._take import Take
from motes.render.export._timing import LONGEST_LIFE, Timing
from motes.simulation._effect import Effect

_MOST_LAPS = 64
_LONGEST_FADE = 1.5  # seconds


class Reel:
    """Takes that are shown together, each from its own starting time. The oldest comes first."""

    def __init__(
        self,
        effect: Effect,
        seed: int,
        starts: Iterable[float],
        births: tuple[float, float] | None = None,
    ) -> None:
        self._starts = list(starts)
        self.takes = [Take(effect, seed, births) for _ in self._starts]
        self._time = 0.0

    def wind_to(self, time: float) -> None:
        self._time = time
        for take, start in zip(self.takes, self._starts, strict=True):
            take.wind_to(start + time)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        canvas.clear()
        if len(self.takes) == 1:
            self.takes[0].world.draw(canvas, camera)
            return
        # Emitter by emitter, or one lap's smoke would cover the flames of the lap before.
        parts = {}
        for lap, take in enumerate(self.takes):
            for runtime in take.world._runtimes.values():
                settings = runtime.settings
                if settings.visible and runtime.rows.count:
                    age = -lap if settings.order == "newest_first" else lap
                    parts[settings.layer, runtime.identity.ordinal, age] = runtime
        for _, runtime in sorted(parts.items()):
            runtime.world._draw_alone(runtime, canvas, camera)


class FadingReel(Reel):
    """A loop of particles that never die: what follows its end fades into its beginning."""

    def __init__(self, effect: Effect, seed: int, start: float, seconds: float) -> None:
        super().__init__(effect, seed, [start + seconds, start])
        self._fade = min(seconds / 2, _LONGEST_FADE)

    def wind_to(self, time: float) -> None:
        if time >= self._fade:
            self.takes, self._starts = self.takes[-1:], self._starts[-1:]
        super().wind_to(time)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        if len(self.takes) == 1:
            super().draw(canvas, camera)
            return
        share = (1 - math.cos(math.pi * self._time / self._fade)) / 2
        pixels = canvas._words.view(np.uint8)  # premultiplied, so they can be averaged
        mixed = np.full(pixels.shape, 0.5, np.float32)
        for take, weight in zip(self.takes, (1 - share, share), strict=True):
            canvas.clear()
            take.world.draw(canvas, camera)
            mixed += pixels * np.float32(weight)
        pixels[:] = mixed


def loop_of(
    effect: Effect, seed: int, timing: Timing, start: float | None, seconds: float
) -> Callable[[], Reel]:
    """A maker of reels that look the same at `seconds` as at zero.

    Births go on for one lap. Whatever outlives the lap is wrapped round to its beginning, so every
    particle lives its whole life and nothing needs to fade.
    """
    if timing.duration is not None:
        first, births, end = start or 0.0, None, timing.duration
    else:
        first = timing.opening if start is None else start
        births, ends = (first, first + seconds), None
        if timing.lingering is not None:
            ends = Take(effect, seed, births).run_out(first + seconds + 2 * LONGEST_LIFE)
        end = math.inf if ends is None else ends
    if (laps := (end - first) / seconds) > _MOST_LAPS:
        fade_from = timing.settled if start is None and timing.duration is None else first
        return functools.partial(FadingReel, effect, seed, fade_from, seconds)
    starts = [first + lap * seconds for lap in reversed(range(max(math.ceil(laps - 1e-6), 1)))]
    return functools.partial(Reel, effect, seed, starts, births)
