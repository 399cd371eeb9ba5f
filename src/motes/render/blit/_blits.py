"""Draw on a pygame Surface without native code, by blitting ready-made variants of the sprite."""

from __future__ import annotations

import functools
import itertools
import weakref
from typing import Any

import numpy as np
import pygame

from motes.images import Sprite
from motes.render._blending import blend_pixels
from motes.render._painters import PixelPainter
from motes.render._passes import Pass
from motes.render._pixels import Pixels
from motes.render.blit._small_sprites import SmallSprites, small_opacity
from motes.render.blit._variants import MOST_FRAMES, SurfaceStore, Variants
from motes.render.geometry._instances import select
from motes.render.geometry._quads import Quad
from motes.render.geometry._ribbons import Segment
from motes.render.geometry._shapes import Instance
from motes.render.geometry._spans import Span
from motes.shapes import runs

_MOST_BYTES = 64 << 20
_LARGEST = 1200  # pixels; a larger variant would cost more than drawing the part that shows
_GROUP_AREA = 4 << 20  # pixels of sprites between checks of the memory in use
_DAB_SPACING = 4  # pixels, along a thin trail
_MOST_DABS = 512  # in a segment
_MASKS = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


class Blitter:
    """A keeper of one world's variants, which are dropped whenever they outgrow their memory."""

    def __init__(self) -> None:
        self._variants: weakref.WeakKeyDictionary[Sprite, dict[tuple[str, bool], Variants]]
        self._variants = weakref.WeakKeyDictionary()
        self._small_sprites = SmallSprites()

    def draw(
        self,
        instances: Instance,
        drawing: Pass,
        surface: Any,
        is_opaque: bool,
        painter: PixelPainter,
    ) -> bool:
        """Draw a pass; or return False if pygame's blits cannot."""
        # pygame's blits are only rough on straight alpha, and on a palette.
        direct = is_opaque and surface.get_bytesize() > 1
        if not drawing.fades_out or (not direct and drawing.blend == "multiply"):
            return False
        if isinstance(instances, Span) or drawing.erosion is not None:
            return False
        clip = surface.get_clip()
        if isinstance(instances, Segment):
            near = _near(instances, 2 * (instances.length + instances.width + _DAB_SPACING), clip)
            instances = _dabs(select(instances, near & (instances.cap == 0)), drawing)
        elif (
            direct
            and surface.get_pitch() % 4 == 0
            and (opacity := small_opacity(instances, drawing)) is not None
        ):
            painter.edit_pixels(
                surface, functools.partial(self._small_sprites.draw, instances, opacity)
            )
            return True
        extent = abs(instances.width) + instances.height
        near = np.flatnonzero(_near(instances, extent, clip))
        if not len(near):
            return True
        if extent[near].max() > 2 * _LARGEST or len(drawing.sprite.frames) > MOST_FRAMES:
            return False
        quads = select(instances, near)
        if direct:
            self._blit(quads, drawing, surface)
        else:
            sheet = pygame.Surface(clip.size, pygame.SRCALPHA, 32, _MASKS)
            self._blit(quads._replace(x=quads.x - clip.x, y=quads.y - clip.y), drawing, sheet)
            painter.edit_pixels(surface, lambda pixels: _merge(sheet, drawing.blend, pixels))
        return True

    def _blit(self, quads: Quad, drawing: Pass, surface: Any) -> None:
        area = float(abs(quads.width) @ quads.height)
        step = -(-len(quads.x) // (int(area) // _GROUP_AREA + 1))
        for first in range(0, len(quads.x), step):
            self._trim()
            kinds = self._variants.setdefault(drawing.sprite, {})
            key = drawing.blend, drawing.smooth
            variants = kinds.get(key) or kinds.setdefault(key, Variants(drawing))
            sources, xs, ys = variants.place(select(quads, slice(first, first + step)), drawing)
            _blit_all(surface, sources, zip(xs, ys, strict=True), drawing.blend)

    def _stores(self) -> list[SurfaceStore]:
        every = (variants for kinds in self._variants.values() for variants in kinds.values())
        return [store for variants in every for store in (variants.shapes, variants.tinted)]

    def _trim(self) -> None:
        """Empty the largest stores, which spares the small shapes that are slowest to make."""
        stores = self._stores()
        while sum(store.bytes for store in stores) > _MOST_BYTES:
            largest = max(stores, key=lambda store: store.bytes)
            largest.clear()
            largest.bytes = 0


def _blit_all(surface: Any, sources: list[Any], places: Any, blend: str) -> None:
    add, multiply = pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_MULT
    if blend == "screen":
        pairs = zip(sources, places, strict=True)
        blits = (
            ((hide, at, None, multiply), (shine, at, None, add)) for (hide, shine), at in pairs
        )
        surface.blits(itertools.chain.from_iterable(blits), False)
        return
    flags = {"alpha": pygame.BLEND_PREMULTIPLIED, "add": add, "multiply": multiply}[blend]
    if hasattr(surface, "fblits"):  # only pygame-ce has it
        surface.fblits(zip(sources, places, strict=True), flags)
    else:
        surface.blits(zip(sources, places, itertools.repeat(None), itertools.repeat(flags)), False)


def _near(instances: Instance, extent: Any, clip: Any) -> Any:
    """Which may touch the clip rectangle, given the sum of each one's two sides."""
    beyond_x = abs(instances.x - (clip.x + clip.w / 2)) - clip.w / 2
    beyond_y = abs(instances.y - (clip.y + clip.h / 2)) - clip.h / 2
    return np.maximum(beyond_x, beyond_y) < extent * 0.5 + 1


def _dabs(segments: Segment, drawing: Pass) -> Quad:
    """A ribbon as overlapping copies of the sprite, each as long as three steps between them."""
    spacing = np.maximum(segments.width / 3, _DAB_SPACING)
    counts = np.clip(np.ceil(segments.length / spacing), 0, _MOST_DABS).astype(np.intp)
    owner, number = np.repeat(np.arange(len(counts)), counts), runs(np.zeros_like(counts), counts)
    segments, counts = select(segments, owner), counts[owner].astype(np.float32)
    share = (number.astype(np.float32) + 0.5) / counts - 0.5
    step, along = segments.length / counts, share * segments.length
    width = segments.width + segments.widening * share
    height = np.maximum(np.rint(width * 2) * 0.5, 1)
    length = np.maximum(np.ceil(step * 1.5) * 2, height)

    frames = drawing.sprite.frames
    density = max(float(frames[0, frames.shape[1] // 2, :, 3].mean()) / 255, 0.1)
    part = step / (length * density)  # of a point's brightness, that each dab supplies
    alpha = segments.alpha * (segments.opacity + segments.brightening * share) * width / height
    alpha = np.clip(alpha, 0, 0.98)
    alpha = alpha * part if drawing.blend == "add" else 1 - (1 - alpha) ** part
    angle = np.degrees(np.arctan2(segments.sin, segments.cos)) % 180
    return Quad(
        *(segments.x + segments.cos * along, segments.y + segments.sin * along, length, height),
        *(angle, np.minimum(alpha, 1), segments.color, segments.frame),
    )


def _merge(sheet: Any, blend: str, pixels: Pixels) -> None:
    """Blend in a whole pass that was gathered, premultiplied, on a blank surface."""
    width, height = sheet.get_size()
    words = np.ndarray((height, width), np.int32, sheet.get_buffer(), 0, (sheet.get_pitch(), 4))
    drawn = words != 0
    gathered = words[drawn]
    source = [(gathered >> shift & 255).astype(np.float32) / 255 for shift in (16, 8, 0, 24)]
    pixels.words[drawn] = blend_pixels(blend, pixels.format, pixels.words[drawn], source, 1.0, 1.0)
