"""The blends of `_blending.py`, split between the fragment shader and OpenGL's blend function.

The shader does all that it can without seeing the target. What is left to OpenGL is then the same
for "alpha", "add" and the usual pairs of factors, so they can share a draw call.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

from motes.render.gl import _functions as gl


class Blend(NamedTuple):
    """A source factor (`gain`) and a destination factor (`keep`), and the state that they need.

    Each is a list of weights: of 1, of the tinted texel's colour, of its opacity and, for `gain`,
    of the particle's alpha.
    """

    gain: tuple[float, ...]
    keep: tuple[float, ...]
    source: int = gl.ONE
    destination: int = gl.ONE_MINUS_SRC_ALPHA
    variant: str = "PLAIN"  # of the shaders


_WEIGHTS = {
    "zero": (0, 0, 0),
    "one": (1, 0, 0),
    "src_color": (0, 1, 0),
    "one_minus_src_color": (1, -1, 0),
    "src_alpha": (0, 0, 1),
    "one_minus_src_alpha": (1, 0, -1),
    "dst_alpha": (1, 0, 0),  # the target counts as opaque
    "one_minus_dst_alpha": (0, 0, 0),
    "dst_color": (1, 0, 0),  # these two only say what becomes of the target's alpha
    "one_minus_dst_color": (0, 0, 0),
}
_OF_TARGET = {"dst_color": gl.DST_COLOR, "one_minus_dst_color": gl.ONE_MINUS_DST_COLOR}

_OVER = Blend((0, 0, 0, 1), _WEIGHTS["one_minus_src_alpha"])
_LIGHT = _OVER._replace(keep=_WEIGHTS["one"])
_NAMED = {
    "alpha": _OVER,
    "add": _LIGHT,
    "multiply": _OVER._replace(source=gl.DST_COLOR),
    "screen": _LIGHT._replace(destination=gl.ONE_MINUS_SRC_COLOR),
}


@functools.cache
def blend_of(name: str) -> Blend:
    if name in _NAMED:
        return _NAMED[name]
    first, second = name.split("/")
    gain = _WEIGHTS["one" if first in _OF_TARGET else first]
    blend = Blend((*gain, 0), _WEIGHTS[second], _OF_TARGET.get(first, gl.ONE))
    if second in _OF_TARGET:  # OpenGL cannot apply the target's square to part of a pixel
        return blend._replace(destination=_OF_TARGET[second], variant="HARD_EDGES")
    if second.endswith("src_color"):
        return blend._replace(destination=gl.SRC1_COLOR, variant="TWO_COLORS")
    return blend
