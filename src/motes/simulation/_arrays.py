"""An emitter's particles as arrays, in the world's coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray

from motes import spatial
from motes._spelling import suggest
from motes.color import as_color
from motes.compiler import STORED_AS, TraceWarning, Type, warn
from motes.params import LARGEST
from motes.particles import BASICS, CHANNELS, Columns
from motes.scene import Placement
from motes.simulation._live import LiveEmitter
from motes.vector import Vec2

Floats = NDArray[np.float32]

_BUILT_IN = ("id", "age", *BASICS, "color")
_LIMITS = {"alpha": (0, 1), "size": (0, LARGEST), "lifetime": (0, np.inf)}


def conversion(name: str, placement: Placement) -> tuple[float, float]:
    """The factor and offset that take a column from the emitter's frame to the world's."""
    across, down, x, y = placement
    if name in ("x", "origin_x", "vx"):
        return across, 0 if name == "vx" else x
    if name in ("y", "origin_y", "vy"):
        return down, 0 if name == "vy" else y
    if name in ("size", "height"):
        return abs(across), 0
    return down / across if name in ("rotation", "heading") else 1, 0


def limits_of(column: str, type: Type) -> tuple[float, float]:
    widest = (-LARGEST, LARGEST) if type == "float" else (-(2**31), 2**31 - 1)
    return (0, 255) if column in CHANNELS else _LIMITS.get(column, widest)


def as_rows(name: str, values: Any, count: int, width: int) -> NDArray[Any]:
    """A user's values as a row of `width` numbers for each particle, or one row for all."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must be numbers, not {values!r}")
    if width == 4 and array.shape[-1:] == (3,):
        array = np.concatenate([array, np.full((*array.shape[:-1], 1), 255)], axis=-1)
    each = () if width == 1 else (width,)
    if array.shape not in (each, (count, *each)):
        raise ValueError(
            f"{name} must have the shape {(count, *each)} or {each}, not {array.shape}"
        )
    return array.reshape(-1, width)


def check_limits(name: str, array: NDArray[Any], limits: tuple[float, float]) -> None:
    low, high = limits
    if array.size and not (low <= array.min().item() and array.max().item() <= high):
        raise ValueError(f"{name} must be finite numbers from {low:g} to {high:g}")


def to_columns(
    name: str, values: Any, count: int, columns: Columns, placement: Placement
) -> dict[str, NDArray[Any]]:
    """Check a user's per-particle values, or one value for all, and split them into columns."""
    names: tuple[str, ...] = (name,)
    if name in columns.public:
        names, values = columns.public[name].columns, columns.public[name].numbers_of(values)
    elif name == "color":
        names, values = CHANNELS, as_color(values) if isinstance(values, str) else values
    elif name in ("position", "velocity"):
        axes = "x and y" if name == "position" else "vx and vy"
        raise TypeError(f"particles take {name} as {axes}")
    elif name not in BASICS:
        known = (*BASICS, "color", *columns.public)
        raise TypeError(
            f"{name!r} is not a value that particles can be given{suggest(name, known)}"
        )
    array, type = as_rows(name, values, count, len(names)), columns.types[names[0]]
    check_limits(name, array, limits_of(names[0], type))
    factor, offset = conversion(names[0], placement)
    if (factor, offset) != (1, 0):
        array = (array - offset) / factor
    parts = np.broadcast_to(array != 0 if type == "bool" else array, (count, len(names)))
    return dict(zip(names, parts.T.astype(STORED_AS[type]), strict=True))


class Holder(Protocol):
    """An emitter, as its particles' arrays see it."""

    def _live_emitter(self) -> LiveEmitter | None: ...
    def _live_for_change(self) -> LiveEmitter: ...
    def _columns(self) -> Columns: ...


