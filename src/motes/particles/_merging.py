"""Lets many colliders act as one, whose code does not depend on how many they are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from motes.particles._behavior import Behavior, Collider

MOST_APART = 4
"""So few are quicker with code of their own each."""

Merged = dict[Hashable, Collider]
"""The collider that stands for each group."""


def merge(behaviors: tuple[Behavior, ...], former: Merged) -> tuple[tuple[Behavior, ...], Merged]:
    """The behaviours as kernels run them, with one collider in the place of each large group.

    Those of `former` are used again, so that the moves of their shapes are still swept.
    """
    if len(behaviors) <= MOST_APART:
        return behaviors, {}
    keys = [each._merge_key() if isinstance(each, Collider) else None for each in behaviors]
    groups: dict[Hashable, list[Collider]] = defaultdict(list)
    for behavior, key in zip(behaviors, keys, strict=True):
        if key is not None and isinstance(behavior, Collider):
            groups[key].append(behavior)
    merged = {
        key: members[0]._merged(members, former.get(key))
        for key, members in groups.items()
        if len(members) > MOST_APART
    }
    if not merged:
        return behaviors, {}
    waiting, acting = dict(merged), []
    for behavior, key in zip(behaviors, keys, strict=True):
        if key not in merged:
            acting.append(behavior)
        elif key in waiting:
            acting.append(waiting.pop(key))
    return tuple(acting), merged
