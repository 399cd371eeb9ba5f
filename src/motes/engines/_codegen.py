"""The code generator: a graph as one function, which visits the rows of many stores.

    for each store:                  what is the same for all its rows is worked out here
        for each vector of 8 rows:   load, compute, output events, store

Memory is the limit, so everything happens in one pass, and that includes removing rows: the kept
ones are packed toward the front as they are stored. Most vectors lose nothing and stay where they
are, and then only the changed columns are written. Rows mostly die oldest first, so a large store
moves its start past them instead of moving all the others.

Updates visit aligned vectors: the first may start before a store's first row, and the last may run
into the padding. Such lanes are not `active`, and count as removed.

A record whose `pending` is negative stands for a part of a store, which a thread has to itself:
`~pending` is the ordinal of its first row, and no row may move out of it.
"""

from __future__ import annotations

import functools
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator

from motes.compiler import INT_MIN, Graph, Layout, Node
from motes.engines._lowering import WORDS, Lowering, from_words, to_words
from motes.engines._ordered import OrderedValues
from motes.engines._storage import PADDING, RECORD, RECORD_WORDS
from motes.lowlevel import (
    I8,
    I32,
    IN_BROWSER,
    LANES,
    POINTER,
    SIZE,
    Expr,
    Function,
    Variable,
)

_SLIDE_FROM = 512
"""With this many rows, removing the oldest moves the start instead of all the other rows."""
_ALL = 2**LANES - 1


def kernel_function(graph: Graph, layout: Layout, appends: bool) -> Function:
    """`kernel(records, slots, slot_count, events, event_capacity)`.

    It returns twice the number of events, plus one if any record was flagged. If the graph
    accumulates, a last argument is the buffer that `_SumWriter` describes.
    """
    accumulates = any(event.is_sum for event in graph.events)
    code = Function(SIZE, POINTER, POINTER, I32, POINTER, I32, *[POINTER] * accumulates)
    records, slots, slot_count, *buffers = code.arguments
    events, flagged = _EventWriter(graph, *buffers[:2]), code.variable(SIZE)
    sums = _SumWriter(buffers[2]) if accumulates else None

    def output(slot: Expr, sites: list[list[Expr]]) -> None:
        kinds = list(zip(graph.events, sites, strict=True))
        events.write(slot, [site for event, site in kinds if not event.is_sum])
        if sums is not None:
            sums.write(slot, [site for event, site in kinds if event.is_sum])

    stay = not appends and (graph.keep.op, graph.keep.detail) == ("constant", True)
    cursor = _StreamingCursor if IN_BROWSER and not appends else _RowCursor
    with code.loop(0, slot_count) as number:
        slot = slots.at(number, I32).load(I32)
        record = records.at(slot.to(SIZE) * RECORD_WORDS, I32)
        rows = cursor(record, layout, appends, stay)
        with code.when(rows.count > 0):
            flags = _visit_rows(graph, record, rows, functools.partial(output, slot), appends)
            rows.close()
            with code.when((flags < 0).as_bits() != 0, rarely=True):
                RECORD.write(record, flag=1)
                flagged.set(1)
    if sums is not None:
        sums.close()
    code.leave(events.count.get().to(SIZE) << 1 | flagged.get())
    return code


def _visit_rows(
    graph: Graph, record: Expr, rows: _RowCursor, output: functools.partial[None], appends: bool
) -> Expr:
    """The loop over one store's vectors. Gives the lanes in which any row raised the flag."""
    code = record.code
    lowering = Lowering(record, *RECORD.read(record, "inputs", "tables"))
    values, flags = lowering.values, code.variable(WORDS)
    lowering.lower((node for node in graph.nodes if not node.varies), code.constant(WORDS, -1))
    # Indices carry a flipped sign bit, so that one signed comparison checks both ends.
    limit = (rows.count.to(I32) ^ INT_MIN).spread()
    before = (rows.source.get() - rows.zero).to(I32) ^ INT_MIN
    index = Variable(before + code.constant(I32, range(LANES)))
    rows.find_columns()
    end = rows.zero + rows.count
    earlier = OrderedValues(graph, appends)
    with code.repeat(lambda: rows.source.get() < end, at_least_once=True):
        active = (index.get() < limit).to(I32)
        for node in rows.in_turn(graph, earlier.nodes, values):
            if node.op == "load":
                values[node] = from_words(rows.load(node.detail), node.type)
            elif node.op == "index" or node in earlier:
                row = (index.get() ^ INT_MIN) + rows.ordinal
                values[node] = earlier.value_of(node, record, row) if node in earlier else row
            elif node.varies:
                lowering.lower([node], active)
        index.add(LANES)
        flags.set(flags.get() | values[graph.flag] & active)
        output(
            [[values[e.when] & active, *(values[word] for word in e.words)] for e in graph.events]
        )
        changed = {name: to_words(values[node], node.type) for name, node in graph.stores.items()}
        rows.store(changed, (values[graph.keep] & active < 0).as_bits())
    return flags.get()


