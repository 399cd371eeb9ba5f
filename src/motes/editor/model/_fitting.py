"""Finding where an effect is, without keeping the window waiting for a heavy one."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

from motes._export import survey_effect
from motes.editor.model._preview import ENDLESS_LENGTH
from motes.editor.model._tracks import tracks_of
from motes.formats import Recipe
from motes.vector import Vec2

_PATIENCE = 1.0  # seconds of work, after which what has been seen will do
_LOOKS = 40
_FLOW, _LONGEST_LIFE = 2.0, 8.0  # seconds of an endless emitter that are watched


def center_and_extent(recipe: Recipe, seed: int) -> tuple[Vec2, Vec2]:
    """As a y-down world shows it. Raises whatever playing it would."""
    found = survey_effect(recipe.build(), seed, _moments(_seconds_to_watch(recipe)))
    return found.center, found.extent


def _seconds_to_watch(recipe: Recipe) -> float:
    ends = [
        (track.end if track.end < math.inf else track.begin + _FLOW)
        + min(track.life, _LONGEST_LIFE)
        for track in tracks_of(recipe).values()
        if track.begin < math.inf
    ]
    return min(max(ends, default=0.0), ENDLESS_LENGTH)


def _moments(seconds: float) -> Iterator[float]:
    yield from (0.0, seconds / _LOOKS)  # which may compile, so the clock starts after them
    deadline = time.thread_time() + _PATIENCE
    for look in range(2, _LOOKS + 1):
        if time.thread_time() > deadline:
            return
        yield seconds * look / _LOOKS
