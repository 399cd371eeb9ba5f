"""Rules as machine code: a loop over boxes, eight texels of a row at a time."""

from __future__ import annotations

import functools
import operator
import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from motes.lowlevel import (
    FLOAT,
    I8,
    I16,
    I32,
    LANES,
    POINTER,
    SIZE,
    VOID,
    Expr,
    Function,
    Struct,
    Variable,
)
from motes.render._blending import lay_over, pack_pixels, unpack_pixels
from motes.render._passes import Lanes
from motes.render._pixels import PixelFormat
from motes.render.filtering._distort import bent, is_shifted
from motes.render.filtering._footprint import texels_in
from motes.render.filtering._steps import StepForm, Texel, mix, mixed
from motes.render.geometry._shapes import Box

_WORK = Struct(**dict.fromkeys(("count", "side", "scale", "unused", *Box._fields), I32))
"""The number of rectangles, their `Area.side` and the scale of the output; then the clip."""
_PLANES = Struct(corner=POINTER, pitch=SIZE, run=SIZE)
_FLOATS = FLOAT.times(LANES)


@functools.cache
def packer(images: int, numbers: int) -> Callable[..., bytes]:
    """For a kernel's one argument: a `_WORK`, `_PLANES` for its outputs and inputs, and numbers.

    The rectangles of tiles follow them.
    """
    return struct.Struct(f"<8i{3 * images}q{numbers}f").pack


class _Planes:
    """An image or a target, as a kernel finds its words."""

    def __init__(self, record: Expr, channels: int) -> None:
        self._corner, self.pitch, self.run = _PLANES.read(record, "corner", "pitch", "run")
        self.channels = channels

    def addresses(self, x: Expr, y: Expr) -> list[Expr]:
        first = self._corner.at(y * self.pitch).at(x, I32)
        return [first.at(self.run * channel) for channel in range(self.channels)]

    def load(self, x: Expr, y: Expr) -> list[Expr]:
        return [address.load(_FLOATS) for address in self.addresses(x, y)]


class _KernelSite:
    """A `Site` that is eight texels, from a column that is a multiple of eight."""

    skips: ExitStack | None = None
    """Set this if zeros need no work: it holds the branches that go round the rest."""

    def __init__(self, column: Expr, row: Expr) -> None:
        self.code, self.column, self.row = column.code, column, row
        self.x = column.to(I32).to(FLOAT) + self.code.constant(FLOAT, range(LANES))
        self.y = row.to(I32).to(FLOAT).spread()

    def fold(
        self,
        count: Lanes,
        state: Texel,
        step: Callable[[Lanes, Texel], Texel],
        needed: Lanes = None,
    ) -> Texel:
        variables, rounds = [Variable(value) for value in state], count.to(I32)
        if needed is not None:
            rounds = self.code.select(needed.as_bits() != 0, rounds, 0)
        with self.code.loop(0, rounds) as index:
            following = step(index.to(FLOAT), [variable.get() for variable in variables])
            for variable, value in zip(variables, following, strict=True):
                variable.set(value)
        return [variable.get() for variable in variables]

    def clear_unless(self, condition: Lanes) -> None:
        if self.skips is not None:
            self.skips.enter_context(self.code.when(condition.as_bits() != 0))