class _RowCursor:
    """A position in one store. Rows are read at `source`, and kept ones written at `_target`."""

    def __init__(self, record: Expr, layout: Layout, appends: bool, stay: bool) -> None:
        """`stay` says that no row is ever removed, so that each is written where it is."""
        code = self._code = record.code
        self._record, self._layout, self._appends, self._stay = record, layout, appends, stay
        start, count, pending, self._stride = (
            word.to(SIZE) for word in RECORD.read(record, "start", "count", "pending", "stride")
        )
        free = self._stride - PADDING - (start + count)
        if appends:
            self.zero, self.count = start + count, pending.min(free)
            source, target, first = self.zero, self.zero, start
            self.ordinal = code.constant(I32, 0)
        else:
            self.zero, self.count, source = start, count, start & -LANES
            # Once most of the spare room is in front, this pass also moves the rows back.
            self._slides = (count >= _SLIDE_FROM) & (start <= free * 3) | (pending < 0)
            self.ordinal = (-1 - pending).max(0).to(I32)  # of the first row
            target = first = code.select(self._slides, source, 0)
        self.source, self._target, self._first = map(Variable, (source, target, first))

    def find_columns(self) -> None:
        columns = RECORD.get(self._record, "columns")
        self._columns = {c: columns.at(self._stride * n, I32) for n, c in enumerate(self._layout)}

    def in_turn(self, graph: Graph, nodes: list[Node], values: dict[Node, Expr]) -> Iterable[Node]:
        """Some of a graph's nodes, in the order in which to give them their `values`."""
        return nodes

    def load(self, column: str) -> Expr:
        return self._columns[column].at(self.source.get(), I32).load(WORDS)

    def store(self, changed: dict[str, Expr], kept: Expr) -> None:
        """Write the lanes whose bits are set in `kept`, and go on to the next vector."""
        code, source = self._code, self.source.get()
        target = source if self._stay else self._target.get()

        def write(columns: Layout | dict[str, Expr], order: Expr | None = None) -> None:
            for name in columns:
                words = changed[name] if name in changed else self.load(name)
                words = words if order is None else words.permute(order)
                self._columns[name].at(target, I32).store(words)

        if self._stay:
            write(changed)
        elif self._appends:  # too few rows to be worth more than one way of storing them
            write(self._layout, kept.set_bits().to(I32, signed=False))
        else:
            kept = self._slide(kept)
            with code.when(kept == _ALL):
                with code.when(target == source):
                    write(changed)
                with code.otherwise():
                    write(self._layout)
            with code.otherwise():
                write(self._layout, kept.set_bits().to(I32, signed=False))
        self._target.add(kept.count_bits())
        self.source.add(LANES)

    def _slide(self, kept: Expr) -> Expr:
        """If only rows at the very front have gone, start after them, and store every lane."""
        code, source, stored = self._code, self.source.get(), Variable(kept)
        with code.when(kept != _ALL):
            only_leading = (kept | kept - 1) & _ALL == _ALL
            with code.when(self._slides & (self._first.get() == source) & only_leading):
                self._first.set(source + LANES - kept.count_bits())
                stored.set(_ALL)
        return stored.get()

    def close(self) -> None:
        """Bring the record up to date."""
        code, record, first = self._code, self._record, self._first.get()
        count = (self._target.get() - first).to(I32)
        if self._appends:
            serial = RECORD.get(record, "serial") + self.count.to(I32)
            RECORD.write(record, count=count, serial=serial, pending=0)
        elif not self._stay:
            RECORD.write(record, count=count, start=code.select(count == 0, 0, first.to(I32)))


# For each four bits, the bytes of the words whose bits are set, and then those of the others.
_PACKING = bytes(
    4 * word + byte
    for bits in range(16)
    for word in sorted(range(4), key=lambda n: ~bits >> n & 1)
    for byte in range(4)
)


