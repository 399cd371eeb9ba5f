"""Every built-in class, for whatever looks one up by its name or lists them."""

from typing import Any

from motes import behaviors, filters, grids, particles, shapes
from motes._lazy import import_all
from motes.params import BUILT_IN_GROUPS


def built_in_classes() -> dict[str, type[Any]]:
    for package in (shapes, filters, grids, particles, behaviors):  # importing registers them
        import_all(package)
    return {cls.__name__: cls for cls in BUILT_IN_GROUPS}
