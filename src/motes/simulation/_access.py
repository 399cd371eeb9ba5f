"""What the rest of motes does with an emitter.

These are functions, because a kind may take over most of an emitter's public names.
"""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from motes.params import drop_writers, holders_of
from motes.particles import Behavior, Settings
from motes.scene import Placement
from motes.simulation._companions import Companion
from motes.simulation._emitter import Emitter, Membership, has_finished
from motes.simulation._following import Followed


def settings_of(emitter: Emitter) -> Settings:
    return emitter._settings


def hold(emitter: Emitter, settings: Settings) -> None:
    """Give other settings to an emitter that is in no world."""
    emitter._hold(settings)


def loaded_from(emitter: Emitter) -> frozenset[Path]:
    return emitter._loaded_from


def set_loaded_from(emitter: Emitter, files: frozenset[Path]) -> None:
    object.__setattr__(emitter, "_loaded_from", files)


def children_of(emitter: Emitter) -> tuple[Emitter, ...]:
    return emitter._children()


def membership_of(emitter: Emitter) -> Membership | None:
    return emitter._membership


def companions_of(behavior: Behavior) -> list[Companion]:
    """One for each use that running emitters make of it."""
    settings = [holder for holder in holders_of(behavior) if isinstance(holder, Settings)]
    emitters = [each for one in settings for each in holders_of(one) if isinstance(each, Emitter)]
    running = filter(None, [emitter._live_emitter() for emitter in emitters])
    return [each for live in running for each in live.companions if each.behavior is behavior]


def set_membership(emitter: Emitter, membership: Membership | None) -> None:
    """Join a world, or with None leave it."""
    set_ended(emitter, membership is None and has_finished(emitter))
    object.__setattr__(emitter, "_membership", membership)
    emitter._quick_writers.clear()
    if membership is None:  # and none is made for an emitter that is in no world
        drop_writers(emitter._settings)


def set_ended(emitter: Emitter, ended: bool) -> None:
    """Say whether an emitter that is in no world had finished when it left one."""
    object.__setattr__(emitter, "_ended", ended)


def label_of(emitter: Emitter) -> str:
    """What to call it in a message."""
    return emitter._link_label()


def followed_by(emitter: Emitter) -> Followed | None:
    return emitter._followed_thing


def set_followed(emitter: Emitter, followed: Followed | None) -> None:
    object.__setattr__(emitter, "_followed_thing", followed)


def stretch_lines(emitter: Emitter, points: int, distance: float) -> None:
    """Lengthen at once the lines of so many particles each that lie along its heading."""
    if (live := emitter._live_emitter()) is not None:
        store = live.store
        shifts = store.column("id") % points * (distance / (points - 1))
        rows, angle = store.live.view(np.float32), math.radians(store.record.pose[2])
        for name, share in (("x", math.cos(angle)), ("y", math.sin(angle))):
            shift = (shifts * share).astype(np.float32)
            rows[store.index[name]] += shift
            rows[store.index[f"previous_{name}"]] += shift


def placement_of(emitter: Emitter) -> Placement:
    """From its own frame to the world. Outside a playing effect, they are the same."""
    return emitter._placement


def points_up(emitter: Emitter) -> bool:
    """Whether y points up in its numbers, as far as the world that it is in can tell."""
    membership = emitter._membership
    return membership is not None and membership.owner.y_up == (emitter._placement.scale_y > 0)
