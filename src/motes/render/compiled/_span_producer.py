"""The kernel that turns a chunk of rows into the spans of a ribbon."""

from __future__ import annotations

from motes.engines import RECORD
from motes.lowlevel import FLOAT, I32, SIZE, Expr, Function, Variable
from motes.render.compiled._memory import DISTANCES, PASS, instance_arrays
from motes.render.compiled._producers import Producer
from motes.render.geometry._quads import position_of
from motes.render.geometry._spans import Leg, Span, leg_between, spans_of
from motes.scene import STEP


def span_producer(names: tuple[str, ...]) -> Function:
    """Each row makes the span that ends at it. It looks beyond the chunk for its neighbours.

    A ribbon is measured at its first span, and the distances are handed from chunk to chunk. They
    take turns between two places, as the driver may ask for the same chunk again.
    """
    producer = Producer(names, 0)
    code, style, transform = producer.code, producer.style, producer.transform
    _, drawing, _, first, *_ = code.arguments
    lowest, highest = (-first).to(SIZE), (RECORD.get(producer.record, "count") - 1 - first).to(SIZE)

    def leg_to(row: Expr) -> Leg:
        ends = []
        for each in (row - 1, row):
            columns = producer.columns(each.max(lowest).min(highest))
            ends.append((*position_of(columns, transform, producer.view.lag), columns["id"]))
        real = (row > lowest) & (row <= highest)
        return leg_between(ends[0], ends[1], real, style, transform.scale)

    def neighbor(row: Expr, side: int) -> Leg:
        at = Variable(row)
        with code.repeat(lambda: leg_to(at.get()).idle, at_least_once=True):
            at.add(side)
        return leg_to(at.get())

    turn = first // PASS.get(drawing, "rows_per_chunk") & 1
    handed, onward = (producer.band.at(DISTANCES).at(each * 2, FLOAT) for each in (turn, 1 - turn))
    remaining, total = (Variable(handed.at(word, FLOAT).load(FLOAT)) for word in (0, 1))
    steps = producer.record.at(STEP, I32).load(I32).to(FLOAT) - producer.view.lag
    made, arrays = code.variable(SIZE), instance_arrays(producer.band, Span._fields)
    with code.loop(0, producer.count) as row:
        leg = leg_to(row)
        with code.when(leg.shows):
            before, after = neighbor(row, -1), neighbor(row, 1)
            with code.when(before.joined == 0):
                at = Variable(row)
                total.set(0)
                with code.repeat(lambda: leg_to(at.get()).joined, at_least_once=True):
                    ahead = leg_to(at.get())
                    total.add(code.select(ahead.shows, ahead.length, 0))
                    at.add(1)
                remaining.set(total.get())
            ends = producer.quad(row - 1, False), producer.quad(row, False)
            distances = remaining.get(), total.get()
            legs = before, leg, after
            for span in spans_of(ends, legs, distances, style, transform.scale, steps):
                arrays.put(made.get(), span._asdict())
                made.add((span.width > 0).to(SIZE, signed=False))
            remaining.add(-leg.length)
    for word, distance in enumerate((remaining, total)):
        onward.at(word, FLOAT).store(distance.get())
    code.leave(made.get())
    return code