class Particles:
    """The live particles, oldest first, as an array for each of their values.

    Each read gives a read-only copy, which later steps leave alone. To change particles, assign
    a whole array or one value for all: `particles.vx = particles.vx * 0.5`.
    """

    __slots__ = ("_emitter",)
    _emitter: Holder

    id: NDArray[np.int32]
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    age: Floats
    lifetime: Floats
    size: Floats
    rotation: Floats
    alpha: Floats
    color: NDArray[np.uint8]  # (n, 4): straight RGBA

    def __init__(self, emitter: Holder) -> None:
        object.__setattr__(self, "_emitter", emitter)

    def __reduce__(self) -> NoReturn:
        raise TypeError("particles is a view of its emitter: keep its arrays, which are copies")

    def __len__(self) -> int:
        return 0 if (live := self._emitter._live_emitter()) is None else live.store.count

    def __dir__(self) -> list[str]:
        names = dict.fromkeys([*_BUILT_IN, *self._emitter._columns().public])
        return [name for name in names if not name.startswith("_")]

    def __repr__(self) -> str:
        return f"<{len(self)} particles: {', '.join(self.__dir__())}>"

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("__") or name == "_emitter":
            raise AttributeError(name)
        field = self._emitter._columns().public.get(name)
        if field is not None:
            parts = [self._column(column, field.type) for column in field.columns]
            array = field.shown(parts[0]) if len(parts) == 1 else np.stack(parts, axis=1)
        elif name in _BUILT_IN:
            array = self._built_in(name)
        else:
            raise AttributeError(f"particles have no {name!r}{suggest(name, self.__dir__())}")
        array.flags.writeable = False
        return array

    def _column(self, name: str, type: Type) -> NDArray[Any]:
        live = self._emitter._live_emitter()
        stored = np.empty(0) if live is None else live.store.column(name)
        return stored.astype(bool if type == "bool" else STORED_AS[type])

    def _built_in(self, name: str) -> NDArray[Any]:
        """A built-in value, even if a user's field has the same name."""
        live = self._emitter._live_emitter()
        if name == "color":
            return self._column(name, "int").astype("<i4").view(np.uint8).reshape(-1, 4)
        if name == "id" or live is None:
            return self._column(name, "int" if name == "id" else "float")
        store = live.store
        if name == "age":
            steps = (np.int32(store.record.step) - store.column("born")).astype(np.float32)
            age: Floats = steps / np.float32(store.record.steps_per_second) + store.column("offset")
            return age
        array, (factor, offset) = self._column(name, "float"), conversion(name, live.placement)
        return array if (factor, offset) == (1, 0) else array * factor + offset

    def __setattr__(self, name: str, values: Any) -> None:
        live = self._emitter._live_for_change()
        store = live.store
        stores = to_columns(name, values, store.count, live.kernels.columns, live.placement)
        if CHANNELS[0] in stores:
            channels = np.stack([stores[channel] for channel in CHANNELS], axis=1)
            stores["color"] = channels.round().astype(np.uint8, order="C").view("<i4")[:, 0]
        for column, array in stores.items():
            for target in {column, f"previous_{column}"} & store.layout.keys():
                store.column(target)[:] = array

    def __iter__(self) -> Iterator[Any]:
        """A copy of each particle, with the same names and with `position` and `velocity`."""
        names = self.__dir__()
        vectors = zip(
            *(self._built_in(name).tolist() for name in ("x", "y", "vx", "vy")), strict=True
        )
        rows = zip(*(getattr(self, name).tolist() for name in names), strict=True)
        for (x, y, vx, vy), row in zip(vectors, rows, strict=True):
            values = {
                n: tuple(v) if isinstance(v, list) else v for n, v in zip(names, row, strict=True)
            }
            yield _ParticleCopy(**{"position": Vec2(x, y), "velocity": Vec2(vx, vy)} | values)


class _ParticleCopy(SimpleNamespace):
    """One particle's values at some moment."""

    def __setattr__(self, name: str, value: Any) -> None:
        warn(
            f"this particle is a copy, so setting {name} changes nothing in the emitter. Assign a "
            "whole array, as in `emitter.particles.vx = emitter.particles.vx + 50`",
            TraceWarning,
        )
        super().__setattr__(name, value)


def circles_of(particles: Particles) -> spatial.Circles:
    """Each particle as a circle, `size` across."""
    x, y, size = (particles._built_in(name).astype(float) for name in ("x", "y", "size"))
    return spatial.Circles(x, y, np.abs(size) / 2)
