"""The options that name filters, and the reading of their text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

import motes
from motes._spelling import suggest
from motes.cli._options import parse_color

if TYPE_CHECKING:
    from motes.filters import Filter
    from motes.params import Param

_PANEL = "Filters, in place of the effect's own"
_NAMES = "bloom", "pixelate", "liquid", "distort", "none"
_TRUTHS = {"": True, "true": True, "false": False}

FilterTexts = Annotated[
    list[str] | None,
    typer.Option(
        "--filter",
        metavar="'NAME KEY=VALUE...'",
        help="bloom, pixelate, liquid, distort or none, as in 'bloom radius=40'. Repeat to chain.",
        rich_help_panel=_PANEL,
    ),
]
BloomFlag = Annotated[
    bool, typer.Option("--bloom", help="Make bright things glow.", rich_help_panel=_PANEL)
]
CellSize = Annotated[
    int | None,
    typer.Option(metavar="N", help="Pixel art, in cells of N pixels.", rich_help_panel=_PANEL),
]
Palette = Annotated[
    str | None,
    typer.Option(
        metavar="COLOR,COLOR...", help="Pixel art in only these colours.", rich_help_panel=_PANEL
    ),
]


def parse_filters(
    texts: list[str] | None, bloom: bool, pixelate: int | None, palette: str | None
) -> list[Filter] | None:
    """Those of `--filter`, then `--bloom`, then pixel art. None if no option was given."""
    filters = [each for text in texts or () for each in _filter_from(text)]
    if bloom:
        filters.append(motes.Bloom())
    if pixelate is not None or palette is not None:
        colors = None if palette is None else _colors(palette)
        filters.append(motes.Pixelate(1 if pixelate is None else pixelate, colors))
    return filters if filters or texts else None


def _filter_from(text: str) -> list[Filter]:
    from motes.params import params_of

    name, *settings = text.lower().split() or [""]
    if name not in _NAMES:
        raise ValueError(f"--filter cannot be {name!r}{suggest(name, _NAMES)}")
    if name == "none":
        return []
    cls, values = getattr(motes, name.title()), {}
    params = params_of(cls)
    for key, _, value in (setting.partition("=") for setting in settings):
        if key not in params:
            raise ValueError(f"--filter {name} has no setting {key!r}{suggest(key, params)}")
        values[key] = _value_of(params[key], value)
    return [cls(**values)]


def _value_of(param: Param[Any, Any], text: str) -> Any:
    if param.type is motes.Color:
        return _colors(text) if param.name == "palette" else parse_color(text)
    try:
        return _TRUTHS[text] if param.type is bool else float(text)
    except (KeyError, ValueError):
        wanted = "true or false" if param.type is bool else "a number"
        raise ValueError(f"{param.name} in --filter must be {wanted}, not {text!r}") from None


def _colors(text: str) -> list[Any]:
    return [parse_color(part) for part in text.replace(",", " ").split()]
