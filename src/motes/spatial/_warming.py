"""Compiles the indexes' machine code ahead of its first use."""

from __future__ import annotations

from collections.abc import Iterable

from motes.spatial._code import staged
from motes.spatial._copies import copier, refiller
from motes.spatial._groups_code import group_builder
from motes.spatial._listing_code import lister
from motes.spatial._sorting_code import sorter
from motes.spatial._tree_code import tree_builder


def warm_up_index(way: str, is_own: bool, widths: Iterable[int]) -> None:
    """For one way of looking, in the emitter itself or another, with copies of so many columns."""
    codes = [staged(copier, width, way != "ids") for width in widths]
    if way in ("nearby", "touching"):
        is_sized = way == "touching"
        codes += [staged(sorter, is_sized), staged(lister, is_sized, is_own or is_sized)]
    else:
        codes.append(staged({"tree": tree_builder, "groups": group_builder, "ids": refiller}[way]))
    for code in codes:
        code.final()
