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
    SIZE,
    VOID,
    Expr,
    ExprType,
    Function,
    Struct,
    Variable,
)
from motes.lowlevel._jit import host, machine_code, native_obstacle

__all__ = [
    "BOOL",
    "FLOAT",
    "I8",
    "I16",
    "I32",
    "I64",
    "LANES",
    "POINTER",
    "SIZE",
    "VOID",
    "Expr",
    "ExprType",
    "Function",
    "Struct",
    "Variable",
    "host",
    "machine_code",
    "native_obstacle",
]
