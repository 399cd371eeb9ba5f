"""raylib's `Vector2`, `Color` and `Rectangle`, which are C structs and so cannot be unpacked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def unpacked(value: Any, fields: Sequence[str]) -> Any:
    """A cffi struct with just these fields as a tuple, and other objects as they are."""
    if type(value).__module__ != "_cffi_backend":
        return value
    if dir(value) != sorted(fields):
        raise TypeError(f"a struct with just the fields {', '.join(fields)} is needed, not {value}")
    return tuple(getattr(value, field) for field in fields)
