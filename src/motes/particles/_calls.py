"""`p.call`: from a particle in a kernel to ordinary Python after the step."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.outside import CallSites, SiteOwner
from motes.params import packed
from motes.particles._settings import Settings


class Call(NamedTuple):
    """A function that a particle has asked to have called."""

    particle: int  # its id
    function: Any
    arguments: list[Any]

    def make(self) -> None:
        self.function(*self.arguments)


def calls_in(words: NDArray[np.int32], sites: CallSites, settings: Settings) -> list[Call]:
    """From the words that follow the channel's: the particle's id, and then the site's."""
    owner = SiteOwner((settings.params, *settings.behaviors), packed(settings))
    pairs = zip(words[:, 0].tolist(), sites.calls_of(words[:, 1:], owner), strict=True)
    return [Call(particle, function, arguments) for particle, (function, *arguments) in pairs]


def oldest_first(batches: Iterable[list[Call]]) -> list[Call]:
    """One particle's calls stay in the order that it made them."""
    return sorted((call for batch in batches for call in batch), key=lambda call: call.particle)
