"""Blend eight float pixels, for the painters that `_blocks` otherwise serves.

Texels and coverage come in 15 bits as usual. A particle's alpha stays a float throughout, so that
the faintest mark adds what it should.
"""

from __future__ import annotations

from collections.abc import Callable

from motes.lowlevel import FLOAT, I32, LANES, Expr
from motes.render._blending import blend_floats
from motes.render._glare import GLARE, blend_glare, weighted_light
from motes.render._passes import Lanes
from motes.render.compiled._blocks import ONE, PaintMode


class FloatBrush:
    """A particle's colour and alpha, ready for painting floats. Only `GLARE` reads `thinness`."""

    def __init__(self, color: Expr, alpha: Expr, thinness: Expr, mode: PaintMode) -> None:
        colors, self._mode = color.spread(), mode
        self._tint = [(colors >> 8 * byte & 255).to(FLOAT) * (1 / 255 / ONE) for byte in range(3)]
        self._alpha, self._thinness = alpha.spread(), thinness.spread()
        if mode.format == GLARE and mode.white:  # the same for each step of any texel
            self._weighted = weighted_light([*self._tint, 1 / ONE], self._alpha, self._thinness)

    def paint(self, rows: list[tuple[Expr, Expr]], halves: list[Expr], coverage: Lanes) -> None:
        """`rows` is as for `edit_floats`."""
        mode = self._mode

        def texels(channel: int) -> Expr:
            words = halves[channel % 2].view(I32)
            return (words >> 16 if channel // 2 else words << 16 >> 16).to(FLOAT)

        opacity = texels(3)
        source = [(opacity if mode.white else texels(c)) * self._tint[c] for c in range(3)]
        source.append(opacity * (1 / ONE))

        def blended(behind: list[Expr]) -> list[Expr]:
            if mode.format != GLARE:
                return blend_floats(mode.blend, behind, source, self._alpha, coverage)
            if mode.white:
                weighted = opacity * self._weighted
            else:
                weighted = weighted_light(source, self._alpha, self._thinness)
            return blend_glare(mode.blend, behind, source, self._alpha, coverage, weighted)

        edit_floats(rows, blended)


def edit_floats(rows: list[tuple[Expr, Expr]], change: Callable[[list[Expr]], list[Expr]]) -> None:
    """`rows` is one of eight pixels or two of four: the reds, and the bytes on to the greens."""
    width = LANES // len(rows)
    places = [[row.at(run * channel) for row, run in rows] for channel in range(4)]
    behind = []
    for addresses in places:
        first, *others = (address.load(FLOAT.times(width)) for address in addresses)
        behind.append(first.pick(range(LANES), *others) if others else first)
    for addresses, old, new in zip(places, behind, change(behind), strict=True):
        for number, address in enumerate(addresses if new is not old else ()):
            address.store(new.pick(range(number * width, (number + 1) * width)))
