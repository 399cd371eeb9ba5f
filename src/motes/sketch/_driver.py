"""What runs a sketch: it passes time and input on, and asks for pictures."""

from __future__ import annotations

import random
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from motes._spelling import suggest
from motes._world import World, simulation_of
from motes.clock import TOLERANCE, Clock, FixedStep, why_not_callable
from motes.color import as_color
from motes.compiler import warn
from motes.simulation import Effect, Emitter, origins_of
from motes.sketch._display import import_pygame
from motes.sketch._script import BUTTONS, Cue, key_names
from motes.vector import Vec2

if TYPE_CHECKING:
    from pygame import Surface

    from motes.sketch._sketch import Sketch

_HOOKS = {
    "setup": (),
    "update": ("dt",),
    "draw": ("screen",),
    "on_mouse_down": ("position", "button"),
    "on_mouse_up": ("position", "button"),
    "on_mouse_move": ("position",),
    "on_scroll": ("amount",),
    "on_key_down": ("key",),
    "on_key_up": ("key",),
    "on_event": ("event",),
}
_LONGEST_FRAME = 0.25


class Driver:
    """A running sketch's state, kept apart so that a subclass is free to use any private name."""

    def __init__(self, sketch: Sketch, size: tuple[int, int]) -> None:
        _check_hooks(sketch)
        self._sketch, self._pygame, self.size = sketch, import_pygame(), size
        self.quitting = False
        self.fixed_step = FixedStep(sketch.step)
        self.now = 0.0  # real or scripted seconds, which no pause or slow motion affects
        self._cues: deque[Cue] = deque()
        self._surface: Surface | None = None
        self.origins: set[Path] | None = None  # once it records, the files that it has used
        self._seen: WeakSet[Emitter] = WeakSet()
        sketch.world = World(sketch.seed, sketch.step)
        sketch.random = random.Random(sketch.world.seed)
        sketch.clock = self._clock = Clock(lambda: self.now)
        sketch.mouse = self._mouse = Vec2(*size) / 2
        sketch.buttons, sketch.keys = set(), set()

    def schedule(self, cues: list[Cue]) -> None:
        """Their times count from now."""
        later = [cue._replace(time=self.now + cue.time) for cue in cues]
        self._cues = deque(sorted([*self._cues, *later], key=lambda cue: cue.time))

    def advance_to(self, time: float) -> None:
        """Steps and scripted input fall in the same order, however the time is cut into frames."""
        step = self.fixed_step.step
        while not self.quitting:
            if self._cues and self._cues[0].time <= self.now + step * TOLERANCE:
                self._perform(self._cues.popleft())
            elif self.now < time:
                # A stop that is within the tolerance of the next step is not worth another pass.
                stop = min(time, self._cues[0].time) if self._cues else time
                self._pass_time(
                    stop if stop < self.now + step * (1 + TOLERANCE) else self.now + step
                )
            else:
                break

    def _pass_time(self, until: float) -> None:
        sketch, fixed = self._sketch, self.fixed_step
        dt, self.now = until - self.now, until
        for _ in range(0 if sketch.world.paused else fixed.advance(dt * sketch.world.time_scale)):
            sketch.update(fixed.step)
            self._note_new_emitters()
            sketch.world.step()
            if self.quitting or sketch.world.paused:
                break
        self._clock.tick()

    def _note_new_emitters(self) -> None:
        """An effect may come and go between two frames of a recording."""
        if self.origins is not None:
            new = [emitter for emitter in self._sketch.world.emitters if emitter not in self._seen]
            self._seen.update(new)
            self.origins |= origins_of(new)

    def gather_origins(self) -> set[Path]:
        """The files of all that it has played while recording, or is playing or holding now."""
        emitters = list(self._sketch.world.emitters)
        for held in vars(self._sketch).values():
            if isinstance(held, Effect | Emitter):
                emitters += held.emitters if isinstance(held, Effect) else [held]
        return (self.origins or set()) | origins_of(emitters)

    def _perform(self, cue: Cue) -> None:
        pygame, attributes = self._pygame, dict(cue.attributes)
        if cue.type == pygame.MOUSEMOTION:
            attributes["rel"] = tuple(Vec2(*attributes["pos"]) - self._mouse)
            attributes["buttons"] = tuple(name in self._sketch.buttons for name in BUTTONS.values())
        elif "button" in attributes:
            attributes["pos"] = tuple(self._mouse)
        self.handle(pygame.event.Event(cue.type, attributes))

    def handle(self, event: Any) -> None:
        sketch, pygame = self._sketch, self._pygame
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            sketch.mouse = self._mouse = Vec2(*event.pos)
        if event.type == pygame.MOUSEMOTION:
            sketch.on_mouse_move(self._mouse)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTONS:
            sketch.buttons.add(BUTTONS[event.button])
            sketch.on_mouse_down(self._mouse, BUTTONS[event.button])
        elif event.type == pygame.MOUSEBUTTONUP and event.button in BUTTONS:
            sketch.buttons.discard(BUTTONS[event.button])
            sketch.on_mouse_up(self._mouse, BUTTONS[event.button])
        elif event.type == pygame.MOUSEWHEEL:
            sketch.on_scroll(float(event.y))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._handle_key(event)
        elif event.type == pygame.QUIT:
            self.quitting = True
        sketch.on_event(event)

    def _handle_key(self, event: Any) -> None:
        sketch = self._sketch
        # The letters of other alphabets have no constant.
        key = key_names().get(event.key) or (chr(event.key) if event.key < 0x110000 else "unknown")
        if event.type == self._pygame.KEYUP:
            sketch.keys.discard(key)
            sketch.on_key_up(key)
        elif key == sketch.quit_key:
            self.quitting = True
        else:
            sketch.keys.add(key)
            sketch.on_key_down(key)

    def draw(self, screen: Surface) -> None:
        sketch = self._sketch
        if sketch.background is not None:
            screen.fill([round(channel) for channel in as_color(sketch.background, "background")])
        simulation_of(sketch.world).fraction = self.fixed_step.fraction
        sketch.draw(screen)

    def draw_offscreen(self) -> Surface:
        if self._surface is None:
            self._surface = self._pygame.Surface(self.size, depth=32)
        self.draw(self._surface)
        return self._surface

    def show(self, screen: Surface, until: float) -> None:
        """The window's loop."""
        frames = Clock(max_fps=self._sketch.fps)
        while not self.quitting and self.now < until:
            frames.max_fps = self._sketch.fps
            dt = min(frames.tick(), _LONGEST_FRAME)
            for event in self._pygame.event.get():
                self.handle(event)
            self.advance_to(min(self.now + dt, until))
            self.draw(screen)
            self._pygame.display.flip()


def _check_hooks(sketch: Sketch) -> None:
    owner = type(sketch).__name__
    for name, arguments in _HOOKS.items():
        if why_not_callable(getattr(sketch, name), *arguments):
            wanted = ", ".join(["self", *arguments])
            raise TypeError(f"{owner}.{name} must be written def {name}({wanted})")
    for name in dir(type(sketch)):
        if name.startswith(("on_key", "on_mouse")) and name not in _HOOKS:
            warn(f"motes never calls {owner}.{name}{suggest(name, _HOOKS)}")
