"""The two painters of upright quads, which differ in how they work out a tile's weights."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from motes.lowlevel import FLOAT, I16, I32, LANES, POINTER, SIZE, VOID, Expr, Function, Variable
from motes.render._glare import GLARE
from motes.render.compiled._blocks import ONE, PaintMode, doubled, scale
from motes.render.compiled._memory import BAND, PASS, Chunk, Prepared, instance_arrays
from motes.render.compiled._separable import TALLEST, ColumnTaps, TilePainter, pair_order
from motes.render.compiled._specks import are_specks, paint_specks
from motes.render.geometry._quads import Levels, Quad, QuadAxis, QuadShape, quad_shape
from motes.render.geometry._shapes import Box, box_around

_PIXEL, _TEXEL = 2048, 1024  # in the 16-bit numbers that place a small quad
_OF_ROWS = [lane | 1 for lane in range(16)]


def upright_painter(mode: PaintMode, smooth: bool) -> Function:
    """`kernel(band, pass, count, planes)` paints a chunk of upright quads of any size."""
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, drawing, count, planes = code.arguments
    tiles, chunk = TilePainter(band, drawing, planes, mode), Chunk(band, count)
    levels = Levels(*PASS.read(drawing, "across", "down", "sprite_width", "sprite_height"))
    with _shapes(band, chunk, levels, smooth) as (shape, box, shown):
        kept = box._asdict() | tiles.kept(box.left, box.top, shape)
        kept |= {"x": shape.x, "y": shape.y, "strength": _strength(shape, mode)}
        for letter, axis in zip("xy", shape.axes(), strict=True):
            kept |= {letter + name: value for name, value in axis._asdict().items()}
        chunk.keep(shown, kept | {"frame": shape.frame * tiles.frame_bytes})

    def taps(quad: Prepared, letter: str, first: Expr, strength: Expr) -> tuple[Expr, ...]:
        """For eight columns or rows: the first of two texels, their weights, and coverage."""
        axis = QuadAxis(*(quad[letter + name].spread() for name in QuadAxis._fields))
        centres = first.spread().to(FLOAT) + code.constant(FLOAT, [n + 0.5 for n in range(LANES)])
        coverage, place = axis.at(centres - quad[letter], smooth)
        coverage, texel = (coverage * strength).to(I32), (place * 32768).to(I32)
        weight = code.constant(coverage.type, ONE) if mode.by_factors else coverage
        second = scale(weight.view(I16), (texel & 32767).view(I16)).view(I32)
        return texel >> 15, weight - second, second, coverage

    last_left = BAND.get(band, "right") - LANES
    with chunk.each_shown() as quad:
        tiles.begin(quad, ahead=2)
        with code.loop(quad["top"], quad["bottom"], TALLEST, at_least_once=True) as top:
            height = (quad["bottom"] - top).min(TALLEST)
            with code.loop(0, height, LANES, at_least_once=True) as done:
                texel, *weights = taps(quad, "y", top + done, quad["strength"])
                texels = texel * tiles.row_bytes + quad["frame"]
                tiles.set_rows(done, texels, *map(doubled, weights))
            row = tiles.pixels.at(top.to(SIZE) * tiles.pitch)
            with code.loop(quad["left"], quad["right"], LANES, at_least_once=True) as column:
                # A tile that would overhang the band moves left, and skips the pixels done.
                left = column.min(last_left)
                fresh = code.constant(I32, range(LANES)) >= column - left
                strength = code.select(fresh, code.constant(FLOAT, ONE), 0)
                texel, first, second, coverage = taps(quad, "x", left, strength)
                columns = ColumnTaps(
                    [texel.lane(lane).to(SIZE, signed=False) for lane in (0, 4)],
                    pair_order(texel - texel.pick([0] * 4 + [4] * 4)),
                    (first | second << 16).view(I16),
                    doubled(coverage),
                )
                tiles.paint(row.at(left, I32), height, columns)
    return code


def small_painter(mode: PaintMode) -> Function:
    """As `upright_painter`, for smooth quads up to `SMALL`.

    Most are one tile, so that its weights cost as much as its pixels. Here they fit in 16 bits,
    and the lanes of one vector take turns to hold a column's and a row's.
    """
    code = Function(VOID, POINTER, POINTER, SIZE, POINTER)
    band, drawing, count, planes = code.arguments
    tiles = TilePainter(band, drawing, planes, mode)
    tables = Levels(*PASS.read(drawing, "across", "down", "sprite_width", "sprite_height"))
    levels = tables._replace(
        across=_SmallLevels(tables.across, tables.width),
        down=_SmallLevels(tables.down, tables.height),
    )
    if mode.format == GLARE:
        with code.when(are_tiny := are_specks(band, count)):
            specks = Chunk(band, count)
            paint_specks(band, drawing, specks, _shapes(band, specks, levels, True), mode)
        count = code.select(are_tiny, 0, count)
    chunk = Chunk(band, count)
    with _shapes(band, chunk, levels, True) as (shape, box, shown):
        wide, rows = (box.right - box.left - 1) >> 3, box.bottom - box.top
        left, (x, y) = tiles.place(box, wide + 1 << 3), shape.axes()
        kept = tiles.kept(left, box.top, shape)
        kept |= {"wide": wide, "rows": rows, "tiles": (rows + 7 >> 3) << wide}
        kept["texels"] = (
            shape.frame * tiles.frame_bytes
            + (y.middle - y.radius).to(I32) * tiles.row_bytes
            + (x.middle - x.radius).to(I32) * 2
        )
        # In whole numbers from here on, so that where a band begins makes no difference.
        kept["first"] = _paired(_first_offset(left, shape.x), _first_offset(box.top, shape.y))
        for name, unit, most in (
            ("gain", _TEXEL / _PIXEL * 32768, ONE),  # a larger one has a single texel to read
            ("radius", _TEXEL, None),
            ("reach", _PIXEL, None),
            ("full", _PIXEL, _PIXEL - 1),
        ):
            pair = [getattr(axis, name) * unit + 0.5 for axis in (x, y)]
            kept[name] = _paired(*((v if most is None else v.min(most)).to(I32) for v in pair))
        kept["strength"] = _strength(shape, mode).to(I32) << 16 | ONE
        chunk.keep(shown, kept)

    with chunk.each_shown() as quad:
        tiles.begin(quad, ahead=8)

        def both(name: str) -> Expr:
            return quad[name].spread().view(I16)

        lanes = both("first") + code.constant(I16, [n // 2 * _PIXEL for n in range(16)])
        firsts = lanes, tiles.pixels.at(quad["offset"]), quad["rows"].min(LANES)
        offsets, corner, height = map(Variable, firsts)
        with code.loop(0, quad["tiles"], at_least_once=True) as number:
            with code.when(number != 0, rarely=True):
                right, down = (number & quad["wide"]) * LANES, (number >> quad["wide"]) * LANES
                offsets.set(lanes + _paired(right * _PIXEL, down * _PIXEL).spread().view(I16))
                corner.set(firsts[1].at(down.to(SIZE) * tiles.pitch).at(right, I32))
                height.set((quad["rows"] - down).min(LANES))
            offset, radius = offsets.get(), both("radius")
            place = (scale(offset, both("gain")) + radius).max(0).min(radius + radius)
            distance = code.select(offset < 0, -offset, offset)
            coverage = (both("reach") - distance).max(0).min(both("full"))
            coverage = scale(coverage << 4, both("strength"))
            weight = code.constant(coverage.type, ONE) if mode.by_factors else coverage
            second = scale(weight, (place & _TEXEL - 1) << 5)
            first, texel = weight - second, (place >> 10).view(I32)
            texels = (texel >> 16) * tiles.row_bytes + quad["texels"]
            tiles.set_rows(0, texels, *(each.pick(_OF_ROWS) for each in (first, second, coverage)))
            weights = _paired(first.view(I32), second.view(I32)).view(I16)
            taps = ColumnTaps(
                [code.constant(SIZE, 0)], pair_order(texel & 7), weights, doubled(coverage)
            )
            tiles.paint(corner.get(), height.get(), taps)
    return code


class _SmallLevels:
    """The start of a texture's table of levels, in one vector. Sizes 0 and 1 share a level."""

    def __init__(self, table: Expr, last: Expr) -> None:
        self._entries = table.take(table.code.constant(I32, range(1, 9)).min(last.to(I32)))

    def take(self, sizes: Expr) -> Expr:
        return self._entries.permute((sizes - 1).max(0) & 7)


