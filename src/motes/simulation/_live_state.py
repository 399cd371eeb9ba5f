"""What a live emitter is at some moment, as snapshots and saved games keep it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motes.particles import (
    KernelSet,
)
from motes.scene import Placement
from motes.simulation._companions import CompanionState
from motes.simulation._schedule import ScheduleState


class Identity(NamedTuple):
    """An emitter's place in its world, given as it is added."""

    ordinal: int  # the order of adding
    key: int  # seeds its randomness


@dataclass(slots=True)
class Progress:
    """How far an emitter has got."""

    started: bool = False
    unannounced: bool = False  # whether its end, when it comes, is still to be reported
    stepped: bool = False  # until it has, moving it is a teleport
    overflowed: int = 0


@dataclass(frozen=True)
class LiveState:
    """A `LiveEmitter` at some moment, less its settings."""

    kernels: KernelSet
    identity: Identity
    placement: Placement
    step_seconds: float
    progress: Progress
    schedule: ScheduleState
    columns: NDArray[np.int32]
    record: bytes  # from `serial` on; the words before it say where the columns lie
    companions: tuple[CompanionState, ...] = ()
    remains: NDArray[np.int32] | None = None  # the columns of lingering trails
