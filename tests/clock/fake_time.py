"""A time source that tests move by hand, and a clock that logs its calls against it."""

from motes.clock import Clock


class FakeTime:
    def __init__(self, now=0.0):
        self.now = now

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Rig:
    def __init__(self, clock_class=Clock):
        self.time = FakeTime()
        self.clock = clock_class(time_function=self.time)
        self.calls = []

    def record(self, dt, *args, **kwargs):
        self.calls.append((self.time.now, dt, *args, *kwargs.items()))

    def tick_at(self, *times):
        frames = []
        for self.time.now in times:
            frames.append(self.clock.tick())
        return frames

    @property
    def times(self):
        return [call[0] for call in self.calls]

    @property
    def names(self):
        return [call[2] for call in self.calls]
