"""Which emitters and effects are in a world: adding, playing, seeking and removing them."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from motes._scene import Placement, Scene
from motes._spelling import Strict
from motes.compiler._engines import Engine
from motes.compiler._errors import warn
from motes.compiler._row import refuse_in_body
from motes.params._domain import as_point, finite
from motes.simulation._effect import SCALES, Effect, Playback
from motes.simulation._emitter import Emitter
from motes.simulation._family import family
from motes.simulation._plan import Plans
from motes.simulation._runtime import Identity, Runtime
from motes.simulation._stage import Stage
from motes.vector import _Pair

AnyEmitter = TypeVar("AnyEmitter", bound=Emitter)


class Roster(Strict, ABC):
    def __init__(self, seed: int, step: float, y_up: bool, engine: Engine) -> None:
        self._keys = random.Random(str(seed))  # as text, since ints lose their sign
        self._y_up, self._plans, self._stage = y_up, Plans(engine), Stage(step)
        self._runtimes: dict[Emitter, Runtime] = {}  # in the order added
        self._playbacks: dict[Playback, None] = {}
        self._scenes: list[tuple[Any, Scene]] | None = None
        self._steps = self._added = 0
        self._calling_back = False

    @abstractmethod
    def _draw_alone(self, runtime: Runtime, target: Any, camera: Any) -> None: ...

    @property
    def engine(self) -> Engine:
        """The engine that runs: "native", "numpy" or "python"."""
        return self._plans.engine

    @property
    def y_up(self) -> bool:
        return self._y_up

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """All that are in the world, in the order added; those of playing effects too."""
        return tuple(self._runtimes)

    def __len__(self) -> int:
        return self._stage.population

    def __bool__(self) -> bool:
        return True

    def add(self, emitter: AnyEmitter) -> AnyEmitter:
        """Add an emitter and its sub-emitters, and start it. It stays until it is removed."""
        if not isinstance(emitter, Emitter):
            hint = "; start an Effect with world.play(effect)" * isinstance(emitter, Effect)
            raise TypeError(f"add takes an Emitter, not {type(emitter).__name__}{hint}")
        if emitter in self._runtimes:
            self._disown(emitter)  # from now on it is here in its own right
            return emitter
        first, *children = runtimes = self._attach(family([emitter]), Placement())
        first.adopted += [child.emitter for child in children]
        self._launch(runtimes)
        return emitter

    def play(
        self,
        effect: Effect | Emitter,
        at: _Pair = (0, 0),
        *,
        rotation: float = 0,
        scale: float = 1,
        on_finished: Callable[[Playback], object] | None = None,
    ) -> Playback:
        """Start a copy of an effect, which is forgotten when it has finished."""
        if isinstance(effect, Emitter):
            effect = Effect(effect, y_up=self._y_up)
        if not isinstance(effect, Effect):
            hint = f"; for a preset write motes.preset({effect!r})" * isinstance(effect, str)
            raise TypeError(f"play takes an Effect, not {effect!r}{hint}")
        if on_finished is not None and not callable(on_finished):
            raise TypeError(f"on_finished must be a function, not {on_finished!r}")
        pose = as_point(at, "at"), finite(rotation, "rotation")
        scale = SCALES.number(scale, "scale")
        mirror = 1 if effect.y_up == self._y_up else -1
        memo: dict[int, Any] = {}
        copies = [emitter._clone(memo) for emitter in effect.emitters]
        emitters = tuple(copies or [Emitter()])  # even nothing must finish
        playback = Playback(self, emitters, mirror, *pose, scale, on_finished)
        self._begin(playback)
        return playback

    def remove(self, emitter: Emitter | Playback) -> None:
        """Take out an emitter, or a playing effect, with its particles, at once."""
        if isinstance(emitter, Playback) and emitter._world is self:
            self._end(emitter)
        elif isinstance(emitter, Emitter) and emitter in self._runtimes:
            playback = self._runtimes[emitter].playback
            self._withdraw([emitter])
            if playback is not None and playback.finished:
                self._end(playback)
        else:
            raise ValueError(f"this world does not hold {emitter!r}")

    def _attach(
        self, emitters: Sequence[Emitter], placement: Placement, identities: Sequence[Identity] = ()
    ) -> list[Runtime]:
        """Give a runtime to those that are new here. Any error comes before any change."""
        refuse_in_body("adding to a world", "Use p.emit(child, n), or an on_death callback")
        new = [emitter for emitter in emitters if emitter not in self._runtimes]
        plans = [self._plans.plan_for(emitter._settings) for emitter in new]
        for emitter in (*new, *[child for plan in plans for child in plan.captured]):
            if emitter._runtime is not None and emitter._runtime.world is not self:
                raise ValueError(
                    f"{emitter!r} is in another world: remove it there, or use emitter.copy()"
                )
        for index, (emitter, plan) in enumerate(zip(new, plans, strict=True)):
            identity = identities[index] if identities else self._next_identity()
            emitter._runtime = Runtime(emitter, self, plan, identity, placement)
            self._runtimes[emitter] = emitter._runtime
        return [self._runtimes[emitter] for emitter in new]

    def _next_identity(self) -> Identity:
        self._added += 1
        return Identity(self._added, self._keys.getrandbits(32) - 2**31)

    def _launch(self, runtimes: list[Runtime]) -> None:
        """Start emitters that have just been attached, or take them out again on an error."""
        try:
            for runtime in runtimes:
                if runtime.plan.captured:
                    self._adopt_children(runtime)
            self._start([runtime for runtime in runtimes if runtime.settings._values["autostart"]])
        except BaseException:
            self._withdraw([runtime.emitter for runtime in runtimes])
            raise

    def _start(self, runtimes: list[Runtime]) -> None:
        started = [runtime for runtime in runtimes if runtime.start()]
        if warm := [runtime for runtime in started if runtime.settings._values["prewarm"]]:
            self._prewarm(warm)
        self._warn_of_faults()

    def _prewarm(self, runtimes: list[Runtime]) -> None:
        """They end together, the longest starting first, so that a shared child steps once."""
        step = self._stage.step_seconds
        lengths = {runtime: round(runtime.settings.prewarm / step) for runtime in runtimes}
        for length, shorter in pairwise([*sorted(set(lengths.values()), reverse=True), 0]):
            self._run_apart([r for r in runtimes if lengths[r] >= length], length - shorter)
        for runtime in runtimes:
            runtime.rest()

    def _relink(self, parent: Runtime, former: Sequence[Emitter]) -> None:
        self._adopt_children(parent)
        self._let_go(former)

    def _let_go(self, children: Sequence[Emitter]) -> None:
        """Those that came in with a parent, and now have none, leave once they are empty."""
        for child in children:
            holder = next((r for r in self._runtimes.values() if child in r.adopted), None)
            runtime = self._runtimes.get(child)
            if holder is not None and runtime is not None and self._parent_of(child) is None:
                runtime.stop()
                runtime.leaving = True
                runtime.expect_end()

    def _dismiss(self, child: Emitter) -> None:
        if child in self._runtimes and self._parent_of(child) is None:
            grandchildren = child._children()
            self._disown(child)
            self._withdraw([child])
            self._let_go(grandchildren)

    def _disown(self, child: Emitter) -> None:
        for runtime in self._runtimes.values():
            if child in runtime.adopted:
                runtime.adopted.remove(child)

    def _parent_of(self, child: Emitter) -> Runtime | None:
        return next((r for r in self._runtimes.values() if child in r.emitter._children()), None)

    def _adopt_children(self, parent: Runtime) -> None:
        """Bring in the sub-emitters that a running emitter has come to refer to."""
        if any(child not in self._runtimes for child in parent.emitter._children()):
            runtimes = self._attach(family([parent.emitter]), parent.placement)
            parent.adopted += [runtime.emitter for runtime in runtimes]
            for runtime in runtimes:
                runtime.playback = parent.playback
            self._launch(runtimes)
        elif parent.plan.captured:
            family([parent.emitter])  # which refuses a cycle

    def _child_of(self, parent: Runtime, channel: int) -> Runtime | None:
        if self.engine == "python" and parent.plan.captured:  # it finds them only as it runs
            self._adopt_children(parent)
        return self._runtimes.get(parent.emitter._children()[channel])

    def _withdraw(self, emitters: Sequence[Emitter]) -> None:
        """Take emitters out, with the children that came with them and that no other needs."""
        orphans = []
        for emitter in emitters:
            if (runtime := self._runtimes.get(emitter)) is not None:
                orphans += runtime.adopted
                self._detach(runtime)
        for orphan in orphans:
            if (parent := self._parent_of(orphan)) is not None:
                parent.adopted.append(orphan)
            else:
                self._withdraw([orphan])

    def _detach(self, runtime: Runtime) -> None:
        emitter = runtime.emitter
        emitter._ended = runtime.started and runtime.idle
        emitter._runtime = self._scenes = None
        del self._runtimes[emitter]
        self._stage.release(runtime)
        self._stage.jobs.release(runtime.rows.slot)

    def _begin(self, playback: Playback) -> None:
        runtimes = self._attach(playback._emitters, playback._placement, playback._identities)
        playback._identities = tuple([runtime.identity for runtime in runtimes])
        for runtime in runtimes:
            runtime.playback = playback
        self._launch(runtimes)
        self._playbacks[playback] = None
        if not any(runtime.started for runtime in runtimes):
            runtimes[0].expect_end()  # with nothing to do, it must still be forgotten

    def _end(self, playback: Playback) -> None:
        self._playbacks.pop(playback, None)
        self._withdraw(playback._emitters)

    def _seek(self, playback: Playback, seconds: float) -> None:
        self._end(playback)
        self._begin(playback)
        self._runtimes = dict(sorted(self._runtimes.items(), key=lambda item: item[1].identity))
        steps = round(seconds / self._stage.step_seconds)
        self._run_apart([r for r in self._runtimes.values() if r.playback is playback], steps)
        playback._began = self._steps - steps

    def _run_apart(self, parents: Sequence[Runtime], steps: int) -> None:
        """Step some emitters, and the children that are theirs alone, while the world waits."""
        playbacks = {parent.playback for parent in parents} - {None}
        theirs = {emitter for parent in parents for emitter in (parent.emitter, *parent.adopted)}
        runtimes = [
            runtime
            for emitter in family([parent.emitter for parent in parents])
            if (runtime := self._runtimes.get(emitter)) is not None
            and (emitter in theirs or runtime.playback in playbacks)
        ]
        stage = Stage(self._stage.step_seconds)
        stage.take(runtimes)
        try:
            for _ in range(steps):
                stage.step()
                stage.reports.clear()
        finally:
            self._stage.take(runtimes)
            self._stage.faulty += stage.faulty
            self._scenes = None
            for runtime in runtimes:
                runtime.own_scene = None

    def _warn_of_faults(self) -> None:
        while self._stage.faulty:
            runtime = self._stage.faulty.pop()
            if not runtime.plan.warned:
                runtime.plan.warned = True
                settings = runtime.settings
                names = [type(stage).__name__ for stage in (settings.params, *settings.behaviors)]
                warn(
                    f"particles became NaN or infinite, and were removed, in an emitter of "
                    f'{" with ".join(names)}. Look for a division by zero; World(engine="python") '
                    "lets you print the values"
                )
