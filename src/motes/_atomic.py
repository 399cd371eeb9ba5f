"""Writing a file so that it is either whole or untouched, and never over what it was made from."""

from __future__ import annotations

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

_PATIENCE = 1.0  # seconds
_PAUSE = 0.05


def refuse_replacing(paths: Iterable[Path], origins: Iterable[Path]) -> None:
    """Raise ValueError if any of the paths is one of the origins, under whatever name or link."""
    taken = set(map(_identity, origins)) - {None}
    for path in paths if taken else ():
        if _identity(path) in taken:
            raise ValueError(
                f"the effect was made from {path}, which is never overwritten; choose another name"
            )


def _identity(path: Path) -> object:
    """What is equal for every name of one file; None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))  # some network drives number no files


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty temporary file beside `path`, with its suffix, that becomes `path` on success.

    After any failure or interrupt `path` is as it was and the temporary file is gone. A file that
    is replaced keeps its permissions, and a symbolic link keeps pointing at the new contents.
    """
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    temporary = target.with_name(_unused_name() + Path(path).suffix)
    try:
        with _blaming(path):
            temporary.touch(exist_ok=False)
        yield temporary
        move_into_place(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """A folder in which to write files that are then moved to `parent`.

    Not `tempfile`'s, which only its owner may read: on Windows, files take those rights with them.
    """
    folder = parent / _unused_name()
    try:
        with _blaming(parent):
            folder.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_into_place(finished: Path, path: str | os.PathLike[str]) -> None:
    target = Path(os.path.realpath(path))
    with _blaming(path):
        if os.name != "nt":  # where the mode is only a read-only flag, which would bar cleaning up
            with suppress(FileNotFoundError):
                shutil.copymode(target, finished)
        patiently(lambda: finished.replace(target))


def patiently(action: Callable[[], Result]) -> Result:
    """Windows denies access to a file that another program has open, but mostly for a moment."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return action()
        except PermissionError as error:
            if time.monotonic() > deadline:
                cause = f"{error.strerror} (is it protected, or open in another program?)"
                raise PermissionError(error.errno, cause, error.filename) from None
            time.sleep(_PAUSE)


def _unused_name() -> str:
    return f".motes-{uuid.uuid4().hex[:12]}"


@contextmanager
def _blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name this path in an error, as a temporary name would mean nothing to its reader."""
    try:
        yield
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
