"""Finds where the 32 bits of a traced int give another answer than Python's unlimited ones."""

from __future__ import annotations

from collections.abc import Callable

from motes.compiler import INT_MAX, GraphBuilder, Node, is_users_operation

_USUAL = 100_000
"""How large an id or an int field is taken to get."""

_GROWTH: dict[str, Callable[..., int]] = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a + b,
    "multiply": lambda a, b: a * b,
    "negate": lambda a: a,
    "or": max,
    "xor": max,
    "and": min,
    "shift_left": lambda a, places: a << min(places, 32),
}
"""The operations whose low 32 bits are right whatever happens above them, and how large the result
of each can get."""

TOO_WIDE = (
    "ints have 32 bits in a behaviour, and this one may need more, so the result can differ from "
    "Python's. Keep it below 2**31, as with `& 0x7FFFFFFF`; for a random number use p.random()"
)


class IntBounds:
    """A bound on each int that the user's own lines compute."""

    def __init__(self, builder: GraphBuilder, caution: Callable[[str], None]) -> None:
        self._builder, self._caution = builder, caution
        self._bounds: dict[Node, int] = {}

    def watch(self, is_on: bool) -> None:
        """It is off for built-in methods, whose tracing it would only slow."""
        self._builder.on_ints = self._note_operation if is_on else None
        self._builder.on_wide_int = self._note_constant if is_on else None

    def may_overflow(self, node: Node) -> bool:
        return self._bounds.get(node, 0) > INT_MAX

    def _note_constant(self, node: Node, value: int) -> None:
        if is_users_operation():
            self._bounds[node] = abs(value)

    def _note_operation(self, node: Node) -> None:
        if not is_users_operation():
            return
        op, operands = node.op, node.operands
        bounds = [self._bound(operand) for operand in operands]
        if op in _GROWTH:
            self._bounds[node] = _GROWTH[op](*bounds)
        elif op == "select":
            self._bounds[node] = max(bounds[1:])
        elif max(bounds) > INT_MAX:
            self._caution(TOO_WIDE)
        if op == "floor_divide":
            self._bounds[node] = min(bounds[0], INT_MAX) // max(self._least(operands[1]), 1)
        elif op == "subtract" and _is_remainder(*operands):
            self._bounds[node] = min(self._bound(operands[1].operands[1]), INT_MAX)

    def _bound(self, node: Node) -> int:
        return self._bounds.get(node) or (self._least(node) if node.op == "constant" else _USUAL)

    @staticmethod
    def _least(node: Node) -> int:
        return abs(int(node.detail)) if node.op == "constant" else 1


def _is_remainder(a: Node, b: Node) -> bool:
    """`a % n` is traced as `a - a // n * n`."""
    return b.op == "multiply" and b.operands[0].op == "floor_divide" and a in b.operands[0].operands
