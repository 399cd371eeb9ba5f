"""For each particle, a list of those that are close to it, found as `_cell_rules` says."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.lowlevel import Sharing
from motes.spatial import _cell_rules as rules
from motes.spatial._code import Addresses, compiled
from motes.spatial._listing_code import MOST_FOUND, lister
from motes.spatial._sorting_code import JOB, sorter

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

_SPARE = 32  # words after an array's end that vector code may read
_MOST_LISTED = 2**31 - 1  # a place in the lists is an int32
_SCRATCH_ROWS, _ORDER = 6, 1  # those of `JOB` from `buckets_of` to `tags`


class Discs(NamedTuple):
    """Some particles, as a search sees them."""

    x: Floats
    y: Floats
    size: Floats | None = None  # None where a search goes by distance alone


class PairLists:
    """The slots of the particles that are close to each searcher.

    With `n = spans[i]`, the searcher in row i has `lists[spans[n] : spans[n + 1]]`, which starts at
    a multiple of four. `order` has the row of the particle in each slot.
    """

    def __init__(self) -> None:
        self.threads: int | None = 1  # as for a world
        self.order: Ints = np.zeros(0, np.int32)
        self.spans: Ints = np.zeros(2, np.int32)
        self.lists: Ints = np.zeros(1, np.int32)

    @property
    def tables(self) -> tuple[Ints, Ints]:
        return self.spans, self.lists

    def build(self, discs: Discs, searchers: Discs | int, distance: float, limit: int) -> None:
        """List those within `distance` or, if the discs have sizes, those that overlap.

        `searchers` is a count if they are the first of the discs, and so must skip themselves.
        """
        count = searchers if isinstance(searchers, int) else len(searchers.x)
        if count and len(discs.x) and distance >= 0:
            self._build(discs, searchers, count, min(distance / 2, rules.LARGEST_RADIUS), limit)
        else:
            self.order, self.spans = np.zeros(0, np.int32), np.zeros(2, np.int32)

    def _build(
        self, discs: Discs, searchers: Discs | int, count: int, radius: float, limit: int
    ) -> None:
        raise NotImplementedError


class CompiledLists(PairLists):
    """Lists that machine code builds, in arrays that are used again."""

    def __init__(self) -> None:
        super().__init__()
        self._scratch: list[Ints] = []
        self._addresses = Addresses()
        self._starts: Ints = np.zeros(0, np.int32)
        self._room_each = 20  # in the lists, for each searcher
        self._sharing = Sharing()
        self._levels = np.zeros(4 * rules.LEVELS, np.int32)

    def _make_room(self, discs: int, searchers: int, buckets: int) -> None:
        if not self._scratch or len(self._scratch[0]) < discs + _SPARE:
            self._scratch = list(np.zeros((_SCRATCH_ROWS, discs + discs // 4 + _SPARE), np.int32))
        if len(self._starts) < buckets + _SPARE:
            self._starts = np.zeros(buckets + _SPARE, np.int32)
        if len(self.spans) < (words := searchers + 2 * max(searchers, discs)):
            self.spans = np.zeros(words + words // 4, np.int32)

    def _build(
        self, discs: Discs, searchers: Discs | int, count: int, radius: float, limit: int
    ) -> None:
        total, is_sized, is_own = len(discs.x), discs.size is not None, isinstance(searchers, int)
        buckets, row_step = rules.buckets_for(total)
        self._make_room(total, count, buckets)
        asking = discs
        if not isinstance(searchers, int):
            asking = Discs(*(np.pad(axis, (0, _SPARE)) for axis in (searchers.x, searchers.y)))
        arrays = *discs, *asking[:2], *self._scratch, self._starts, self._levels, self.spans
        numbers = total, count, buckets, row_step, limit, radius
        JOB.pack_into(record := bytearray(JOB.size), 0, *self._addresses.of(*arrays), *numbers)
        compiled(sorter, is_sized)(job := bytes(record))
        if self.order.base is not self._scratch[_ORDER].base or len(self.order) != total:
            self.order = self._scratch[_ORDER][:total]
        list_for, visits = compiled(lister, is_sized, is_own), total if is_own else count
        edges = self._sharing.split(visits, self.threads)
        while not self._list(list_for, job, edges):
            self._room_each *= 2

    def _list(self, list_for: Any, job: bytes, edges: list[int]) -> bool:
        """Give each band of searchers a part of the lists. False if one was too small."""
        parts = [edge * self._room_each + band * MOST_FOUND for band, edge in enumerate(edges)]
        if parts[-1] > _MOST_LISTED:
            raise MemoryError(
                f"{edges[-1]:,} particles have too many neighbours to list: "
                "use fewer, or a smaller radius or limit"
            )
        if len(self.lists) < parts[-1]:
            self.lists = np.zeros(min(parts[-1] + parts[-1] // 4, _MOST_LISTED), np.int32)
        address, overflows = address_of(self.lists), []

        def list_band(band: int) -> None:
            first, end = edges[band : band + 2]
            overflows.append(list_for(job, first, end, address, *parts[band : band + 2]))

        self._sharing.run_bands(list_band)
        return not any(overflows)


class NumpyLists(PairLists):
    """The same lists, built by NumPy."""

    def _build(
        self, discs: Discs, searchers: Discs | int, count: int, radius: float, limit: int
    ) -> None:
        with np.errstate(all="ignore"):
            cells = _SortedDiscs(discs, np.float32(radius))
            own = np.arange(count, dtype=np.int32)
            if isinstance(searchers, int):
                asking = discs.x[:count], discs.y[:count], cells.radius[:count]
            else:
                asking = searchers.x, searchers.y, np.full(count, radius, np.float32)
            owners, slots = [], []
            found = np.zeros(count, np.int64)
            for rows, begin, end, tag in cells.windows(*asking, limit, found):
                owner = np.repeat(np.arange(len(rows)), (end - begin).astype(np.intp))
                slot = np.arange(len(owner)) - (np.cumsum(end - begin) - end).astype(np.intp)[owner]
                other, row = cells.order.take(slot), rows.take(owner)
                x, y, reach = (column.take(row) for column in asking)
                hit = rules.overlaps(
                    discs.x.take(other) - x,
                    discs.y.take(other) - y,
                    cells.radius.take(other) + reach,
                )
                hit &= cells.tags.take(other) == tag.take(owner)
                if isinstance(searchers, int):
                    hit &= other != row
                owners.append(row[hit])
                slots.append(slot[hit])
                found += np.bincount(owners[-1], minlength=count)
        listed = np.concatenate([own[:0], *slots])
        listed = listed.take(np.argsort(np.concatenate([own[:0], *owners]), kind="stable"))
        kept = np.minimum(found, limit)
        owner, room = np.repeat(own, kept.astype(np.intp)), kept + 3 & -4
        place = np.arange(len(owner)) - (np.cumsum(kept) - kept)[owner]
        sample = (np.cumsum(found) - found)[owner] + place * found[owner] // kept[owner]
        begins = np.cumsum(room) - room
        self.order, self.lists = cells.order, np.zeros(int(room.sum()) + 4, np.int32)
        self.lists[begins[owner] + place] = listed[sample]
        spans = np.stack([begins, begins + kept], axis=1)
        self.spans = np.append(count + 2 * own, spans).astype(np.int32)


class _SortedDiscs:
    """Discs in the order of their buckets."""

    def __init__(self, discs: Discs, radius: np.float32) -> None:
        count = len(discs.x)
        self.buckets, self.row_step = rules.buckets_for(count)
        self.radius: Floats = np.full(count, radius)
        levels, ordinary = np.zeros(count, np.int32), np.float32(0)
        if discs.size is not None:
            self.radius = rules.radius_of(discs.size)
            solid, bits = self.radius == self.radius, self.radius.view(np.int32)
            mean = int(bits[solid].sum(dtype=np.int64)) // max(int(solid.sum()), 1)
            ordinary_bits = np.int32(mean + 2**23)
            ordinary = ordinary_bits.view(np.float32)
            levels = np.where(solid, rules.level_of(bits, ordinary_bits), 0).astype(np.int32)
        self.largest = np.full(rules.LEVELS, -1, np.float32)
        for level in np.unique(levels):
            self.largest[level] = np.fmax.reduce(self.radius[levels == level], initial=-1)
        self.widths = rules.cell_width(self.largest, ordinary)
        per_width = (1 / self.widths).take(levels)
        self.tags = rules.tag_of(rules.cell_of(discs.y, per_width), levels)
        bucket = self.tags * self.row_step + rules.cell_of(discs.x, per_width) & self.buckets - 1
        self.order: Ints = np.argsort(bucket, kind="stable").astype(np.int32)
        self.starts = np.append(0, np.cumsum(np.bincount(bucket, minlength=self.buckets)))

    def windows(self, x: Floats, y: Floats, radius: Floats, limit: int, found: Any) -> Any:
        """Searchers' rows, and for each the slots to look at and their tag, in the code's order."""
        for level in np.flatnonzero(self.largest >= 0).astype(np.int32):
            width = self.widths[level]
            reach = rules.reach_of(radius, self.largest[level], width)
            left, top, right, bottom = (
                rules.cell_of(edge, 1 / width)
                for edge in (x - reach, y - reach, x + reach, y + reach)
            )
            spans = np.clip(right - left + 1, 0, rules.MOST_SPAN)
            rows = np.flatnonzero(radius == radius).astype(np.int32)
            for down in range(rules.MOST_SPAN):
                rows = rows[top[rows] + down <= bottom[rows]]
                rows = rows[found[rows] < rules.plenty_for(limit)]
                if not len(rows):
                    break
                tag, span = rules.tag_of(top[rows] + down, level), spans[rows]
                first = tag * self.row_step + left[rows] & self.buckets - 1
                wrapped = np.maximum(first + span - self.buckets, 0)
                window = rules.window_for(limit, span)
                for low, high in ((first, first + span - wrapped), (first * 0, wrapped)):
                    if (high > low).any():
                        begin, end = self.starts[low], self.starts[high]
                        yield _thinned(rows, begin, end, tag, window)


def _thinned(rows: Any, begin: Any, end: Any, tag: Any, window: Any) -> tuple[Any, ...]:
    """Runs, with each that is longer than its window replaced by some of its blocks."""
    if not (is_long := end - begin > window).any():
        return rows, begin, end, tag
    skipped, step = rules.blocks_of(rows, np.maximum(end - begin, 1), window)
    counts = np.where(is_long, (end - begin - skipped + step - 1) // step, 1)
    run = np.repeat(np.arange(len(rows)), counts.astype(np.intp))
    block = np.arange(len(run)) - (np.cumsum(counts) - counts)[run]
    first = (begin + skipped)[run] + block * step[run]
    last = np.where(is_long[run], np.minimum(first + rules.BLOCK, end[run]), end[run])
    return rows[run], first, last, tag[run]
