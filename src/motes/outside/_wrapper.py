"""From outside values to what a method is handed, and from that back to reads."""

from __future__ import annotations

import copy
import enum
import numbers
import operator
import pickle
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from motes.compiler import Number, Type, is_motes, users_place
from motes.outside._manners import CONTAINERS, is_value
from motes.outside._reads import Read
from motes.outside._recorder import Recorder
from motes.outside._stand_ins import Original, OutsideNumber, is_stand_in, original_of, stand_in_for
from motes.params import Param, Table, Value
from motes.shapes import Targets

_BOOLS = (bool, np.bool_)
_UNCHANGING = (
    *(type(None), type(...), type(NotImplemented), str, bytes, range, slice, frozenset, complex),
    *(enum.Enum, enum.EnumType, np.dtype, Number, Table, Value, Param, Targets),
)
_ROUTINES = (types.FunctionType, types.MethodType, types.BuiltinFunctionType)
_LONGEST_PLAIN_TUPLE = 16

REAL_BUILTINS: dict[int, Any] = {}
"""By the id of what a traced method has under a built-in name, the real thing."""


class NotPlain(Exception):
    """A value differs from particle to particle, or is of a kind that no read can stand for."""


class Wrapper(Recorder):
    """A recorder that hands out stand-ins. What can be done with them is up to `Follower`."""

    handed_out = False  # whether any outside state has been met

    def begin_path(self) -> None:
        super().begin_path()
        self._stand_ins: dict[int, Any] = {}  # one for each object, so that `is` works
        self.enums: set[type] = set()
        self._alike: dict[type, list[Read]] = {}

    def end_path(self) -> None:
        """`is` cannot be watched, so objects that are apart now must stay so."""
        for reads in self._alike.values():
            if len(reads) > 1:
                self.pin(self.recipes.call(_count_distinct, *reads))

    def wrap(self, read: Read, is_own: bool = False) -> Any:
        """What the method gets for a read: a stand-in, or a plain value that is guarded."""
        value, call = self.value(read), self.recipes.call
        kind = type(value)
        if isinstance(value, _UNCHANGING) or _is_fixed_definition(value):
            if isinstance(value, enum.Enum | enum.EnumType):
                self.enums.add(value if isinstance(value, type) else kind)
            return self.pin(read)
        self.handed_out = True
        if kind in _BOOLS:  # settled at once, as nothing can stand in for True
            if not read.is_arithmetic:
                self.pin(call(isinstance, read, _BOOLS))
            self.bools_read.add(users_place())
            return kind(self.test(read))
        if _is_number(value):
            if not read.is_arithmetic:
                self.pin(call(_is_number, read))
            return stand_in_for(Original(self, read, value), is_number=True)  # type: ignore[arg-type]
        if isinstance(value, type | types.ModuleType):
            read = self.recipes.constant(self.pin(read))
        elif not read.is_constant:
            self.pin(call(type, read))
        if _is_plain_tuple(value):
            return tuple.__new__(kind, self.items_of(read))
        return self._stand_in(read, value, is_own)

    def _stand_in(self, read: Read, value: Any, is_own: bool) -> Any:
        if (known := self._stand_ins.get(id(value))) is not None:
            if (first := original_of(known).read) is not read:
                self.pin(self.recipes.call(operator.is_, first, read))
            return known
        if not (is_value(value) or isinstance(value, (type, types.ModuleType, *_ROUTINES))):
            self._alike.setdefault(type(value), []).append(read)
        is_own = is_own and is_value(value) and getattr(value, "base", None) is None  # no view
        stand_in = stand_in_for(Original(self, read, value, is_own))  # type: ignore[arg-type]
        if not is_own:  # whereas a method that makes the same thing twice has two of them
            self._stand_ins[id(value)] = stand_in
        return stand_in

    def wrap_constant(self, value: Any) -> Any:
        return self.wrap(self.recipes.constant(value))

    def items_of(self, read: Read) -> list[Any]:
        """What iterating over it gives. The graph depends on how many there are."""
        call, value = self.recipes.call, self.value(read)
        if type(value) not in (list, np.ndarray) and not isinstance(value, tuple):
            read = call(list, read)
        count = self.pin(call(len, read))
        return [self.wrap(call(operator.getitem, read, index)) for index in range(count)]

    def contents_of(self, original: Original) -> Any:
        """A real container like an outside one, which holds stand-ins."""
        if original.contents is not None:
            return original.contents
        contents = copy.copy(original.value)
        contents.clear()
        if isinstance(contents, dict):
            for key, item in self.items_of(self.recipes.call(dict.items, original.read)):
                contents[key] = item
        elif isinstance(contents, set):
            contents.update(self.items_of(original.read))
        else:
            contents.extend(self.items_of(original.read))
        return contents

    def real(self, value: Any) -> Any:
        """The very thing that a stand-in stands for, on which the graph may now depend."""
        if not is_stand_in(value):
            return value
        original = original_of(value)
        if isinstance(original.value, CONTAINERS):
            return self.contents_of(original)
        if type(value) is not OutsideNumber and is_value(original.value):
            self.pin(self.recipes.call(pickle.dumps, original.read))
            return copy.copy(original.value)
        if isinstance(original.value, _ROUTINES):  # a bound method is a new object each time
            return original.value
        return self.pin(original.read)

    def read_of(self, value: Any) -> Read:
        """A read that gives what the method has in hand. Raises `NotPlain` if there is none."""
        recipes, kind = self.recipes, type(value)
        if is_stand_in(value):
            original = original_of(value)
            return original.read if original.contents is None else self.read_of(original.contents)
        if isinstance(value, Number):
            raise NotPlain
        if isinstance(value, tuple):
            return recipes.call(_tuple_of, kind, *map(self.read_of, value))
        if kind in (list, set):
            return recipes.call(_filled, kind, *map(self.read_of, value))
        if kind is dict:
            return recipes.call(_filled, dict, *map(self.read_of, value.items()))
        if kind is slice:
            return recipes.call(slice, *map(self.read_of, (value.start, value.stop, value.step)))
        if isinstance(value, (*_UNCHANGING, *_BOOLS, numbers.Number, type)):
            return recipes.constant(REAL_BUILTINS.get(id(value), value))
        if is_value(value):  # an array or a vector of the method's own, as it is now
            return recipes.constant(copy.copy(value), key=pickle.dumps(value))
        if isinstance(value, types.BuiltinFunctionType) and type(value.__self__) is type(types):
            return recipes.constant(value)
        raise NotPlain

    def call_of(self, function: Read, arguments: Any, keywords: Any, arithmetic: bool) -> Read:
        """A read that calls a function. Raises `NotPlain` if an argument has no read."""
        operands = [self.read_of(argument) for argument in arguments]
        if keywords:
            operands = [function, self.read_of(keywords), *operands]
            return self.recipes.call(_with_keywords, *operands, arithmetic=arithmetic)
        return self.recipes.call(operator.call, function, *operands, arithmetic=arithmetic)

    def compute(self, function: Callable[..., Any], *operands: Any) -> Any:
        """Arithmetic on plain numbers, to be done again at each step."""
        return self.wrap(self.recipes.call(function, *map(self.read_of, operands), arithmetic=True))

    def number_as_input(self, read: Read, type: Type) -> Any:
        return self.as_input(self.recipes.call(bool, read) if type == "bool" else read, type)


