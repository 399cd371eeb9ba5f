"""Playing a file, and playing it again whenever it is saved."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from motes._world import World
from motes.compiler import TraceError, warn
from motes.formats._files import read_effect
from motes.formats.common._errors import EffectError, EffectWarning
from motes.formats.common._source import SourceFile, stamp_of
from motes.images import SpriteSource
from motes.particles import Flipbook
from motes.simulation import Effect, Playback, play_in_place_of, was_stopped
from motes.vector import _Pair

_INTERVAL = 0.2
_QUIET_POLLS = 5  # for which a file may be held by another program before that is an error


class Watch:
    """A file that is playing and is being watched, as `watch` returns it."""

    effect: Effect
    """The last version that loaded."""
    playback: Playback
    """That version, playing. A new one takes over its place and pace, unless it was stopped."""
    error: EffectError | None
    """Why the file as it now stands does not load; None if it does."""

    def __init__(self, world: World, source: SourceFile, at: _Pair) -> None:
        self._world, self._source = world, source
        self.effect, self.error = read_effect(source), None
        source.warn()
        self.playback = world.play(self.effect, at)
        self._playing = self.effect  # the version that `playback` is of
        self._denials, self._stopped = 0, False
        self._timer = world.clock.schedule_interval(lambda dt: self.poll(), _INTERVAL)

    def poll(self) -> bool:
        """Look at the file and its images now. Returns whether a new version began to play.

        The world does this as it steps, so call it only while the world stands still.
        """
        if self._stopped:
            return False
        last = self._source
        if last.denied or any(stamp_of(path) != was for path, was in last.stamps.items()):
            self._reload()
        if self.effect is self._playing or was_stopped(self.playback):
            return False
        try:
            successor = play_in_place_of(self.playback, self.effect)
        except (ValueError, TraceError) as error:
            self.effect = self._playing
            self._complain(EffectError(f"{last.path}: {error}"))
            return False
        self._world.remove(self.playback)
        self.playback, self._playing = successor, self.effect
        return True

    def _reload(self) -> None:
        last, effect, problem = self._source, None, None
        source = self._source = SourceFile(last.path, last.kinds.values(), last.image, last.flip_y)
        try:
            effect = read_effect(source)
        except EffectError as error:
            problem = error
        self._denials = self._denials + 1 if source.denied else 0
        if self._denials == _QUIET_POLLS:
            self._complain(EffectError(f"{source.denied}: cannot be read, as access is denied"))
        elif source.denied:
            return  # the next poll tries again
        elif problem is not None:
            self._complain(problem)
        elif effect is not None:
            self.effect, self.error = effect, None
            source.warn()

    def _complain(self, error: EffectError) -> None:
        self.error = error
        warn(f"{error} (the last good version plays on)", EffectWarning)

    def stop(self) -> None:
        """Stop watching and end the effect's births. Its particles live on."""
        self._stopped = True
        self._timer.cancel()
        self.playback.stop()


def watch(
    world: World,
    path: str | os.PathLike[str],
    at: _Pair = (0, 0),
    *,
    kinds: Iterable[type] = (),
    image: SpriteSource | Flipbook | None = None,
    flip_y: bool | None = None,
) -> Watch:
    """Play an effect file, and start it afresh whenever it or one of its images is saved.

    The world checks five times in each simulated second, without threads. A file that is bad at
    the start raises `EffectError`. A later mistake gives an `EffectWarning` and sets the handle's
    `error`, and the last good version plays on. The keywords are those of `load`.
    """
    if not isinstance(world, World):
        raise TypeError(f"watch takes a World and then a path, not {world!r}")
    return Watch(world, SourceFile(Path(path), kinds, image, flip_y), at)
