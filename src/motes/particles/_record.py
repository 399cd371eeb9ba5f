"""An emitter's record, which holds what changes from step to step, and its reserved tables.

Kernels read the record's fields as signals, and one NumPy operation can update a field for every
emitter of a world.
"""

from __future__ import annotations

from collections.abc import Callable
from ctypes import Structure, c_double, c_float, c_int32
from struct import Struct
from typing import Any

from motes.compiler import Visit
from motes.engines import HEADER
from motes.shapes import TARGETS_TABLE

_FIELDS: list[tuple[str, Any]] = [
    *HEADER,
    ("step", c_int32),  # how many it has taken; first, as renderers read it
    ("carry", c_float * 5),  # and this: see `scene.Carry`
    ("key", c_int32),  # seeds all its random numbers
    ("wake", c_int32),  # the next step on which its schedule needs Python
    ("limit", c_int32),  # births that would end beyond this row need Python
    ("watch", c_int32),  # 1 while becoming empty would mean that it has finished
    ("trail_every", c_int32),  # steps between two points of a trail
    ("step_seconds", c_float),
    ("steps_per_second", c_float),
    ("placement", c_float * 4),
    # Poses, each an x, a y and a heading.
    ("from_pose", c_float * 3),  # at the start of the step
    ("to_pose", c_float * 3),  # at its end
    ("emit_pose", c_float * 3),  # for births outside a step
    ("hurried", c_int32),  # moved between two steps of one update, so the next must do it all
    ("pace", c_float),  # the time of the steps that share a move, over the time that it took
    ("pose", c_double * 3),  # where it has got to
    ("goal", c_double * 3),  # where it has been put
    ("moved", c_double * 2),  # in the last step
    # The steady flow of births.
    ("owed", c_double),  # the part of the next birth that has built up
    ("per_step", c_double),
    ("slack", c_double),  # by how much of a birth it may be early
    ("lead", c_float),  # how many intervals before the step's end its first birth falls
    ("interval", c_float),  # in seconds
    # The present cycle of emission.
    ("cycle_key", c_int32),
    ("cycle_step", c_int32),
    ("cycle_age", c_float),  # at the end of that step
    ("cycle_seconds", c_float),
    # How far a step with passes has got.
    ("substeps", c_int32),
    ("substep", c_int32),
    ("repeat", c_int32),
]
RECORD_FIELDS = dict(_FIELDS)


class Record(Structure):
    """One emitter's record."""

    _fields_ = _FIELDS


def array_writer(name: str) -> tuple[Callable[..., None], int]:
    """A `pack_into` for an array field, and its offset: several times quicker than assigning."""
    type = RECORD_FIELDS[name]
    return Struct(f"{type._length_}{type._type_._type_}").pack_into, getattr(Record, name).offset


def signal(visit: Visit, name: str) -> Any:
    """A 32-bit field of the record, as a kernel reads it: a number, or a list for an array."""
    word, type = getattr(Record, name).offset // 4, RECORD_FIELDS[name]
    if length := getattr(type, "_length_", 0):
        return [visit.signal(word + index, "float") for index in range(length)]
    return visit.signal(word, "int" if type is c_int32 else "float")


STARTS_TABLE = 0  # per-birth starting values, a column after another
LOOKOUT_TABLE = 1  # on the `python` engine, holds what shows it other particles
FIRST_PARAM_TABLE = TARGETS_TABLE + 1
