"""The numbers that a behaviour computes with: traced ones, and 32-bit scalars for debugging.

Both share one set of operators, which settles types and leaves the arithmetic to `apply`.
"""

from __future__ import annotations

import enum
import numbers
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from motes.compiler._errors import is_users_operation, located
from motes.compiler._followed import FollowedNumber, as_traced
from motes.compiler._graph import Node
from motes.compiler._operations import OPERATIONS, RESULT_TYPES, Type, narrow

if TYPE_CHECKING:
    from motes.compiler._tracer import Tracer

_PLAIN_TYPES: dict[type, Type] = {float: "float", int: "int", bool: "bool", np.bool_: "bool"}
_class_of = type  # here `type` often names a type in the graph


def type_of(value: Any) -> Type | None:
    """The type that a value has in a graph, or None if it is not a number."""
    if known := _PLAIN_TYPES.get(type(value)):
        return known
    if isinstance(value, Number):
        return value._type
    if isinstance(value, numbers.Real):
        return "int" if isinstance(value, numbers.Integral) else "float"
    return None


def common_type(*values: Any) -> Type:
    widest: Type = "bool"
    for value in values:
        type = value._type if _class_of(value) is Traced else type_of(value)
        if type is None:
            raise TypeError(f"expected a number, not {value!r}")
        if widest != "float" and type != "bool":
            widest = type
    return widest


def apply(op: str, type: Type, *operands: Any) -> Any:
    """Do one operation on operands that are converted to `type` first."""
    first = operands[0]
    if _class_of(first) is Traced and op != "select":
        tracer = first._tracer
        nodes = [_node_as(type, operand, tracer) for operand in operands]
        return Traced(tracer, tracer.builder.apply(op, *nodes))
    converted = [convert(operand, type) for operand in operands]
    if op == "select":
        converted[0] = convert(operands[0], "bool")
    return _apply(op, type, converted)


def _node_as(type: Type, value: Any, tracer: Tracer) -> Node:
    """The node of `convert(value, type)`. The usual cases make nothing on the way."""
    kind = _class_of(value)
    if kind is Traced and value._type == type:
        return tracer.node_of(value)
    if kind is int or (kind is float and type == "float"):
        return tracer.builder.constant(value, type)
    return tracer.node_of(convert(value, type))


def _apply(op: str, type: Type, operands: list[Any]) -> Any:
    for operand in operands:
        if isinstance(operand, Traced):
            tracer = operand._tracer
            return Traced(tracer, tracer.builder.apply(op, *map(tracer.node_of, operands)))
    result = OPERATIONS[op](*[operand._plain for operand in operands])
    return scalar(result, RESULT_TYPES.get(op, type))


def convert(value: Any, type: Type) -> Any:
    """A `Number` of the given type. Floats become ints by truncation, saturating; NaN gives 0."""
    if isinstance(value, Number):
        source = value._type
    else:
        source = _PLAIN_TYPES.get(_class_of(value)) or common_type(value)
        if isinstance(value, FollowedNumber):
            truncates = (source, type) == ("float", "int")
            return convert(as_traced(value, "float" if truncates else type), type)
        if (source, type) != ("float", "int"):
            return scalar(value, type)
        value = scalar(value, source)
    if source == type:
        return value
    if type == "bool":
        return value != 0
    if source == "bool":
        return _apply("select", type, [value, scalar(1, type), scalar(0, type)])
    return _apply("to_float" if type == "float" else "truncate", source, [value])


def select(condition: Any, a: Any, b: Any) -> Any:
    """`a` where the condition holds, else `b`; tuples such as `Vec2` go element by element."""
    if isinstance(a, tuple) or isinstance(b, tuple):
        return map_leaves(lambda x, y: select(condition, x, y), a, b)
    if a is b and type_of(a) is None:
        return a
    type = common_type(a, b)
    if _class_of(condition) is Traced:
        tracer = condition._tracer
        test = _node_as("bool", condition, tracer)
        sides = _node_as(type, a, tracer), _node_as(type, b, tracer)
        return Traced(tracer, tracer.builder.apply("select", test, *sides))
    return _apply("select", type, [convert(condition, "bool"), convert(a, type), convert(b, type)])


def map_leaves(function: Callable[..., Any], *trees: Any) -> Any:
    """Apply a function to matching leaves of nested tuples, keeping their classes."""
    for tree in trees:
        if isinstance(tree, tuple):
            break
    else:
        return function(*trees)
    kind: Any = tuple
    for other in trees:
        if not isinstance(other, tuple) or len(other) != len(tree):
            shown = ", ".join(map(repr, trees))
            raise TypeError(f"these values must have the same shape: {shown}")
        if kind is tuple:
            kind = type(other)
    return tuple.__new__(
        kind, [map_leaves(function, *leaves) for leaves in zip(*trees, strict=True)]
    )


