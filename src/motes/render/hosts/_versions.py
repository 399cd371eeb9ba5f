"""The releases of each host that motes is known to work with."""

from __future__ import annotations

import sys

from motes.compiler import warn

_KNOWN = {  # by the first number of the version
    "pygame": {"2": "2"},
    "pyglet": {"2": "2.1", "3": "3"},
    "arcade": {"3": "3.3", "4": "4"},
    "moderngl": {"5": "5"},
}


def version_of(library: str) -> str:
    module = sys.modules[library]
    return str(getattr(module, "__version__", None) or module.version)


def describe_versions(library: str) -> str:
    known = " and ".join(_KNOWN[library].values())
    return f"this is {library} {version_of(library)}, and motes knows {library} {known}"


def check_version(library: str) -> None:
    """Only warn, as a new release may well work."""
    if version_of(library).partition(".")[0] not in _KNOWN[library]:
        warn(f"{describe_versions(library)}: if drawing goes wrong, install one of those")
