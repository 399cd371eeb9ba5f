"""Files kept between runs, so that a game compiles each kernel only once.

There are two kinds of entry, and neither can be stale:

- Machine code, whose key is the whole IR text and the compiler's identity.
- Notes, which spare motes from working something out again, such as that text. Their key has a
  description of the work, and a stamp of the source files that do it.

An entry is plain data with a checksum. The cache is only a saving: any trouble with the disk is
ignored.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from motes.lowlevel._background import Job, Urgency, hold_background

MOST_ENTRIES = 2000  # of each kind
_MOST_NOTE_BYTES = 64 << 20
_MOST_IN_MEMORY = 1024
CODE, _NOTE = ".motes-code", ".motes-note"
_DIGEST = sha256().digest_size
_PACKAGE = Path(__file__).parents[1]
_MAKE_NO_NOTES = {"__pycache__", "_export", "cli", "demos", "editor", "formats", "sketch"}
_STARTED = time.time_ns() - 2 * 10**9  # modules that were imported before this one count too
_in_memory: dict[str, bytes] = {}
_unwritten: list[tuple[str, bytes]] = []
_tallies: dict[tuple[Path, str], tuple[int, int]] = {}  # entries and bytes, by folder and kind
_notes_are_open = False


def folder() -> Path | None:
    """`MOTES_CACHE` names a folder, or is 0 for no cache."""
    if chosen := os.environ.get("MOTES_CACHE"):
        return None if chosen == "0" else Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("motes", appauthor=False)


def name_for(key: str, kind: str) -> str:
    return sha256(key.encode()).hexdigest() + kind


def read(name: str) -> bytes | None:
    if (directory := folder()) is not None:
        with contextlib.suppress(OSError):
            stored = (directory / name).read_bytes()
            content = stored[_DIGEST:]
            if sha256(content).digest() == stored[:_DIGEST]:  # damaged code would crash
                return content
    return None


def write(name: str, content: bytes) -> None:
    _write_all({name: content}, CODE)


def _write_all(entries: dict[str, bytes], kind: str) -> None:
    if (directory := folder()) is not None:
        with contextlib.suppress(OSError):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            _make_room(directory, kind, entries)
            for name, content in entries.items():  # if one is cut short, `read` sees that
                (directory / name).write_bytes(sha256(content).digest() + content)


def _make_room(directory: Path, kind: str, coming: dict[str, bytes]) -> None:
    """When the entries of a kind are too many or too large, drop the older half.

    Listing a full folder takes far longer than writing, so it is done only when a tally says so.
    """
    count, size = _tallies.get((directory, kind), (MOST_ENTRIES, 0))
    if _is_full(kind, count, size):
        files = [entry for entry in os.scandir(directory) if entry.name.endswith(kind)]
        if _is_full(kind, len(files), sum(file.stat().st_size for file in files)):
            files.sort(key=lambda file: file.stat().st_mtime)
            for file in files[: len(files) // 2]:
                Path(file).unlink(missing_ok=True)
            del files[: len(files) // 2]
        count, size = len(files), sum(file.stat().st_size for file in files)
    _tallies[directory, kind] = count + len(coming), size + sum(map(len, coming.values()))


def _is_full(kind: str, count: int, size: int) -> bool:
    return count >= MOST_ENTRIES or (kind == _NOTE and size > _MOST_NOTE_BYTES)


def open_notes() -> None:
    """Until this, notes stay in memory: the other engines start no thread and touch no file."""
    global _notes_are_open
    _notes_are_open = True


def _stamp() -> str | None:
    """What notes are kept under, or None if there are to be none."""
    return _first_stamp() if _notes_are_open and folder() is not None else None


def read_note(work: str) -> bytes | None:
    """What `write_note` was given for this work, by the same source code."""
    stamp = _stamp()
    return None if stamp is None else read(name_for(f"{stamp} {work}", _NOTE))


def write_note(work: str, result: bytes) -> None:
    """Keep the result of work that depends on nothing but its description and motes' own code."""
    if _stamp() is not None:
        _unwritten.append((work, result))
        Job(_write_notes).start(Urgency.SOON)


@atexit.register
def _write_notes() -> None:
    stamp, entries = _stamp() if _unwritten else None, {}
    with contextlib.suppress(IndexError):  # at the end of a list that other threads use too
        while True:
            work, result = _unwritten.pop()
            entries[name_for(f"{stamp} {work}", _NOTE)] = result
    if entries and _source_stamp() == stamp:  # or a module that was imported late may be newer
        _write_all(entries, _NOTE)


def noted_bytes(work: str, make: Callable[[], bytes]) -> bytes:
    """The result of such work, from earlier in this run or from another run if possible."""
    if (result := _in_memory.get(work)) is None:
        hold_background()
        if (result := read_note(work)) is None:
            write_note(work, result := make())
        if len(_in_memory) >= _MOST_IN_MEMORY:
            _in_memory.clear()
        _in_memory[work] = result
    return result


def noted(work: str, make: Callable[[], Any]) -> Any:
    """The same for a result that JSON can hold."""
    return json.loads(noted_bytes(work, lambda: json.dumps(make()).encode()))


def _source_stamp() -> str | None:
    """Changes with any source file. None if the files on disk may not be those that are running."""
    try:
        frozen = getattr(sys, "frozen", False)
        files = [os.stat(sys.executable)] if frozen else list(_source_files(_PACKAGE))
    except OSError:  # in a zip file, say
        return None
    if not files or max(file.st_mtime_ns for file in files) > _STARTED:
        return None
    marks = sorted((file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in files)
    return sha256(f"{sys.version} {np.__version__} {marks}".encode()).hexdigest()


_first_stamp = functools.cache(_source_stamp)


def _source_files(directory: str | Path) -> Iterator[os.stat_result]:
    for entry in list(os.scandir(directory)):
        if entry.name.endswith((".py", ".pyc")):
            yield entry.stat()
        elif entry.name not in _MAKE_NO_NOTES and entry.is_dir():
            yield from _source_files(entry.path)
