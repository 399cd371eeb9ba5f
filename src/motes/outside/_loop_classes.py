"""Classes that one statement defines in a loop each keep their own value of the loop's variables.

Python's functions see the variable, not its value, so all such classes would follow the last one.
A loop shows itself when a class statement runs again in the same scope: the variables that the
loop assigns, and that have changed in between, are taken to be its own. Each class is then given
copies of its methods, in which those variables are fixed.
"""

from __future__ import annotations

import sys
import weakref
from types import CellType, FunctionType
from typing import Any

from motes.outside._code import (
    UNSET,
    Home,
    assigned_in_loop,
    functions_named,
    value_in,
    variables_of,
)


class _Scope(dict[str, Any]):
    """A module's variables, of which some are fixed."""

    def __init__(self, real: dict[str, Any]) -> None:
        super().__init__({name: real[name] for name in real if name.startswith("__")})
        self.real = real

    def __missing__(self, name: str) -> Any:
        return self.real[name]


class _Definition:
    """One run of a class statement."""

    def __init__(self, cls: type, variables: dict[str, Home]) -> None:
        """`variables` has the home of each that the methods may name: a cell, or the globals."""
        self.variables = variables
        self.functions = {name: m for name, m in vars(cls).items() if _function_of(m) is not None}
        self.when_defined = self.values()
        self.when_used: dict[str, Any] | None = None
        self.fixed: set[str] = set()

    def values(self) -> dict[str, Any]:
        return {name: value_in(home, name) for name, home in self.variables.items()}

    def shares_scope_with(self, other: _Definition) -> bool:
        shared = self.variables.keys() & other.variables.keys()
        return all(self.variables[name] is other.variables[name] for name in shared)


_definitions: weakref.WeakValueDictionary[int, type] = weakref.WeakValueDictionary()
"""The latest class of each statement, by the id of its first method's code."""

_OWN = "_motes_definition"
_SIBLINGS = "_motes_siblings"


def note_definition(cls: type) -> None:
    """To be called from `__init_subclass__`."""
    functions = [f for member in vars(cls).values() if (f := _function_of(member)) is not None]
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_name in ("__init_subclass__", "__new__"):
        frame = frame.f_back
    at_top, own_cells = frame.f_code.co_name == "<module>", frame.f_code.co_cellvars
    variables = {
        name: home
        for function in functions_named(functions)
        for name, home in variables_of(function).items()
        if (name in own_cells if type(home) is CellType else at_top and home is frame.f_globals)
    }
    variables.pop(cls.__name__, None)
    if not variables:
        return
    definition, key = _Definition(cls, variables), id(functions[0].__code__)
    previous, _definitions[key] = _definitions.get(key), cls
    siblings: list[weakref.ref[type]] = []
    if previous is not None and _is_sibling(vars(previous)[_OWN], definition):
        siblings = vars(previous)[_SIBLINGS]
    siblings.append(weakref.ref(cls))
    setattr(cls, _OWN, definition)
    setattr(cls, _SIBLINGS, siblings)
    if previous is not None and len(siblings) > 1:
        before: _Definition = vars(previous)[_OWN]
        now = definition.when_defined
        changed = {n for n, was in before.when_defined.items() if was is not now.get(n, was)}
        changed &= assigned_in_loop(frame.f_code, frame.f_lasti)
        news = not changed <= before.fixed
        for sibling in siblings if news else siblings[-1:]:
            if (each := sibling()) is not None:
                _fix(each, before.fixed | changed)


def note_use(cls: type) -> None:
    """To be called before a class is traced.

    A loop may set a variable after its class statement, and use the class before going round.
    """
    for base in cls.__mro__:
        definition = vars(base).get(_OWN)
        if definition is None or definition.when_used is not None:
            continue
        siblings = [each for reference in vars(base)[_SIBLINGS] if (each := reference())]
        in_turn = all(vars(each)[_OWN].when_used is not None for each in siblings[:-1])
        if siblings[-1] is base and in_turn:
            definition.when_used = definition.values()
            _fix(base, definition.fixed)


def _is_sibling(before: _Definition, now: _Definition) -> bool:
    """One function that is put in several classes, as with `type(...)`, makes no loop."""
    reused = any(member is before.functions.get(name) for name, member in now.functions.items())
    return not reused and now.shares_scope_with(before)


def _fix(cls: type, names: set[str]) -> None:
    definition: _Definition = vars(cls)[_OWN]
    definition.fixed = names
    values = definition.when_used or definition.when_defined
    fixed = {name: values[name] for name in names if values.get(name, UNSET) is not UNSET}
    if not fixed:
        return
    copies: dict[FunctionType, FunctionType] = {}

    def is_fixed(name: str, home: Home) -> bool:
        return name in fixed and definition.variables[name] is home

    def copy_of(value: Any) -> Any:
        """A function that sees the fixed values, as do those that it calls. Else the same value."""
        if type(value) is not FunctionType or value in copies:
            return copies[value] if type(value) is FunctionType else value
        reached = (item for f in functions_named([value]) for item in variables_of(f).items())
        if not any(is_fixed(name, home) for name, home in reached):
            return value
        code, variables, scope = value.__code__, variables_of(value), _Scope(value.__globals__)
        cells = {
            name: CellType() if is_fixed(name, cell) or _holds_function(cell) else cell
            for name, cell in zip(code.co_freevars, value.__closure__ or (), strict=True)
        }
        twin = FunctionType(code, scope, value.__name__, value.__defaults__, tuple(cells.values()))
        twin.__kwdefaults__, copies[value] = value.__kwdefaults__, twin
        for name, home in variables.items():
            present = value_in(home, name)
            own = copy_of(fixed[name] if is_fixed(name, home) else present)
            if name in cells and cells[name] is not home:
                cells[name].cell_contents = own
            elif name not in cells and (own is not present or is_fixed(name, home)):
                scope[name] = own
        return twin

    for name, member in definition.functions.items():
        twin = copy_of(_function_of(member))
        if isinstance(member, property):
            setattr(cls, name, member.getter(twin))
        else:
            setattr(cls, name, twin if isinstance(member, FunctionType) else type(member)(twin))


def _function_of(member: Any) -> FunctionType | None:
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    is_method = isinstance(member, FunctionType) and member.__name__ != "__annotate__"
    return member if is_method else None


def _holds_function(cell: CellType) -> bool:
    return type(value_in(cell, "")) is FunctionType
