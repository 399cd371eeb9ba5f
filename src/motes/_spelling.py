"""Names that a program sets or misspells, and short quotations for error messages."""

from __future__ import annotations

from collections.abc import Iterable
from reprlib import Repr
from typing import TYPE_CHECKING, Any


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known name, or else all of them."""
    from difflib import get_close_matches

    names = [candidate for candidate in known if not candidate.startswith("_")]
    if nearest := get_close_matches(name, names, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else ""


def brief(value: object) -> str:
    """Something from a file, short enough for a message of one line."""
    shortener = Repr()
    shortener.maxlevel, shortener.maxstring = 2, 80
    return shortener.repr(value)


class Strict:
    """Refuses to set a public attribute that the class lacks. Users' subclasses may."""

    def __setattr__(self, name: str, value: object) -> None:
        cls = type(self)
        if name[0] != "_" and not hasattr(cls, name) and cls.__module__.startswith("motes."):
            raise AttributeError(
                f"{cls.__name__} has no attribute {name!r}{suggest(name, dir(cls))}"
            )
        object.__setattr__(self, name, value)


class _LateProperty(property):
    """A read-only property of a released class, which gives way to a program's use of its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self.__doc__ = name, self.fget.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None and self._name in vars(instance):
            return vars(instance)[self._name]
        return super().__get__(instance, owner)

    def __set__(self, instance: Any, value: Any) -> None:
        if isinstance(instance, Strict) and type(instance).__module__.startswith("motes."):
            raise AttributeError(f"{type(instance).__name__}.{self._name} cannot be set")
        vars(instance)[self._name] = value


if TYPE_CHECKING:
    late_property = property
else:
    late_property = _LateProperty
