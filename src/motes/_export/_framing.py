"""Finding where an effect is, when it looks fullest, and what backdrop shows it."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes._export._frame_sources import FrameSource
from motes._export._piles import Blobs, pile_depths
from motes._export._timing import timing_of
from motes.images import Sprite
from motes.render import (
    LIGHTS,
    Camera,
    Instance,
    Pass,
    Quad,
    instances_of,
    passes_of,
    select,
    view_of,
)
from motes.scene import GridLayer
from motes.simulation import Effect
from motes.vector import Vec2

Size = tuple[int, int]

NIGHT = (9, 11, 24)
DAY = (226, 232, 240)

# The opacity, out of 255, of the faint edge of a particle that may fall outside the frame.
_ASSET_FRINGE, _VIEWING_FRINGE = 1, 14
_VIEWING_MARGIN = 0.04  # of the longer side
_TINY, _ENLARGED = 64, 256  # pixels across
_FINEST_GRAIN = 2  # pixels; smaller particles mean that the effect was made in other units
_EDGES = 3  # pixels of each side are kept for the soft edges of particles
_MOMENTS = 60
_LONGEST_LOOK = 60.0  # seconds
_MOST_MARKS = 4000  # from one pass at one moment
_FAINTEST = 2  # out of 255
_STRAY_SHARE = 0.004  # of the ink, on each side, may be too far out to frame
_STRAY_REACH = 0.2  # how far the frame stretches for strays, as a share of its extent


class Survey(NamedTuple):
    """A summary of what was seen of an effect, in its own coordinates."""

    center: Vec2
    extent: Vec2  # zero if nothing was seen
    fullest: float  # the time of the best still
    backdrop: tuple[int, int, int]
    margin: float = 0.0  # to leave round it, as a share of the longer side
    scale: float = 1.0  # the zoom that suits it, where there is room

    def view(
        self,
        size: Size | None,
        longest: int,
        margin: float | None = None,
        zoom: float | None = None,
        center: Vec2 | None = None,
    ) -> tuple[Size, Camera]:
        """Fill `size`. Without one, keep to `scale` unless a side would exceed `longest`."""
        center = self.center if center is None else center
        off_x, off_y = self.center - center
        extent = (
            self.extent + Vec2(abs(off_x), abs(off_y)) * 2 if any(self.extent) else Vec2(60, 60)
        )
        border = (self.margin if margin is None else margin) * max(extent)
        width, height = extent.x + 2 * border, extent.y + 2 * border
        if size is None:
            zoom = zoom or min((longest - _EDGES) / max(width, height), self.scale)
            size = _even(width * zoom + _EDGES), _even(height * zoom + _EDGES)
        zoom = zoom or min(max(size[0] - _EDGES, 1) / width, max(size[1] - _EDGES, 1) / height)
        # On whole pixels, so that pixel art stays sharp.
        left, top = center * zoom - Vec2(*size) / 2
        return size, Camera((round(left) / zoom, round(top) / zoom), zoom)


def _even(pixels: float) -> int:
    """Video needs even sides."""
    return max(2 * math.ceil(pixels / 2 - 1e-6), 16)


def moments_in(seconds: float) -> list[float]:
    return [min(seconds, _LONGEST_LOOK) * k / _MOMENTS for k in range(_MOMENTS + 1)]


def survey(source: FrameSource, moments: Iterable[float], for_viewing: bool = True) -> Survey:
    """Play a source through, and look at it at each of the moments.

    A picture for viewing is composed; an asset is cropped tightly, but loses nothing.
    """
    seen, fullness = [], {}
    fringe, margin = (_VIEWING_FRINGE, _VIEWING_MARGIN) if for_viewing else (_ASSET_FRINGE, 0)
    for time in moments:
        source.wind_to(time)
        marks = np.concatenate([np.empty((6, 0)), *_marks_in(source, fringe)], axis=1)
        fullness[time] = _fullness(marks)
        seen.append(marks)
    left, right, top, bottom, ink, brightness = np.concatenate(seen, axis=1)
    fullest = max(fullness, key=fullness.__getitem__)
    if not ink.sum() or not (right > left).any() or not (bottom > top).any():
        return Survey(Vec2(), Vec2(), fullest, NIGHT)
    low, high = np.transpose([_span(left, right, ink), _span(top, bottom, ink)])
    backdrop = NIGHT if np.average(brightness, weights=ink) > 0.25 else DAY
    center, extent = ((low + high) / 2).tolist(), (high - low).tolist()
    is_dust = np.average(np.maximum(right - left, bottom - top), weights=ink) < _FINEST_GRAIN
    enlarge = 0 < max(extent) < _TINY and (for_viewing or is_dust)
    scale = _ENLARGED / max(extent) if enlarge else 1
    return Survey(Vec2(*center), Vec2(*extent), fullest, backdrop, margin, scale)


def survey_effect(effect: Effect, seed: int = 0, moments: Iterable[float] | None = None) -> Survey:
    """As a y-down world shows it: by default all of a one-shot, or an endless one's opening."""
    if moments is None:
        timing = timing_of(effect, seed)
        moments = moments_in(timing.duration or timing.settled + 4)
    found = survey(FrameSource(effect, seed, [0]), moments)
    return found._replace(center=found.center * (1, -1)) if effect.y_up else found


