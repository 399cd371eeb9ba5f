"""The definition of every blend, on every pixel format.

Blending is done on premultiplied colours. On a target with transparency, "add" and "screen" are
light: they raise the colour and leave alpha alone. A pair of factors sees the target as if it lay
over opaque black, and makes it as much more opaque as its second factor hides of what is behind.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from motes.render._passes import Lanes, confine
from motes.render._pixels import PixelFormat

LIGHTS = ("add", "screen")
_BRIGHTEST = 65504  # as in OpenGL's half floats; some pairs of factors would grow without end


def blend_pixels(
    blend: str,
    format: PixelFormat,
    words: Lanes,
    source: Sequence[Lanes],
    alpha: Lanes,
    coverage: Lanes,
) -> Lanes:
    """New pixel words. `source` is the tinted texel as premultiplied RGBA, from 0 to 1."""
    *behind, under = unpack_pixels(format, [words])
    if "/" in blend:
        color, opacity = _by_factors(blend, source, alpha, coverage, behind, under)
    else:
        weight = alpha * coverage
        color, opacity = _by_name(blend, [channel * weight for channel in source], behind, under)
    return pack_pixels(format, [words], [*color, opacity])[0]


def lay_over(format: PixelFormat, words: list[Lanes], picture: Sequence[Lanes]) -> list[Lanes]:
    """The words of pixels with premultiplied RGBA over them. Colour with no alpha is light."""
    *behind, under = unpack_pixels(format, words)
    color, opacity = _by_name("alpha", list(picture), behind, under)
    new = pack_pixels(format, words, [*color, opacity])
    if format.alpha == "straight":  # which does not survive being premultiplied
        return [np.where(picture[0] + picture[1] + picture[2] + picture[3] > 0, new[0], words[0])]
    return new


def unpack_pixels(format: PixelFormat, words: list[Lanes]) -> list[Lanes]:
    """Premultiplied RGBA, with 1 for white, from as many words as a pixel has."""
    if format.floats:
        return words
    *stored, alpha = ((words[0] >> 8 * byte & 255).astype(np.float32) for byte in format.order)
    alpha = 1.0 if format.alpha == "opaque" else alpha * (1 / 255)
    gain = alpha * (1 / 255) if format.alpha == "straight" else 1 / 255
    return [*(channel * gain for channel in stored), alpha]


def pack_pixels(format: PixelFormat, old: list[Lanes], rgba: Sequence[Lanes]) -> list[Lanes]:
    """The reverse of `unpack_pixels`. The old words give the bits that mean nothing."""
    return list(rgba) if format.floats else [_word_of(format, old[0], rgba)]


def _word_of(format: PixelFormat, words: Lanes, rgba: Sequence[Lanes]) -> Lanes:
    color, opacity = [confine(channel, 0, 1) for channel in rgba[:3]], rgba[3]
    if format.alpha == "opaque":
        return _pack(color, 255, format) | words & _byte_mask(format.order[3])
    if format.alpha == "premultiplied":
        return _pack([*color, opacity], 255, format)
    opacity = np.fmax(np.fmax(opacity, color[0]), np.fmax(color[1], color[2]))
    straight = _pack(color, 255 / np.fmax(opacity, 1e-6), format)
    alpha_byte = (opacity * 255 + 0.5).astype(np.int32)
    return np.where(alpha_byte == 0, words, straight | alpha_byte << 8 * format.order[3])


def blend_floats(
    blend: str, behind: Sequence[Lanes], source: Sequence[Lanes], alpha: Lanes, coverage: Lanes
) -> list[Lanes]:
    """As `blend_pixels`, for premultiplied floats, in which light may go beyond white."""
    *color, under = behind
    if "/" in blend:
        color, opacity = _by_factors(blend, source, alpha, coverage, color, under, _BRIGHTEST)
        return [*(np.fmax(channel, 0) for channel in color), opacity]
    weight = alpha * coverage
    color, opacity = _by_name(blend, [channel * weight for channel in source], color, under)
    return [*color, opacity]


def _by_name(
    blend: str, source: list[Lanes], behind: list[Lanes], under: Lanes
) -> tuple[list[Lanes], Lanes]:
    *color, alpha = source
    pairs = zip(color, behind, strict=True)
    if blend == "add":
        return [old + new for new, old in pairs], under
    if blend == "screen":
        return [old + new * (1 - old) for new, old in pairs], under
    clear = 1 - alpha
    if blend == "multiply":  # where there is nothing to darken, the particle itself shows
        return [
            old * (clear + new) + new * (1 - under) for new, old in pairs
        ], under * clear + alpha
    return [old * clear + new for new, old in pairs], under * clear + alpha


def _by_factors(
    blend: str,
    source: Sequence[Lanes],
    alpha: Lanes,
    coverage: Lanes,
    behind: list[Lanes],
    under: Lanes,
    brightest: float = 1,
) -> tuple[list[Lanes], Lanes]:
    first, second = blend.split("/")
    alpha = source[-1] * alpha

    def factor(name: str, new: Lanes, old: Lanes) -> Lanes:
        if name.startswith("one_minus_"):
            return 1 - factor(name.removeprefix("one_minus_"), new, old)
        known = {"src_color": new, "src_alpha": alpha, "dst_color": old, "zero": 0.0}
        return known.get(name, 1.0)

    def mixed(new: Lanes, old: Lanes) -> Lanes:
        full = np.fmin(new * factor(first, new, old) + old * factor(second, new, old), brightest)
        return old + (full - old) * coverage

    hidden = (1 - factor(second, alpha, 1.0)) * coverage
    color = [mixed(new, old) for new, old in zip(source[:-1], behind, strict=True)]
    return color, under + (1 - under) * hidden


def _pack(channels: Sequence[Lanes], gain: Lanes, format: PixelFormat) -> Lanes:
    words: Lanes = 0
    for channel, byte in zip(channels, format.order, strict=False):
        words = (channel * gain + 0.5).astype(np.int32) << 8 * byte | words
    return words


def _byte_mask(byte: int) -> int:
    """As a signed 32-bit number."""
    return -(1 << 24) if byte == 3 else 255 << 8 * byte
