"""Warnings for code that runs, but does not do what its author can only have meant."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Iterator
from types import FunctionType

from motes.compiler import Place, is_motes
from motes.outside import names_in
from motes.particles._behavior import METHODS, Behavior

_OTHER_WORDS = {"step": "update", "tick": "update", "birth": "spawn", "die": "on_death"}


def unused_methods(cls: type[Behavior]) -> Iterator[tuple[str, Place]]:
    """The methods that will never run, though they look as if they were meant to."""
    methods = {
        name: member
        for base in reversed(cls.__mro__)
        if not is_motes(base.__module__)
        for name, member in vars(base).items()
        if isinstance(member, FunctionType)
    }
    named = {name for method in methods.values() for name in names_in(method.__code__)}
    built_in = {name for base in cls.__mro__ if is_motes(base.__module__) for name in vars(base)}
    built_in.update(cls._step_passes)
    for name, method in methods.items():
        code = method.__code__
        place = code.co_filename, code.co_firstlineno
        if (name in METHODS or name in cls._step_passes) and _only_starts(method):
            text = (
                f"{name} never runs, as it has a yield or is async. Make it a plain method; to do "
                "things in turn, use `if p.at(seconds):` or keep the stage in a Field"
            )
            yield text, place
        elif name not in named | built_in and name[0] != "_" and code.co_argcount > 1:
            meant = _meant_by(name)
            is_idle = built_in.isdisjoint(methods) and code.co_varnames[1] in ("p", "particle")
            if is_idle or (meant is not None and meant not in methods):
                advice = f"Name it {meant}" if meant else f"They are {', '.join(METHODS)}"
                yield f"{name} never runs, as it is not a method that motes calls. {advice}", place


def _only_starts(method: FunctionType) -> bool:
    tests = inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction
    return any(test(method) for test in tests)


def _meant_by(name: str) -> str | None:
    stems = {method.removeprefix("on_"): method for method in METHODS} | _OTHER_WORDS
    close = difflib.get_close_matches(name.lower().removeprefix("on_"), stems, 1, 0.85)
    return stems[close[0]] if close else None