def frame_effect(effect: Effect, size: Size) -> Camera:
    """A camera that shows an effect played at the origin of a y-down world."""
    return frame_survey(survey_effect(effect), size)


def frame_survey(found: Survey, size: Size) -> Camera:
    zoom = found.view(size, 0)[1].zoom
    return found.view(size, 0, zoom=min(zoom, found.scale))[1]


def _marks_in(source: FrameSource, fringe: float) -> Iterator[NDArray[np.float64]]:
    samples = list(_samples_in(source))
    for sample, pile in zip(samples, pile_depths([s.blobs for s in samples]), strict=True):
        yield _marks_of(sample, fringe, pile)
    for run in source.runs:
        for _, scene in run.simulation.scenes():
            yield from (_marks_of_grid(grid, fringe) for grid in scene.grids)


def _marks_of_grid(grid: GridLayer, fringe: float) -> NDArray[np.float64]:
    """As `_marks_of`, for blocks of cells, each judged by its first."""
    (rows, columns), (across, down, left, top) = grid.cells.shape, grid.placement
    stride = math.ceil(math.sqrt(grid.cells.size / _MOST_MARKS))
    shares = np.nan_to_num((grid.cells[::stride, ::stride] - grid.low) / (grid.high - grid.low))
    shades = grid.palette.view(np.uint8).reshape(-1, 4)
    shades = shades[(shares.clip(0, 1) * (len(shades) - 1) + 0.5).astype(int)]
    row, column = np.nonzero(shades[..., 3] >= fringe)
    xs, ys = (
        np.sort((np.array([at, at + 1]) * stride).clip(0, size) * cell + start, axis=0)
        for at, size, cell, start in ((column, columns, across, left), (row, rows, down, top))
    )
    seen = shades[row, column].astype(float)
    brightness = seen[:, :3].max(axis=1) / seen[:, 3] + (grid.blend in LIGHTS)
    return np.array([*xs, *ys, seen[:, 3] / 255 * abs(across) * stride, brightness.clip(0, 1)])


class _PassSample(NamedTuple):
    """Every `stride`th shape that one pass draws."""

    drawing: Pass
    shapes: Instance
    stride: int

    @property
    def halves(self) -> tuple[Any, Any, Any]:
        """Half the length, half the width, and the opacity."""
        shapes = self.shapes
        if isinstance(shapes, Quad):
            return abs(shapes.width) / 2, shapes.height / 2, shapes.alpha
        return shapes.length / 2, shapes.width / 2, shapes.alpha * shapes.opacity

    @property
    def blobs(self) -> Blobs:
        along, across, alpha = self.halves
        radius = np.sqrt(abs(along * across))
        return Blobs(self.shapes.x, self.shapes.y, radius, alpha * self.stride)


