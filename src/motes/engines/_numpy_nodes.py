"""Each node of a graph, as NumPy computes it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motes.compiler import INT_MAX, INT_MIN, Loop, Node, Type
from motes.engines._numpy_data import StoreData

Values = dict[Node, Any]
"""For each node, an array with a value for each row, or a single NumPy value for them all."""

_DTYPES: dict[Type, Any] = {"float": np.float32, "int": np.int32, "bool": np.bool_}


def _truncate(x: Any) -> Any:
    if abs(x).max() < INT_MAX:
        return x.astype(np.int32)
    exact = np.asarray(x, np.float64).clip(INT_MIN, INT_MAX)
    return np.where(x == x, exact, 0).astype(np.int32)[()]


def _select(condition: Any, a: Any, b: Any) -> Any:
    return np.where(condition, a, b) if condition.ndim else a if condition else b


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "less": operator.lt,
    "at_most": operator.le,
    "equal": operator.eq,
    "select": _select,
    "divide": operator.truediv,
    "abs": abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "truncate": _truncate,
    "to_bits": lambda x: x.view(np.int32),
    "floor_divide": lambda a, b: (a.astype(np.int64) // b).astype(np.int32),
    "shift_left": lambda a, n: a << (n & 31),
    "shift_right": lambda a, n: a >> (n & 31),
    "shift_right_unsigned": lambda a, n: (a.view(np.uint32) >> (n & 31).view(np.uint32)).view(
        np.int32
    ),
    "to_float": lambda x: x.astype(np.float32),
    "from_bits": lambda bits: bits.view(np.float32),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def typed(words: Any, type: Type) -> Any:
    return words != 0 if type == "bool" else words.view(_DTYPES[type])


def pick(value: Any, lanes: NDArray[np.intp]) -> Any:
    return value[lanes] if value.ndim else value


def evaluate(node: Node, values: Values, data: StoreData, size: int) -> Any:
    """The value of a node for `size` rows, given those of its operands."""
    operands = [values[operand] for operand in node.operands]
    if operation := OPERATIONS.get(node.op):
        return operation(*operands)
    match node.op:
        case "constant":
            return _DTYPES[node.type](node.detail)
        case "input":
            return typed(data.input(node.detail), node.type)
        case "signal":
            return typed(data.signal(node.detail), node.type)
        case "read" if isinstance(node.detail, bytes):
            table = np.frombuffer(node.detail, np.int32)
            return typed(table.take(operands[0], mode="clip"), node.type)
        case "read":
            return typed(data.read(node.detail, operands[0]), node.type)
        case "result":
            return operands[0][node.detail]
    return _run_loop(node, operands, data, size)


def _run_loop(node: Node, operands: list[Any], data: StoreData, size: int) -> list[Any]:
    """Rows leave the arrays as they finish, so the work follows the rows that still run."""
    loop: Loop = node.detail
    variables = len(loop.carried)
    values = dict(zip((*loop.carried, *node.operands[variables:]), operands, strict=True))
    outer = list(values)
    results = [np.empty(size, _DTYPES[variable.type]) for variable in loop.carried]
    lanes = np.arange(size)
    for _ in range(loop.cap):
        going = np.broadcast_to(values[loop.carried[0]], len(lanes))
        if not going.any():
            break
        if not going.all():
            finished, running = np.flatnonzero(~going), np.flatnonzero(going)
            for result, variable in zip(results, loop.carried, strict=True):
                result[lanes[finished]] = pick(values[variable], finished)
            lanes, values = lanes[running], {n: pick(values[n], running) for n in outer}
            data = data.of_rows(running)
        for inner in loop.body:
            values[inner] = evaluate(inner, values, data, len(lanes))
        values.update(zip(loop.carried, [values[n] for n in loop.following], strict=True))
    for result, variable in zip(results, loop.carried, strict=True):
        result[lanes] = values[variable]
    return results
