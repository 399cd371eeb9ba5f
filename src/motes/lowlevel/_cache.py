"""Machine code kept on disk between runs, so that a game compiles each kernel only once.

A key is the whole IR text and the compiler's identity, so an entry can never be stale. The cache
is only a saving: any trouble with the disk is ignored.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

MOST_ENTRIES = 2000
_DIGEST = sha256().digest_size


def folder() -> Path | None:
    """`MOTES_CACHE` names a folder, or is 0 for no cache."""
    if chosen := os.environ.get("MOTES_CACHE"):
        return None if chosen == "0" else Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("motes", appauthor=False)


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    if (directory := folder()) is None:
        return make()
    path = directory / f"{sha256(key.encode()).hexdigest()}.motes-code"
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if sha256(stored[_DIGEST:]).digest() == stored[:_DIGEST]:  # damaged code would crash
            return stored[_DIGEST:]
    code = make()
    with contextlib.suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_room(directory, path.suffix)
        path.write_bytes(sha256(code).digest() + code)  # if cut short, it fails the check above
    return code


def _make_room(directory: Path, suffix: str) -> None:
    names = [name for name in os.listdir(directory) if name.endswith(suffix)]
    if len(names) >= MOST_ENTRIES:
        paths = sorted((directory / name for name in names), key=os.path.getmtime)
        for path in paths[: len(paths) // 2]:
            path.unlink(missing_ok=True)
