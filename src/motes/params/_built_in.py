"""The register of motes' own kinds, behaviours, shapes and settings."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

BUILT_IN_GROUPS: dict[type[Any], str] = {}
"""Each built-in class that has been imported, and the heading that menus put it under."""


@dataclass_transform(eq_default=False)
def built_in(*, group: str) -> Callable[[type[T]], type[T]]:
    """Register a class, so that effect files can name it and the editor offers it.

    Type checkers also see its annotated `Param`s as its arguments.
    """

    def register(cls: type[T]) -> type[T]:
        BUILT_IN_GROUPS[cls] = group
        return cls

    return register


@dataclass_transform(eq_default=False)
def typed_keywords(cls: type[T]) -> type[T]:
    """Show type checkers the annotated `Param`s that a base of built-in classes declares."""
    return cls
