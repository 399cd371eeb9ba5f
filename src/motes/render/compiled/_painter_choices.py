"""The painters that a pass may call, and the forms of its texture that they read."""

from __future__ import annotations

import functools
import math
import weakref
from typing import Any

from motes.render._glare import GLARE
from motes.render._passes import Pass
from motes.render._pixels import RGBA, PixelFormat
from motes.render._texture import Texture, texture_of
from motes.render.compiled._aligned_painter import square_painter, tile_painter
from motes.render.compiled._aligned_tiles import NO_STAMPS, StampDirectory
from motes.render.compiled._blocks import PaintMode
from motes.render.compiled._coverage import walker
from motes.render.compiled._lazy_data import LazyData
from motes.render.compiled._lazy_kernel import LazyKernel, kernel
from motes.render.compiled._sampler import float_sampler, sampled_texels, sampler
from motes.render.compiled._separable import texel_planes
from motes.render.compiled._upright_painters import small_painter, upright_painter
from motes.render.geometry._erosion import heights_of

_MOST_PLANAR_TEXELS = 1 << 21  # a second copy of a larger texture would cost more than it saves


class _TextureForms:
    """A texture as each painter reads it. It must not keep the `Texture` itself alive."""

    def __init__(self, texture: Texture) -> None:
        self.sampled = sampled_texels(texture)
        self.planes = LazyData(functools.partial(texel_planes, texture.texels, texture.white))
        self.stamps: dict[tuple[int, ...], StampDirectory] = {}  # by a target's order of channels


_forms: weakref.WeakKeyDictionary[Texture, _TextureForms] = weakref.WeakKeyDictionary()


def painters_for(
    drawing: Pass, format: PixelFormat, sizes_change: bool
) -> tuple[dict[str, LazyKernel], object, dict[str, Any]]:
    """The kernels of a `PASS`, the owner of the memory that they read, and its other fields."""
    glares = format == GLARE  # which is too small for a sprite's nearest pixel to stand for it
    sprite, smooth, erodes = drawing.sprite, drawing.smooth or glares, drawing.erosion is not None
    quads = not (drawing.ribbons or erodes)  # only the walker erodes
    texture = texture_of(sprite, smooth)
    forms = _forms.get(texture) or _forms.setdefault(texture, _TextureForms(texture))
    if format.alpha == "opaque" and drawing.blend != "multiply":  # the same code serves both
        format = format._replace(alpha="premultiplied")
    mode = PaintMode(drawing.blend, format, texture.white)
    weighs_alpha = drawing.fades_out and not format.floats
    painters = {
        "walk": kernel(
            walker, drawing.ribbons, smooth, weighs_alpha, drawing.spans, erodes, glares
        ),
        "sample": kernel(float_sampler if format.floats else sampler, mode, drawing.spans),
    }
    narrowest, stamps = math.inf, NO_STAMPS
    if quads and texture.texels.size // 4 <= _MOST_PLANAR_TEXELS:
        painters["upright"] = kernel(upright_painter, mode, smooth)
        painters["small"] = kernel(small_painter, mode) if smooth else painters["upright"]
        narrowest = 0 if smooth else sprite.width * 0.51
    # A size that changes fits a stamp only in passing, which is not worth cutting it for.
    if quads and drawing.fades_out and not sizes_change and not format.floats:
        order = RGBA if texture.white else format.order
        if order not in forms.stamps:
            forms.stamps[order] = StampDirectory(texture, format.channels)
        stamps = forms.stamps[order].entries
        painters["stamp_square"] = kernel(square_painter, mode, smooth, len(sprite.frames) > 1)
        painters["stamp_tiles"] = kernel(tile_painter, mode, smooth)
    fields = {
        "paints_quads": quads,
        "texels": forms.sampled,
        "planes": forms.planes.cell,
        "stamps": stamps,
        "widest_stamp": len(stamps) - 1,
        "narrowest_upright": narrowest,
        "across": texture.across,
        "down": texture.down,
        "frame_texels": forms.sampled[0].size // 4,
        "texels_per_row": forms.sampled.shape[2],
        "sprite_width": sprite.width,
        "sprite_height": sprite.height,
    }
    if drawing.erosion is not None:
        fields["heights"] = heights_of(texture_of(drawing.erosion.map, smooth))
    return painters, forms, fields
