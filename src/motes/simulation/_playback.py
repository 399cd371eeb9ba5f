"""Playing copies of effects: the handle that a game holds, and a world's list of them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Never

from motes._spelling import Strict
from motes.compiler import type_of
from motes.params import (
    PLAYED_AT,
    TOGETHER,
    Domain,
    as_point,
    assign,
    clone,
    family,
    finite,
    point_numbers,
    values_of,
)
from motes.particles import MAX_SECONDS
from motes.scene import Placement
from motes.simulation._access import membership_of, settings_of
from motes.simulation._effect import Effect, named
from motes.simulation._emitter import Emitter, is_idle
from motes.simulation._following import Followed
from motes.simulation._live import LiveEmitter
from motes.simulation._live_state import Identity
from motes.simulation._registry import Registry
from motes.vector import Vec2, _Pair

SCALES = Domain(float, 1e-4, 1e4)
TIME_SCALES = Domain(float, 1e-3, 1e3)


@dataclass(slots=True)
class PlaybackState:
    """Where and since when a copy of an effect plays."""

    mirror: int  # -1 if the effect's y axis is not the world's
    position: tuple[float, float]  # plain, as a `Vec2` takes much longer to make
    anchor: tuple[float, float]  # the position, in the effect's own frame
    rotation: float
    scale: float
    flip: int  # -1 if it faces the other way along x
    step_seconds: float  # of its own time, in each of the world's steps
    began: int  # the world's step
    identities: tuple[Identity, ...] = ()  # kept, so that seeking repeats the same randomness
    stopped: bool = False  # by the game, which may also have removed it

    @property
    def placement(self) -> Placement:
        across, down = self.scale * self.flip, self.scale * self.mirror
        (x, y), anchor = self.position, self.anchor
        return Placement(across, down, x - anchor[0] * across, y - anchor[1] * down)


class Playback(Strict):
    """A playing copy of an effect, as `world.play` returns it."""

    _player: Player
    _emitters: tuple[Emitter, ...]
    _state: PlaybackState
    _on_finished: Callable[[Playback], object] | None

    def __init__(
        self,
        player: Player,
        emitters: tuple[Emitter, ...],
        state: PlaybackState,
        on_finished: Callable[[Playback], object] | None,
    ) -> None:
        put = object.__setattr__  # quicker than the check that `Strict` makes
        put(self, "_player", player)
        put(self, "_emitters", emitters)
        put(self, "_state", state)
        put(self, "_on_finished", on_finished)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "position":  # set on every frame, so unchecked
            self._move(value)
        else:
            super().__setattr__(name, value)

    def _live(self) -> list[LiveEmitter]:
        memberships = map(membership_of, self._emitters)
        return [membership.live for membership in memberships if membership is not None]

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """This copy's emitters; changing them leaves the recipe alone."""
        return self._emitters

    def __getitem__(self, name: str) -> Emitter:
        return named(self._emitters, name)

    @property
    def position(self) -> Vec2:
        """Where it plays. Births are spread along the way to a new position."""
        return Vec2(*self._state.position)

    @position.setter
    def position(self, position: _Pair) -> None:
        self._move(position)

    def _move(self, position: _Pair) -> None:
        state, (x, y) = self._state, point_numbers(position, "position")
        (from_x, from_y), (anchor_x, anchor_y), scale = state.position, state.anchor, state.scale
        across, down = (x - from_x) / (scale * state.flip), (y - from_y) / (scale * state.mirror)
        self._player.registry.shift(self._emitters, across, down)
        state.position, state.anchor = (x, y), (anchor_x + across, anchor_y + down)

    def teleport(self, x: float | _Pair, y: float | None = None) -> None:
        """Move to a point, given as a pair or as x and y, with no births along the way."""
        self.position = as_point(x if y is None else (x, y), "position")
        for live in self._live():
            live.teleport()

    def follow(self, thing: Any, offset: _Pair = (0, 0)) -> Playback:
        """Keep to a sprite's `rect.center`, else its `position`, or to what a function returns.

        The effect jumps there now; one that has only just been played takes its particles along.
        `follow(None)` lets go. Returns the playback.
        """
        followers, state = self._player.registry.followers, self._state
        if thing is None:
            followers.pop(self, None)
            return self
        followed, before = Followed(thing, offset), state.anchor
        self.teleport(followed.point())
        for live in self._live() if state.began == self._player.now() else ():
            live.shift_particles(Vec2(*state.anchor) - before)
        if self._player.is_playing(self):
            followers[self] = followed
        return self

    @property
    def rotation(self) -> float:
        """Degrees by which emitters, launches and local particles are turned. Gravity is not."""
        return self._state.rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        state = self._state
        turn = (finite(degrees, "rotation") - state.rotation) * state.mirror * state.flip
        state.rotation = float(degrees)
        for settings in map(settings_of, self._emitters):
            arm = (settings.position - state.anchor).rotate(turn)
            assign(settings, "position", arm + state.anchor)
            assign(settings, "heading", settings.heading + turn)

    @property
    def scale(self) -> float:
        """Multiplies every length and speed about `position`, for live particles too."""
        return self._state.scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._state.scale = SCALES.number(scale, "scale")
        self._place()

    @property
    def flip_x(self) -> bool:
        """Whether it faces the other way, sprites included. It turns round at `position`."""
        return self._state.flip < 0

    @flip_x.setter
    def flip_x(self, flip_x: bool) -> None:
        if _as_flip(flip_x) != self._state.flip:
            self._state.flip, self._state.rotation = -self._state.flip, 0.0 - self._state.rotation
            self._place()

    def _place(self) -> None:
        for live in self._live():
            live.place(self._state.placement)
            self._player.registry.scenes.update(live)
            self._player.registry.note_grids(live)
        self._check_frame()

    def _check_frame(self) -> None:
        state = self._state
        if not state.scale == state.flip == state.mirror == 1:
            for live in self._members():
                live.kernels.check_own_frame()

    @property
    def time_scale(self) -> float:
        """Its own pace, on top of the world's. It is fixed when it starts."""
        pace = self._state.step_seconds / self._player.registry.step_seconds
        return float(f"{pace:.15g}")  # as it was given, without the rounding of that division

    @time_scale.setter
    def time_scale(self, _: Never) -> None:
        raise AttributeError(
            "an effect's time_scale is fixed when it starts: give it to world.play"
        )

    @property
    def time(self) -> float:
        """Seconds of its own time since it started."""
        return (self._player.now() - self._state.began) * self._state.step_seconds

    def seek(self, seconds: float) -> None:
        """Be as it would be this long after starting where it now is, to the nearest step.

        It is replayed from the start, without callbacks. One that has finished plays again.
        """
        self._player.seek(self, Domain(float, 0, MAX_SECONDS).number(seconds, "seconds"))

    def stop(self) -> None:
        """End its births. It finishes when the last particle has died."""
        self._state.stopped = True
        for live in self._live():
            live.stop()

    @property
    def finished(self) -> bool:
        """Whether nothing is scheduled or alive. The world forgets it at the end of that step."""
        return is_idle(*self._emitters)

    def draw(self, target: Any = None, camera: Any = None, *, filters: Any = ()) -> None:
        """Draw this effect alone, on `target`, or each emitter on its own if it has one.

        `filters` are as for `World.draw`.
        """
        registry = self._player.registry
        registry.catch_up(self._emitters[0])
        registry.draw_scenes(registry.scenes.select(self, self._members()), target, camera, filters)

    def _members(self) -> Iterator[LiveEmitter]:
        """Its emitters, and the sub-emitters that have joined it since it began."""
        registry = self._player.registry
        for emitter in family(self._emitters):
            if registry.playing.get(emitter) is self:
                yield registry.live[emitter]

    def __repr__(self) -> str:
        state = "finished" if self.finished else f"at {self.position}"
        return f"<Playback of {len(self._emitters)} emitters, {state}>"


