"""The base of everything that is configured by `Param`s: behaviours, kinds, shapes, settings."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, overload

from motes._spelling import suggest
from motes.compiler import current_visit, located, refuse_in_body
from motes.params._domain import Value, describe
from motes.params._links import Linkable
from motes.params._objects import owners_in, peers_in
from motes.params._packing import Packed, Reading, pack
from motes.params._param import Param, pack_value
from motes.params._table import Table
from motes.params._writers import WORDS, Sink, Writer, writer_for

T = TypeVar("T")

_NO_ITEMS = ()

TOGETHER = 0
"""In a memo, the key of the emitters that are being copied together. Other peers are shared."""
PLAYED_AT = 1
"""In a memo, the key of the world in which the copies are to play, and of the point there."""


class Derived(Generic[T]):
    """A property that is worked out from parameters; see `derived`."""

    def __init__(
        self, compute: Callable[[Any], T], sources: tuple[str, ...], numbers: bool
    ) -> None:
        self.compute, self.sources, self.name = compute, sources, compute.__name__
        self.reads_numbers = numbers

    @overload
    def __get__(self, instance: None, owner: Any = None) -> Self: ...
    @overload
    def __get__(self, instance: Declared, owner: Any = None) -> T: ...
    def __get__(self, instance: Declared | None, owner: Any = None) -> Any:
        if instance is None:
            return self
        if isinstance(instance._values, _Inputs):
            return instance._values[self.name]
        if self.name not in instance._computed:
            instance._computed[self.name] = self.compute(instance)
        return instance._computed[self.name]


def derived(*sources: str, numbers: bool = True) -> Callable[[Callable[[Any], T]], Derived[T]]:
    """A property that is computed in plain Python when the named parameters change.

    Inside a behaviour it reads as a parameter would: floats, bools, vectors and tables are
    inputs; ints, strings and `None` are structure. `numbers=False` promises that it stays the same
    when one plain number replaces another.
    """
    return lambda compute: Derived(compute, sources, numbers)


class Watcher(Protocol):
    """A holder of a `Declared` object, which hears of its changes."""

    def _notice(self, source: Declared, name: str) -> None: ...
    def _sinks_for(self, source: Declared, owner: Declared, name: str) -> list[Sink] | None:
        """Where a number of `owner`, which is `source` or lies within it, must go when it changes.

        None if that would not be enough, so that each change needs a `_notice`.
        """


class Declared:
    """An object whose `Param`s are its arguments, in the order declared, and its attributes."""

    _params: ClassVar[dict[str, Param[Any, Any]]] = {}
    _derived: ClassVar[dict[str, Derived[Any]]] = {}
    _nesting: ClassVar[tuple[str, ...]] = ()  # the parameters that may hold other objects
    _affected: ClassVar[dict[str, tuple[str, ...]]] = {}  # each parameter and what it feeds
    _packed_names: ClassVar[tuple[str, ...]] = ()
    _direct: ClassVar[frozenset[str]] = frozenset()  # nothing derived depends on their numbers
    _validates_numbers: ClassVar[bool] = True  # whether `_validate` may refuse a mere number

    _values: dict[str, Any]
    _computed: dict[str, Any]
    _parts: dict[str, Packed]
    _packed: Packed | None
    _watchers: dict[int, weakref.ref[Watcher]]
    _writers: dict[str, Writer]  # each is good until it is packed, or the holders change

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        params: dict[str, Param[Any, Any]] = {}
        cls._derived = {}
        for base in reversed(cls.__mro__):  # plain mixins may hold declarations too
            for name, attribute in list(vars(base).items()):
                if isinstance(attribute, Derived):
                    cls._derived[name] = attribute
                elif (param := cls._declaration(name, attribute, params.get(name))) is not None:
                    if name in params and params[name]._traits.late and not param._traits.late:
                        del params[name]  # the subclass's own keeps its place among its others
                    params[name] = param
                    if param is not attribute or param.name != name:
                        param._declare(cls, name)
                        if param is not attribute and getattr(cls, name) is attribute:
                            setattr(cls, name, param)
        cls._params = params
        cls._affected = {
            name: (name, *(d.name for d in cls._derived.values() if name in d.sources))
            for name in params
        }
        cls._nesting = tuple(
            name
            for name, param in params.items()
            if issubclass(param.type, Declared | Linkable) or param._traits.nests
        )
        inputs = [name for name, param in params.items() if param._traits.affects == "inputs"]
        cls._packed_names = (*inputs, *cls._derived)
        cls._direct = frozenset(params).difference(
            *(each.sources for each in cls._derived.values() if each.reads_numbers)
        )

    @classmethod
    def _declaration(
        cls, name: str, attribute: Any, inherited: Param[Any, Any] | None
    ) -> Param[Any, Any] | None:
        """The parameter that a class attribute declares, if any."""
        if isinstance(attribute, Param):
            return attribute
        if inherited is not None and not hasattr(attribute, "__get__"):
            is_own = inherited._traits.late and not inherited._accepts(attribute)
            return None if is_own else inherited._with_default(attribute)
        return Param(attribute) if isinstance(attribute, Table | Value) else None

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        values = {name: param.default for name, param in cls._params.items() if not param.required}
        vars(self).update(
            _values=values, _computed={}, _parts={}, _packed=None, _watchers={}, _writers={}
        )
        self._clone_nested({})
        return self

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        kind, params = type(self).__name__, self._params
        positional = [name for name in params if not params[name]._traits.late] if arguments else []
        if len(arguments) > len(positional):
            names = ", ".join(positional)
            raise TypeError(f"{kind} takes at most {len(positional)} arguments: {names}")
        given = dict(zip(positional, arguments, strict=False))
        for name in keywords:
            if name not in params:
                raise TypeError(f"{kind} has no parameter {name!r}{suggest(name, params)}")
            if name in given:
                raise TypeError(f"{kind} got two values for {name!r}")
        for name, value in (given | keywords).items():
            self._values[name] = params[name]._check(value)
        if missing := [name for name in params if name not in self._values]:
            raise TypeError(f"{kind} needs a value for {' and '.join(missing)}")
        self._validate()
        self._watch_nested()

    def _validate(self) -> None:
        """Raise if the parameters, each valid alone, do not go together."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(arguments_of(self))})"

    def __setattr__(self, name: str, value: Any) -> None:
        if (write := self._writers.get(name)) is not None and write(value):
            return
        kind = type(self).__name__
        if isinstance(self._values, _Inputs):
            error = located(
                f"self.{name} cannot be written: {kind} is shared by all its particles. "
                "Keep a per-particle value in a Field, and write it as p.NAME"
            )
            raise row.refuse(error) if (row := current_visit.get()) else error
        if name in self._params:
            self._set(name, value)
        elif isinstance(getattr(type(self), name, None), property):
            super().__setattr__(name, value)
        else:
            raise AttributeError(
                f"{kind} has no parameter {name!r}{suggest(name, self._params)} "
                "(a value to keep on it must be declared as a Param)"
            )

    def _set(self, name: str, value: Any) -> None:
        self._assign(name, self._params[name]._check(value))

    def _assign(self, name: str, value: Any) -> None:
        """Set a checked value; if this object or one that holds it objects, nothing changes."""
        if (write := self._writers.get(name)) is not None and write(value):
            return
        refuse_in_body(f"setting {name}", "Do it from your game's code, or keep it in a Field")
        before = self._values.get(name)
        if (
            value.__class__ is before.__class__
            and (write := self._new_writer(name))
            and write(value)
        ):
            return
        try:
            self._values[name] = value
            self._changed(name)
        except Exception:
            self._values[name] = before
            self._changed(name)
            raise
        if name in self._nesting:
            self._watch_nested()

    def _new_writer(self, name: str) -> Writer | None:
        values = self._values
        if name not in self._direct or len(values) < len(self._params):
            return None
        is_whole = values[name].__class__ is int and name not in self._packed_names  # or structure
        if not (is_whole or values[name].__class__ in WORDS):
            return None
        self._forget(name)
        if (sinks := self._sinks_above(self, name)) is None:
            return None
        write = writer_for(self._params[name], values, sinks)
        if self._validates_numbers and type(self)._validate is not Declared._validate:
            write = partial(self._write_validly, name, write)
        self._writers[name] = write
        return write

    def _write_validly(self, name: str, write: Writer, value: Any) -> bool:
        before = self._values[name]
        if not write(value):
            return False
        try:
            self._validate()
        except Exception:
            write(before)
            raise
        return True

    def _sinks_above(self, owner: Declared, name: str) -> list[Sink] | None:
        sinks = []
        for watcher in self._live_watchers():
            if (found := watcher._sinks_for(self, owner, name)) is None:
                return None
            sinks += found
        return sinks

    def _sinks_for(self, source: Declared, owner: Declared, name: str) -> list[Sink] | None:
        holders = {holder for holder, nested in self._nested() if nested is source}
        if not holders <= self._direct:
            return None
        for holder in holders:
            self._forget(holder)
        return self._sinks_above(owner, name) if holders else []

    def _live_watchers(self) -> list[Watcher]:
        watchers = [reference() for reference in list(self._watchers.values())]
        return [watcher for watcher in watchers if watcher is not None]

    def _forget(self, name: str) -> None:
        """Drop whatever was worked out from a parameter."""
        self._writers.pop(name, None)
        for entry in self._affected[name]:
            self._computed.pop(entry, None)
            if self._parts.pop(entry, None) is not None:
                vars(self)["_packed"] = None

    def _changed(self, name: str) -> None:
        self._forget(name)
        if len(self._values) == len(self._params):  # else a user's __init__ is still at work
            self._validate()
        for watcher in self._live_watchers():
            watcher._notice(self, name)

    def _notice(self, source: Declared, name: str) -> None:
        for holder, nested in self._nested():
            if nested is source:
                self._changed(holder)

    def _watch(self, watcher: Watcher) -> None:
        watchers = self._watchers
        if len(watchers) >= 64 and len(watchers).bit_count() == 1:
            for key in [key for key, reference in watchers.items() if reference() is None]:
                del watchers[key]
        watchers[id(watcher)] = weakref.ref(watcher)

    def _nested(self) -> Iterator[tuple[str, Declared]]:
        """The objects held directly, each with its parameter's name. Emitters are not included."""
        for name in self._nesting:
            value = self._values.get(name)
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Declared):
                    yield name, item

    def _watch_nested(self) -> None:
        for _, nested in self._nested():
            nested._watch(self)
            nested._drop_writers()  # which know only of its earlier holders

    def _drop_writers(self) -> None:
        self._writers.clear()
        for _, nested in self._nested():
            nested._drop_writers()

    def _to_freeze(self) -> dict[str, Any] | None:
        """The values that would make it again; None if it is tied to the running game."""
        return changed_values(self)

    def _as_packed(self, name: str) -> Any:
        """A parameter's value, as kernels are to have it."""
        return self._values[name]

    def _part(self, name: str) -> Packed:
        if name not in self._parts:
            param = self._params.get(name)
            self._writers.pop(name, None)
            self._parts[name] = (
                param._pack(self._as_packed(name)) if param else pack_value(getattr(self, name))
            )
        return self._parts[name]

    def _pack(self) -> Packed:
        if (packed := self._packed) is None:
            known = self._parts
            parts = [known.get(name) or self._part(name) for name in self._packed_names]
            packed = vars(self)["_packed"] = pack(_read_declared, type(self), parts=parts)
        return packed

    def _clone(self, memo: dict[int, Any]) -> Self:
        """A deep copy, in which what was shared (by `memo`) is still shared."""
        twin: Self | None = memo.get(id(self))
        if twin is None:
            twin = memo[id(self)] = object.__new__(type(self))
            state = vars(twin)
            state["_values"], state["_computed"] = self._values.copy(), self._computed.copy()
            state["_parts"], state["_packed"] = self._parts.copy(), self._packed
            state["_watchers"], state["_writers"] = {}, {}
            twin._clone_nested(memo)
        return twin

    def _clone_nested(self, memo: dict[int, Any]) -> None:
        values = self._values
        for name in self._nesting:
            if (value := values.get(name)) is None or value is _NO_ITEMS:
                continue
            if self._params[name]._traits.peers:
                together = memo.get(TOGETHER, ())
                values[name] = tuple(p._clone(memo) if p in together else p for p in value)
            elif value.__class__ is tuple:
                values[name] = tuple([self._adopt(item, memo) for item in value])
            else:
                values[name] = self._adopt(value, memo)
            if (part := self._parts.get(name)) and (
                part.links or (part.tables and (peers_in(part) or owners_in(part)))
            ):
                del self._parts[name]
                vars(self)["_packed"] = None

    def _adopt(self, value: Any, memo: dict[int, Any]) -> Any:
        if isinstance(value, Declared):
            value = value._clone(memo)
            value._watch(self)
        elif isinstance(value, Linkable):
            value = value._clone(memo)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_values, (self._values,)

    @classmethod
    def _from_values(cls, values: dict[str, Any]) -> Self:
        self = cls.__new__(cls)
        self._values.update(values)
        self._watch_nested()
        return self

    def __copy__(self) -> Self:
        return self._clone({})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self._clone(memo)


