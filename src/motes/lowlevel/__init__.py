"""The one vector IR, for simulation and drawing, and its way to machine code."""

from motes.lowlevel._background import (
    IN_BROWSER,
    Job,
    Urgency,
    finish_background,
    hold_background,
    in_background,
    may_put_off,
    no_fork,
)
from motes.lowlevel._browser import wasm_obstacle
from motes.lowlevel._cache import noted, noted_bytes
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
from motes.lowlevel._jit import host, native_obstacle
from motes.lowlevel._staged import StagedCode, staged_code
from motes.lowlevel._threads import HAS_THREADS, WORTH_SHARING, Bands, Sharing, ThreadChooser

__all__ = [
    "BOOL",
    "FLOAT",
    "HAS_THREADS",
    "I8",
    "I16",
    "I32",
    "I64",
    "IN_BROWSER",
    "LANES",
    "POINTER",
    "SIZE",
    "VOID",
    "WORTH_SHARING",
    "Bands",
    "Expr",
    "ExprType",
    "Function",
    "Job",
    "Sharing",
    "StagedCode",
    "Struct",
    "ThreadChooser",
    "Urgency",
    "Variable",
    "finish_background",
    "hold_background",
    "host",
    "in_background",
    "may_put_off",
    "native_obstacle",
    "no_fork",
    "noted",
    "noted_bytes",
    "staged_code",
    "wasm_obstacle",
]
