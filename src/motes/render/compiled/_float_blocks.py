"""Blend eight float pixels, for the painters that `_blocks` otherwise serves.

Texels and coverage come in 15 bits as usual. A particle's alpha stays a float throughout, so that
the faintest mark adds what it should.
"""

from __future__ import annotations

from motes.lowlevel import FLOAT, I32, LANES, Expr
from motes.render._blending import blend_floats
from motes.render.compiled._blocks import ONE, PaintMode


def float_tint(colors: Expr) -> list[Expr]:
    """What takes the red, green and blue of texels to tinted ones from 0 to 1."""
    return [(colors >> 8 * byte & 255).to(FLOAT) * (1 / 255 / ONE) for byte in range(3)]


def paint_floats(
    rows: list[tuple[Expr, Expr]],
    halves: list[Expr],
    tint: list[Expr],
    alpha: Expr,
    coverage: Expr | float,
    mode: PaintMode,
) -> None:
    """`rows` is one of eight pixels or two of four: the reds, and the bytes on to the greens."""

    def texels(channel: int) -> Expr:
        words = halves[channel % 2].view(I32)
        return (words >> 16 if channel // 2 else words << 16 >> 16).to(FLOAT)

    opacity = texels(3)
    source = [(opacity if mode.white else texels(c)) * tint[c] for c in range(3)]
    source.append(opacity * (1 / ONE))

    width = LANES // len(rows)
    places = [[row.at(run * channel) for row, run in rows] for channel in range(4)]
    behind = []
    for addresses in places:
        first, *others = (address.load(FLOAT.times(width)) for address in addresses)
        behind.append(first.pick(range(LANES), *others) if others else first)
    blended = blend_floats(mode.blend, behind, source, alpha, coverage)
    for addresses, old, new in zip(places, behind, blended, strict=True):
        for number, address in enumerate(addresses if new is not old else ()):
            address.store(new.pick(range(number * width, (number + 1) * width)))