class _KernelReader:
    """The `Reader` of a `_KernelSite`."""

    def __init__(self, planes: _Planes, site: _KernelSite, factor: int) -> None:
        self._planes, self._factor = planes, factor
        self._x, self._y, self._site = site.column, site.row, site

    def near(self, across: int = 0, down: int = 0) -> Texel:
        return self._planes.load(self._x + across, self._y + down)

    def mean(self, change: Callable[[Texel], Texel]) -> Texel:
        factor, parts = self._factor, []
        for part in range(factor):
            x, y = self._x * factor + part * LANES, self._y * factor
            rows = [change(self._planes.load(x, y + row)) for row in range(factor)]
            parts.append([functools.reduce(operator.add, each) for each in zip(*rows, strict=True)])
        while len(parts) > 1:
            pairs = zip(parts[0::2], parts[1::2], strict=True)
            parts = [list(map(_sums_of_pairs, *pair)) for pair in pairs]
        return [total * (1 / factor**2) for total in parts[0]]

    def enlarged(self) -> Texel:
        factor = self._factor
        if factor == 1:
            return self.near()
        shift, rows = factor.bit_length() - 1, self._y - factor // 2
        x, y = (self._x >> shift) - 1, rows >> shift
        down = ((rows & factor - 1).to(I32).to(FLOAT) + 0.5) * (1 / factor)
        lines = mixed(self._planes.load(x, y), self._planes.load(x, y + 1), down)
        sides = (_neighbors_in(line, factor) for line in lines)
        return [
            mix(left, right, down.code.constant(FLOAT, shares)) for left, right, shares in sides
        ]

    def cell(self, size: Lanes) -> Texel:
        per_cell = 1 / size
        columns = ((self._site.x + 0.5) * per_cell).to(I32)
        first, row = columns.lane(0), ((self._site.y + 0.5) * per_cell).to(I32).lane(0)
        lines = self._planes.load(first.to(SIZE), row.to(SIZE))
        return [line.view(I32).permute(columns - first).view(FLOAT) for line in lines]

    def entry(self, index: Lanes) -> Texel:
        addresses = self._planes.addresses(index.to(I32).to(SIZE), self._y & 0)
        return [address.load(FLOAT).spread() for address in addresses]


def _neighbors_in(line: Expr, factor: int) -> tuple[Expr, Expr, list[float]]:
    """For eight texels: the coarser ones on either side, and the share of those on the right.

    The line of coarser ones starts one before theirs.
    """
    places = [(lane + 0.5) / factor + 0.5 for lane in range(LANES)]
    lefts, rights = (line.pick(int(place) + side for place in places) for side in (0, 1))
    return lefts, rights, [place % 1 for place in places]


def _sums_of_pairs(one: Expr, other: Expr) -> Expr:
    return one.pick(range(0, 16, 2), other) + one.pick(range(1, 16, 2), other)


class _StepKernel:
    """The start of `kernel(work)`, for some outputs and the inputs of a form."""

    def __init__(self, form: StepForm | None, *outputs: int) -> None:
        self.code, self._form = Function(VOID, POINTER), form
        self._spare = self.code.reserve(4 * 4 * LANES)
        (self._work,) = self.code.arguments
        channels = *outputs, *(form.channels if form else ())
        records = [self._work.at(_WORK.size + n * _PLANES.size) for n in range(len(channels) + 1)]
        planes = list(map(_Planes, records, channels))
        self.outputs, self._inputs = planes[: len(outputs)], planes[len(outputs) :]
        self._numbers = [
            records[-1].at(n, FLOAT).load(FLOAT) for n in range(form.numbers if form else 0)
        ]
        self._tiles = records[-1].at(len(self._numbers), FLOAT)
        self.clip = Box(*(side.to(SIZE) for side in _WORK.read(self._work, *Box._fields)))

    @contextmanager
    def each_box(self, on_target: bool = False) -> Iterator[Box]:
        """On the target their rows are within the clip, and their columns to within a vector."""
        count, side, scale = _WORK.read(self._work, "count", "side", "scale")
        with self.code.loop(0, count) as number:
            tiles = Box(*(self._tiles.at(number * 4 + n, I32).load(I32) for n in range(4)))
            box, clip = Box(*(edge.to(SIZE) for edge in texels_in(tiles, side, scale))), self.clip
            if on_target:
                left, right = box.left.max(clip.left & -LANES), box.right.min(clip.right)
                box = Box(left, box.top.max(clip.top), right, box.bottom.min(clip.bottom))
            yield box

    @contextmanager
    def each_site(self, on_target: bool = False) -> Iterator[_KernelSite]:
        loop = self.code.loop
        with (
            self.each_box(on_target) as box,
            loop(box.top, box.bottom) as y,
            loop(box.left, box.right, LANES) as x,
        ):
            yield _KernelSite(x, y)

    def texel(self, site: _KernelSite) -> list[Expr]:
        assert self._form is not None
        readers = (_KernelReader(each, site, self._form.factor) for each in self._inputs)
        return [
            each.spread()
            for each in self._form.rule(site, *readers, *self._form.details, *self._numbers)
        ]

    def edit_target(
        self, site: _KernelSite, floats: bool, change: Callable[[Texel], Texel]
    ) -> None:
        """Where the site overhangs the clip, this works on a copy of the pixels that are within."""
        code, x, clip = self.code, site.column, self.clip
        real = self.outputs[0].addresses(x - clip.left, site.row - clip.top)
        spare = [self._spare.at(channel * LANES, I32) for channel in range(len(real))]
        overhangs = (x < clip.left) | (x + LANES > clip.right)

        def copy(sources: list[Expr], destinations: list[Expr]) -> None:
            with code.when(overhangs, rarely=True):
                first, end = (clip.left - x).max(0), (clip.right - x).min(LANES)
                with code.loop(first, end) as lane:
                    for source, destination in zip(sources, destinations, strict=True):
                        destination.at(lane, I32).store(source.at(lane, I32).load(I32))

        copy(real, spare)
        places = [code.select(overhangs, *pair) for pair in zip(spare, real, strict=True)]
        old = [place.load(_FLOATS if floats else I32.times(LANES)) for place in places]
        for place, words in zip(places, change(old), strict=True):
            place.store(words)
        copy(spare, real)


