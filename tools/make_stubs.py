"""Write the stubs that show type checkers what motes sets up at run time.

Each `__init__.pyi` follows from its package's table of names. `simulation/_keywords.pyi` follows
from the annotated `Param`s of `Settings` and `StandardParticle`.
"""

import ast
import builtins
import inspect
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import motes
from motes._lazy import HOMES
from motes.params import params_of, traits_of
from motes.particles import OWN_PARAMS

PACKAGE = Path(motes.__file__).parent
NOTICE = "# Written by tools/make_stubs.py: edit what it reads, and run it again.\n"


def listed_names(package):
    lines = [f"from {home} import {name} as {name}" for name, home in HOMES[package].items()]
    if package == "motes":
        lines = ["from motes import math as math", *lines, "__version__: str"]
    return "\n".join([*lines, "__all__: list[str]"])


def keyword_type(param):
    """What may be given for a parameter: `B` in its annotation `Param[A, B]`, as source."""
    if param.choices:
        return f"Literal{list(param.choices)}"
    annotation = inspect.get_annotations(traits_of(param).owner)[param.name]
    return ast.unparse(ast.parse(annotation, mode="eval").body.slice.elts[1])


def imports_for(annotation, owner):
    """The statements that bring in an annotation's names, as its own module does."""
    module = ast.parse(inspect.getsource(inspect.getmodule(owner)))
    homes = {"Literal": "typing"}
    for statement in ast.walk(module):
        if isinstance(statement, ast.ImportFrom):
            homes |= {alias.name: statement.module for alias in statement.names}
    for node in ast.walk(ast.parse(annotation)):
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            package = ".".join(homes.get(node.id, owner.__module__).split(".")[:2])
            yield f"from {package} import {node.id}"


def emitter_keywords():
    params = OWN_PARAMS | params_of(motes.StandardParticle)
    types = {name: keyword_type(param) for name, param in params.items()}
    imports = {"from typing import Any", "from motes.particles import Particle, StandardParticle"}
    for name, param in params.items():
        imports.update(imports_for(types[name], traits_of(param).owner))
    properties = vars(motes.Emitter)  # which have their own annotations
    attributes = [f"    {name}: {types[name]}" for name in params if name not in properties]
    keywords = "".join(f"{name}: {types[name]} = ..., " for name in params)
    return "\n".join(
        [
            *sorted(imports),
            "class TypedEmitter:",
            '    """The built-in keywords and attributes of `Emitter`."""',
            *attributes,
            "",
            "    def __init__(self, kind: type[Particle] = StandardParticle, *,",
            f"        {keywords}**params: Any) -> None: ...",
        ]
    )


def tidied(source, path):
    for command in (["check", "--quiet", "--select=I", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path), "-"]
        root = Path(__file__).parents[1]
        source = subprocess.check_output(ruff, input=source, encoding="utf-8", cwd=root)
    return source


def stubs():
    """The text that each stub should have, by its path."""
    for init in PACKAGE.glob("*/__init__.py"):
        if "on_first_use(" in init.read_text(encoding="utf-8"):
            import_module(f"motes.{init.parent.name}")
    sources = {Path(*name.split(".")[1:], "__init__.pyi"): listed_names(name) for name in HOMES}
    sources["simulation/_keywords.pyi"] = emitter_keywords()
    return {
        PACKAGE / name: tidied(f"{NOTICE}\n{source}\n", PACKAGE / name)
        for name, source in sources.items()
    }


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, encoding="utf-8", newline="\n")
