"""Describe a scene to the kernels, as a list of `PASS` records."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.engines import address_of
from motes.render._passes import Pass, passes_of
from motes.render._targets import RGBA, PixelFormat
from motes.render._texture import Texture, texture_of
from motes.render.compiled._aligned_painter import square_painter, tile_painter
from motes.render.compiled._aligned_tiles import Stamps
from motes.render.compiled._blocks import Ink
from motes.render.compiled._coverage import walker
from motes.render.compiled._lazy_kernel import LazyKernel, kernel
from motes.render.compiled._memory import CHUNK, PASS, PASS_TAIL
from motes.render.compiled._produce import driver, quad_producer, ribbon_producer
from motes.render.compiled._sampler import sampled_texels, sampler
from motes.render.geometry._instances import columns_read
from motes.render.geometry._ribbons import EXTRA_SEGMENTS
from motes.scene import Layer, Look, Scene


class _Images:
    """A texture in the forms that the painters read."""

    def __init__(self, texture: Texture) -> None:
        self.sampled = sampled_texels(texture)
        self.stamps: dict[tuple[int, ...], Stamps] = {}  # by a target's order of channels


_images: weakref.WeakKeyDictionary[Texture, _Images] = weakref.WeakKeyDictionary()


def _images_of(texture: Texture, format: PixelFormat) -> tuple[NDArray[np.uint8], Stamps]:
    images = _images.get(texture) or _images.setdefault(texture, _Images(texture))
    order = RGBA if texture.white else format.order
    if order not in images.stamps:
        images.stamps[order] = Stamps(texture, format.channels)
    return images.sampled, images.stamps[order]


class Recipe(NamedTuple):
    """The part of a `PASS` that depends on neither the layer's slot nor its placement."""

    head: bytes
    kernels: list[LazyKernel]  # all that it may call
    keep_alive: object


def recipe_for(
    drawing: Pass,
    layout: dict[str, int],
    painters: dict[str, LazyKernel],
    arrays: dict[str, NDArray[Any]],
    owner: object = None,
    **numbers: float,
) -> Recipe:
    """Add the producer and its columns to the other fields of a `PASS`, given by name.

    `owner` holds any memory that the arrays point to.
    """
    names = columns_read(layout, drawing.ribbons)
    write = ribbon_producer if drawing.ribbons else quad_producer
    kernels = {**painters, "produce": kernel(write, names, drawing.fades_out, drawing.newest_first)}
    per_chunk = CHUNK
    if drawing.ribbons:
        segments = drawing.style.segments
        per_chunk //= segments + EXTRA_SEGMENTS
        if not per_chunk:
            raise ValueError(f"a trail has at most {CHUNK - EXTRA_SEGMENTS} segments: {segments}")
        names += tuple(f"trail_{axis}{k}" for k in range(segments + 1) for axis in "xy")
    arrays = {**arrays, "columns": np.array([layout[name] for name in names], np.int32)}
    record = PASS.pack(
        **{name: each.cell for name, each in kernels.items()},
        **{name: address_of(array) for name, array in arrays.items()},
        **numbers,
        newest_first=drawing.newest_first,
        rows_per_chunk=per_chunk,
    )
    return Recipe(record[: PASS.offset("slot")], list(kernels.values()), (arrays, owner))


def painting_recipe(format: PixelFormat, drawing: Pass, layout: dict[str, int]) -> Recipe:
    texture = texture_of(drawing.sprite, drawing.smooth)
    texels, stamps = _images_of(texture, format)
    if format.alpha == "opaque" and drawing.blend != "multiply":  # the same code serves both
        format = format._replace(alpha="premultiplied")
    ink = Ink(drawing.blend, format, texture.white)
    painters = {
        "walk": kernel(walker, drawing.ribbons, drawing.smooth, drawing.fades_out),
        "sample": kernel(sampler, ink),
    }
    stamped = drawing.fades_out and not drawing.ribbons
    if stamped:
        animated = len(texels) > 1
        painters["stamp_square"] = kernel(square_painter, ink, drawing.smooth, animated)
        painters["stamp_tiles"] = kernel(tile_painter, ink, drawing.smooth)
    return recipe_for(
        drawing,
        layout,
        painters,
        {
            "stamps": stamps.directory,
            "texels": texels,
            "across": texture.across,
            "down": texture.down,
        },
        stamps,
        frame_texels=texels[0].size // 4,
        texels_per_row=texels.shape[2],
        sprite_width=drawing.sprite.width,
        sprite_height=drawing.sprite.height,
        stamp_count=stamps.count if stamped else 0,
    )


class Plan(NamedTuple):
    """A scene as `PASS` records. It refers to no scene, layer or rows, and so keeps none alive."""

    address: int
    count: int  # type: ignore[assignment]
    records: bytearray
    recipes: list[list[Recipe]]

    def kernels(self) -> set[LazyKernel]:
        """All that drawing it may come to need."""
        used = (each for layer in self.recipes for recipe in layer for each in recipe.kernels)
        return {kernel(driver), *used}

    def compile(self) -> None:
        for each in self.kernels():
            each.compile()


class _Part(NamedTuple):
    """One layer's share of a plan."""

    slot: int
    records: bytes
    recipes: list[Recipe]


class Planner:
    """Keeps a plan for each scene. A new scene costs Python work only for its new layers."""

    def __init__(self, make_recipe: Callable[[Pass, dict[str, int]], Recipe]) -> None:
        self._make_recipe = make_recipe
        self._scenes: weakref.WeakKeyDictionary[Scene, Plan] = weakref.WeakKeyDictionary()
        self._parts: weakref.WeakKeyDictionary[Layer, _Part] = weakref.WeakKeyDictionary()
        self._recipes: dict[tuple[Look, tuple[str, ...]], list[Recipe]] = {}

    def plan(self, scene: Scene) -> Plan:
        plan = self._scenes.get(scene)
        if plan is None:
            parts = [self._part(layer) for layer in scene.layers]
            records = bytearray(b"".join([part.records for part in parts]))
            address = address_of(np.frombuffer(records, np.uint8))
            plan = Plan(
                address, len(records) // PASS.size, records, [part.recipes for part in parts]
            )
            self._scenes[scene] = plan
        return plan

    def _part(self, layer: Layer) -> _Part:
        part = self._parts.get(layer)
        if part is None or part.slot != layer.rows.slot:  # rows can move between two scenes
            part = self._parts[layer] = self._describe(layer)
        return part

    def _describe(self, layer: Layer) -> _Part:
        rows, passes = layer.rows, passes_of(layer)
        key = layer.look, tuple(rows.index)
        recipes = self._recipes.get(key)
        if recipes is None:
            if len(self._recipes) >= 64:  # their layers keep those that are still in use
                self._recipes.clear()
            recipes = [self._make_recipe(drawing, rows.index) for drawing in passes]
            self._recipes[key] = recipes
        records = b"".join(
            recipe.head + PASS_TAIL.pack(rows.slot, *drawing.style)
            for recipe, drawing in zip(recipes, passes, strict=True)
        )
        return _Part(rows.slot, records, recipes)