class _StreamingCursor(_RowCursor):
    """A cursor for WebAssembly, where a vector takes two registers, so that only eight fit.

    To hold every new value until it is known where its row goes would spill them all. So a column
    is loaded as late as can be, and written back where it was as soon as can be. Rows that have to
    move are then copied.
    """

    def in_turn(self, graph: Graph, nodes: list[Node], values: dict[Node, Expr]) -> Iterator[Node]:
        unread = {node.detail: node for node in nodes if node.op == "load"}
        columns_of = defaultdict(list)
        for column, node in graph.stores.items():
            columns_of[node].append(column)

        def read(column: str) -> list[Node]:
            return [unread.pop(column)] if column in unread else []

        for node in nodes:
            if node.op != "load":
                for operand in node.operands:
                    yield from read(operand.detail) if operand.op == "load" else ()
                yield node
            for column in columns_of[node]:
                yield from read(node.detail) if node.op == "load" else ()
                yield from read(column)
                place = self._columns[column].at(self.source.get(), I32)
                place.store(to_words(values[node], node.type))
        yield from unread.values()

    def store(self, changed: dict[str, Expr], kept: Expr) -> None:
        code = self._code
        if not self._stay:
            kept = self._slide(kept)
            with code.when((kept != _ALL) | (self._target.get() != self.source.get())):
                self._move(kept)
            self._target.add(kept.count_bits())
        self.source.add(LANES)

    def _move(self, kept: Expr) -> None:
        """Each half of a vector is packed by itself, as no instruction reaches across both."""
        code, half = self._code, I8.times(16)
        first = RECORD.get(self._record, "columns").at(self.source.get(), I32)
        low = self._target.get() - self.source.get()
        high = low + (kept & 15).count_bits()
        orders = [code.data(_PACKING).at(bits, half).load(half) for bits in (kept & 15, kept >> 4)]
        step, end = self._stride * 4, first.at(self._stride * len(self._layout), I32)
        place = Variable(first)
        with code.repeat(lambda: place.get() != end, at_least_once=True):
            column = place.get()
            packed = column.load(I8.times(32)).shuffle(orders[0].pick(range(32), orders[1]))
            column.at(low, I32).store(packed.pick(range(16)))
            column.at(high, I32).store(packed.pick(range(16, 32)))
            place.set(column.at(step))


class _EventWriter:
    """The code that appends events to a buffer: for each, its store's slot and then its words."""

    def __init__(self, graph: Graph, buffer: Expr, capacity: Expr) -> None:
        self._buffer, self._capacity, self._width = buffer, capacity, graph.event_width + 1
        self._staged = buffer.code.reserve(len(graph.events) * self._width * 4 * LANES)
        self.count = buffer.code.variable(I32)

    def write(self, slot: Expr, sites: list[list[Expr]]) -> None:
        """Each site has a vector that says which lanes fire, and then one for each word."""
        if not sites:
            return
        code, width, count = slot.code, self._width, self.count
        firing = functools.reduce(operator.or_, (site[0] for site in sites))
        with code.when((firing < 0).as_bits() != 0, rarely=True):
            for number, site in enumerate(sites):
                vectors = site + [code.constant(WORDS, 0)] * (width - len(site))
                for position, vector in enumerate(vectors, number * width):
                    self._staged.at(position, WORDS).store(vector)
            with code.loop(0, LANES * len(sites)) as cell:  # by lane, then site
                words = self._staged.at(cell % len(sites) * width, WORDS).at(
                    cell // len(sites), I32
                )
                with code.when((words.load(I32) != 0) & (count.get() < self._capacity)):
                    event = self._buffer.at(count.get().to(SIZE) * width, I32)
                    event.store(slot)
                    with code.loop(1, width) as word:
                        event.at(word, I32).store(words.at(word, WORDS).load(I32))
                    count.add(1)


class _SumWriter:
    """The code that appends what rows accumulate to a buffer, as rows of `Output.sums`.

    The buffer's first row holds their number, and it needs one to spare at the end. Most rows are
    expected to have some, so each lane is written without a test, and then kept or not.
    """

    def __init__(self, buffer: Expr) -> None:
        self._buffer, self._end = buffer, buffer.code.variable(SIZE, 4)  # in words

    def write(self, slot: Expr, sites: list[list[Expr]]) -> None:
        firing = functools.reduce(operator.or_, (site[0] for site in sites))
        with slot.code.when((firing < 0).as_bits() != 0):
            ready = [
                ((when < 0).as_bits(), _zipped(slot.spread(), key), _zipped(index, amount))
                for when, _, key, index, amount in sites
            ]
            for lane in range(LANES):
                half, at = divmod(2 * lane, LANES)
                for bits, heads, tails in ready:
                    row = heads[half].pick((at, at + 1, at + LANES, at + LANES + 1), tails[half])
                    self._buffer.at(self._end.get(), I32).store(row)
                    self._end.add((bits >> lane & 1) << 2)

    def close(self) -> None:
        self._buffer.store((self._end.get() >> 2).to(I32) - 1)


def _zipped(a: Expr, b: Expr) -> list[Expr]:
    """Their lanes in turn, as two vectors."""
    lanes = [n for lane in range(LANES) for n in (lane, lane + LANES)]
    return [a.pick(lanes[:LANES], b), a.pick(lanes[LANES:], b)]
