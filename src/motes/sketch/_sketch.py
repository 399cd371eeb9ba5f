"""The class that a sketch extends."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from motes._atomic import refuse_replacing
from motes._export import Frame, Frames, as_size, check_time, choose_format
from motes.clock import check_seconds
from motes.filters import Filter, Filters
from motes.simulation import module_file
from motes.sketch._display import import_pygame, start_headless, window
from motes.sketch._driver import Driver
from motes.sketch._script import Script, read_script

if TYPE_CHECKING:
    from random import Random

    from pygame import Surface
    from pygame.event import Event

    from motes._world import World
    from motes.clock import Clock
    from motes.color import ColorLike
    from motes.vector import Vec2

INTERCEPTED: ContextVar[list[Sketch] | None] = ContextVar("intercepted", default=None)
"""While `motes run` reads a file, the sketches that the file itself asked to run."""


class Sketch:
    """An interactive piece. Subclass it, override what you need, and call `run()`.

    The same class runs in a pygame window (`run`), in a test with no window and no real time
    (`simulate`), and into a file (`record`). Make your own state in `setup`.
    """

    size: tuple[int, int] = (640, 360)
    """Of the window, in pixels."""
    title: str | None = None
    """Of the window; None takes the class's name."""
    background: ColorLike | None = "black"
    """Fills the screen before each `draw`. None keeps the last frame."""
    step: float = 1 / 60
    """The seconds in each `update`, and in each step of the world."""
    fps: float | None = 60
    """The most frames a second that the window draws; None for no limit."""
    seed: int | None = None
    """For `world` and `random`; None picks one."""
    quit_key: str | None = "escape"
    filters: Filters = ()
    """What the default `draw` draws the world through."""

    # These exist from `setup` on.
    world: World
    """Stepped after each `update`. Its `paused` and `time_scale` apply to `update` too."""
    random: Random
    """Seeded, so that a run can be repeated."""
    clock: Clock
    """Timers that go on through a pause. Those of `world.clock` follow the world."""
    mouse: Vec2
    """Where the pointer is; the middle of the screen until it moves."""
    buttons: set[str]
    """The mouse buttons that are down: "left", "middle", "right"."""
    keys: set[str]
    """The keys that are down, named after pygame's constants: "a", "space", "left", "lshift"."""

    __driver: Driver | None = None

    def __init__(self, *, seed: int | None = None) -> None:
        if seed is not None:
            self.seed = seed

    @property
    def fraction(self) -> float:
        """How far the picture is from the last update but one to the last, from 0 up to 1."""
        return 0.0 if self.__driver is None else self.__driver.fixed_step.fraction

    # To override

    def setup(self) -> None:
        """Called once, before anything else."""

    def update(self, dt: float) -> None:
        """Called before each step of the world. `dt` is always `step`."""

    def draw(self, screen: Surface) -> None:
        """Called once a frame. By default it draws the world; an override must do that itself."""
        self.world.draw(screen, filters=self.filters if _names_filters(self.filters) else ())

    def on_mouse_down(self, position: Vec2, button: str) -> None:
        """A button, "left", "middle" or "right", was pressed."""

    def on_mouse_up(self, position: Vec2, button: str) -> None:
        """A button was released."""

    def on_mouse_move(self, position: Vec2) -> None:
        """The pointer moved, with or without a button down."""

    def on_scroll(self, amount: float) -> None:
        """The wheel turned by this many notches; positive is away from the user."""

    def on_key_down(self, key: str) -> None:
        """A key was pressed. Holding it does not repeat this."""

    def on_key_up(self, key: str) -> None:
        """A key was released."""

    def on_event(self, event: Event) -> None:
        """Called with every pygame event, after any of the methods above."""

    # To call

    def run(self, seconds: float | None = None, script: Script = "") -> None:
        """Open a window, and run until it is closed, `quit` is called or `seconds` have passed.

        `script` adds input, as for `simulate`.
        """
        if (intercepted := INTERCEPTED.get()) is not None:
            intercepted.append(self)
            return
        length = math.inf if seconds is None else check_seconds(seconds, "seconds")
        cues = read_script(script)
        with window(self.__size(), self.title or type(self).__name__) as screen:
            driver = self.__start()
            driver.schedule(cues)
            driver.show(screen, driver.now + length)

    def simulate(self, seconds: float, script: Script = "") -> Self:
        """Let `seconds` pass at once, with no window and no drawing. Another call carries on.

        `script` is input, as text or as the `Path` of a file, such as "0.5 click 100 80; 2 key r".
        Its times count from this call.
        """
        seconds, cues = check_seconds(seconds, "seconds"), read_script(script)
        start_headless()
        driver = self.__start()
        driver.schedule(cues)
        driver.advance_to(driver.now + seconds)
        return self

    def screenshot(self) -> Surface:
        """Draw the present moment on a new pygame Surface."""
        start_headless()
        return self.__start().draw_offscreen().copy()

    def record(
        self,
        path: str | os.PathLike[str],
        seconds: float,
        script: Script = "",
        *,
        fps: float | None = None,
        format: str | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> None:
        """Like `simulate`, but write what happens to any format that `motes.export` can write.

        A still .png shows the last moment. No file that its effects were made from is replaced.
        """
        chosen, seconds = choose_format(path, format), check_time(seconds, "seconds")
        rate, size, cues = chosen.rate(fps), self.__size(), read_script(script)
        length = chosen.length(seconds, rate)
        chosen.check_size(length, size)
        start_headless()
        driver = self.__start()
        driver.schedule(cues)
        began = driver.now
        driver.origins = set(module_file(type(self)))
        if not isinstance(script, str):
            driver.origins.add(Path(script))

        def frames() -> Iterator[Frame]:
            refuse_replacing(chosen.files(Path(path), length), driver.gather_origins())
            for index in range(length):
                driver.advance_to(began + (seconds if chosen.name == "png" else index / rate))
                pixels = import_pygame().image.tobytes(driver.draw_offscreen(), "RGBA")
                frame = np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4).copy()
                frame[..., 3] = 255
                yield frame
            # Again, for what was played since. A writer replaces nothing until the frames end.
            refuse_replacing(chosen.files(Path(path), length), driver.gather_origins())

        chosen.write(Frames(frames(), length, rate, size, True, progress), Path(path))
        driver.advance_to(began + seconds)

    def quit(self) -> None:
        """End the run. No more time passes."""
        self.__start().quitting = True

    def __size(self) -> tuple[int, int]:
        return as_size(self.size) if self.__driver is None else self.__driver.size

    def __start(self) -> Driver:
        if self.__driver is None:
            self.__driver = Driver(self, self.__size())
            try:
                self.setup()
            except BaseException:
                self.__driver = None
                raise
        return self.__driver


def _names_filters(value: object) -> bool:
    """A sketch may have been using the name `filters` for something of its own."""
    items = value if isinstance(value, list | tuple) else [value]
    return any(issubclass(item if isinstance(item, type) else type(item), Filter) for item in items)
