"""Classes that one statement defines in a loop each keep their own value of the loop's variables.

Python's functions see the variable, not its value, so all such classes would follow the last one.
A loop shows itself when a class statement runs again in the same scope: whichever variables have
changed in between are taken to be the loop's. Each class is then given copies of its methods, in
which those variables are fixed.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterator
from types import CellType, FunctionType
from typing import Any

from motes.outside._lint import codes_within

_UNSET = object()


class _Scope(dict[str, Any]):
    """A module's variables, of which some are fixed."""

    def __init__(self, real: dict[str, Any]) -> None:
        super().__init__({name: real[name] for name in real if name.startswith("__")})
        self.real = real

    def __missing__(self, name: str) -> Any:
        return self.real[name]


class _Definition:
    """One run of a class statement."""

    def __init__(self, cls: type, variables: dict[str, CellType | dict[str, Any]]) -> None:
        """`variables` has the home of each that the methods may name: a cell, or the globals."""
        self.variables = variables
        self.functions = {name: m for name, m in vars(cls).items() if _function_of(m) is not None}
        self.when_defined = self.values()
        self.when_used: dict[str, Any] | None = None
        self.fixed: set[str] = set()

    def values(self) -> dict[str, Any]:
        return {name: _value_in(home, name) for name, home in self.variables.items()}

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
    variables: dict[str, CellType | dict[str, Any]] = {}
    for function in _with_helpers(functions):
        code = function.__code__
        if frame.f_code.co_name == "<module>" and function.__globals__ is frame.f_globals:
            names = (name for inner in codes_within(code) for name in inner.co_names)
            variables |= dict.fromkeys(names, frame.f_globals)
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        variables |= {name: cell for name, cell in cells if name in frame.f_code.co_cellvars}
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
    fixed = {name: values[name] for name in names if values.get(name, _UNSET) is not _UNSET}
    if not fixed:
        return
    copies: dict[FunctionType, FunctionType] = {}

    def copy_of(value: Any) -> Any:
        if not isinstance(value, FunctionType):
            return value
        if value in copies or not any(_sees(f, definition, fixed) for f in _with_helpers([value])):
            return copies.get(value, value)
        code, real, scope = value.__code__, value.__globals__, _Scope(value.__globals__)
        originals = dict(zip(code.co_freevars, value.__closure__ or (), strict=True))
        cells = {
            name: CellType()
            if (name in fixed and definition.variables[name] is cell)
            or isinstance(_value_in(cell, name), FunctionType)
            else cell
            for name, cell in originals.items()
        }
        twin = FunctionType(code, scope, value.__name__, value.__defaults__, tuple(cells.values()))
        twin.__kwdefaults__, copies[value] = value.__kwdefaults__, twin
        for name, cell in originals.items():
            if cells[name] is not cell:
                cells[name].cell_contents = copy_of(fixed.get(name, _value_in(cell, name)))
        for name in {name for inner in codes_within(code) for name in inner.co_names}:
            if name in fixed and definition.variables[name] is real:
                scope[name] = copy_of(fixed[name])
            elif name in real and (helper := copy_of(real[name])) is not real[name]:
                scope[name] = helper
        return twin

    for name, member in definition.functions.items():
        twin = copy_of(_function_of(member))
        if isinstance(member, property):
            setattr(cls, name, member.getter(twin))
        else:
            setattr(cls, name, twin if isinstance(member, FunctionType) else type(member)(twin))


def _sees(function: FunctionType, definition: _Definition, names: dict[str, Any]) -> bool:
    homes = [function.__globals__, *(function.__closure__ or ())]
    return any(definition.variables[name] is home for name in names for home in homes)


def _with_helpers(functions: list[FunctionType]) -> Iterator[FunctionType]:
    """Some functions, and those of the same module that they name."""
    found, seen = list(functions), set(functions)
    for function in found:
        yield function
        names = function.__globals__
        named = [names.get(n) for code in codes_within(function.__code__) for n in code.co_names]
        for value in named + [_value_in(cell, "") for cell in function.__closure__ or ()]:
            if isinstance(value, FunctionType) and value.__globals__ is names and value not in seen:
                seen.add(value)
                found.append(value)


def _function_of(member: Any) -> FunctionType | None:
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    is_method = isinstance(member, FunctionType) and member.__name__ != "__annotate__"
    return member if is_method else None


def _value_in(home: CellType | dict[str, Any], name: str) -> Any:
    if isinstance(home, dict):
        return home.get(name, _UNSET)
    try:
        return home.cell_contents
    except ValueError:
        return _UNSET
