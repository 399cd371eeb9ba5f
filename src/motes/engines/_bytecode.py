"""A graph as a flat program for the interpreter, which takes a millisecond to write.

A program is int32 words: a `PROGRAM` header, and the parts that it locates.

| Part | Words |
|---|---|
| instructions | five each: an opcode, the register to write, and three operands |
| columns | for each of the layout's, the register with its new value |
| events | for each site, the register that says whether it fires, and one for each word |
| fixed tables | wherever an instruction says |

A register has a word for each row of a block. As in compiled code, a bool is all ones or all zeros.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable

from motes.compiler import Graph, Layout, Loop, Node
from motes.engines._ordered import OrderedValues
from motes.lowlevel import I32, Struct

PROGRAM = Struct(
    **dict.fromkeys(("appends", "keep", "flag", "instruction_count"), I32),
    **dict.fromkeys(("columns", "column_count", "events", "site_count", "event_words"), I32),
    sum_count=I32,  # of the sites, those that compiled code outputs apart
    ordered_count=I32,  # the numbers that compiled code computes beforehand
)
"""`columns` and `events` count words from the program's start. Instructions follow the header."""
INSTRUCTION_WORDS = 5

_ON_BOTH = ("add", "subtract", "multiply", "negate", "less", "at_most", "equal")
_ON_FLOATS = ("divide", "abs", "sqrt", "floor", "truncate")
_ON_INTS = ("floor_divide", "shift_left", "shift_right", "shift_right_unsigned", "to_float")
ARITHMETIC = (
    *((op, True) for op in (*_ON_BOTH, *_ON_FLOATS)),
    *((op, False) for op in (*_ON_BOTH, *_ON_INTS, "and", "or", "xor", "select")),
)
"""The graph's operations, and whether their operands are floats. These are the first opcodes."""
OTHERS = (
    *("constant", "input", "signal", "load", "index"),  # a is the bits, the word or the column
    "present",  # the lanes of the block that hold a row
    *("copy", "truth"),  # of register a
    "read",  # of table b, at a
    "read_fixed",  # of the c words from the program's word b, at a
    "jump_if_none",  # to instruction b, if no lane of a is true
)
_OPCODES = {name: opcode for opcode, name in enumerate((*ARITHMETIC, *OTHERS))}
_FLOAT, _INT = struct.Struct("f"), struct.Struct("i")


def program_for(graph: Graph, layout: Layout, appends: bool) -> bytes:
    writer = _ProgramWriter(layout)
    writer.write(graph.nodes, writer.add("present"))
    register = writer.register_of.__getitem__
    one, columns = writer.add("constant", 1), []
    for position, name in enumerate(layout):
        if (node := graph.stores.get(name)) is None:
            columns.append(writer.add("load", position))
        elif node.type == "bool":
            columns.append(writer.add(("and", False), register(node), one))
        else:
            columns.append(register(node))
    events, width = [], graph.event_width
    for event in graph.events:
        padding = [writer.zero] * (width - len(event.words))
        events += [register(event.when), *map(register, event.words), *padding]
    words, header_words = writer.words, PROGRAM.size // 4
    header = PROGRAM.pack(
        appends=appends,
        keep=register(graph.keep),
        flag=register(graph.flag),
        instruction_count=writer.count,
        columns=header_words + len(words),
        column_count=len(columns),
        events=header_words + len(words) + len(columns),
        site_count=len(graph.events),
        event_words=width + 1,
        sum_count=sum(event.is_sum for event in graph.events),
        ordered_count=len(OrderedValues(graph, appends)),
    )
    end = header_words + len(words) + len(columns) + len(events)
    for table, instructions in writer.fixed_tables.items():
        for instruction in instructions:
            words[instruction * INSTRUCTION_WORDS + 3] = end
        end += len(table) // 4
    return b"".join([header, array("i", words + columns + events), *writer.fixed_tables])


def header_field(program: bytes, name: str) -> int:
    return int(_INT.unpack_from(program, PROGRAM.offset(name))[0])


class _ProgramWriter:
    """A list of instructions, each of which has the register of its own number."""

    def __init__(self, layout: Layout) -> None:
        self._positions = {name: position for position, name in enumerate(layout)}
        self.words: list[int] = []
        self.count = 0
        self.register_of: dict[Node, int] = {}
        self.fixed_tables: dict[bytes, list[int]] = {}  # with the instructions that read them
        self._results: dict[Node, list[int]] = {}  # of each loop
        self.zero = self.add("constant", 0)

    def add(self, op: str | tuple[str, bool], a: int = 0, b: int = 0, c: int = 0) -> int:
        self.words += _OPCODES[op], self.count, a, b, c
        self.count += 1
        return self.count - 1

    def write(self, nodes: Iterable[Node], active: int) -> None:
        """`active` has the lanes that may keep a loop going."""
        register_of = self.register_of
        for node in nodes:
            operands = node.operands
            if operands and (op := (node.op, operands[0].type == "float")) in _OPCODES:
                register_of[node] = self.add(op, *[register_of[each] for each in operands])
            else:
                register_of[node] = self._other(node, active)

    def _other(self, node: Node, active: int) -> int:
        detail, operands = node.detail, [self.register_of[each] for each in node.operands]
        match node.op:
            case "constant" if node.type == "float":
                return self.add("constant", *_INT.unpack(_FLOAT.pack(detail)))
            case "constant":
                return self.add("constant", -detail if node.type == "bool" else detail)
            case "to_bits" | "from_bits":
                return operands[0]
            case "loop":
                self._results[node] = self._loop(detail, operands, active)
                return self.zero
            case "result":
                return self._results[node.operands[0]][int(detail)]
            case "load":
                words = self.add("load", self._positions[detail])
            case "read" if isinstance(detail, bytes):
                words = self.add("read_fixed", operands[0], 0, len(detail) // 4)
                self.fixed_tables.setdefault(detail, []).append(words)
            case "read":
                words = self.add("read", operands[0], detail)
            case _:
                words = self.add(node.op, detail or 0)
        return self.add("truth", words) if node.type == "bool" else words

    def _loop(self, loop: Loop, starts: list[int], outer: int) -> list[int]:
        """Runs while any lane does; a lane that has finished keeps its values."""
        variables = [self.add("copy", start) for start in starts[: len(loop.carried)]]
        turns, cap, one = (self.add("constant", number) for number in (0, loop.cap, 1))
        head = self.add(("less", False), turns, cap)
        active = self.add(("and", False), self.add(("and", False), variables[0], outer), head)
        leave = self.add("jump_if_none", active)
        self.register_of.update(zip(loop.carried, variables, strict=True))
        self.write(loop.body, active)
        following = [
            self.add(("select", False), active, self.register_of[node], variable)
            for node, variable in zip(loop.following, variables, strict=True)
        ]
        following.append(self.add(("add", False), turns, one))
        for variable, value in zip((*variables, turns), following, strict=True):
            self.words[self.add("copy", value) * INSTRUCTION_WORDS + 1] = variable
        self.add("jump_if_none", self.zero, head)
        self.words[leave * INSTRUCTION_WORDS + 3] = self.count
        return variables
