"""The hook's rules. tools/check_release.py freezes real games with it."""

import json
import pkgutil
import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from shipping.running import run_python

from motes.render import HOSTS


@pytest.fixture(scope="module")
def hook():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    entry_point = project["project"]["entry-points"]["pyinstaller40"]["hook-dirs"]
    (folder,) = pkgutil.resolve_name(entry_point)()
    return SimpleNamespace(**runpy.run_path(str(Path(folder, "hook-motes.py"))))


def test_it_names_the_module_of_every_public_name_and_nothing_heavy(hook, tmp_path):
    # A host's module imports its library, which PyInstaller must be told not to follow.
    hosts = {module: library.split(".")[0] for library, module, _ in HOSTS if library != "motes"}
    assert hosts.keys() <= {*hook.hiddenimports} and {*hosts.values()} <= {*hook.excludedimports}
    program = f"""
import importlib, json, sys, motes
for name in {[name for name in hook.hiddenimports if name not in hosts]}:
    importlib.import_module(name)
named = set(sys.modules)
for name in dir(motes):
    getattr(motes, name)
for name in motes.presets():
    motes.preset(name)
print(json.dumps([sorted(named), sorted(set(sys.modules) - named)]))
"""
    named, overlooked = json.loads(run_python(program, tmp_path).stdout)
    assert "motes._presets" in named and overlooked == []
    assert not {"motes.cli", "motes.editor", "PySide6", "typer", *hook.excludedimports} & {*named}


@pytest.mark.parametrize(
    ("game", "added"),
    [
        ("from motes import Sketch", ["pygame"]),
        ("from motes import *\nclass Game(Sketch): pass", ["pygame"]),
        ("import motes\ndef main():\n  class Game(motes.Sketch): pass", ["pygame"]),
        ("import motes\nmotes.World()", []),
    ],
)
def test_only_a_sketch_brings_pygame_in(hook, game, added):
    imports = []
    graph = SimpleNamespace(get_code_using=lambda _: {"game": compile(game, "game.py", "exec")})
    hook.hook(SimpleNamespace(module_graph=graph, add_imports=imports.append))
    assert imports == added
