"""Copies of the user's functions and classes that reach outside state only through stand-ins.

A copy has the same code, but other globals, other cells and other defaults. So nothing here reads
source or bytecode, and the user's own functions, classes and modules are never changed.
"""

from __future__ import annotations

import builtins
import operator
import sys
from collections.abc import Callable
from enum import Enum
from numbers import Number
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from motes.compiler import is_library, is_motes
from motes.outside._builtins import DISGUISES, OF_THE_USER, real_class
from motes.outside._code import functions_named, lint, names_in, place_of_store, variables_of
from motes.outside._reads import Read
from motes.outside._stand_ins import is_stand_in, original_of
from motes.outside._wrapper import Wrapper
from motes.params import Declared, Param

_MODULE_FACTS = ("__name__", "__package__", "__spec__", "__loader__", "__file__")
_SAFE_TO_PIN = (Number, str, tuple, frozenset, type(None), Enum, ModuleType)
_LEFT_ALONE = ("__init_subclass__", "__class_getitem__", "__new__", "__del__", "__annotate_func__")


def write_warning(what: str) -> str:
    return (
        f"{what} has no effect, as a method is traced once rather than run for each particle. To "
        "change your game, write p.call(function, *values), which runs after the step; keep a "
        "particle's own values in a Field"
    )


class Globals(dict[str, Any]):
    """A module's variables as a copied function sees them. What it assigns stays in here."""

    def __init__(self, rebinder: Rebinder, real: dict[str, Any]) -> None:
        super().__init__({name: real[name] for name in _MODULE_FACTS if name in real})
        self["__builtins__"] = rebinder.builtins
        self.real, self.trace = real, rebinder.trace

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.real

    def get(self, name: str, default: Any = None) -> Any:
        if name.startswith("__"):
            return super().get(name, default)
        try:
            return self[name]
        except KeyError:
            return default

    def __missing__(self, name: str) -> Any:
        self.real[name]  # a KeyError sends Python on to the built-in names
        return self.trace.wrap(self.trace.recipes.call(operator.getitem, self.real, name))


class Rebinder:
    """Makes the copies for one trace."""

    def __init__(self, trace: Wrapper) -> None:
        self.trace = trace
        self.builtins = vars(builtins) | DISGUISES
        self.builtins |= {"super": self._super, "__import__": self._import}
        self.builtins |= {"open": self._watched(open), "input": self._watched(input)}
        self._twins: dict[type, type] = {}
        self.begin_path()

    def begin_path(self) -> None:
        self._codes: set[CodeType] = set()  # of the functions that have run
        self._globals: dict[int, Globals] = {}
        self._cells: dict[int, CellType] = {}  # by the id of the real one
        self.cell_origins: dict[int, Read] = {}  # by the id of the copy

    # Functions

    def call(self, read: Read, arguments: Any, keywords: Any) -> Any:
        """Run a copy of the Python function that a read gives."""
        trace, recipes = self.trace, self.trace.recipes
        function: FunctionType = trace.value(read)
        if is_motes(function.__globals__.get("__name__")):
            return function(*arguments, **keywords)
        code = trace.pin(recipes.call(getattr, read, "__code__"))
        trace.pin(recipes.call(getattr, read, "__globals__"))
        self._codes.add(code)
        if (names := self._globals.get(id(function.__globals__))) is None:
            names = self._globals[id(function.__globals__)] = Globals(self, function.__globals__)
        cells = [self._cell(read, index, name) for index, name in enumerate(code.co_freevars)]
        twin = FunctionType(code, names, function.__name__, None, tuple(cells))
        if defaults := function.__defaults__:
            unused = max(len(arguments) - (code.co_argcount - len(defaults)), 0)
            source = recipes.call(getattr, read, "__defaults__")
            items = [recipes.call(operator.getitem, source, i) for i in range(len(defaults))]
            twin.__defaults__ = tuple(map(trace.wrap, items[unused:]))
        if function.__kwdefaults__:
            source = recipes.call(getattr, read, "__kwdefaults__")
            twin.__kwdefaults__ = dict(trace.items_of(recipes.call(dict.items, source)))
        held, assigned = list(map(_contents, cells)), set(names)
        result = twin(*arguments, **keywords)
        changed = names.keys() - assigned
        changed |= {
            name
            for name, cell, before in zip(code.co_freevars, cells, held, strict=True)
            if _contents(cell) is not before
        }
        for name in changed:
            if (place := place_of_store(code, name)) is not None:
                trace.caution(write_warning(f"assigning to {name}"), place)
        if not is_library(function.__module__):
            lint(trace, code)
        return result

    def _cell(self, function: Read, index: int, name: str) -> CellType:
        trace = self.trace
        read = trace.recipes.call(_cell_of, function, index)
        real: CellType = trace.value(read)
        if name == "__class__" or _contents(real) is _EMPTY:
            return real
        if (cell := self._cells.get(id(real))) is None:
            contents = trace.recipes.call(getattr, read, "cell_contents")
            cell = self._cells[id(real)] = CellType(trace.wrap(contents))
            self.cell_origins[id(cell)] = read
        return cell

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *given, **named: self.trace.wrap_constant(function)(*given, **named)

    def _import(self, *arguments: Any, **keywords: Any) -> Any:
        return self.trace.wrap_constant(__import__(*arguments, **keywords))

    def _super(self, *arguments: Any) -> Any:
        if not arguments:
            caller = sys._getframe(1)
            names = caller.f_locals
            arguments = names["__class__"], names[caller.f_code.co_varnames[0]]
        return _Super(self, real_class(arguments[0]), arguments[1])

    # Classes

    def adopt(self, instance: Any) -> Any:
        """Have an object of this trace's own run copies of its methods."""
        is_theirs = isinstance(instance, Declared) and not is_motes(type(instance).__module__)
        if is_theirs and OF_THE_USER not in vars(type(instance)):
            object.__setattr__(instance, "__class__", self.twin_of(type(instance)))
        return instance

    def guard_methods_of(self, enumeration: type) -> None:
        """A member of an `Enum` must be itself, so its methods run as they are, and see the real
        variables. Each of those must then stay the same."""
        trace, call = self.trace, self.trace.recipes.call
        used = {name for code in self._codes for name in names_in(code)}
        members = {n: m for base in enumeration.__mro__ for n, m in vars(base).items() if n in used}
        methods = [getattr(m, "fget", getattr(m, "__func__", m)) for m in members.values()]
        theirs = [m for m in methods if type(m) is FunctionType and not is_library(m.__module__)]
        for function in functions_named(theirs):
            for name, home in variables_of(function).items():
                if isinstance(home, CellType):
                    value = trace.pin(call(getattr, home, "cell_contents"))
                elif name in home:
                    value = trace.pin(call(operator.getitem, home, name))
                else:
                    continue
                if not (callable(value) or isinstance(value, _SAFE_TO_PIN)):
                    trace.caution(
                        f"what a method of an Enum reads from {name} cannot be followed, and keeps "
                        "the value that it has now. Make it a function that takes the member",
                        (function.__code__.co_filename, function.__code__.co_firstlineno),
                    )

    def twin_of(self, cls: type) -> type:
        """A subclass whose methods are copies, and whose class attributes are followed."""
        if (twin := self._twins.get(cls)) is None:
            self.trace.handed_out = True
            members = self._members_for(cls)
            members |= {"__slots__": (), "__module__": cls.__module__, OF_THE_USER: cls}
            members["__class__"] = property(lambda instance: _class_seen_by_caller(instance, cls))
            members.setdefault("__hash__", cls.__hash__)
            twin = self._twins[cls] = type.__new__(type(cls), cls.__name__, (_Quiet, cls), members)
        return twin

    def _members_for(self, cls: type) -> dict[str, Any]:
        members: dict[str, Any] = {}
        hidden = set(_LEFT_ALONE)
        for base in cls.__mro__[:-1]:
            if not is_motes(base.__module__):
                for name in vars(base).keys() - hidden:
                    if (member := self._member(cls, name, vars(base)[name])) is not None:
                        members[name] = member
            hidden.update(vars(base))
        return members

    def _member(self, cls: type, name: str, member: Any) -> Any:
        """What the twin has in a member's place, or None to inherit it."""
        trace = self.trace
        if isinstance(member, Param) and issubclass(member.type, Declared):
            return property(lambda instance: self.adopt(member.__get__(instance)))
        read = trace.recipes.call(getattr, cls, name)
        if isinstance(member, FunctionType):

            def method(*arguments: Any, **keywords: Any) -> Any:
                return self.call(read, arguments, keywords)

            method.__name__ = name
            return method
        if isinstance(member, property) and isinstance(member.fget, FunctionType):
            getter = trace.recipes.constant(member.fget)
            return member.getter(lambda instance: self.call(getter, (instance,), {}))
        is_data = not hasattr(type(member), "__get__") and not _is_machinery(cls, name)
        if is_data or isinstance(member, staticmethod | classmethod):
            return _ClassAttribute(lambda: trace.wrap(read))
        return None


