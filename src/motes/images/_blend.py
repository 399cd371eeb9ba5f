"""The ways in which a particle's colour combines with what is already drawn."""

from __future__ import annotations

from collections.abc import Sequence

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
        raise TypeError(f"blend must be one of {_listed(BLENDS)}, not {value!r}")
    if value in BLENDS:
        return value
    if value.count("/") != 1:
        raise ValueError(f"unknown blend {value!r}{_hint(value, BLENDS)}")
    for factor in value.split("/"):
        if factor not in FACTORS:
            raise ValueError(f"unknown blend factor {factor!r}{_hint(factor, FACTORS)}")
    return value


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def _hint(wrong: str, names: Sequence[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(wrong.lower(), names, 1, 0.5)
    question = f": did you mean {nearest[0]!r}?" if nearest else "."
    return f"{question} The choices are {_listed(names)}."