def changed_values(owner: Declared) -> dict[str, Any]:
    """The values that differ from their defaults."""
    values = {name: owner._values[name] for name in owner._params}
    return {
        name: value
        for name, value in values.items()
        if (param := owner._params[name]).required
        or type(value) is not type(param.default)
        or (
            repr(value) != repr(param.default)
            if isinstance(value, Declared)
            else value != param.default
        )
    }


def arguments_of(owner: Declared) -> list[str]:
    """The keywords that would make it again, as Python source."""
    return [f"{name}={describe(value)}" for name, value in changed_values(owner).items()]


class _Inputs(dict[str, Any]):
    """The parameters as a kernel sees them, read afresh at each use."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.adjustments: dict[str, Callable[[Any], Any]] = {}

    def __missing__(self, name: str) -> Any:
        names = self._reading.detail._packed_names
        if name not in names:
            raise located(f"{name} only affects drawing, and cannot be read inside a behaviour")
        value = self._reading.part(names.index(name), name)
        return self.adjustments[name](value) if name in self.adjustments else value


def adjust(stand_in: Declared, name: str, function: Callable[[Any], Any]) -> None:
    """In a kernel, have a parameter read as what a function makes of its value."""
    assert isinstance(stand_in._values, _Inputs)
    stand_in._values.adjustments[name] = function


def _read_declared(reading: Reading) -> Declared:
    """A real instance, so that `super()` and helper methods work, whose parameters are inputs."""
    stand_in: Declared = object.__new__(reading.detail)
    vars(stand_in).update(_values=_Inputs(reading), _writers={})
    return stand_in