def _arithmetic(a: Any, b: Any) -> Type:
    return "float" if common_type(a, b) == "float" else "int"


def _numeric(op: str) -> tuple[Any, Any]:
    return _operator(op, lambda a, b: apply(op, _arithmetic(a, b), a, b), "float", "int")


def _bitwise(op: str) -> tuple[Any, Any]:
    def function(a: Any, b: Any) -> Any:
        type = common_type(a, b)
        if type == "float":
            raise located(
                "&, |, ^, << and >> need ints or bools. Put each comparison in brackets, "
                "as in (p.x > 0) & (p.y > 0), or make an int with motes.math.trunc"
            )
        return apply(op, "int" if op.startswith("shift") else type, a, b)

    return _operator(op, function, "int")


def _divide(a: Any, b: Any) -> Any:
    return apply("divide", "float", a, b)


def _floor_divide(a: Any, b: Any) -> Any:
    if _arithmetic(a, b) == "int":
        return apply("floor_divide", "int", a, b)
    return apply("floor", "float", a / b)


def _modulo(a: Any, b: Any) -> Any:
    rest = a - _floor_divide(a, b) * b
    if _arithmetic(a, b) == "int":
        return select(convert(b, "bool"), rest, 0)
    # Rounding can leave the rest just outside [0, b).
    b = convert(b, "float")
    rest = select(select(b < 0, rest > 0, rest < 0), rest + b, rest)
    return select(abs(rest) >= abs(b), 0.0, rest)


def _power(base: Any, exponent: Any) -> Any:
    from motes.compiler._functions import power  # which is written with these operators

    return power(base, exponent)


def _binary(function: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """An operator and its reflection, leaving other operands (a `Vec2`, say) to their own."""

    def forward(self: Any, other: Any) -> Any:
        if type_of(other):
            return function(self, other)
        if isinstance(self, Traced) and isinstance(other, enum.Enum | str) and is_users_operation():
            self._tracer.caution(
                f"a particle's number is never equal to {other!r}. Keep named states in a field "
                "whose default is a member of an Enum, as in `state = Field(State.IDLE)`"
            )
        return NotImplemented

    def reflected(self: Any, other: Any) -> Any:
        return function(other, self) if type_of(other) else NotImplemented

    return forward, reflected


def _operator(op: str, general: Callable[[Any, Any], Any], *types: Type) -> tuple[Any, Any]:
    """As `_binary`, with a short cut to the node `op` for operands that share one of `types`.

    Nearly all of tracing is such operations, and a game waits for it when an effect first plays.
    """
    forward, reflected = _binary(general)

    def quick(slow: Callable[[Any, Any], Any], swapped: bool) -> Callable[[Any, Any], Any]:
        def method(self: Any, other: Any) -> Any:
            if _class_of(self) is not Traced or (type := self._type) not in types:
                return slow(self, other)
            tracer, kind = self._tracer, _class_of(other)
            if kind is Traced and other._type == type:
                node = tracer.node_of(other)
            elif (kind is int and type != "bool") or (kind is float and type == "float"):
                node = tracer.builder.constant(other, type)
            else:
                return slow(self, other)
            if swapped:
                return Traced(tracer, tracer.builder.apply(op, node, tracer.node_of(self)))
            return Traced(tracer, tracer.builder.apply(op, tracer.node_of(self), node))

        return method

    return quick(forward, False), quick(reflected, True)


_NUMPY_OPERATORS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "power": operator.pow,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
}