class _Quiet:
    """Keeps a twin from being announced to the user's `__init_subclass__`."""

    def __init_subclass__(cls, **options: Any) -> None:
        pass


class _ClassAttribute:
    """A class attribute that is looked up at each use."""

    def __init__(self, look_up: Callable[[], Any]) -> None:
        self._look_up = look_up

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self._look_up()


class _Super:
    """What `super()` gives: the next class's members, as copies."""

    def __init__(self, rebinder: Rebinder, cls: type, instance: Any) -> None:
        self.parts = rebinder, cls, instance

    def __getattribute__(self, name: str) -> Any:
        rebinder, cls, instance = object.__getattribute__(self, "parts")
        trace = rebinder.trace
        real = original_of(instance).value if is_stand_in(instance) else instance
        order = (real if isinstance(real, type) else type(real)).__mro__
        members = (vars(base)[name] for base in order[order.index(cls) + 1 :] if name in vars(base))
        member = next(members, None)

        def bound(function: Any) -> Any:
            read = trace.recipes.constant(function)
            return MethodType(lambda *given, **named: rebinder.call(read, given, named), instance)

        if isinstance(member, FunctionType):
            return bound(member)
        if isinstance(member, property) and isinstance(member.fget, FunctionType):
            return bound(member.fget)()
        if is_stand_in(instance):
            return trace.wrap(trace.recipes.call(_inherited, cls, original_of(instance).read, name))
        return getattr(super(cls, instance), name)


_EMPTY = object()


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return _EMPTY


def _class_seen_by_caller(instance: Any, cls: type) -> Any:
    asker = sys._getframe(2).f_globals.get("__name__")
    return cls if is_library(asker) else DISGUISES["type"](instance)


def _cell_of(function: Any, index: int) -> Any:
    return function.__closure__[index]


def _inherited(cls: type, instance: Any, name: str) -> Any:
    return getattr(super(cls, instance), name)


def _is_machinery(cls: type, name: str) -> bool:
    """Whether a class attribute is there for Python or for motes, rather than for the user."""
    if name.startswith(("__", "_abc_")) or (issubclass(cls, tuple) and name.startswith("_")):
        return True
    ours = [base for base in cls.__mro__ if is_motes(base.__module__)]
    return name.startswith("_") and any(name in vars(base) for base in ours)
