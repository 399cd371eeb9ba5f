"""The world: a simulation that can also draw itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from motes._scene import Scene
from motes.compiler._engines import Engine
from motes.compiler._numbers import type_of
from motes.simulation._effect import Effect
from motes.simulation._emitter import Emitter
from motes.simulation._program import AT_ONCE, FROM_PARENTS, STEADY, TIMED
from motes.simulation._runtime import Runtime
from motes.simulation._simulation import Simulation

if TYPE_CHECKING:
    from motes.render._camera import Camera
    from motes.render._draw import Renderer


class World(Simulation):
    """Owns time, randomness and emitters. Call `update` and `draw` once a frame.

    seed: makes a run repeatable; None picks one.
    step: the seconds in each fixed step of the simulation.
    max_steps: the most steps that one `update` runs; by default 0.25 s worth.
    y_up: whether y points up, as in pyglet and arcade.
    engine: "native" (machine code), "numpy", "python" (for debugging), or "auto" for the fastest.
    threads: the most that the CPU rasteriser may use; None chooses. The pixels do not change.
    """

    def __init__(
        self,
        seed: int | None = None,
        step: float = 1 / 60,
        max_steps: int | None = None,
        y_up: bool = False,
        engine: Engine | Literal["auto"] = "auto",
        *,
        threads: int | None = None,
    ) -> None:
        super().__init__(seed, step, max_steps, y_up, engine)
        self.threads = threads
        self._painter: Renderer | None = None

    @property
    def threads(self) -> int | None:
        """How many threads the CPU rasteriser may use; None chooses."""
        return self._threads

    @threads.setter
    def threads(self, threads: int | None) -> None:
        if threads is not None and (type_of(threads) != "int" or not 1 <= threads <= 256):
            raise ValueError(
                f"threads must be None or a whole number from 1 to 256, not {threads!r}"
            )
        self._threads = threads

    @property
    def _renderer(self) -> Renderer:
        if self._painter is None:
            from motes.render._draw import Renderer

            self._painter = Renderer()
        return self._painter

    def draw(self, target: Any = None, camera: Camera | None = None) -> None:
        """Draw every visible emitter on `target`, or on its own target if it has one.

        A target is a `Canvas`, a pygame Surface, a pyglet or arcade window, or a ModernGL context
        or framebuffer. After `update` this draws between the last two steps; after `step`, the
        newest state.
        """
        scenes = self._current_scenes()
        if target is None and any(own is None and scene.layers for own, scene in scenes):
            raise TypeError("draw needs a target, as not every emitter has one of its own")
        for own, scene in scenes:
            if own is not None or target is not None:
                chosen = target if own is None else own
                self._renderer.draw(scene, chosen, self._fraction, camera, self._threads)

    def _draw_alone(self, runtime: Runtime, target: Any, camera: Any) -> None:
        if target is None:
            raise TypeError("draw needs a target, as this emitter has none of its own")
        runtime.own_scene = runtime.own_scene or self._scene([runtime])
        self._renderer.draw(runtime.own_scene, target, self._fraction, camera, self._threads)

    def _scene(self, runtimes: list[Runtime]) -> Scene:
        layers = tuple([runtime.layer for runtime in runtimes if runtime.layer is not None])
        return Scene(layers, self._stage.jobs, self._y_up, self.engine == "native")

    def _current_scenes(self) -> list[tuple[Any, Scene]]:
        """A scene for the world's target, which is None here, and for each other target."""
        if self._scenes is None:
            shown = [r for r in self._runtimes.values() if r.settings._values["visible"]]
            shown.sort(key=lambda runtime: runtime.settings._values["layer"])
            by_target: dict[int, tuple[Any, list[Runtime]]] = {id(None): (None, [])}
            for runtime in shown:
                target = runtime.settings._values["target"]
                by_target.setdefault(id(target), (target, []))[1].append(runtime)
            self._scenes = [(target, self._scene(group)) for target, group in by_target.values()]
        return self._scenes

    def warm_up(self, *effects: Effect | Emitter, target: Any = None) -> None:
        """Compile what these effects need, at a loading screen, so that playing them never stalls.

        Give the target that they will be drawn on, if it exists. Nothing in the world changes.
        """
        rehearsal = World(0, self._stage.step_seconds, y_up=self._y_up, engine=self.engine)
        rehearsal._plans = self._plans
        for effect in effects:
            rehearsal.play(effect)
        children = {child for emitter in rehearsal._runtimes for child in emitter._children()}
        for emitter, runtime in rehearsal._runtimes.items():
            settings = runtime.settings
            flows = settings.rate != 0 or settings.per_pixel != 0
            timed = settings.bursts or settings.delay != 0 or settings.duration is not None
            needed = {
                AT_ONCE: emitter not in children,
                STEADY: flows,
                TIMED: timed or settings.limit is not None or settings.minimum,
                FROM_PARENTS: emitter in children,
            }
            runtime.plan.kernel("step")
            for births in filter(needed.get, needed):
                runtime.plan.kernel(births)
        self._renderer.warm_up(rehearsal._scene(list(rehearsal._runtimes.values())), target)
        rehearsal._withdraw(rehearsal.emitters)
