"""The `motes` command."""

from motes.cli._app import main

__all__ = ["main"]
