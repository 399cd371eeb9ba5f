"""Arrays of edges, each a row of x0, y0, x1, y1: their tables for kernels, and queries on them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from motes.params import LARGEST
from motes.shapes._shape import Flags, Floats
from motes.vector import Vec2

MAX_CROSSINGS = 2_000_000
_MAX_REFINEMENTS = 32


def runs(first: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The ranges of `counts` numbers that start at `first`, one after another."""
    found: NDArray[np.intp] = np.repeat(first - (np.cumsum(counts) - counts), counts)
    return found + np.arange(len(found))


def shares(weights: Floats) -> Floats:
    """Running totals that end at 1. With nothing to weigh, all are alike."""
    totals = np.cumsum(weights if weights.any() else np.ones(len(weights)))
    found: Floats = totals / totals[-1]
    return found


def box_tree(edges: Floats) -> Floats:
    """Nested bounding boxes, in which node k holds 2k and 2k + 1 and the last half are the edges.

    A row is a box's corners, then the node to go on to after it, which is 0 at the end.
    """
    leaves = 1 << (len(edges) - 1).bit_length()
    tree = np.tile([LARGEST, LARGEST, -LARGEST, -LARGEST, 0], (2 * leaves, 1))
    tree[leaves : leaves + len(edges), :2] = np.minimum(edges[:, :2], edges[:, 2:])
    tree[leaves : leaves + len(edges), 2:4] = np.maximum(edges[:, :2], edges[:, 2:])
    while leaves := leaves // 2:
        children = tree[2 * leaves : 4 * leaves].reshape(leaves, 2, 5)
        tree[leaves : 2 * leaves, :2] = children[:, :, :2].min(axis=1)
        tree[leaves : 2 * leaves, 2:4] = children[:, :, 2:4].max(axis=1)
    following = np.arange(1, len(tree) + 1)
    following //= following & -following
    tree[:, 4] = np.where(following == 1, 0, following)
    return tree


def triangles(edges: Floats) -> Floats:
    """What a closed outline encloses, by the even-odd rule: (n, 3, 2).

    It is cut into level strips at each corner and crossing, where every piece is a trapezium.
    """
    sloping = edges[edges[:, 1] != edges[:, 3]]
    if not len(sloping):
        return edges[:, [0, 1, 2, 3, 2, 3]].reshape(-1, 3, 2)
    levels = np.unique(sloping[:, 1::2])
    for _ in range(_MAX_REFINEMENTS):
        y, x = _strips(sloping, levels)
        gaps = np.diff(x, axis=0)
        crossed = (np.diff(y[:, 0]) == 0) & (gaps.min(axis=1) < -1e-9 * np.abs(x).max())
        if not crossed.any():
            break
        (top, bottom), (above, below) = y[1:][crossed].T, gaps[crossed].T
        levels = np.union1d(levels, top + (bottom - top) * above / (above - below))
    corners = np.stack([x, y], axis=-1).reshape(-1, 4, 2)
    return corners[:, [0, 1, 2, 1, 2, 3]].reshape(-1, 3, 2)


def _strips(edges: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """The y and x at both ends of each edge's piece in each strip, from left to right."""
    first, last = np.searchsorted(levels, np.sort(edges[:, 1::2], axis=1)).T
    if (last - first).sum() > MAX_CROSSINGS:
        raise ValueError(
            f"this Polygon is too intricate: it cuts into over {MAX_CROSSINGS:,} pieces. "
            "Use fewer points, or a Mask"
        )
    strip = runs(first, last - first)
    x0, y0, x1, y1 = np.repeat(edges, last - first, axis=0).T[:, :, None]
    y = levels[np.stack([strip, strip + 1], axis=1)]
    x = x0 + (x1 - x0) * ((y - y0) / (y1 - y0))
    order = np.lexsort((x.sum(axis=1), strip))
    return y[order], x[order]


def meet_circles(edges: Floats, x: Floats, y: Floats, radius: Floats, filled: bool) -> Flags:
    """Which circles overlap an edge or, if `filled`, have their centre within the outline."""
    corners = edges.reshape(-1, 2)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    found: Flags = (x + radius >= left) & (x - radius <= right)
    found &= (y + radius >= top) & (y - radius <= bottom)
    if not found.any():
        return found
    wide, tall = np.abs(edges[:, 2:] - edges[:, :2]).sum(axis=0)
    if wide * (bottom - top) < tall * (right - left):  # each edge then spans fewer circles in x
        edges, x, y = edges[:, [1, 0, 3, 2]], y, x
    order = np.flatnonzero(found)
    order = order[np.argsort(y[order])]
    x, y, radius = x[order], y[order], radius[order]
    near, odd = np.zeros((2, len(order)), bool)
    reach = np.sort(edges[:, 1::2], axis=1) + np.array([-1, 1]) * radius.max()
    spans = np.searchsorted(y, reach)
    busy = spans[:, 0] < spans[:, 1]
    for (x0, y0, x1, y1), span in zip(edges[busy].tolist(), spans[busy].tolist(), strict=True):
        part, across, down = slice(*span), x1 - x0, y1 - y0
        dx, dy = x[part] - x0, y[part] - y0
        along = np.clip((dx * across + dy * down) / (across**2 + down**2 or 1), 0, 1)
        near[part] |= (dx - across * along) ** 2 + (dy - down * along) ** 2 < radius[part] ** 2
        if filled and down:
            odd[part] ^= ((y[part] < y0) != (y[part] < y1)) & (dx < dy * (across / down))
    found[order] = near | odd
    return found


def meet_box(edges: Floats, low: Vec2, high: Vec2) -> bool:
    """Whether any edge passes through a box."""
    a, b = edges[:, :2], edges[:, 2:]
    spans = ((np.minimum(a, b) < high) & (np.maximum(a, b) > low)).all(axis=1)
    normal = (b - a)[:, ::-1] * (1, -1)
    height = np.abs(((a - (low + high) / 2) * normal).sum(axis=1))
    return bool((spans & ((height < np.abs(normal) @ ((high - low) / 2)) | (height == 0))).any())
