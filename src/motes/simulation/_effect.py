"""Effects, which are recipes, and the handles of those that are playing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from motes._scene import Placement
from motes._spelling import Strict, suggest
from motes.params._domain import Domain, as_point, finite
from motes.simulation._emitter import Emitter
from motes.simulation._family import family
from motes.simulation._settings import MAX_SECONDS
from motes.vector import Vec2, _Pair

if TYPE_CHECKING:
    from motes.simulation._roster import Roster

SCALES = Domain(float, 1e-4, 1e4)


class Effect:
    """A reusable recipe: emitters, placed relative to wherever `world.play` starts a copy.

    `y_up` is the convention that its numbers are written in. In a world of the other convention
    it plays mirrored, and so looks the same. `effect["name"]` finds an emitter by its name.
    """

    __slots__ = ("__weakref__", "_listed", "y_up")

    def __init__(self, *emitters: Emitter, y_up: bool = False) -> None:
        for emitter in emitters:
            if not isinstance(emitter, Emitter):
                raise TypeError(
                    f"an Effect is made of Emitters, as in Effect(a, b), not {emitter!r}"
                )
        if not isinstance(y_up, bool):
            raise TypeError(f"y_up must be True or False, not {y_up!r}")
        self._listed, self.y_up = emitters, y_up

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """In drawing order. A sub-emitter that was not listed follows its parent."""
        return tuple(family(self._listed))

    def __getitem__(self, name: str) -> Emitter:
        return _named(self.emitters, name)

    def copy(self) -> Effect:
        """An effect with copies of the emitters."""
        memo: dict[int, Any] = {}
        return Effect(*[emitter._clone(memo) for emitter in self._listed], y_up=self.y_up)

    def __repr__(self) -> str:
        return f"Effect({', '.join([*map(repr, self._listed), *['y_up=True'] * self.y_up])})"


def _named(emitters: tuple[Emitter, ...], name: str) -> Emitter:
    names = [emitter._settings.name for emitter in emitters]
    if name not in names:
        raise KeyError(f"no emitter is named {name!r}{suggest(str(name), filter(None, names))}")
    return emitters[names.index(name)]


class Playback(Strict):
    """A playing copy of an effect, as `world.play` returns it."""

    _world: Roster
    _emitters: tuple[Emitter, ...]
    _mirror: int  # -1 if the effect's y axis is not the world's
    _position: Vec2
    _rotation: float
    _scale: float
    _on_finished: Callable[[Playback], object] | None
    _anchor: Vec2  # the position, in the effect's own frame
    _began: int  # the world's step
    _identities: tuple[Any, ...] = ()  # kept, so that seeking repeats the same randomness

    def __init__(
        self,
        world: Roster,
        emitters: tuple[Emitter, ...],
        mirror: int,
        position: Vec2,
        rotation: float,
        scale: float,
        on_finished: Callable[[Playback], object] | None,
    ) -> None:
        vars(self).update(
            _world=world,
            _emitters=emitters,
            _mirror=mirror,
            _position=position,
            _rotation=rotation,
            _scale=scale,
            _on_finished=on_finished,
            _anchor=position if mirror == 1 else position * (1, -1),
            _began=world._steps,
        )
        for emitter in emitters:  # not yet in a world, so nothing needs to be told
            values = emitter._settings._values
            arm = values["position"].rotate(rotation * mirror) if rotation else values["position"]
            values["position"] = self._anchor + arm if any(arm) else self._anchor
            values["heading"] += rotation * mirror

    @property
    def _placement(self) -> Placement:
        across, down = self._scale, self._scale * self._mirror
        (x, y), anchor = self._position, self._anchor
        return Placement(across, down, x - anchor[0] * across, y - anchor[1] * down)

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """This copy's emitters; changing them leaves the recipe alone."""
        return self._emitters

    def __getitem__(self, name: str) -> Emitter:
        return _named(self._emitters, name)

    @property
    def position(self) -> Vec2:
        """Where it plays. Births are spread along the way to a new position."""
        return self._position

    @position.setter
    def position(self, position: _Pair) -> None:
        target = as_point(position, "position")
        shift = (target - self._position) / (self._scale, self._scale * self._mirror)
        self._position, self._anchor = target, self._anchor + shift
        for emitter in self._emitters:
            emitter._settings._assign("position", emitter._settings.position + shift)

    def teleport(self, x: float | _Pair, y: float | None = None) -> None:
        """Move to a point, given as a pair or as x and y, with no births along the way."""
        self.position = as_point(x if y is None else (x, y), "position")
        for emitter in self._emitters:
            if emitter._runtime is not None:
                emitter._runtime.teleport()

    @property
    def rotation(self) -> float:
        """Degrees by which emitters, launches and local particles are turned. Gravity is not."""
        return self._rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        turn = (finite(degrees, "rotation") - self._rotation) * self._mirror
        self._rotation = float(degrees)
        for emitter in self._emitters:
            settings = emitter._settings
            settings._assign(
                "position", self._anchor + (settings.position - self._anchor).rotate(turn)
            )
            settings._assign("heading", settings.heading + turn)

    @property
    def scale(self) -> float:
        """Multiplies every length and speed about `position`, for live particles too."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._scale = SCALES.number(scale, "scale")
        for emitter in self._emitters:
            if emitter._runtime is not None:
                emitter._runtime.place(self._placement)

    @property
    def time(self) -> float:
        """Simulated seconds since it started."""
        return (self._world._steps - self._began) * self._world._stage.step_seconds

    def seek(self, seconds: float) -> None:
        """Be as it would be this long after starting where it now is, to the nearest step.

        It is replayed from the start, without callbacks. One that has finished plays again.
        """
        self._world._seek(self, Domain(float, 0, MAX_SECONDS).number(seconds, "seconds"))

    def stop(self) -> None:
        """End its births. It finishes when the last particle has died."""
        for emitter in self._emitters:
            if emitter._runtime is not None:
                emitter._runtime.stop()

    @property
    def finished(self) -> bool:
        """Whether nothing is scheduled or alive. The world forgets it at the end of that step."""
        runtimes = [emitter._runtime for emitter in self._emitters]
        return all(runtime is None or runtime.idle for runtime in runtimes)

    def __repr__(self) -> str:
        state = "finished" if self.finished else f"at {self._position}"
        return f"<Playback of {len(self._emitters)} emitters, {state}>"