def clearer(channels: int) -> Function:
    """It fills the boxes of an image with zeros."""
    kernel = _StepKernel(None, channels)
    with kernel.each_site() as site:
        for address in kernel.outputs[0].addresses(site.column, site.row):
            address.store(kernel.code.constant(_FLOATS, 0))
    return kernel.code


def image_writer(form: StepForm, channels: int) -> Function:
    """It makes the boxes of an image."""
    kernel = _StepKernel(form, channels)
    with kernel.each_site() as site:
        texel = kernel.texel(site)
        addresses = kernel.outputs[0].addresses(site.column, site.row)
        for address, channel in zip(addresses, texel, strict=True):
            address.store(channel)
    return kernel.code


def picture_layer(form: StepForm, format: PixelFormat) -> Function:
    """It lays a picture over the target, whose corner is the clip's."""
    kernel = _StepKernel(form, format.words)
    with kernel.each_site(on_target=True) as site, ExitStack() as site.skips:
        texel = kernel.texel(site)
        kernel.edit_target(site, format.floats, lambda old: lay_over(format, old, texel))
    return kernel.code


def bender(form: StepForm, format: PixelFormat) -> Function:
    """It bends the target. The second output is only read: it is a copy of the first."""
    kernel = _StepKernel(form, format.words, format.words)
    code, before = kernel.code, kernel.outputs[1]
    clip = Box(*(side.to(I32).to(FLOAT) for side in kernel.clip))
    zero = code.constant(SIZE, 0)
    corners, row_words = before.addresses(zero, zero), (before.pitch >> 2).to(I32)

    def behind(x: Lanes, y: Lanes) -> Texel:
        index = (y - clip.top).to(I32) * row_words + (x - clip.left).to(I32)
        words = [corner.take(index) for corner in corners]
        return unpack_pixels(format, [w.view(FLOAT) for w in words] if format.floats else words)

    with kernel.each_site(on_target=True) as site:
        shift = kernel.texel(site)
        shifted = is_shifted(shift)

        def change(old: Texel) -> Texel:
            new = pack_pixels(format, old, bent(site, shift, clip, behind))
            return [code.select(shifted, *pair) for pair in zip(new, old, strict=True)]

        with code.when(shifted.as_bits() != 0):
            kernel.edit_target(site, format.floats, change)
    return code


