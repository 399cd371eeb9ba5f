"""Tell PyInstaller which parts of motes a game needs, and which libraries it does not."""

from types import CodeType
from typing import Any

import motes
from motes import outside, spatial
from motes._lazy import HOMES, import_all
from motes._presets import recipe_for
from motes.render import HOSTS

# motes imports these only to serve a program that uses them, and that program imports them itself.
excludedimports = ["av", "moderngl", "pgzero", "pygame", "pyglet", "pyodide"]

# The public names and the hosts load on first use, which PyInstaller cannot see. None of them
# leads to the editor or the command line.
for package in (motes, outside, spatial):  # no public name leads to the last two
    import_all(package)
hiddenimports = [
    "motes.math",
    *sorted({home for homes in HOMES.values() for home in homes.values()}),
]
hiddenimports += [module for _, module, _ in HOSTS]
hiddenimports += sorted({recipe_for(name).__module__ for name in motes.presets()})


def _mentions(code: CodeType, name: str) -> bool:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return name in code.co_names or any(_mentions(each, name) for each in inner)


def hook(hook_api: Any) -> None:
    """A sketch needs pygame even if its author never imports it."""
    users = hook_api.module_graph.get_code_using("motes")
    if any(_mentions(code, "Sketch") for code in users.values()):
        hook_api.add_imports("pygame")
