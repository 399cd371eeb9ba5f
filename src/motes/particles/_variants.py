"""The kernel sets of one structure of emitter, each traced for another state of the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from motes.compiler import Place, issue_cautions, place_of_error
from motes.params import Packed

if TYPE_CHECKING:
    from motes.outside import OutsideState

_MOST_VARIANTS = 16
_RETRACES_BEFORE_WARNING = 5

_KEEPS_CHANGING = (
    "this line needs a plain value, which keeps changing, and each change stalls the game while "
    "the method is traced and compiled again. Numbers change for free in arithmetic, in the math "
    "module and in a few ifs. Give a list of sprites to motes.Targets, repeat with "
    "motes.math.loop, and work anything else out in your game loop, into a variable"
)


class HasOutside(Protocol):
    """A set of kernels, as far as choosing one goes."""

    outside: OutsideState | None


Kernels = TypeVar("Kernels", bound=HasOutside)


class KernelVariants(Generic[Kernels]):
    """Kernel sets that differ only in what their methods found outside."""

    def __init__(self) -> None:
        self._known: list[Kernels] = []  # the latest first
        self._failure: OutsideState | None = None  # suits the game for as long as it would recur
        self._retraces: Counter[Place | None] = Counter()

    def suiting(self, packed: Packed) -> Kernels | None:
        for kernels in self._known:
            if kernels.outside is None or kernels.outside.suits(packed):
                return kernels
        return None

    def traced(
        self,
        packed: Packed,
        outside: OutsideState | None,
        make: Callable[[], Kernels],
        running: Kernels | None,
    ) -> Kernels:
        """A new one. If the game has got into a state that cannot be traced, as when the player
        has become None, an old one goes on with the values that it had last."""
        latest = running or next(iter(self._known), None)
        before = None if latest is None else latest.outside
        spare = latest if running or (before and before.shared) else None
        if spare is not None and self._failure is not None and self._failure.suits(packed):
            return spare
        try:
            kernels = make()
        except Exception as error:
            if spare is None or isinstance(error, Warning):
                raise
            self._failure = outside
            text = (
                f"this line fails now that the game has changed ({type(error).__name__}: {error}), "
                "so its particles go on with the values that they saw last. Test for that case "
                "with an if"
            )
            issue_cautions([(text, place_of_error(error))])
            return spare
        self._known = [kernels, *self._known[: _MOST_VARIANTS - 1]]
        if before is not None and (guard := before.broken_guard(packed)) is not None:
            self._retraces[guard.place] += 1
            if self._retraces[guard.place] == _RETRACES_BEFORE_WARNING:
                issue_cautions([(_KEEPS_CHANGING, guard.place)])
        return kernels
