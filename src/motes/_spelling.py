"""Suggestions for misspelt names."""

from __future__ import annotations

from collections.abc import Iterable


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known name, or else all of them."""
    from difflib import get_close_matches

    names = [candidate for candidate in known if not candidate.startswith("_")]
    if nearest := get_close_matches(name, names, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else ""
