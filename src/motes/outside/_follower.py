"""What it means to read from a stand-in, to compute with it, to change it and to call it."""

from __future__ import annotations

import contextlib
import copy
import functools
import operator
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from motes.compiler import RANDOM, TraceError, Visit, is_library, is_motes, located, map_leaves
from motes.outside._builtins import DISGUISES
from motes.outside._manners import CONTAINERS, Manner, is_value, manner_of, name_of, receiver_of
from motes.outside._reads import PACKED, Read
from motes.outside._rebinding import Rebinder, write_warning
from motes.outside._stand_ins import (
    CONVERSIONS,
    IN_PLACE,
    OPERATORS,
    REFLECTED,
    Original,
    OutsideNumber,
    is_stand_in,
    original_of,
)
from motes.outside._wrapper import NotPlain, Wrapper
from motes.params import Declared, Linkable, held_object

_LOOKUPS = {"__getitem__": operator.getitem, "__contains__": operator.contains}
_CHANGES = ("__setitem__", "__delitem__", *IN_PLACE)
_ARRAY_PROTOCOL = ("__array_struct__", "__array_interface__", "__array__")
_MISSING = object()


class Abandoned(Exception):
    """A rehearsal has come to a call that it must not make."""


class Follower(Wrapper):
    """The tracer for emitters that have code of the user's."""

    @functools.cached_property
    def rebinder(self) -> Rebinder:
        return Rebinder(self)

    def begin_path(self) -> None:
        super().begin_path()
        self.rebinder.begin_path()
        self._spares: dict[int, Any] = {}  # copies of random generators

    def end_path(self) -> None:
        super().end_path()
        for kind in list(self.enums):
            self.rebinder.guard_methods_of(kind)

    def outside_object(self, table: int) -> Any:
        return self.wrap(self.recipes.call(held_object, PACKED, table - self.first_table))

    # Attributes

    def attribute(self, stand_in: Any, name: str) -> Any:
        original = original_of(stand_in)
        if name == "__class__":  # a class of stand-in would mislead `isinstance` in a library
            asker = sys._getframe(2).f_globals.get("__name__")
            return type(original.value) if is_library(asker) else DISGUISES["type"](stand_in)
        if name in original.written:
            return original.written[name]
        if original.contents is not None:
            return getattr(original.contents, name)
        if name in _ARRAY_PROTOCOL:
            if type(stand_in) is OutsideNumber and name == "__array__":
                return lambda *given, **named: np.array(self.real(stand_in), *given, **named)
            if not isinstance(original.value, np.ndarray) or name != "__array__":
                raise AttributeError(name)
            return self.real(stand_in).__array__
        member = _class_member(original.value, name)
        read = self.recipes.call(getattr, original.read, name)
        result = self.wrap(read)
        if isinstance(member, types.MethodDescriptorType):
            original_of(result).receiver = stand_in
        elif isinstance(member, property) and not is_library(member.fget.__module__):
            self._check_steady(original.value, name, self.value(read))
        return result

    def _check_steady(self, owner: Any, name: str, first: Any) -> None:
        """Reading a property for a second time must make no difference."""
        before = dict(getattr(owner, "__dict__", {}))
        second = getattr(owner, name)
        after = getattr(owner, "__dict__", {})
        replaced = [
            (was, after.get(key)) for key, was in before.items() if was is not after.get(key)
        ]
        if is_value(first) and repr(first) != repr(second):
            self.caution(
                f"the property {name} differs each time, but is read only once in a step, for all "
                "particles. Use p.random() for random numbers, and p.time or p.age for time"
            )
        elif any(is_value(was) and repr(was) != repr(now) for was, now in replaced):
            self.caution(
                f"the property {name} changes its object, but is read only once in a step, for "
                "all particles. To change your game, write p.call(function, *values)"
            )

    def assign(self, stand_in: Any, name: str, value: Any) -> None:
        original = original_of(stand_in)
        if isinstance(original.value, Declared | Linkable):
            setattr(original.value, name, value)  # which is refused, with its own advice
        if is_value(original.value):
            with contextlib.suppress(NotPlain):
                self._change(original, "__setattr__", (name, value), {}, f"setting {name}")
                return
        if not original.is_own:
            self.caution(write_warning(f"setting {name}"))
        original.written[name] = value

    # Operators

    def special(self, stand_in: Any, name: str, arguments: Any, keywords: Any) -> Any:
        """A special method, such as `__add__`, has been called on a stand-in."""
        original = original_of(stand_in)
        if original.contents is not None:
            return getattr(original.contents, name)(*arguments)
        match name:
            case "__call__":
                return self._call(original, arguments, keywords)
            case "__bool__":
                return self.test(original.read)
            case "__array_ufunc__":
                return self._call_pure(self.recipes.constant(arguments[0]), arguments[1:], keywords)
            case "__iter__" if isinstance(original.value, Iterator):
                return stand_in
            case "__iter__":
                return iter(self.items_of(original.read))
            case "__reversed__":
                return reversed(self.items_of(original.read))
        if name in CONVERSIONS:
            reads = map(self.read_of, (stand_in, *arguments))
            return self.pin(self.recipes.call(CONVERSIONS[name], *reads))
        if name in _CHANGES and is_value(original.value):
            result = self._change_or_refuse(original, name, arguments, {}, "changing this")
            return stand_in if name in IN_PLACE and result is not NotImplemented else result
        function: Any = OPERATORS.get(name) or REFLECTED.get(name) or _LOOKUPS.get(name)
        if function is not None:
            with contextlib.suppress(NotPlain):
                operands = (*arguments, stand_in) if name in REFLECTED else (stand_in, *arguments)
                read = self.recipes.call(function, *map(self.read_of, operands))
                return self.wrap(read, is_own=name not in _LOOKUPS or type(arguments[0]) is slice)
        member = _class_member(original.value, name)
        if isinstance(member, types.FunctionType):
            return self.rebinder.call(self.recipes.constant(member), (stand_in, *arguments), {})
        method = getattr(self.real(stand_in), name)
        if function is None:
            return self._call_unknown(method, arguments, {})
        return self._call_plainly(method, arguments, {})

    # Changes, which are made to a copy

    def _change_or_refuse(
        self, original: Original, name: str, arguments: Any, keywords: Any, what: str
    ) -> Any:
        try:
            return self._change(original, name, arguments, keywords, what)
        except NotPlain:
            return self._call_plainly(getattr(copy.copy(original.value), name), arguments, keywords)

    def _change(
        self, original: Original, name: str, arguments: Any, keywords: Any, what: str
    ) -> Any:
        if not original.is_own:
            self.caution(write_warning(what))
        elif isinstance(original.value, np.ndarray) and self._has_view(original.value):
            self.caution(
                "a slice that was taken of this array will not see the change. Take the slice "
                "afterwards"
            )
        if isinstance(original.value, CONTAINERS):
            original.contents = self.contents_of(original)
            return getattr(original.contents, name)(*arguments, **keywords)
        given = self.read_of(tuple(arguments)), self.read_of(keywords)
        original.read = self.recipes.call(_changed_copy, original.read, name, *given)
        original.value = self.value(original.read)
        return None

    def _has_view(self, array: object) -> bool:
        values = (original_of(each).value for each in self._stand_ins.values())
        return any(isinstance(value, np.ndarray) and value.base is array for value in values)

    # Calls

    def _call_method(self, stand_in: Any, name: str, arguments: Any, keywords: Any) -> Any:
        """A method of a list, an array, a vector or the like."""
        original = original_of(stand_in)
        if original.contents is not None:
            return getattr(original.contents, name)(*arguments, **keywords)
        if manner_of(getattr(original.value, name)) is Manner.CHANGES_SELF:
            return self._change_or_refuse(original, name, arguments, keywords, f"{name}()")
        try:
            method = self.recipes.call(getattr, original.read, name)
            read = self.call_of(method, arguments, keywords, arithmetic=False)
        except NotPlain:
            return self._call_plainly(getattr(self.real(stand_in), name), arguments, keywords)
        return self.wrap(read, is_own=name != "get")

    def _call(self, original: Original, arguments: Any, keywords: Any) -> Any:
        function, read, call = original.value, original.read, self.recipes.call
        if isinstance(function, functools.partial):
            parts = [self.wrap(call(getattr, read, name)) for name in ("func", "args", "keywords")]
            return parts[0](*parts[1], *arguments, **{**parts[2], **keywords})
        if isinstance(function, type) and not is_library(function.__module__):
            return self.rebinder.twin_of(function)(*arguments, **keywords)
        if isinstance(member := _class_member(function, "__call__"), types.FunctionType):
            given = (self.wrap(read), *arguments)
            return self.rebinder.call(self.recipes.constant(member), given, keywords)
        manner, receiver = manner_of(function), receiver_of(function)
        if manner is Manner.PYTHON:
            return self._call_python(original, arguments, keywords)
        if is_value(receiver) and manner in (Manner.PURE, Manner.CHANGES_SELF):
            owner = original.receiver
            if owner is None:
                owner = self.wrap(call(getattr, read, "__self__"))
            if is_stand_in(owner):
                return self._call_method(owner, name_of(function), arguments, keywords)
        if receiver is None:
            read = self.recipes.constant(self.pin(read))
        match manner:
            case Manner.PURE | Manner.GETTER:
                return self._call_pure(read, arguments, keywords, manner is Manner.GETTER)
            case Manner.TRANSPARENT:
                return self._call_plainly(function, arguments, keywords)
            case Manner.RANDOM:
                return self._draw(original, arguments, keywords)
            case Manner.EFFECT | Manner.CHANGES_SELF:
                return self.caution(write_warning(f"{name_of(function)}()"))
        return self._call_unknown(function, arguments, keywords)

    def _call_python(self, original: Original, arguments: Any, keywords: Any) -> Any:
        function, read, call = original.value, original.read, self.recipes.call
        if not isinstance(function, types.MethodType):
            return self.rebinder.call(read, arguments, keywords)
        receiver = self.wrap(call(getattr, read, "__self__"))
        if is_motes(function.__module__) and not isinstance(function.__self__, Declared):
            method = getattr(self.real(receiver), function.__name__)
            try:
                self.read_of(tuple(arguments))
            except NotPlain:  # so it is meant for behaviours
                return method(*arguments, **keywords)
            return self._call_unknown(method, arguments, keywords)
        inner = call(getattr, read, "__func__")
        return self.rebinder.call(inner, (receiver, *arguments), keywords)

    def _call_pure(self, read: Read, arguments: Any, keywords: Any, looks: bool = False) -> Any:
        function, out = self.value(read), keywords.get("out")
        if out is not None:  # as `mine += theirs` does with arrays
            if _has_stand_ins(out):
                self.caution(write_warning("writing to out"))
            keywords = keywords | {"out": map_leaves(self.real, out)}
            return function(*map(self.real, arguments), **keywords)
        try:
            on_numbers = all(type(a) in (OutsideNumber, int, float) for a in arguments)
            on_numbers &= str(getattr(function, "__module__", "")).startswith(("math", "motes"))
            called = self.call_of(read, arguments, keywords, on_numbers)
        except NotPlain:
            if looks:
                return self._call_unknown(function, arguments, keywords)
            return self._call_plainly(function, arguments, keywords)
        if not looks and read.is_constant and not _has_stand_ins((arguments, keywords)):
            return function(*arguments, **keywords)
        return self.wrap(called, is_own=not looks and function is not np.asarray)

    def _call_plainly(self, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
        """Stand-ins among the arguments guard whatever is taken from them."""
        owner = function if receiver_of(function) is None else type(receiver_of(function))
        try:
            return function(*arguments, **keywords)
        finally:  # pygame may catch the error, and raise one of its own
            if isinstance(self.error, TraceError) and "pygame" in str(owner.__module__):
                self.error = None
                self.fail(
                    f"pygame cannot take a particle's values, in {name_of(function)}. Use "
                    "motes.Vec2, as in Vec2(*player.position) - p.position, and motes' shapes or "
                    "comparisons, as in rect.left <= p.x < rect.right"
                )

    def _call_unknown(self, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
        self.caution(
            f"{name_of(function)}() cannot be followed: it is called only while the method is "
            "traced, and not at each step or for each particle. For what it gives, call it in "
            "your game loop and keep the result in a variable (for time, use p.time); for what it "
            "does, write p.call(function, *values)",
        )
        if self.is_rehearsal:
            raise self.refuse(Abandoned())
        real = [original_of(a).value if is_stand_in(a) else a for a in arguments]
        return self._call_plainly(function, real, keywords)

    def _draw(self, original: Original, arguments: Any, keywords: Any) -> Any:
        """A random number, from a copy: so every path gets it, and the game misses none."""
        generator = receiver_of(original.value)
        holder = original.read.operands[0] if original.read.function is getattr else None
        if holder is None or not self._is_attribute_of_instance(holder):
            raise self.refuse(located(RANDOM))
        self.caution(RANDOM)
        spare = self._spares.setdefault(id(generator), copy.deepcopy(generator))
        return getattr(spare, name_of(original.value))(*arguments, **keywords)

    def _is_attribute_of_instance(self, read: Read) -> bool:
        if read.function is held_object:
            return True
        if not read.operands:
            return False
        holder = self.value(read.operands[0])
        is_variable = read.operands[0].is_constant or isinstance(holder, types.CellType)
        return not is_variable


def adopt(visit: Visit, behaviors: Iterable[Any]) -> None:
    """Have what a visit's behaviours read from outside be followed, if this is such a trace."""
    if isinstance(visit, Follower):
        for behavior in behaviors:
            visit.rebinder.adopt(behavior)


def real_object(value: Any) -> Any:
    """An argument that motes needs itself, such as an emitter, rather than a stand-in for it."""
    if not is_stand_in(value):
        return value
    keeper = original_of(value).keeper
    assert isinstance(keeper, Follower)
    return keeper.real(value)


def _class_member(value: Any, name: str) -> Any:
    for base in type(value).__mro__:
        if (member := vars(base).get(name, _MISSING)) is not _MISSING:
            return member
    return None


def _has_stand_ins(value: Any) -> bool:
    if is_stand_in(value):
        return True
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, tuple | list | set) and any(map(_has_stand_ins, value))


def _changed_copy(value: Any, name: str, arguments: Any, keywords: Any) -> Any:
    changed = copy.copy(value)
    getattr(changed, name)(*arguments, **keywords)
    return changed
