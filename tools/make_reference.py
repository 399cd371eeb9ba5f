"""Write docs/reference.md from the declarations: `python tools/make_reference.py`."""

import inspect
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import motes
from motes import Behavior, Color, Mote, Param, Particle, Shape, StandardParticle, Vec2
from motes.params import params_of, traits_of
from motes.params._declared import Declared
from motes.params._domain import describe
from motes.particles._settings import Settings

OPENING = """\
# Reference

Generated from the declarations by `python tools/make_reference.py`.

"Takes" says what a parameter accepts. A **value** is a constant, a `Range`, a `Curve` or any other
[value](emitters.md#values); a **draw** is a value without curves.

"Read" says when a kind's parameter is read. One read at **birth** is copied to the particle, so
changing it affects later births only; one read every **step** affects live particles too.
Behaviours read theirs at every step, except draws.
"""

FOLLOWS_CURVES = {"size", "height", "color", "alpha", "frame", "rotation"}
NAMES = {float: "number", int: "whole number", Vec2: "vector", Color: "colour", object: "object"}


def takes(param: Param[Any, Any]) -> str:
    text = NAMES.get(param.type, param.type.__name__.replace("Sprite", "image"))
    if param.choices:
        text = ", ".join(f'`"{choice}"`' for choice in param.choices)
    elif traits_of(param).many:
        text = f"list of {text}"
    elif param.type in (float, Vec2, Color) and not param.constant:
        text += " draw" if param.at_birth else " value"
    limits = [f"≥ {param.min:,.10g}"] * (param.min > -math.inf)
    limits += [f"≤ {param.max:,.10g}"] * (param.max < math.inf)
    return ", ".join([text, *limits, *["or `None`"] * param.optional])


def when_read(param: Param[Any, Any]) -> str:
    if param.name in FOLLOWS_CURVES:
        return "birth; a curve every step"
    return (
        "birth"
        if param.at_birth
        else "step"
        if (traits_of(param).affects == "inputs")
        else "drawing"
    )


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cell.replace('|', '/') for cell in row)} |\n" for row in lines)


def parameters(params: Iterable[Param[Any, Any]], of_kind: bool = False) -> str:
    def row(param: Param[Any, Any]) -> list[str]:
        default = "required" if param.required else f"`{describe(param.default)}`"
        cells = [f"`{param.name}`", default, param.unit, takes(param), param.description]
        return cells + [when_read(param)] * of_kind

    header = ["Parameter", "Default", "Unit", "Takes", "Meaning", *["Read"] * of_kind]
    return table(header, map(row, params))


def summary(thing: object) -> str:
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def section(cls: type[Declared]) -> str:
    params = [
        p for p in params_of(cls).values() if cls is Particle or traits_of(p).owner is not Particle
    ]
    listing = parameters(params, issubclass(cls, Particle)) if params else ""
    return f"### {cls.__name__}\n\n{summary(cls)}\n\n{listing}"


def arguments(function: Any) -> str:
    names = []
    for parameter in inspect.signature(function).parameters.values():
        bare = parameter.replace(annotation=parameter.empty)
        names += [] if parameter.name == "self" else [str(bare)]
    return f"({', '.join(names)})"


def members(owner: object, names: Iterable[str], prefix: str = "") -> str:
    def row(name: str) -> list[str]:
        member = getattr(owner, name)
        call = arguments(member) if inspect.isfunction(member) else ""
        return [f"`{prefix}{name}{call}`", summary(member)]

    return table(["Name", "Meaning"], map(row, names))


def reference() -> str:
    public = [getattr(motes, name) for name in motes.__all__]
    classes = [
        c for c in public if isinstance(c, type) and issubclass(c, Declared) and params_of(c)
    ]
    behaviors = [c for c in classes if issubclass(c, Behavior) and not issubclass(c, Particle)]
    shapes = [cls for cls in classes if issubclass(cls, Shape)]
    others = [cls for cls in classes if not issubclass(cls, Behavior | Shape)]
    functions = [name for name in motes.math.__all__ if callable(getattr(motes.math, name))]
    parts = [
        OPENING,
        "## Emitter\n\nBeside these, an emitter takes the parameters of its kind.\n",
        parameters(param for name, param in params_of(Settings).items() if name != "params"),
        "## Kinds\n",
        *map(section, (Particle, StandardParticle)),
        "## Behaviours\n",
        *map(section, behaviors),
        "## Shapes\n",
        *map(section, shapes),
        "## Other settings\n",
        *map(section, others),
        "## The particle `p`\n\nIts type is `motes.Mote`.\n",
        members(Mote, [name for name in vars(Mote) if not name.startswith("_")], "p."),
        f"## motes.math\n\n{inspect.getdoc(motes.math)}\n",
        members(motes.math, functions),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "reference.md").write_text(reference(), encoding="utf-8")
