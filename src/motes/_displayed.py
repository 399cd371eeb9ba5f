"""The way from a class that displays itself up to `_notebook`, which lies above all of them."""

from __future__ import annotations

from importlib import import_module
from typing import Any


def notebook() -> Any:
    """Only a notebook calls the methods that ask for this, so no game imports it."""
    return import_module("motes._notebook")
