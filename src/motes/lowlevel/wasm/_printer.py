"""Print a function of the IR as a WebAssembly module.

The IR is a tree with no jumps, so its branches, loops and variables are WebAssembly's own. Every
value is a tuple of instructions: one for a scalar, and one for each 128 bits of a vector.
"""

from __future__ import annotations

from motes.lowlevel._ir import I32, VOID, Expr, ExprType, Function, Variable
from motes.lowlevel.wasm._assembler import Assembler, InstructionBlock, StaticMemory
from motes.lowlevel.wasm._scalars import NAMES, Scalars, bits_of, value_type
from motes.lowlevel.wasm._vectors import Parts, Vectors


def wasm_module(function: Function, memory: StaticMemory, relaxed: bool) -> bytes:
    """The module, which needs `memory` for as long as it is used.

    With `relaxed` it uses relaxed SIMD, which is quicker and gives the same results.
    """
    return _WasmPrinter(function, memory, relaxed).module()


def _result_of(type: ExprType) -> str | None:
    return None if type == VOID else value_type(type)


class _WasmPrinter:
    """The state of printing one function."""

    def __init__(self, function: Function, memory: StaticMemory, relaxed: bool) -> None:
        parameters = tuple(value_type(argument.type) for argument in function.arguments)
        self._function = function
        self._assembler = Assembler((parameters, _result_of(function.result)), memory)
        self._scalars = Scalars(self._assembler)
        self._vectors = Vectors(self._assembler, self._scalars, relaxed)
        self._values: dict[Expr, Parts] = {}
        self._constants: dict[tuple[ExprType, str], Parts] = {}
        self._locals: dict[Variable, list[int]] = {}
        self._held: dict[Variable, Parts] = {}  # as far as is known since a block began or ended

    def module(self) -> bytes:
        self._print(self._function.steps)
        if self._function.result != VOID:
            self._assembler.leave(self._scalars.constant(self._function.result, 0))
        return self._assembler.finish()

    def _print(self, steps: list[Expr]) -> None:
        values = self._values
        for step in steps:
            operands = [values[operand] for operand in step.operands]
            if step.op not in NAMES:
                values[step] = getattr(self, f"_print_{step.op}")(step, *operands)
            elif (type := step.operands[0].type).lanes:
                values[step] = self._vectors.operate(step.op, type, *operands)
            else:
                scalars = [scalar for (scalar,) in operands]
                values[step] = (self._scalars.operate(step.op, type, *scalars),)

    # Values

    def _print_argument(self, step: Expr) -> Parts:
        return (self._assembler.argument(step.detail),)

    def _print_constant(self, step: Expr) -> Parts:
        if not step.type.lanes:
            return (self._scalars.constant(step.type, step.detail),)
        key = step.type, repr(step.detail)  # as 0.0 equals -0.0
        if key not in self._constants:
            self._constants[key] = self._vectors.constant(step.type, step.detail)
        return self._constants[key]

    def _print_select(self, step: Expr, condition: Parts, yes: Parts, no: Parts) -> Parts:
        if step.type.lanes:
            return self._vectors.select(condition, yes, no, step.type)
        return (self._assembler.compute("select", *yes, *no, *condition),)

    def _print_convert(self, step: Expr, value: Parts) -> Parts:
        old, new, signed = step.operands[0].type, step.type, step.detail
        if new.lanes:
            return self._vectors.convert(value, old, new, signed)
        return (self._scalars.convert(value[0], old, new, signed),)

    def _print_view(self, step: Expr, value: Parts) -> Parts:
        old = step.operands[0].type
        if old.bits == 1:
            return (self._vectors.as_bits(value, old),)
        return value if old.lanes else self._vectors.spread(value[0], old.times(1))

    def _print_spread(self, step: Expr, scalar: Parts) -> Parts:
        source = step.operands[0]
        if source.op == "constant":
            return self._vectors.constant(step.type, source.detail)
        return self._vectors.spread(scalar[0], step.type)

    def _print_vector(self, step: Expr, *scalars: Parts) -> Parts:
        return self._vectors.joined([scalar for (scalar,) in scalars], step.type)

    def _print_lane(self, step: Expr, vector: Parts, index: Parts) -> Parts:
        type = step.operands[0].type
        if index[0].known is not None:
            return (self._vectors.lane(vector, type, index[0].known),)
        word = self._scalars.convert(index[0], step.operands[1].type, I32, signed=False)
        return (self._vectors.lane_at(vector, type, word),)

    def _print_pick(self, step: Expr, one: Parts, other: Parts) -> Parts:
        return self._vectors.pick(one, other, step.operands[0].type, step.detail)

    def _print_scale(self, step: Expr, a: Parts, b: Parts) -> Parts:
        return self._vectors.scale(a, b)

    def _print_shuffle(self, step: Expr, vector: Parts, order: Parts) -> Parts:
        return self._vectors.shuffle(vector, order)

    def _print_permute(self, step: Expr, words: Parts, lanes: Parts) -> Parts:
        return self._vectors.permute(words, lanes)

    # Memory

    def _print_data(self, step: Expr) -> Parts:
        return (self._scalars.word(self._assembler.memory.place(step.detail)),)

    def _print_reserve(self, step: Expr) -> Parts:
        return (self._scalars.word(self._assembler.memory.reserve(step.detail)),)

    def _print_offset(self, step: Expr, address: Parts, count: Parts) -> Parts:
        index = self._scalars.convert(count[0], step.operands[1].type, I32, signed=True)
        size = max(bits_of(step.detail) // 8, 1) * (step.detail.lanes or 1)
        return (self._scalars.moved(address[0], index, size),)

    def _print_load(self, step: Expr, address: Parts) -> Parts:
        if step.type.lanes:
            return self._vectors.load(address[0], step.type)
        return (self._scalars.load(address[0], step.type),)

    def _print_store(self, step: Expr, value: Parts, address: Parts) -> None:
        if (type := step.operands[0].type).lanes:
            self._vectors.store(address[0], value, type)
        else:
            self._scalars.store(address[0], value[0], type)

    def _print_gather(self, step: Expr, start: Parts, indices: Parts) -> Parts:
        return self._vectors.gather(start[0], indices, step.type)

    def _print_prefetch(self, step: Expr, address: Parts) -> None:
        """WebAssembly has no such hint."""

    # Control

    def _print_get(self, step: Expr) -> Parts:
        if step.detail not in self._held:
            self._held[step.detail] = tuple(map(self._assembler.get, self._locals[step.detail]))
        return self._held[step.detail]

    def _print_set(self, step: Expr, value: Parts) -> None:
        if step.detail not in self._locals:
            self._locals[step.detail] = [self._assembler.new_local(part.type) for part in value]
        for local, part in zip(self._locals[step.detail], value, strict=True):
            self._assembler.set(local, part)
        self._held[step.detail] = value

    def _print_call(self, step: Expr, address: Parts, *arguments: Parts) -> Parts:
        scalars = [scalar for (scalar,) in arguments]
        return (self._assembler.call(address[0], _result_of(step.type), *scalars),)

    def _print_return(self, step: Expr, result: Parts) -> None:
        self._assembler.leave(*result)

    def _block(self, steps: list[Expr], is_loop: bool = False) -> InstructionBlock:
        with self._assembler.block(is_loop) as block:
            self._held = {}
            self._print(steps)
            if is_loop:
                self._assembler.repeat_if(*self._values[steps[-1]])
        self._held = {}
        return block

    def _print_if(self, step: Expr, condition: Parts) -> None:
        then, otherwise, rarely = step.detail
        self._assembler.branch(condition[0], self._block(then), self._block(otherwise), rarely)

    def _print_loop(self, step: Expr) -> None:
        self._assembler.loop(self._block(step.detail, is_loop=True))
