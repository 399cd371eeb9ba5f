"""The engines, which compile kernels and own the storage that those work on."""

from motes.engines._choice import choose_engine
from motes.engines._engine import Engine, EngineName, KernelSource
from motes.engines._kernel import Batch, Kernel, Output, batch_of
from motes.engines._storage import (
    COUNT,
    FIRST_SIGNAL,
    HEADER,
    RECORD,
    RECORD_WORDS,
    SERIAL,
    START,
    ColumnStore,
    RecordTable,
    address_of,
)
from motes.lowlevel import Sharing

__all__ = [
    "COUNT",
    "FIRST_SIGNAL",
    "HEADER",
    "RECORD",
    "RECORD_WORDS",
    "SERIAL",
    "START",
    "Batch",
    "ColumnStore",
    "Engine",
    "EngineName",
    "Kernel",
    "KernelSource",
    "Output",
    "RecordTable",
    "Sharing",
    "address_of",
    "batch_of",
    "choose_engine",
]
