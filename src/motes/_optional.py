"""Packages that motes is usually installed with, but can do without, as it does in a browser."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PROJECTS = {"PIL": "Pillow"}


@contextmanager
def needed_for(purpose: str) -> Iterator[None]:
    """Around an import: if the package is absent, say what needs it and how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        project = _PROJECTS.get(module, module)
        remedy = f"pip install {project.lower()}"
        if sys.platform == "emscripten":
            remedy = f'await micropip.install("{project.lower()}")'
        message = f"{purpose} needs {project}, which is not installed: {remedy}"
        raise ModuleNotFoundError(message, name=module) from None
