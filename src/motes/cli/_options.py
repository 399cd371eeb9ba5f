"""Options that several commands share, and the reading of their text."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import motes
from motes._spelling import suggest

if TYPE_CHECKING:
    from motes.color import ColorLike

_READING = "Reading a file"

Source = Annotated[
    str,
    typer.Argument(
        metavar="EFFECT", help="A preset's name, or an effect file of motes or another engine."
    ),
]
Kinds = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.py",
        help="Run this file for the kinds and behaviours of your own that the effect names.",
        rich_help_panel=_READING,
    ),
]
Image = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Supply or override the texture.", rich_help_panel=_READING),
]
FlipY = Annotated[
    bool | None,
    typer.Option(
        "--flip-y/--no-flip-y",
        help="Settle which way is up, where the file does not say.",
        rich_help_panel=_READING,
    ),
]
Fps = Annotated[float | None, typer.Option(metavar="N", help="Frames a second.")]
Format = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="gif, png, apng, webp, sequence, mp4, webm or sheet; by default, as OUT implies.",
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed repeats a run.")]
Background = Annotated[
    str | None,
    typer.Option(metavar="COLOR", help="A CSS name, #rrggbb, R,G,B or 'transparent'."),
]


def is_preset(source: str) -> bool:
    """A file of that name wins. What is neither, and looks like no file's name, is an error."""
    path = Path(source)
    if path.is_file() or path.suffix or path.name != source:
        return False
    if source not in motes.presets():
        hint = suggest(source.lower(), motes.presets())
        raise ValueError(f"{source!r} is neither a preset nor a file{hint}")
    return True


def load_options(kinds: Path | None, image: str | None, flip_y: bool | None) -> dict[str, Any]:
    """The keywords of `motes.load` that were given."""
    from motes._kinds_file import load_kinds

    options = {"kinds": kinds and load_kinds(kinds), "image": image, "flip_y": flip_y}
    return {name: value for name, value in options.items() if value is not None}


def open_effect(source: str, options: dict[str, Any]) -> motes.Effect:
    if not is_preset(source):
        return motes.load(source, **options)
    if "flip_y" in options:
        raise ValueError(f"--flip-y is for imported files, and {source} is a preset")
    return motes.preset(source, **{"image": options["image"]} if "image" in options else {})


def parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7,]\s*(\d{1,9})\s*", text)
    if match is None:
        raise ValueError(f"--size is WIDTHxHEIGHT in pixels, such as 640x360, not {text!r}")
    return int(match[1]), int(match[2])


def parse_point(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ValueError(f"--center is X,Y in pixels, such as 0,-50, not {text!r}") from None
    return x, y


def parse_crop(text: str | None) -> tuple[float, float, float, float] | None:
    if text is None:
        return None
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        raise ValueError(
            f"--crop is X,Y,W,H in pixels, such as -32,-32,64,64, not {text!r}"
        ) from None
    return x, y, width, height


def parse_color(text: str | None) -> ColorLike | None:
    """Beyond what any colour may be: R,G,B, and hex without the # that a shell would eat."""
    if text is None:
        return None
    if re.fullmatch(r"\(?\s*\d{1,3}(\s*,\s*\d{1,3}){2,3}\s*\)?", text):
        return [int(channel) for channel in re.findall(r"\d+", text)]
    return f"#{text}" if re.fullmatch(r"([0-9a-fA-F]{2}){3,4}", text) else text
