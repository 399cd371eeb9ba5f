"""What the rest of motes does with `Declared` objects.

These are functions, because every public name on such an object belongs to its author.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from motes.params._declared import Declared, Watcher
from motes.params._links import Linkable
from motes.params._packing import Form, Packed
from motes.params._param import Param
from motes.params._writers import Writer

Cloned = TypeVar("Cloned", bound=Declared | Linkable)


def params_of(owner: Declared | type[Declared]) -> dict[str, Param[Any, Any]]:
    return owner._params


def values_of(owner: Declared) -> dict[str, Any]:
    """Its values by name, always the same dict. Writing there tells nobody."""
    return owner._values


def assign(owner: Declared, name: str, value: Any) -> None:
    """Set a value that has been checked. If anything objects, nothing changes."""
    owner._assign(name, value)


def writers_of(owner: Declared) -> dict[str, Writer]:
    """The quick writers that it has at the moment, by name. It is always the same dict."""
    return owner._writers


def drop_writers(owner: Declared) -> None:
    """Have it, and all that is nested in it, ask again where its numbers must go."""
    owner._drop_writers()


def clone(original: Cloned, memo: dict[int, Any]) -> Cloned:
    """A deep copy, in which what was shared (by `memo`) is still shared."""
    return original._clone(memo)  # type: ignore[return-value]


def add_watcher(owner: Declared, watcher: Watcher) -> None:
    """Tell a watcher of every change, in nested objects too, for as long as it lives."""
    owner._watch(watcher)


def holders_of(owner: Declared) -> list[Watcher]:
    """Its watchers, which are all that hold it, and perhaps some that once did."""
    return owner._live_watchers()


def walk(owner: Declared) -> Iterator[Declared]:
    """An object and all that are nested in it. Emitters are not entered."""
    yield owner
    for _, nested in owner._nested():
        yield from walk(nested)


def packed(owner: Declared) -> Packed:
    """All that kernels read of it."""
    return owner._pack()


def packed_part(owner: Declared, name: str) -> Packed:
    return owner._part(name)


def life_curves(owner: Declared) -> Iterator[tuple[Declared, str]]:
    """The parameters, innermost first, that hold a curve which needs a lifetime to span."""
    for nested in reversed(list(walk(owner))):
        yield from ((nested, n) for n in nested._packed_names if nested._part(n).follows_life)


def word_offsets(root: Declared, form: Form, owner: Declared, name: str) -> Iterator[int]:
    """Where a parameter of `owner` lies among the packed words of `root`, which has this form."""
    word = 0
    for held, part in zip(root._packed_names, form.parts, strict=True):
        if root is owner and held == name:
            yield word
        if held in root._nesting:
            value, start = root._as_packed(held), word
            items = (value, part.parts) if isinstance(value, tuple) else ([value], [part])
            for item, inner in zip(*items, strict=True):
                if isinstance(item, Declared):
                    yield from (start + at for at in word_offsets(item, inner, owner, name))
                start += inner.size[0]
        word += part.size[0]


class SavedValues(NamedTuple):
    """One object's values at some moment."""

    owner: Declared
    values: dict[str, Any]


def save_values(roots: Iterable[Declared]) -> list[SavedValues]:
    return [SavedValues(owner, dict(owner._values)) for root in roots for owner in walk(root)]


def load_values(saved: list[SavedValues]) -> None:
    """All are put back before any is announced, as they may only be valid together."""
    changes = []
    for owner, values in saved:
        changes += [(owner, name) for name in values if values[name] is not owner._values[name]]
        owner._values.update(values)
    for owner, name in changes:
        owner._forget(name)
    for owner, _ in saved if changes else ():
        owner._watch_nested()
        for holder in owner._nesting:
            owner._forget(holder)
    for owner, name in changes:
        owner._changed(name)
