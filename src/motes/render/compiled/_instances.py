"""The kernels that write a scene's quads and segments into one buffer, for a GPU to draw.

Passes come in the order of `passes_of`, layer after layer. An instance is the fields of a `Quad`,
a `Segment` or a `Span` in order: int32 if in `INTEGER_FIELDS`, and otherwise float32.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from motes.engines import RECORD, RECORD_WORDS
from motes.lowlevel import FLOAT, I32, LANES, POINTER, SIZE, VOID, Expr, Function
from motes.render.compiled._memory import BAND, CHUNK, PASS, instance_arrays

SPILL = 2 * LANES  # the words past the last instance that a recorder may write on


def _transposed(vectors: list[Expr]) -> list[Expr]:
    """Eight vectors of eight, by three rounds of shuffles that are one x86 instruction each."""
    for low, step, distance in (
        ((0, 8, 1, 9, 4, 12, 5, 13), 2, 1),
        ((0, 1, 8, 9, 4, 5, 12, 13), 2, 2),
        ((0, 1, 2, 3, 8, 9, 10, 11), 4, 4),
    ):
        before, high = list(vectors), [lane + step for lane in low]
        for first in (number for number in range(LANES) if not number & distance):
            one, other = before[first], before[first + distance]
            vectors[first], vectors[first + distance] = one.pick(low, other), one.pick(high, other)
    return [vectors[number] for number in (0, 2, 1, 3, 4, 6, 5, 7)]


def recorder(fields: tuple[str, ...]) -> Function:
    """A painter that appends instances to the buffer whose end is the band's `pixels`."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, drawing, count, _ = code.arguments
    instances, size = instance_arrays(band, fields), 4 * len(fields)
    start = BAND.get(band, "pixels")
    written = code.variable(SIZE)
    with code.loop(0, count, LANES) as index:
        real = code.constant(I32, range(LANES)) < (count - index).to(I32)
        shown = (real & (instances.get("width", index, LANES) != 0)).as_bits()
        columns = [instances.get(name, index, LANES).view(FLOAT) for name in fields]
        columns += columns[: -len(fields) % LANES]
        parts = [_transposed(columns[at : at + LANES]) for at in range(0, len(fields), LANES)]
        end = written.get()
        for lane in range(LANES):  # one that is not shown is written too, and then written over
            for number, part in enumerate(parts):
                start.at(end).at(number * LANES, I32).store(part[lane])
            end += (shown >> lane & 1) * size
        written.set(end)
    BAND.write(band, pixels=start.at(written.get()))
    recorded = PASS.get(drawing, "recorded")
    PASS.write(drawing, recorded=recorded + (written.get() // size).to(I32))
    return code


@contextmanager
def _each_pass(band: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Loop over the passes: the number and the record of each, and the words in an instance."""
    code = band.code
    passes, pass_count = BAND.read(band, "passes", "pass_count")
    with code.loop(0, pass_count) as number:
        drawing = passes.at(number * PASS.size)
        yield number, drawing, PASS.get(drawing, "instance_words")


def measurer() -> Function:
    """`kernel(band)` clears the passes' counts, and returns the most words that they may take."""
    code = Function(SIZE, POINTER)
    (band,) = code.arguments
    records, most = BAND.get(band, "records"), code.variable(SIZE)
    with _each_pass(band) as (_, drawing, words):
        PASS.write(drawing, recorded=0)
        slot, per_chunk = PASS.read(drawing, "slot", "rows_per_chunk")
        rows = RECORD.get(records.at(slot * RECORD_WORDS, I32), "count")
        per_row = code.constant(I32, CHUNK) // per_chunk * words
        most.add(rows.to(SIZE) * per_row.to(SIZE))
    code.leave(most.get())
    return code


def tallier() -> Function:
    """`kernel(band)` adds up the passes' counts in the table at the band's `pixels`."""
    code = Function(VOID, POINTER)
    (band,) = code.arguments
    table, pass_count = BAND.read(band, "pixels", "pass_count")
    with _each_pass(band) as (number, drawing, words):
        recorded = PASS.get(drawing, "recorded")
        for row, more in ((table, recorded), (table.at(pass_count + 1, I32), recorded * words)):
            row.at(number + 1, I32).store(row.at(number, I32).load(I32) + more)
    return code
