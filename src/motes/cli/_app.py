"""The commands, gathered, and the way in which they all fail."""

from __future__ import annotations

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from motes import __version__
from motes.cli._doctor import doctor
from motes.cli._effects import convert, edit, info, play, render
from motes.cli._output import describe_error, say
from motes.cli._sketches import demo, run

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
for command in (render, play, edit, convert, info, run, demo, doctor):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        say(f"motes {__version__}")
        raise typer.Exit


@app.callback()
def _motes(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Render, play and convert 2D particle effects, and run sketches.

    Try: motes render fireworks -o fireworks.gif
    """


def execute(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", sys.stderr)
        try:
            command = typer.main.get_command(app)
            return command.main(list(arguments) or ["--help"], "motes", standalone_mode=False) or 0
        except Exception as error:
            if os.environ.get("MOTES_TRACEBACK"):
                raise
            say(f"error: {describe_error(error)}", sys.stderr)
            return getattr(error, "exit_code", 1)


def main() -> NoReturn:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Unwind as for Ctrl+C, so that no half-written file is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(execute(sys.argv[1:]))
