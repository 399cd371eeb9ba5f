"""The ways in which a particle's colour combines with what is already drawn."""

from __future__ import annotations

from motes._spelling import suggest

BLENDS = ("alpha", "add", "multiply", "screen")

FACTORS = (
    "zero",
    "one",
    "src_color",
    "one_minus_src_color",
    "src_alpha",
    "one_minus_src_alpha",
    "dst_alpha",
    "one_minus_dst_alpha",
    "dst_color",
    "one_minus_dst_color",
)
"""OpenGL's blend factors, two of which make a general blend: "src_alpha/one"."""


def check_blend(value: object) -> str:
    """Return `value` if it names a blend mode or a pair of factors, and raise if not."""
    if not isinstance(value, str):
        raise TypeError(f"blend must be one of {', '.join(BLENDS)}, not {value!r}")
    if value in BLENDS:
        return value
    if value.count("/") != 1:
        raise ValueError(f"unknown blend {value!r}{suggest(value, BLENDS)}")
    for factor in value.split("/"):
        if factor not in FACTORS:
            raise ValueError(f"unknown blend factor {factor!r}{suggest(factor, FACTORS)}")
    return value
