"""Pictures of canvases, curves and gradients."""

from __future__ import annotations

import io
from typing import Any

import numpy as np

from motes._optional import needed_for
from motes.color import Color
from motes.params import Curve, Range, values_within
from motes.render import Canvas

_WIDTH, _LEFT, _TOP, _BOTTOM = 320, 56, 8, 20  # of the plot, and of the margins round it
_INKS = "#2f81f7", "#e5823b"  # these and the grey show on light and on dark themes
_GREY = "#888"
_CHEQUER = "#eee", "#bbb"
_ENDS = "lo", "hi"


def canvas_png(canvas: Canvas) -> bytes:
    with needed_for("Displaying a canvas"):
        from PIL import Image

    Image.fromarray(canvas.to_array()).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def curve_svg(curve: Curve) -> str | None:
    """A plot or a strip of colour. None if its stops vary by more than a `Range` of constants."""
    ends = [[getattr(v, end) if type(v) is Range else v for v in curve.values] for end in _ENDS]
    if any(values_within(tuple(map(tuple, ends)))):
        return None
    ends = ends if any(values_within(curve.values)) else ends[:1]
    shares = np.linspace(0, 1, _WIDTH + 1).tolist()
    plain = [Curve(dict(zip(curve.times, each, strict=True)), ease=curve.ease) for each in ends]
    samples = [[each(share) for share in shares] for each in plain]
    if isinstance(samples[0][0], Color):
        return _framed(curve, 40, _strips(samples, 40))
    return _framed(curve, 110, _plot(np.array(samples).reshape(len(ends), len(shares), -1), 110))


def _strips(samples: list[list[Color]], height: int) -> list[str]:
    """A column for each sample, over a chequer that shows through where it is not opaque."""
    parts = [
        f'<rect x="{x}" y="{y}" width="10" height="10" fill="{_CHEQUER[(x + y) // 10 % 2]}"/>'
        for x in range(0, _WIDTH, 10)
        for y in range(0, height, 10)
    ]
    each = height / len(samples)
    for row, colors in enumerate(samples):
        for x, (red, green, blue, alpha) in enumerate(colors[:-1]):
            fill = f'fill="rgb({red:.0f},{green:.0f},{blue:.0f})" opacity="{alpha / 255:.2g}"'
            parts.append(f'<rect x="{x}" y="{row * each:g}" width="1" height="{each:g}" {fill}/>')
    return ['<g shape-rendering="crispEdges">', *parts, "</g>"]


def _plot(samples: Any, height: int) -> list[str]:
    """`samples` is by end of the stops' ranges, then by time, then by component."""
    low, high = min(samples.min(), 0), max(samples.max(), 0)
    high += high == low
    heights = (high - samples) / (high - low) * height
    parts = [f'<rect width="{_WIDTH}" height="{height}" fill="none" stroke="{_GREY}"/>']
    for ends, ink in zip(np.moveaxis(heights, 2, 0), _INKS, strict=False):
        # Out along one end and back along the other, which for constant stops is the same line.
        outline = [*enumerate(ends[0]), *reversed([*enumerate(ends[-1])])]
        points = " ".join(f"{x},{y:.1f}" for x, y in outline)
        style = f'fill="{ink}" fill-opacity="0.25" stroke="{ink}" stroke-width="2"'
        parts.append(f'<polygon points="{points}" {style} stroke-linejoin="round"/>')
    return [*parts, _label(-6, 8, f"{high:.4g}", "end"), _label(-6, height, f"{low:.4g}", "end")]


def _label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{_GREY}">{text}</text>'


def _framed(curve: Curve, height: int, parts: list[str]) -> str:
    first, last = "birth", "death"
    if curve.seconds or curve.speed:
        first, last = "0", f"{curve.seconds:g} s" if curve.seconds else f"{curve.speed:g} px/s"
    last += ", and again" if curve.repeat else ""
    labels = _label(0, height + 15, first, "start"), _label(_WIDTH, height + 15, last, "end")
    size = f'width="{_LEFT + _WIDTH + _TOP}" height="{_TOP + height + _BOTTOM}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
        f'<g transform="translate({_LEFT} {_TOP})">'
    )
    return "".join([opening, *parts, *labels, "</g></svg>"])
