"""The one vector IR, for simulation and drawing, and its way to machine code."""

from motes.lowlevel._ir import (
    BOOL,
    FLOAT,
    I8,
    I16,
    I32,
    I64,
    LANES,
    POINTER,
    VOID,
    Function,
    Struct,
    Type,
    Value,
    Variable,
)
from motes.lowlevel._jit import Library, Machine, host, native_obstacle

__all__ = [
    "BOOL",
    "FLOAT",
    "I8",
    "I16",
    "I32",
    "I64",
    "LANES",
    "POINTER",
    "VOID",
    "Function",
    "Library",
    "Machine",
    "Struct",
    "Type",
    "Value",
    "Variable",
    "host",
    "native_obstacle",
]