def _strength(shape: QuadShape, mode: PaintMode) -> Expr:
    """What a row's coverage is multiplied by."""
    alpha: Expr = shape.alpha
    is_apart = mode.by_factors or mode.format.floats  # 15 bits would round a faint alpha away
    return alpha.code.constant(alpha.type, ONE) if is_apart else alpha * ONE


def _first_offset(pixel: Expr, centre: Expr) -> Expr:
    """From a quad's centre to that of a pixel near it."""
    whole = centre.floor()
    part = ((centre - whole) * _PIXEL + 0.5).to(I32)
    return (pixel - whole.to(I32)) * _PIXEL + _PIXEL // 2 - part


def _paired(low: Expr, high: Expr) -> Expr:
    return low & 0xFFFF | high << 16


@contextmanager
def _shapes(
    band: Expr, chunk: Chunk, levels: Levels, smooth: bool
) -> Iterator[tuple[QuadShape, Box, Expr]]:
    """Prepare a chunk: for each vector of quads, their shapes, their pixels and which have any."""
    arrays = instance_arrays(band, Quad._fields)
    clip = Box(*(side.to(FLOAT).spread() for side in BAND.read(band, *Box._fields)))
    with chunk.prepare() as index:
        quad = Quad(*(arrays.get(name, index, LANES) for name in Quad._fields))
        shape = quad_shape(quad._replace(rotation=0), levels, smooth)
        box = box_around(shape.x, shape.y, shape.reach_along, shape.reach_across, clip)
        box = Box(*(side.to(I32) for side in box))
        yield shape, box, (quad.width > 0) & (box.left < box.right) & (box.top < box.bottom)
