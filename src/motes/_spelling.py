"""Parts of error messages: suggestions for misspelt names, and short quotations."""

from __future__ import annotations

from collections.abc import Iterable
from reprlib import Repr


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
