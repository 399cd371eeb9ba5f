"""What one particle is and does: all that is traced. It knows of no emitter or world."""

from motes.particles._behavior import Behavior, Collider, fields_of
from motes.particles._behavior_list import BehaviorList
from motes.particles._calls import Call, calls_in, oldest_first
from motes.particles._columns import (
    BASICS,
    CHANNELS,
    OPTIONAL,
    Columns,
    drop_unsound,
    former_labels,
)
from motes.particles._contact import Contact, note_contact, report_contact, touch
from motes.particles._events import CALL, CONTACT, REQUEST, by_name
from motes.particles._field import Field
from motes.particles._kernels import KernelCache, KernelSet, Task, columns_of
from motes.particles._kinds import (
    EMITTER_NAMES,
    Particle,
    StandardParticle,
    curved_names,
    default_angle,
    launches_by_angle,
)
from motes.particles._looks import Flipbook, Glow, Trail, as_image, sprite_of
from motes.particles._mote import Mote, state_of, without_fields
from motes.particles._nearest import nearest
from motes.particles._neighbors import MAX_LIMIT, Neighbor
from motes.particles._record import (
    FIRST_PARAM_TABLE,
    RECORD_FIELDS,
    STARTS_TABLE,
    TREE_TABLE,
    Record,
    signal,
)
from motes.particles._reports import Events, Reports, events_of, reports_of
from motes.particles._requests import AIM, FIRST_FORM_CHANNEL, OWN_EMITTER, Passed, RequestForm
from motes.particles._settings import (
    MAX_COUNT,
    MAX_SECONDS,
    OWN_PARAMS,
    Burst,
    Settings,
    acting_behaviors,
    look_of,
    targets_in,
)
from motes.particles._starts import (
    AT_ONCE,
    FROM_PARENTS,
    FROM_PARENTS_WITH_VALUES,
    STEADY,
    TIMED,
    TINT,
    WITH_VALUES,
    BirthMode,
    with_directory,
)

__all__ = [
    "AIM",
    "AT_ONCE",
    "BASICS",
    "CALL",
    "CHANNELS",
    "CONTACT",
    "EMITTER_NAMES",
    "FIRST_FORM_CHANNEL",
    "FIRST_PARAM_TABLE",
    "FROM_PARENTS",
    "FROM_PARENTS_WITH_VALUES",
    "MAX_COUNT",
    "MAX_LIMIT",
    "MAX_SECONDS",
    "OPTIONAL",
    "OWN_EMITTER",
    "OWN_PARAMS",
    "RECORD_FIELDS",
    "REQUEST",
    "STARTS_TABLE",
    "STEADY",
    "TIMED",
    "TINT",
    "TREE_TABLE",
    "WITH_VALUES",
    "Behavior",
    "BehaviorList",
    "BirthMode",
    "Burst",
    "Call",
    "Collider",
    "Columns",
    "Contact",
    "Events",
    "Field",
    "Flipbook",
    "Glow",
    "KernelCache",
    "KernelSet",
    "Mote",
    "Neighbor",
    "Particle",
    "Passed",
    "Record",
    "Reports",
    "RequestForm",
    "Settings",
    "StandardParticle",
    "Task",
    "Trail",
    "acting_behaviors",
    "as_image",
    "by_name",
    "calls_in",
    "columns_of",
    "curved_names",
    "default_angle",
    "drop_unsound",
    "events_of",
    "fields_of",
    "former_labels",
    "launches_by_angle",
    "look_of",
    "nearest",
    "note_contact",
    "oldest_first",
    "report_contact",
    "reports_of",
    "signal",
    "sprite_of",
    "state_of",
    "targets_in",
    "touch",
    "with_directory",
    "without_fields",
]
