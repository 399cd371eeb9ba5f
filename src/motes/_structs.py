"""raylib's `Vector2` and `Color`, which are C structs and so cannot be unpacked."""

from __future__ import annotations

from typing import Any


def unpacked(value: Any, fields: str) -> Any:
    """A cffi struct with just these one-letter fields as a tuple, and anything else as it is."""
    if type(value).__module__ == "_cffi_backend" and dir(value) == sorted(fields):
        return tuple(getattr(value, field) for field in fields)
    return value
