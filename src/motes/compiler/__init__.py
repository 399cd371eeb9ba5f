"""The front end: traces a Python function into a graph. It knows nothing of particles."""

from motes.compiler._errors import TraceError, located, warn
from motes.compiler._functions import (
    atan232,
    exp32,
    floor32,
    log32,
    mix_bits,
    power,
    sin_cos,
    sin_cos_degrees,
    sqrt32,
    unit_interval,
)
from motes.compiler._graph import Graph, Loop, Node
from motes.compiler._numbers import (
    Number,
    Traced,
    apply,
    common_type,
    convert,
    map_leaves,
    scalar,
    select,
    type_of,
)
from motes.compiler._operations import INT_MAX, INT_MIN, STORED_AS, Layout, Type
from motes.compiler._tracer import trace
from motes.compiler._visit import (
    Body,
    State,
    Visit,
    current_visit,
    iterate,
    refuse_in_body,
    run_body,
)

__all__ = [
    "INT_MAX",
    "INT_MIN",
    "STORED_AS",
    "Body",
    "Graph",
    "Layout",
    "Loop",
    "Node",
    "Number",
    "State",
    "TraceError",
    "Traced",
    "Type",
    "Visit",
    "apply",
    "atan232",
    "common_type",
    "convert",
    "current_visit",
    "exp32",
    "floor32",
    "iterate",
    "located",
    "log32",
    "map_leaves",
    "mix_bits",
    "power",
    "refuse_in_body",
    "run_body",
    "scalar",
    "select",
    "sin_cos",
    "sin_cos_degrees",
    "sqrt32",
    "trace",
    "type_of",
    "unit_interval",
    "warn",
]
