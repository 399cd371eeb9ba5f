"""What can be told of a function without running it.

This is the only place that looks at bytecode, and following outside state does not rest on it.
It asks only for the general sort of an instruction, which is the same in every Python.
"""

from __future__ import annotations

import dis
import functools
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

from motes.compiler import Place, is_library
from motes.outside._recorder import Recorder

Home = CellType | dict[str, Any]
"""Where a variable is kept: a cell, or a module's globals."""

UNSET = object()


def codes_within(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of its lambdas and comprehensions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that a function names."""
    return {name for inner in codes_within(code) for name in inner.co_names}


def variables_of(function: FunctionType) -> dict[str, Home]:
    """The outer variables that a function may use."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    homes: dict[str, Home] = dict.fromkeys(names_in(function.__code__), function.__globals__)
    return homes | dict(cells)


def value_in(home: Home, name: str) -> Any:
    try:
        return home[name] if isinstance(home, dict) else home.cell_contents
    except (KeyError, ValueError):
        return UNSET


def functions_named(functions: list[FunctionType]) -> Iterator[FunctionType]:
    """Some functions, and those of the user's that they name, at any remove."""
    found, seen = list(functions), set(functions)
    for function in found:
        yield function
        for name, home in variables_of(function).items():
            value = value_in(home, name)
            if (
                type(value) is FunctionType
                and value not in seen
                and not is_library(value.__module__)
            ):
                seen.add(value)
                found.append(value)


@functools.lru_cache(maxsize=16)
def assigned_in_loop(code: CodeType, offset: int) -> set[str]:
    """The variables that are assigned in the loops round an instruction, and perhaps a few more."""
    instructions = list(dis.get_instructions(code))
    jumps = [(i.argval, i.offset) for i in instructions if i.opcode in dis.hasjrel]
    spans = [(start, end) for start, end in jumps if start <= offset <= end]
    inside = [i for i in instructions if any(start <= i.offset <= end for start, end in spans)]
    return {i.argval for i in inside if i.opname.startswith("STORE")}


def _place(code: CodeType, instruction: dis.Instruction) -> Place:
    line = instruction.positions and instruction.positions.lineno
    return code.co_filename, line or code.co_firstlineno


def place_of_store(code: CodeType, name: str) -> Place | None:
    """Where a function assigns to a global or a nonlocal variable, if it does so itself."""
    for inner in codes_within(code):
        for instruction in dis.get_instructions(inner):
            if instruction.opname.startswith("STORE") and instruction.argval == name:
                return _place(inner, instruction)
    return None


def lint(trace: Recorder, code: CodeType) -> None:
    """To be called once a function has run. Bools from outside are real, so `is` works on them."""
    for place, subject in _identity_tests(code):
        lines = {line for inner in codes_within(code) for _, _, line in inner.co_lines()}
        candidates = [subject] if subject else [(place[0], line) for line in lines]
        if trace.bools_read.isdisjoint(candidates):
            trace.caution(
                "`is True`, `is False` and `case True` never match a particle's value or a "
                "parameter. Write `if p.on:` or `if not p.on:`",
                place,
            )


@functools.lru_cache(maxsize=1024)
def _identity_tests(code: CodeType) -> list[tuple[Place, Place | None]]:
    """Each `is True` or `is False`, and where its subject is read, if that is an attribute."""
    found = []
    for inner in codes_within(code):
        instructions = [i for i in dis.get_instructions(inner) if i.opname != "COPY"]  # of `match`
        for subject, constant, test in zip(*(instructions[n:] for n in range(3)), strict=False):
            if test.opname == "IS_OP" and constant.argrepr in ("True", "False"):
                read_at = _place(inner, subject) if "ATTR" in subject.opname else None
                found.append((_place(inner, test), read_at))
    return found
