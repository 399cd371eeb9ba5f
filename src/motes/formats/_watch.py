"""Playing a file, and playing it again whenever it is saved."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from motes._world import World
from motes.compiler import TraceError, warn
from motes.formats._files import load_source
from motes.formats.common._errors import EffectError, EffectWarning
from motes.formats.common._source import SourceFile, stamp_of
from motes.images import SpriteSource
from motes.particles import Flipbook
from motes.simulation import Effect, Playback
from motes.vector import _Pair

_INTERVAL = 0.2


class Watch:
    """A file that is playing and is being watched, as `watch` returns it."""

    effect: Effect
    """The last version that loaded."""
    playback: Playback
    """That version, playing. A new one takes over its position, rotation and scale."""
    error: EffectError | None
    """Why the file as it now stands does not load; None if it does."""

    def __init__(self, world: World, source: SourceFile, at: _Pair) -> None:
        self._world, self._source = world, source
        self.effect, self.error = load_source(source), None
        self.playback = world.play(self.effect, at)
        self._stopped = False
        self._timer = world.clock.schedule_interval(lambda dt: self.poll(), _INTERVAL)

    def poll(self) -> bool:
        """Look at the file and its images now. Returns whether a new version began to play.

        The world does this as it steps, so call it only while the world stands still.
        """
        last, old = self._source, self.playback
        if self._stopped or all(stamp_of(path) == was for path, was in last.stamps.items()):
            return False
        self._source = SourceFile(last.path, last.kinds.values(), last.image, last.flip_y)
        try:
            effect = load_source(self._source)
            playback = self._world.play(
                effect, old.position, rotation=old.rotation, scale=old.scale
            )
        except (ValueError, TraceError) as error:
            known = isinstance(error, EffectError)
            self.error = EffectError(str(error) if known else f"{last.path}: {error}")
            warn(f"{self.error} (the last good version plays on)", EffectWarning)
            return False
        self._world.remove(old)
        self.effect, self.playback, self.error = effect, playback, None
        return True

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
