"""The world: the public face of a simulation and of the renderer that draws it."""

from __future__ import annotations

import copy
import functools
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, TypeGuard, TypeVar, cast

from motes import behaviors, shapes, simulation
from motes._lazy import import_all
from motes._spelling import Strict, late_property
from motes.clock import Clock, FixedStep, check_seconds
from motes.compiler import type_of, warn
from motes.engines import Engine, EngineName, choose_engine
from motes.lowlevel import finish_background, in_background, no_fork
from motes.params import Domain
from motes.particles import KernelCache
from motes.scene import Scene
from motes.simulation import (
    Effect,
    Emitter,
    Playback,
    Simulation,
    Snapshot,
    as_layers,
    named,
    settings_of,
    state_in,
)
from motes.vector import _Pair

if TYPE_CHECKING:
    from motes.filters import Filters
    from motes.grids import Grid
    from motes.render import Camera, Renderer
    from motes.saves import GameThings

Added = TypeVar("Added", bound="Emitter | Grid")
AnyWorld = TypeVar("AnyWorld", bound="World")

_LONG_FRAMES = 3


class World(Strict):
    """Emitters, with their time and randomness. Call `update` and `draw` once a frame.

    seed: makes a run repeatable; None picks one.
    step: the seconds in each fixed step of the simulation.
    max_steps: the most steps that one `update` runs; by default 0.25 s worth.
    y_up: whether y points up, as in pyglet and arcade.
    engine: "native" (machine code), "wasm" (the same, in a browser), "numpy", "python" (for
        debugging), or "auto" for the fastest.
    threads: the most that stepping and drawing may use; None chooses. No result depends on it.
    """

    paused: bool = False
    """While true, `update` does nothing; `step` still steps."""

    def __init__(
        self,
        seed: int | None = None,
        step: float = 1 / 60,
        max_steps: int | None = None,
        y_up: bool = False,
        engine: EngineName | Literal["auto"] = "auto",
        *,
        threads: int | None = None,
    ) -> None:
        if seed is not None and type_of(seed) != "int":
            raise TypeError(f"seed must be a whole number or None, not {seed!r}")
        if not isinstance(y_up, bool):
            raise TypeError(f"y_up must be True or False, not {y_up!r}")
        self._seed = random.SystemRandom().getrandbits(63) if seed is None else int(seed)
        kernels, fixed_step = KernelCache(choose_engine(engine)), FixedStep(step, max_steps)
        self._simulation = Simulation(self._seed, fixed_step, y_up, kernels, self._draw_scene)
        self._time_scale, self._long_frames = 1.0, 0
        self.threads = threads
        if in_background():
            _prepare(kernels.engine)

    @property
    def seed(self) -> int:
        """The seed given, or the one that was picked; with it a run can be repeated."""
        return self._seed

    @property
    def engine(self) -> EngineName:
        """The engine that runs: "native", "wasm", "numpy" or "python"."""
        return self._simulation.registry.kernels.engine.name

    @property
    def y_up(self) -> bool:
        return self._simulation.registry.y_up

    def __len__(self) -> int:
        return self._simulation.registry.stepper.population

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        counts = f"{len(self.emitters)} emitters, {len(self)} particles"
        return f"<World at {self.time:.2f} s: {counts}, {self.engine} engine>"

    # Emitters and effects

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """All that are in the world, in the order added; those of playing effects too."""
        return tuple(self._simulation.registry.live)

    @late_property
    def playbacks(self) -> tuple[Playback, ...]:
        """The effects that are playing, oldest first."""
        return self._simulation.player.playbacks

    @late_property
    def grids(self) -> tuple[Grid, ...]:
        """All that are in the world, in the order of coming; those that emitters brought too."""
        return _grids_of(self)

    def __getitem__(self, name: str) -> Any:
        """The first emitter of that name, an added one before a playing effect's; else a grid."""
        playing = self._simulation.registry.playing
        for grid in _grids_of(self):
            if grid.name == name and all(settings_of(e).name != name for e in self.emitters):
                return grid
        return named(tuple(sorted(self.emitters, key=playing.__contains__)), name)

    __iter__ = None  # or Python would try world[0], world[1] and so on

    def add(self, emitter: Added) -> Added:
        """Add a grid, or an emitter and its sub-emitters, and start it. It stays until removed."""
        if isinstance(emitter, Emitter):
            self._simulation.registry.add(emitter)
        elif _is_grid(emitter):
            self._simulation.registry.own_grids().add(emitter)
        else:
            hint = (
                "; start an Effect with world.play(effect)" if isinstance(emitter, Effect) else ""
            )
            raise TypeError(f"add takes an Emitter or a Grid, not {type(emitter).__name__}{hint}")
        return emitter

    def play(
        self,
        effect: Effect | Emitter,
        at: _Pair = (0, 0),
        *,
        rotation: float = 0,
        scale: float = 1,
        on_finished: Callable[[Playback], object] | None = None,
        flip_x: bool = False,
        time_scale: float = 1,
    ) -> Playback:
        """Start a copy of an effect, which is forgotten when it has finished.

        `flip_x` makes it face the other way, sprites included. `time_scale` is its own pace.
        """
        return self._simulation.player.play(
            effect, at, rotation, scale, on_finished, flip_x, time_scale
        )

    def remove(self, emitter: Emitter | Playback | Grid) -> None:
        """Take out a grid, or an emitter or a playing effect with its particles, at once."""
        if isinstance(emitter, Emitter | Playback) or not _is_grid(emitter):
            self._simulation.remove(cast("Emitter | Playback", emitter))
        else:
            self._simulation.registry.own_grids().remove(emitter)

    def clear(self) -> None:
        """Remove every particle and playing effect, without deaths. Emitters and grids stay."""
        self._simulation.clear()

    def warm_up(
        self, *effects: Effect | Emitter, target: Any = None, filters: Filters = ()
    ) -> None:
        """Compile what these effects need, at a loading screen, so that nothing is compiled later.

        With no effects it takes the emitters that are in the world. Give the target that they
        will be drawn on, if it exists, and any filters that they will be drawn through. Nothing in
        the world changes.
        """
        scene = simulation.rehearse(self._simulation.registry, effects or self.emitters)
        with no_fork():  # as this imports modules
            self._renderer.warm_up(scene, target, filters)
        if scene.compiled:
            finish_background()

    # Time

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self._simulation.steps * self._simulation.registry.step_seconds

    @property
    def time_scale(self) -> float:
        """Multiplies the time given to `update`: 0.25 is slow motion."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = Domain(float, 0, 1e6).number(scale, "time_scale")

    @property
    def clock(self) -> Clock:
        """Timers on simulated time. They fire at the end of a step."""
        return self._simulation.clock

    def update(self, dt: float) -> None:
        """Let `dt` seconds pass, and run the whole steps that fall due, at most `max_steps`."""
        if dt.__class__ is not float or not 0 <= dt < 1:
            dt = check_seconds(dt, "dt")
        if self._long_frames < _LONG_FRAMES and (dt >= 1 or self._long_frames):
            self._long_frames = self._long_frames + 1 if dt >= 1 else 0
            if self._long_frames == _LONG_FRAMES:
                warn(
                    f"world.update got dt={dt:g} after two other very long frames, but dt is in "
                    "seconds. From pygame, pass clock.tick(60) / 1000"
                )
        dt = min(dt * self._time_scale, 1e9)
        if dt and not self.paused:
            for steps_left in range(self._simulation.advance(dt), 0, -1):
                self._simulation.step(steps_left)
                if self.paused:  # by a callback
                    break

    def step(self, n: int = 1) -> None:
        """Run exactly `n` steps, even if paused."""
        if type_of(n) != "int":
            raise TypeError(f"the number of steps must be whole, not {n!r}; update takes seconds")
        if n < 0:
            raise ValueError(f"the number of steps must be at least 0, not {n}")
        if n:
            self._simulation.skip_ahead()
        for steps_left in range(n, 0, -1):
            self._simulation.step(steps_left)

    def snapshot(self) -> Snapshot:
        """Save this moment in memory."""
        return Snapshot(self._simulation.save())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. Emitters and playbacks that you hold stay valid."""
        self._simulation.load(state_in(snapshot))

    # Saved games

    def to_bytes(self) -> bytes:
        """This moment as a saved game, for `World.from_bytes`.

        Callbacks, timers and the game's own objects are left out, with a warning.
        """
        from motes.saves import GameThings

        return _write(self, GameThings())

    @classmethod
    def from_bytes(
        cls,
        data: bytes,
        kinds: Iterable[type] = (),
        *,
        objects: Mapping[str, Any] | None = None,
        engine: EngineName | Literal["auto"] = "auto",
    ) -> Self:
        """A world that goes on bit for bit from a saved game. It runs no code from the data.

        kinds: your own classes that it uses: kinds, behaviours, shapes and emitters.
        objects: the values of parameters that held the game's own objects, by name.

        Data that is damaged, or of a newer format, raises ValueError.
        """
        from motes.saves import GameThings

        return _read(cls, data, GameThings(kinds, objects), engine)

    def __reduce__(self) -> tuple[Any, ...]:
        from motes.saves import GameThings

        data = _write(self, things := GameThings())
        engine = "auto" if self.engine == choose_engine("auto").name else self.engine
        load = functools.partial(type(self).from_bytes, engine=engine)
        return load, (data, list(things.classes.values())), _unsaved_attributes(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from motes.saves import GameThings

        things = GameThings(share=True)
        twin = memo[id(self)] = _read(type(self), _write(self, things), things, self.engine)
        ours, theirs = _members_of(self), _members_of(twin)
        for original, copied in zip(ours, theirs, strict=True):
            memo.setdefault(id(original), copied)
        World.__setstate__(twin, copy.deepcopy(_unsaved_attributes(self), memo))
        return twin

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._simulation.registry.limit_threads(self._threads)

    # Drawing

    @property
    def threads(self) -> int | None:
        """How many threads stepping and drawing may use; None chooses."""
        return self._threads

    @threads.setter
    def threads(self, threads: int | None) -> None:
        if threads is not None and (type_of(threads) != "int" or not 1 <= threads <= 256):
            raise ValueError(
                f"threads must be None or a whole number from 1 to 256, not {threads!r}"
            )
        self._threads = threads
        self._simulation.registry.limit_threads(threads)

    def draw(
        self,
        target: Any = None,
        camera: Camera | None = None,
        layers: int | Iterable[int] | None = None,
        *,
        filters: Filters = (),
    ) -> None:
        """Draw every visible emitter on `target`, or on its own target if it has one.

        A target is a `Canvas`, a pygame Surface, Renderer or Pygame Zero `screen`, a pyglet or
        arcade window, a ModernGL context or framebuffer, or an HTML canvas. After `update` this
        draws between the last two steps; after `step`, the newest state. With `layers`, it draws
        only the emitters whose `layer` is among them.

        With `filters`, the particles are drawn on a picture of their own, which is passed through
        each in turn and then laid over the target.
        """
        registry = self._simulation.registry
        registry.catch_up()
        registry.draw_scenes(registry.scenes.by_target(as_layers(layers)), target, camera, filters)

    def _draw_scene(self, scene: Scene, target: Any, camera: Camera | None, filters: Any) -> None:
        fraction = self._simulation.fraction
        self._renderer.draw(scene, target, fraction, camera, self._threads, filters)

    @functools.cached_property
    def _renderer(self) -> Renderer:
        from motes.render import Renderer  # a program that never draws never pays

        return Renderer()


def _is_grid(thing: object) -> TypeGuard[Grid]:
    from motes.grids import Grid

    return isinstance(thing, Grid)


def _prepare(engine: Engine) -> None:
    """Do now, as a game starts, the work that its first effect would otherwise wait for."""
    with no_fork():
        engine.prepare()
        if engine.runs_ir and sys.modules.get("pygame"):
            from motes.render import prepare_for_pygame

            if prepare_for_pygame():  # so this is a game, with frames to keep
                import_all(behaviors)
                import_all(shapes)


def _write(world: World, things: GameThings) -> bytes:
    from motes.saves import write_world

    data = write_world(world._simulation, world._seed, world._time_scale, world.paused, things)
    things.warn_of_losses("the saved game leaves out")
    return data


def _read(cls: type[AnyWorld], data: bytes, things: GameThings, engine: Any) -> AnyWorld:
    """A subclass's `__init__` is not called, as it may take anything."""
    from motes.saves import opened, read_simulation

    world = cls.__new__(cls)
    with opened(data) as (options, document):
        World.__init__(world, options.seed, options.step, options.max_steps, options.y_up, engine)
        world._time_scale, world.paused = options.time_scale, options.paused
        read_simulation(document, world._simulation, things)
    things.warn_of_losses("the game's classes no longer have what was saved as")
    return world


def _grids_of(world: World) -> tuple[Grid, ...]:
    """Not through `world.grids`, as a subclass may have taken that name."""
    grids = world._simulation.registry.grids
    return () if grids is None else tuple(grids.members)


def _members_of(world: World) -> tuple[object, ...]:
    return *world.emitters, *world._simulation.player.playbacks, *_grids_of(world)


def _unsaved_attributes(world: World) -> dict[str, Any]:
    """What pickles and copies keep besides: `threads`, and whatever a subclass has added."""
    rebuilt = ("_seed", "_simulation", "_time_scale", "_renderer")
    return {name: value for name, value in vars(world).items() if name not in rebuilt}


def simulation_of(world: World) -> Simulation:
    """The inside of a world, for motes' own tools."""
    return world._simulation


def reuse_kernels(world: World, source: World) -> None:
    """Spare a new world from tracing what another, on the same engine, has traced already."""
    world._simulation.registry.kernels = source._simulation.registry.kernels
