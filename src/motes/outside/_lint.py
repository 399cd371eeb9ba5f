"""Mistakes that running a function does not reveal.

This is the only place that looks at bytecode. It serves warnings alone, and asks only for the
general sort of an instruction, which has stayed the same from one Python to the next.
"""

from __future__ import annotations

import dis
import functools
from collections.abc import Iterator
from types import CodeType

from motes.compiler import Place
from motes.outside._recorder import Recorder


def codes_within(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of its lambdas and comprehensions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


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
    for place, names_original in _identity_tests(code):
        lines = {line for inner in codes_within(code) for _, _, line in inner.co_lines()}
        candidates = [place] if names_original else [(place[0], line) for line in lines]
        if trace.bools_read.isdisjoint(candidates):
            trace.caution(
                "`is True`, `is False` and `case True` never match a particle's value or a "
                "parameter. Write `if p.on:` or `if not p.on:`",
                place,
            )


@functools.lru_cache(maxsize=1024)
def _identity_tests(code: CodeType) -> list[tuple[Place, bool]]:
    """Each `is True` or `is False`, and whether what it tests is an attribute named just there."""
    found = []
    for inner in codes_within(code):
        instructions = list(dis.get_instructions(inner))
        for subject, constant, test in zip(*(instructions[n:] for n in range(3)), strict=False):
            if test.opname == "IS_OP" and constant.argrepr in ("True", "False"):
                place = _place(inner, test)
                is_named = "ATTR" in subject.opname and _place(inner, subject) == place
                found.append((place, is_named))
    return found
