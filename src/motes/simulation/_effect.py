"""Effects, which are recipes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from motes._displayed import notebook
from motes._spelling import suggest
from motes.params import TOGETHER, clone, family
from motes.simulation._access import settings_of
from motes.simulation._emitter import Emitter

if TYPE_CHECKING:
    from motes.filters import Filter


class Effect:
    """A reusable recipe: emitters, placed relative to wherever `world.play` starts a copy.

    `y_up` is the convention that its numbers are written in. In a world of the other convention
    it plays mirrored, and so looks the same. `effect["name"]` finds an emitter by its name.
    `filters` are kept with it for exports and the editor; a game passes them to `draw`.
    """

    __slots__ = ("__weakref__", "_filters", "_listed", "y_up")

    def __init__(
        self, *emitters: Emitter, y_up: bool = False, filters: Iterable[Filter] = ()
    ) -> None:
        for emitter in emitters:
            if not isinstance(emitter, Emitter):
                raise TypeError(
                    f"an Effect is made of Emitters, as in Effect(a, b), not {emitter!r}"
                )
        if not isinstance(y_up, bool):
            raise TypeError(f"y_up must be True or False, not {y_up!r}")
        self._listed, self.y_up = emitters, y_up
        self.filters = filters

    @property
    def filters(self) -> tuple[Filter, ...]:
        """Those that it is meant to be seen through, in order."""
        return getattr(self, "_filters", ())  # which the first release's pickles lack

    @filters.setter
    def filters(self, filters: Iterable[Filter]) -> None:
        if filters == ():  # a game with none need not import them
            self._filters: tuple[Filter, ...] = ()
            return
        from motes.filters import as_filters

        self._filters = as_filters(filters)

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        """In drawing order. A sub-emitter that was not listed follows its parent."""
        return tuple(family(self._listed))

    def __getitem__(self, name: str) -> Emitter:
        return named(self.emitters, name)

    def copy(self) -> Effect:
        """An effect with copies of the emitters and filters."""
        memo: dict[int, Any] = {TOGETHER: self.emitters}
        emitters = [clone(emitter, memo) for emitter in self._listed]
        return Effect(*emitters, y_up=self.y_up, filters=[clone(f, memo) for f in self.filters])

    def _repr_html_(self) -> Any:
        return notebook().effect_html(self)

    def __repr__(self) -> str:
        options = ["y_up=True"] if self.y_up else []
        options += [f"filters={list(self.filters)}"] if self.filters else []
        return f"Effect({', '.join([*map(repr, self._listed), *options])})"


def named(emitters: tuple[Emitter, ...], name: str) -> Emitter:
    names = [settings_of(emitter).name for emitter in emitters]
    if name not in names:
        raise KeyError(f"no emitter is named {name!r}{suggest(str(name), filter(None, names))}")
    return emitters[names.index(name)]