def light_finder(tile: int) -> Function:
    """It marks each tile in which an image is not all zero. Its first output is the marks."""
    kernel = _StepKernel(None, 1, 4)
    code, (marks, layer) = kernel.code, kernel.outputs
    with (
        kernel.each_box() as box,
        code.loop(box.top, box.bottom, tile) as top,
        code.loop(box.left, box.right, tile) as left,
    ):
        bits = code.variable(I32.times(LANES))
        with code.loop(top, top + tile) as y:
            for x in range(0, tile, LANES):
                for channel in layer.load(left + x, y):
                    bits.set(bits.get() | channel.view(I32))
        is_lit = (bits.get() != 0).as_bits() != 0
        mark = marks.addresses(left & 0, top // tile)[0].at(left // tile)
        mark.store(is_lit.to(I8, signed=False))
    return code


def light_adder(factor: int, order: tuple[int, ...]) -> Function:
    """It lays `as_light` over bytes, for a fifth of what `picture_layer` would cost.

    The rows of pixels between two rows of texels share all the work but one sum. That is done on
    16-bit lanes, with 7 bits of fraction, in two halves: the even bytes and the odd.
    """
    kernel = _StepKernel(None, 1, 3)
    code, clip, (target, light) = kernel.code, kernel.clip, kernel.outputs
    shift, half = factor.bit_length() - 1, factor // 2

    def halves_at(x: Expr, row: Expr) -> list[Expr]:
        lines = [(line.min(1) * (255 * 128)).to(I32) for line in light.load((x >> shift) - 1, row)]
        by_byte = dict(zip(order, [*lines, lines[0] & 0], strict=True))
        return [by_byte[byte] | by_byte[byte + 2] << 16 for byte in (0, 1)]

    @contextmanager
    def lit_lines(x: Expr, row: Expr) -> Iterator[list[list[Expr]]]:
        """The halves of two rows, unless all would round to nothing."""
        lines = [halves_at(x, row), halves_at(x, row + 1)]
        bits = functools.reduce(operator.or_, lines[0] + lines[1]) & 0x7FC07FC0
        with code.when((bits != 0).as_bits() & (1 << LANES // factor + 2) - 1 != 0):
            yield lines

    def widened(words: Expr) -> Expr:
        lefts, rights, shares = _neighbors_in(words, factor)
        weights = code.constant(I16, [int(share * 32768) for share in shares for _ in range(2)])
        return lefts.view(I16) + (rights.view(I16) - lefts.view(I16)).scale(weights)

    def lit(old: Expr, levels: list[Expr]) -> Expr:
        added = levels[0] >> 7 | levels[1] >> 7 << 8
        return old.view(I8).add_saturating(added.view(I8)).view(I32)

    with (
        kernel.each_box(on_target=True) as box,
        code.loop(box.top - half >> shift, (box.bottom - 1 - half >> shift) + 1) as row,
    ):
        first = (row << shift) + half
        is_whole = (first >= box.top) & (first + factor <= box.bottom)
        with code.loop(box.left, box.right, LANES) as x, lit_lines(x, row) as lines:
            upper, lower = (list(map(widened, halves)) for halves in lines)
            slopes = [below - above >> shift for above, below in zip(upper, lower, strict=True)]
            levels = [above + (slope >> 1) + 64 for above, slope in zip(upper, slopes, strict=True)]

            def levels_at(down: Lanes) -> list[Expr]:
                return [level + slope * down for level, slope in zip(levels, slopes, strict=True)]

            with code.when(is_whole & (x >= clip.left) & (x + LANES <= clip.right)):
                (corner,) = target.addresses(x - clip.left, first - clip.top)
                for down in range(factor):
                    place = corner.at(target.pitch * down)
                    place.store(lit(place.load(I32.times(LANES)), levels_at(down)))
            with (
                code.otherwise(),
                code.loop(first.max(box.top), (first + factor).min(box.bottom)) as y,
            ):
                now = levels_at((y - first).to(I16))
                kernel.edit_target(_KernelSite(x, y), False, lambda old: [lit(old[0], now)])
    return code
