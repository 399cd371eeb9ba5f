"""What one particle is and does: all that is traced. It knows of no emitter or world."""

from motes.particles._behavior import Behavior, Collider, fields_of
from motes.particles._behavior_list import BehaviorList
from motes.particles._columns import (
    BASICS,
    CHANNELS,
    OPTIONAL,
    Columns,
    drop_unsound,
    former_labels,
)
from motes.particles._events import CONTACT, by_name
from motes.particles._field import Field
from motes.particles._kernels import KernelCache, KernelSet, Task, columns_of
from motes.particles._kinds import EMITTER_NAMES, Particle, StandardParticle, default_angle
from motes.particles._looks import Flipbook, Glow, Trail, as_image, sprite_of
from motes.particles._mote import Mote, state_of, without_fields
from motes.particles._neighbors import MAX_LIMIT, Neighbor
from motes.particles._record import (
    FIRST_PARAM_TABLE,
    RECORD_FIELDS,
    STARTS_TABLE,
    TREE_TABLE,
    Record,
)
from motes.particles._reports import Events, events_of
from motes.particles._settings import MAX_COUNT, MAX_SECONDS, OWN_PARAMS, Burst, Settings, look_of
from motes.particles._step import AT_ONCE, FROM_PARENTS, STEADY, TIMED, BirthMode

__all__ = [
    "AT_ONCE",
    "BASICS",
    "CHANNELS",
    "CONTACT",
    "EMITTER_NAMES",
    "FIRST_PARAM_TABLE",
    "FROM_PARENTS",
    "MAX_COUNT",
    "MAX_LIMIT",
    "MAX_SECONDS",
    "OPTIONAL",
    "OWN_PARAMS",
    "RECORD_FIELDS",
    "STARTS_TABLE",
    "STEADY",
    "TIMED",
    "TREE_TABLE",
    "Behavior",
    "BehaviorList",
    "BirthMode",
    "Burst",
    "Collider",
    "Columns",
    "Events",
    "Field",
    "Flipbook",
    "Glow",
    "KernelCache",
    "KernelSet",
    "Mote",
    "Neighbor",
    "Particle",
    "Record",
    "Settings",
    "StandardParticle",
    "Task",
    "Trail",
    "as_image",
    "by_name",
    "columns_of",
    "default_angle",
    "drop_unsound",
    "events_of",
    "fields_of",
    "former_labels",
    "look_of",
    "sprite_of",
    "state_of",
    "without_fields",
]
