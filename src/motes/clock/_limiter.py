"""Holds a loop to a frame rate."""

_CATCH_UP_SECONDS = 0.02  # Covers the coarsest sleep of desktop systems.


class Limiter:
    """A frame limiter. Frame k is due at k / fps, so a late wake-up shortens the next wait."""

    def __init__(self, fps: float, now: float) -> None:
        self.fps = fps
        self._start = now
        self._frames = 0

    def next_wait(self, now: float) -> float:
        """Count a frame and return the seconds until it is due."""
        period = 1 / self.fps
        self._frames += 1
        wait = self._start + self._frames * period - now
        if wait < -max(period, _CATCH_UP_SECONDS):  # A stall: do not race to make it up.
            self._start, self._frames = now, 0
        elif wait > 2 * period:  # The time source stood still or was set back.
            self._start, self._frames, wait = now, 1, period
        return max(wait, 0.0)
