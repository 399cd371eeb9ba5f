"""What an export shows at each moment: one run as it is, or several that make a loop."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from motes._export._run import Run
from motes._export._timing import LONGEST_LIFE, EffectTiming
from motes.filters import Filter, cell_size_of
from motes.render import Camera, Canvas, filter_together
from motes.simulation import Effect, Emitter

_MOST_LAPS = 64
_LONGEST_FADE = 1.5  # seconds


class FrameSource:
    """Runs that are shown together, each from its own starting time. The oldest comes first."""

    def __init__(
        self,
        effect: Effect,
        seed: int,
        starts: Iterable[float],
        births: tuple[float, float] | None = None,
    ) -> None:
        self._starts = list(starts)
        self.runs = [Run(effect, seed, births) for _ in self._starts]
        self._time, self._is_single = 0.0, len(self.runs) == 1

    def wind_to(self, time: float) -> None:
        self._time = time
        for run, start in zip(self.runs, self._starts, strict=True):
            run.wind_to(start + time)

    def draw(self, canvas: Canvas, camera: Camera, filters: Sequence[Filter] = ()) -> None:
        canvas.clear()
        world = self.runs[0].world
        if self._is_single:
            world.draw(canvas, camera, filters=filters)
        elif filters:
            compiled = self.runs[0].simulation.registry.kernels.engine.runs_ir
            options = {"y_up": world.y_up, "compiled": compiled}
            filter_together(self._draw_runs, canvas, camera, filters, **options)
        else:
            self._draw_runs(canvas, camera)

    def _draw_runs(self, canvas: Canvas, camera: Camera) -> None:
        # Emitter by emitter, or one lap's smoke would cover the flames of the lap before.
        parts = {}
        for lap, run in enumerate(self.runs):
            for emitter, live in run.simulation.registry.live.items():
                settings = live.settings
                if settings.visible and len(emitter):
                    age = -lap if settings.order == "newest_first" else lap
                    parts[settings.layer, live.identity.ordinal, age] = emitter
        for _, emitter in sorted(parts.items()):
            Emitter.draw(emitter, canvas, camera)  # a kind may have a parameter of that name


class FadingSource(FrameSource):
    """A loop of particles that never die: what follows its end fades into its beginning."""

    def __init__(self, effect: Effect, seed: int, start: float, seconds: float) -> None:
        super().__init__(effect, seed, [start + seconds, start])
        self._fade = min(seconds / 2, _LONGEST_FADE)

    def wind_to(self, time: float) -> None:
        if time >= self._fade:
            self.runs, self._starts = self.runs[-1:], self._starts[-1:]
        super().wind_to(time)

    def draw(self, canvas: Canvas, camera: Camera, filters: Sequence[Filter] = ()) -> None:
        self._is_pixel_art = cell_size_of(filters) is not None
        super().draw(canvas, camera, filters)

    def _draw_runs(self, canvas: Canvas, camera: Camera) -> None:
        if len(self.runs) == 1:
            self.runs[0].world.draw(canvas, camera)
            return
        share: Any = (1 - math.cos(math.pi * self._time / self._fade)) / 2
        pixels = canvas.buffer  # premultiplied, so they can be averaged
        if self._is_pixel_art:  # half of a cell would be none, so each changes at its own moment
            share = np.random.default_rng(0).random((*pixels.shape[:2], 1)) < share
        mixed = np.full(pixels.shape, 0 if canvas.hdr else 0.5, np.float32)
        for run, weight in zip(self.runs, (1 - share, share), strict=True):
            canvas.clear()
            run.world.draw(canvas, camera)
            mixed += pixels * np.float32(weight)
        pixels[:] = mixed


def loop_of(
    effect: Effect, seed: int, timing: EffectTiming, start: float | None, seconds: float
) -> Callable[[], FrameSource]:
    """A maker of frame sources that look the same at `seconds` as at zero.

    Births go on for one lap. Whatever outlives the lap is wrapped round to its beginning, so every
    particle lives its whole life and nothing needs to fade.
    """
    if timing.duration is not None:
        first, births, end = start or 0.0, None, timing.duration
    else:
        first = timing.opening if start is None else start
        births, ends = (first, first + seconds), None
        if timing.lingering is not None:
            ends = Run(effect, seed, births).run_out(first + seconds + 2 * LONGEST_LIFE)
        end = math.inf if ends is None else ends
    if (laps := (end - first) / seconds) > _MOST_LAPS:
        fade_from = timing.settled if start is None and timing.duration is None else first
        return functools.partial(FadingSource, effect, seed, fade_from, seconds)
    starts = [first + lap * seconds for lap in reversed(range(max(math.ceil(laps - 1e-6), 1)))]
    return functools.partial(FrameSource, effect, seed, starts, births)