class Player:
    """The effects that are playing in one world."""

    def __init__(self, registry: Registry, now: Callable[[], int]) -> None:
        """`now` gives the steps that the world has taken."""
        self.registry, self.now = registry, now
        self._playbacks: dict[Playback, None] = {}

    def play(
        self,
        effect: Effect | Emitter,
        at: _Pair = (0, 0),
        rotation: float = 0,
        scale: float = 1,
        on_finished: Callable[[Playback], object] | None = None,
        flip_x: bool = False,
        time_scale: float = 1,
    ) -> Playback:
        if isinstance(effect, Emitter):
            effect = Effect(effect, y_up=self.registry.y_up)
        if not isinstance(effect, Effect):
            hint = (
                f"; for a preset write motes.preset({effect!r})" if isinstance(effect, str) else ""
            )
            raise TypeError(f"play takes an Effect, not {effect!r}{hint}")
        if on_finished is not None and not callable(on_finished):
            raise TypeError(f"on_finished must be a function, not {on_finished!r}")
        position, rotation = as_point(at, "at"), finite(rotation, "rotation")
        mirror = 1 if effect.y_up == self.registry.y_up else -1
        anchor = position if mirror == 1 else position * (1, -1)
        scale = SCALES.number(scale, "scale")
        flip = 1 if flip_x is False else _as_flip(flip_x)
        step = self.registry.step_seconds * TIME_SCALES.number(time_scale, "time_scale")
        state = PlaybackState(mirror, position, anchor, rotation, scale, flip, step, self.now())
        turn = rotation * mirror * flip
        memo: dict[int, Any] = {
            TOGETHER: (originals := effect.emitters),
            PLAYED_AT: (self.registry, anchor),
        }
        copies = [clone(emitter, memo) for emitter in originals]
        emitters = tuple(copies or [Emitter()])  # even nothing must finish
        for emitter in emitters:  # not yet in a world, so nothing needs to be told
            values = values_of(settings_of(emitter))
            arm = values["position"].rotate(turn) if rotation else values["position"]
            values["position"] = anchor + arm if any(arm) else anchor
            values["heading"] += turn
        playback = Playback(self, emitters, state, on_finished)
        self._begin(playback)
        playback._check_frame()
        return playback

    def _begin(self, playback: Playback) -> None:
        registry, state = self.registry, playback._state
        emitters = registry.attach(
            playback.emitters, state.placement, state.step_seconds, state.identities
        )
        running = [registry.live[emitter] for emitter in emitters]
        state.identities = tuple([live.identity for live in running])
        registry.playing |= dict.fromkeys(emitters, playback)
        registry.launch(emitters)
        self._playbacks[playback] = None
        if not any(live.progress.started for live in running):
            running[0].expect_end()  # with nothing to do, it must still be forgotten

    def holds(self, playback: Playback) -> bool:
        """Whether it was played here, even if it has finished since."""
        return playback._player is self

    @property
    def playbacks(self) -> tuple[Playback, ...]:
        return tuple(self._playbacks)

    def is_playing(self, playback: Playback) -> bool:
        return playback in self._playbacks

    def end_all(self) -> None:
        for playback in list(self._playbacks):
            self.end(playback)

    def end(self, playback: Playback) -> list[Emitter]:
        """Take it out at the game's wish. Returns the emitters that went with it."""
        playback._state.stopped = True
        return self._forget(playback)

    def _forget(self, playback: Playback) -> list[Emitter]:
        self.registry.followers.pop(playback, None)
        self._playbacks.pop(playback, None)
        return self.registry.withdraw(playback.emitters)

    def adopt_strays(self) -> list[Playback]:
        """Take back any that an interrupt left half begun or half ended. Returns all that play."""
        self._playbacks |= dict.fromkeys(self.registry.playing.values())
        return list(self._playbacks)

    def retire(self, playback: Playback) -> None:
        """End it and tell the game, if it has finished."""
        if playback in self._playbacks and playback.finished:
            self._forget(playback)
            if playback._on_finished is not None:
                playback._on_finished(playback)

    def seek(self, playback: Playback, seconds: float) -> None:
        registry = self.registry
        registry.withdraw(playback.emitters)
        if registry.grids is not None:
            registry.grids.rewind(map(settings_of, playback.emitters))
        playback._state.stopped = False
        waiting = {key: list(events) for key, events in registry.stepper.reports.items()}
        self._begin(playback)
        registry.restore_order()
        steps = round(seconds / playback._state.step_seconds)
        registry.run_apart([e for e in registry.live if registry.playing.get(e) is playback], steps)
        playback._state.began = self.now() - steps
        registry.stepper.reports.clear()  # the game has heard of all that was replayed
        registry.stepper.reports.update(waiting)

    def save(self) -> dict[Playback, PlaybackState]:
        return {playback: copy.copy(playback._state) for playback in self._playbacks}

    def load(self, states: dict[Playback, PlaybackState]) -> None:
        self._playbacks = dict.fromkeys(states)
        for playback, state in states.items():
            playback._state = copy.copy(state)


def finish_callback_of(playback: Playback) -> Callable[[Playback], object] | None:
    return playback._on_finished


def was_stopped(playback: Playback) -> bool:
    """Whether the game stopped or removed it, rather than letting it run its course."""
    return playback._state.stopped


def play_in_place_of(old: Playback, effect: Effect) -> Playback:
    """Start an effect with another's place and pace, following whatever that does."""
    player = old._player
    place = old.position, old.rotation, old.scale
    new = player.play(effect, *place, flip_x=old.flip_x, time_scale=old.time_scale)
    if (followed := player.registry.followers.get(old)) is not None:
        player.registry.followers[new] = followed
    return new


def _as_flip(flip_x: Any) -> int:
    if type_of(flip_x) != "bool":
        raise TypeError(f"flip_x must be True or False, not {flip_x!r}")
    return -1 if flip_x else 1