class Number:
    """A number whose operators have the graph's 32-bit meaning."""

    __slots__ = ()
    _type: Type

    __add__, __radd__ = _numeric("add")
    __sub__, __rsub__ = _numeric("subtract")
    __mul__, __rmul__ = _numeric("multiply")
    __truediv__, __rtruediv__ = _operator("divide", _divide, "float")
    __floordiv__, __rfloordiv__ = _binary(_floor_divide)
    __mod__, __rmod__ = _binary(_modulo)
    __divmod__, __rdivmod__ = _binary(lambda a, b: (a // b, a % b))
    __pow__, __rpow__ = _binary(_power)
    __and__, __rand__ = _bitwise("and")
    __or__, __ror__ = _bitwise("or")
    __xor__, __rxor__ = _bitwise("xor")
    __lshift__, __rlshift__ = _bitwise("shift_left")
    __rshift__, __rrshift__ = _bitwise("shift_right")
    __lt__, __gt__ = _numeric("less")
    __le__, __ge__ = _numeric("at_most")
    __eq__ = _numeric("equal")[0]
    __ne__ = _binary(lambda a, b: ~(a == b))[0]

    def __neg__(self) -> Any:
        return apply("negate", _arithmetic(self, self), self)

    def __pos__(self) -> Any:
        return convert(self, _arithmetic(self, self))

    def __abs__(self) -> Any:
        if self._type == "float":
            return apply("abs", "float", self)
        return select(self < 0, -self, self)

    def __invert__(self) -> Any:
        return self ^ (True if self._type == "bool" else -1)

    def __trunc__(self) -> Any:
        return convert(self, "int")

    def __floor__(self) -> Any:
        return convert(self // 1, "int")

    def __ceil__(self) -> Any:
        return convert(-(-self // 1), "int")

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            return round(self * 10.0**digits) / 10.0**digits
        below = self.__floor__()
        excess = self - below
        return below + ((excess > 0.5) | ((excess == 0.5) & (below & 1 == 1)))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """NumPy's scalars come here for `np.float32(2) * p.x`, and its functions too."""
        if method == "__call__" and ufunc.__name__ in _NUMPY_OPERATORS:
            plain = [x if isinstance(x, Number) else np.asarray(x).tolist() for x in inputs]
            if all(map(type_of, plain)):
                return _NUMPY_OPERATORS[ufunc.__name__](*plain)
        return self._through_numpy(ufunc, method, inputs, options)

    def _through_numpy(self, ufunc: Any, method: str, inputs: Any, options: Any) -> Any:
        plain = [getattr(value, "_plain", value) for value in inputs]
        return getattr(ufunc, method)(*plain, **options)


class Float32(Number, float):  # type: ignore[misc]
    """A known float, rounded to 32 bits."""

    __slots__ = ()
    _type = "float"
    _plain = property(float.__float__)
    __hash__ = float.__hash__

    def __repr__(self) -> str:
        return str(np.float32(self._plain))


class Int32(Number):
    """A known int, wrapped to 32 bits.

    It passes for an `int`, but is none: `0.1 * n` would then be a float's own business, and be
    done in 64 bits.
    """

    __slots__ = ("_plain",)
    _type: Type = "int"
    __class__ = property(lambda self: int)

    def __init__(self, value: int) -> None:
        self._plain = int(value)

    def __index__(self) -> int:
        return self._plain

    def __bool__(self) -> bool:
        return self._plain != 0

    def __hash__(self) -> int:
        return hash(self._plain)

    def __repr__(self) -> str:
        return repr(self._plain)

    def __format__(self, spec: str) -> str:
        return format(self._plain, spec) if spec else repr(self)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return np.array(self._plain, dtype)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self), (self._plain,)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._plain, name)


class Bool(Int32):
    """A known truth value."""

    __slots__ = ()
    _type = "bool"

    def __repr__(self) -> str:
        return repr(bool(self))


_SCALARS: dict[Type, Callable[[Any], Number]] = {"float": Float32, "int": Int32, "bool": Bool}


def scalar(value: Any, type: Type) -> Any:
    return _SCALARS[type](narrow(value, type))


class Traced(Number):
    """A stand-in for one value per row, whose operators add nodes to a graph."""

    __slots__ = ("_node", "_tracer", "_type")

    def __init__(self, tracer: Tracer, node: Node) -> None:
        self._tracer, self._node, self._type = tracer, node, node.type

    def __bool__(self) -> bool:
        return self._tracer.decide(convert(self, "bool")._node)

    def __repr__(self) -> str:
        return f"<traced {self._type}>"

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __float__(self) -> NoReturn:
        self._tracer.fail(
            "a particle's value or a parameter is not a plain number here, so float() and "
            "Python's math module cannot take it. Use the function of the same name in "
            "motes.math, as in `from motes.math import sin`; `x * 1.0` makes a float"
        )

    def _as_plain_int(self, complaint: str) -> int:
        whole = self._tracer.plain_int(self._node) if self._type == "int" else None
        if whole is None:
            self._tracer.fail(complaint)
        return whole

    def __int__(self) -> int:
        return self._as_plain_int(
            "int() cannot take a particle's value or a parameter. Use motes.math.trunc or floor"
        )

    def __index__(self) -> int:
        return self._as_plain_int(
            "a particle's value or a parameter cannot index a list or be given to range(). "
            "Index a motes.Table instead; to repeat something, use a fixed count, "
            "Param(n, type=int) or motes.math.loop"
        )

    def __hash__(self) -> NoReturn:
        self._tracer.fail(
            "a particle's value or a parameter cannot be hashed, as a dict key or set member. "
            "Index a motes.Table, or compare with == in an if"
        )

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        self._tracer.fail(
            "NumPy cannot take a particle's value or a parameter. Use motes.math for "
            "functions, Vec2 for vectors and a motes.Table to look values up"
        )

    def _through_numpy(self, ufunc: Any, method: str, inputs: Any, options: Any) -> NoReturn:
        self.__array__()
