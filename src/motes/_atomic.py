"""Writing a file so that it is either whole or untouched."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty temporary file beside `path`, with its suffix, that becomes `path` on success.

    After any failure or interrupt `path` is as it was and the temporary file is gone. A file that
    is replaced keeps its permissions, and a symbolic link keeps pointing at the new contents.
    """
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    temporary = target.with_name(f".motes-{uuid.uuid4().hex[:12]}{Path(path).suffix}")
    try:
        try:
            temporary.touch(exist_ok=False)
        except OSError as error:
            # The temporary name would mean nothing to whoever reads the message.
            raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
        yield temporary
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()