def _samples_in(source: FrameSource) -> Iterator[_PassSample]:
    for run in source.runs:
        view = view_of(False, 0, run.simulation.fraction, None)
        for _, scene in run.simulation.scenes():
            for layer in scene.layers:
                for drawing in passes_of(layer) if layer.count else ():
                    shapes = instances_of(layer, drawing, view)
                    stride = max(math.ceil(len(shapes.x) / _MOST_MARKS), 1)
                    yield _PassSample(drawing, select(shapes, slice(None, None, stride)), stride)


def _marks_of(sample: _PassSample, fringe: float, pile: Any) -> NDArray[np.float64]:
    """Rows of left, right, top, bottom, ink and brightness, for the shapes that can be seen.

    An edge that is too faint to see on one particle shows where many pile up.
    """
    (drawing, shapes, stride), (along, across, alpha) = sample, sample.halves
    radii, whiteness = _appearance(drawing.sprite)
    if isinstance(shapes, Quad):
        cos, sin = abs(np.cos(turn := np.radians(shapes.rotation))), abs(np.sin(turn))
    else:
        cos, sin = abs(shapes.cos), abs(shapes.sin)
    peak, piled = len(radii) - 1, np.maximum(np.maximum(alpha, pile), 1e-6)
    # The heart of each particle counts, however faint it is.
    radius = radii[np.ceil(np.minimum(fringe / piled, peak / 4)).astype(int)]
    reach_x, reach_y = (
        np.minimum(along * a + across * b, np.hypot(along * a, across * b) * radius)
        for a, b in ((cos, sin), (sin, cos))
    )
    # By width and not by area, so that sparks count beside a large halo.
    ink = alpha * np.sqrt(along * across) * stride
    tint = np.maximum.reduce([shapes.color >> shift & 255 for shift in (0, 8, 16)]) / 255
    brightness = tint * whiteness * (drawing.blend != "multiply")
    if drawing.blend in LIGHTS or drawing.blend.endswith("/one"):
        brightness = np.ones_like(ink)
    x, y = shapes.x, shapes.y
    marks = np.array([x - reach_x, x + reach_x, y - reach_y, y + reach_y, ink, brightness], float)
    return marks[:, (alpha > 0) & (piled * peak >= _FAINTEST) & np.isfinite(marks).all(axis=0)]


@functools.lru_cache(maxsize=16)
def _appearance(sprite: Sprite) -> tuple[NDArray[np.float64], float]:
    """How far out each alpha reaches, where 1 is the middle of an edge; and how bright it is."""
    stride = max(max(sprite.width, sprite.height) // 128, 1)
    texels = sprite.frames[:, ::stride, ::stride]
    alpha = texels[..., 3]
    down, across = ((abs(2 * np.arange(side) + 1 - side) + 1) / side for side in alpha.shape[1:])
    radii = np.zeros(int(alpha.max()) + 1)
    np.maximum.at(radii, alpha.max(axis=0), np.hypot(down[:, None], across))
    whiteness = np.average(texels[..., :3].max(axis=-1), weights=alpha + 1e-9) / 255
    return np.maximum.accumulate(radii[::-1])[::-1], float(whiteness)


def _span(
    lows: NDArray[np.float64], highs: NDArray[np.float64], ink: NDArray[np.float64]
) -> tuple[float, float]:
    low = float(np.quantile(lows, _STRAY_SHARE, weights=ink, method="inverted_cdf"))
    high = float(np.quantile(highs, 1 - _STRAY_SHARE, weights=ink, method="inverted_cdf"))
    reach = (high - low) * _STRAY_REACH
    return float(lows[lows >= low - reach].min()), float(highs[highs <= high + reach].max())


def _fullness(marks: NDArray[np.float64]) -> float:
    """Ink times spread: a burst looks its best once it has opened out, before it fades."""
    left, right, top, bottom, ink, _ = marks
    if not ink.sum():
        return 0.0
    spread = 0.0
    for edges in (left, right), (top, bottom):
        both, weights = np.concatenate(edges), np.tile(ink, 2)
        spread += np.average((both - np.average(both, weights=weights)) ** 2, weights=weights)
    return float(ink.sum() * math.sqrt(spread))
