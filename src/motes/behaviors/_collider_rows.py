"""Many separate colliders as the rows of one, so that their number compiles nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from motes.params import Declared, values_of
from motes.shapes import Floats, Targets, intricate_shapes

MATERIAL = ("restitution", "friction", "radius")


class ColliderRows(Targets):
    """The shapes of some colliders, each with those numbers of its collider that are constant."""

    _has_materials = True
    _is_named = False  # as a lone shape is not

    _members: list[dict[str, Any]]  # the colliders' values
    _seen: list[dict[str, Any]]  # copies, from when the next two were made
    _shapes: list[Any]
    _numbers: Floats

    def hold(self, colliders: Sequence[Declared]) -> None:
        vars(self).update(_members=[values_of(collider) for collider in colliders], _seen=[])
        intricate_shapes(self, self._things())

    def _things(self) -> list[Any]:
        if (members := vars(self).get("_members")) is None:
            return []
        if members != self._seen:
            numbers = [[_constant(values.get(name)) for values in members] for name in MATERIAL]
            vars(self).update(
                _seen=[dict(values) for values in members],
                _shapes=[values["shape"] for values in members],
                _numbers=np.array(numbers),
            )
        return self._shapes

    def _materials(self) -> Floats:
        return self._numbers


def _constant(value: Any) -> float:
    return value if isinstance(value, float) else 0.0
