"""Everything that the commands print."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

_EXPLAIN_THEMSELVES = (ValueError, TypeError, OSError, ImportError, RuntimeError)


def one_line(text: str) -> str:
    """Names come from other people's files, and must not be able to steer a terminal."""
    joined = " ".join(text.splitlines())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in joined)


def say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(one_line(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def describe_error(error: Exception) -> str:
    """One line, which starts with the place if the fault is in the user's own Python file."""
    from motes._kinds_file import place_in_users_file  # not at the top, to keep --help quick

    if hasattr(error, "format_message"):  # a mistake in the command line itself
        return str(error.format_message())
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    named = ": ".join(filter(None, [type(error).__name__, str(error)]))
    if place := place_in_users_file(error):
        file, line = place
        return str(error) if str(error).startswith(file) else f"{file}, line {line}: {named}"
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, _EXPLAIN_THEMSELVES):
        return str(error)
    return f"{named} (set MOTES_TRACEBACK=1 to see where)"


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing in a log."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = progress.Progress.get_default_columns()[1:]  # the first would read markup
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        *columns,
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(one_line(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
