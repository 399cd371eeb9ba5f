"""`p.call`: from a particle in a kernel to ordinary Python after the step."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes import outside
from motes.params import packed
from motes.particles._settings import Settings, acting_behaviors


class Call(NamedTuple):
    """A function that a particle has asked to have called."""

    particle: int  # its id
    parts: tuple[Any, ...]  # the function, and then its arguments

    def make(self) -> None:
        operator.call(*self.parts)


def calls_in(words: NDArray[np.int32], sites: outside.CallSites, settings: Settings) -> list[Call]:
    """From the words that follow the channel's: the particle's id, and then the site's."""
    owner = outside.SiteOwner((settings.params, *acting_behaviors(settings)), packed(settings))
    pairs = zip(words[:, 0].tolist(), sites.calls_of(words[:, 1:], owner), strict=True)
    return list(map(partial(tuple.__new__, Call), pairs))  # quicker than Call(...)


def oldest_first(batches: Iterable[list[Call]]) -> list[Call]:
    """One particle's calls stay in the order that it made them."""
    return sorted(chain.from_iterable(batches), key=operator.itemgetter(0))