def _is_number(value: Any) -> bool:
    if value.__class__ is float or value.__class__ is int:
        return True
    return isinstance(value, numbers.Real) and not isinstance(value, bool | enum.Enum)


def _is_fixed_definition(value: Any) -> bool:
    """Whether it is a class or a function that needs no watching, and that has to be itself."""
    if isinstance(value, type):
        if issubclass(value, BaseException | np.generic):
            return True
        return value.__module__ == "builtins" or is_motes(value.__module__)
    if isinstance(value, types.FunctionType):
        return is_motes(value.__module__) and not value.__module__.startswith("motes.math")
    return False


def _is_plain_tuple(value: Any) -> bool:
    """A user's own class of tuple may have methods, which must be traced."""
    kind = type(value)
    if kind is not tuple and not (isinstance(value, tuple) and is_motes(kind.__module__)):
        return False
    return len(value) <= _LONGEST_PLAIN_TUPLE


def _count_distinct(*things: object) -> int:
    return len(set(map(id, things)))


def _tuple_of(kind: Any, *items: Any) -> Any:
    return tuple.__new__(kind, items)


def _filled(kind: Any, *items: Any) -> Any:
    return kind(items)


def _with_keywords(function: Callable[..., Any], keywords: dict[str, Any], *arguments: Any) -> Any:
    return function(*arguments, **keywords)
