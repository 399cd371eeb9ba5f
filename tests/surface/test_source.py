"""Rules for the source that import-linter cannot state."""

import ast
from pathlib import Path

import pytest

import motes
from motes._lazy import HOMES

ROOT = Path(motes.__file__).parent


@pytest.fixture(scope="module")
def trees():
    return {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}


@pytest.fixture(scope="module")
def inits(trees):
    """Each package's `__init__`, or its stub if it has one."""
    found = {path.parent: tree for path, tree in trees.items() if path.name == "__init__.py"}
    stubs = ROOT.rglob("__init__.pyi")
    return found | {path.parent.relative_to(ROOT): ast.parse(path.read_bytes()) for path in stubs}


def nodes(trees, kind):
    return [(path, n) for path, tree in trees.items() for n in ast.walk(tree) if type(n) is kind]


def offered_by(init):
    """The names in an `__init__`'s `__all__`, and those that it imports `as` themselves."""
    names = set()
    for node in init.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            names.update(ast.literal_eval(node.value))
        elif isinstance(node, ast.ImportFrom):
            names.update(alias.name for alias in node.names if alias.name == alias.asname)
    return names


def test_a_package_uses_only_the_names_that_another_lists(trees, inits):
    unlisted = []
    for path, node in nodes(trees, ast.ImportFrom):
        root, _, package = node.module.partition(".")
        init = inits.get(Path(package))
        if root == "motes" and package and init and package.split(".")[0] != path.parts[0]:
            names = {alias.name for alias in node.names} - offered_by(init)
            unlisted += [f"{path}: {node.module}.{name}" for name in names]
    assert unlisted == []


def test_every_public_name_comes_from_the_list_of_its_package(trees, inits):
    for name, home in HOMES["motes"].items():
        init = inits.get(Path(package := home.removeprefix("motes.")))
        assert name in offered_by(init) if init else Path(f"{package}.py") in trees, name


def test_every_class_has_a_docstring(trees):
    classes = nodes(trees, ast.ClassDef)
    assert [f"{path}: {node.name}" for path, node in classes if not ast.get_docstring(node)] == []


def test_no_two_classes_have_one_name(trees):
    homes = {}
    for path, node in nodes(trees, ast.ClassDef):
        homes.setdefault(node.name.lstrip("_"), []).append(str(path))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
