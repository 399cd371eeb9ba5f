"""The commands that take an effect."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import motes
from motes.cli._filter_options import BloomFlag, CellSize, FilterTexts, Palette, parse_filters
from motes.cli._options import (
    Background,
    FlipY,
    Format,
    Fps,
    Image,
    Kinds,
    Seed,
    Source,
    is_preset,
    load_options,
    open_effect,
    parse_color,
    parse_crop,
    parse_point,
    parse_size,
)
from motes.cli._output import progress_bar, say


def render(
    source: Source,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .gif, .png (a still), .apng, .webp, .mp4, .webm, .json (a sprite sheet and "
            "its atlas), or a folder/ or name_%04d.png for numbered frames.",
        ),
    ],
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="The length; for a still, the moment.")
    ] = None,
    fps: Fps = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="In pixels; for a sheet, of each frame.")
    ] = None,
    seed: Seed = 0,
    background: Background = None,
    loop: Annotated[
        bool | None,
        typer.Option(
            "--loop/--no-loop", help="Make a seamless loop; the default without --seconds."
        ),
    ] = None,
    start: Annotated[float | None, typer.Option(metavar="S", help="Seconds to skip.")] = None,
    zoom: Annotated[float | None, typer.Option(metavar="Z", help="1 is life-size.")] = None,
    center: Annotated[
        str | None, typer.Option(metavar="X,Y", help="The point to put in the middle.")
    ] = None,
    crop: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="The part of the effect to show.")
    ] = None,
    frames: Annotated[
        int | None, typer.Option(metavar="N", help="So many, spread over the length.")
    ] = None,
    columns: Annotated[int | None, typer.Option(metavar="N", help="Of a sprite sheet.")] = None,
    format: Format = None,
    filters: FilterTexts = None,
    bloom: BloomFlag = False,
    pixelate: CellSize = None,
    palette: Palette = None,
    kinds: Kinds = None,
    image: Image = None,
    flip_y: FlipY = None,
) -> None:
    """Write an effect as an animation, a video, a still or a sprite sheet.

    Whatever you leave out is chosen to suit the effect.
    """
    pixels, middle, color = parse_size(size), parse_point(center), parse_color(background)
    effect = open_effect(source, load_options(kinds, image, flip_y))
    with progress_bar(output) as progress:
        motes.export(
            effect,
            output,
            seconds=seconds,
            fps=fps,
            size=pixels,
            seed=seed,
            background=color,
            loop=loop,
            start=start,
            zoom=zoom,
            center=middle,
            crop=parse_crop(crop),
            frames=frames,
            columns=columns,
            format=format,
            progress=progress,
            filters=parse_filters(filters, bloom, pixelate, palette),
        )
    say(f"Wrote {output}")


def play(
    source: Source,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The window's size.")] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="Close after this long.")
    ] = None,
    background: Background = None,
    seed: Seed = None,
    filters: FilterTexts = None,
    bloom: BloomFlag = False,
    pixelate: CellSize = None,
    palette: Palette = None,
    kinds: Kinds = None,
    image: Image = None,
    flip_y: FlipY = None,
) -> None:
    """Show an effect in a window, and reload it whenever its file is saved."""
    pixels, color = parse_size(size), parse_color(background)
    chosen = parse_filters(filters, bloom, pixelate, palette)
    options = load_options(kinds, image, flip_y)
    effect = open_effect(source, options)
    file = None if is_preset(source) else Path(source)

    from motes.cli._viewer import Viewer

    viewer = Viewer(effect, file, options, color)
    viewer.title, viewer.size, viewer.seed = f"{source} - motes", pixels or viewer.size, seed
    viewer.filters = chosen
    viewer.run(seconds)


def edit(
    source: Annotated[
        str | None, typer.Argument(metavar="[EFFECT]", help="A preset's name or an effect file.")
    ] = None,
    kinds: Kinds = None,
) -> None:
    """Open the visual editor."""
    from motes import editor

    raise typer.Exit(editor.main(source, kinds))


def convert(
    source: Source,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.toml", help="The file to write.")
    ],
    kinds: Kinds = None,
    image: Image = None,
    flip_y: FlipY = None,
) -> None:
    """Save a preset, or another engine's effect, as a motes effect file."""
    if output.suffix.lower() != ".toml":
        raise ValueError(f"convert writes .toml files, not {output}; for pictures, use render")
    motes.save(open_effect(source, load_options(kinds, image, flip_y)), output)
    say(f"Wrote {output}")


def info(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[EFFECT]", help="A preset's name or an effect file; none lists the presets."
        ),
    ] = None,
    kinds: Kinds = None,
    image: Image = None,
    flip_y: FlipY = None,
) -> None:
    """Describe an effect: its length, extent, emitters and particle counts."""
    from motes.cli._info import describe_effect

    if source is None:
        lines = motes.presets()
    else:
        lines = [source, *describe_effect(open_effect(source, load_options(kinds, image, flip_y)))]
    for line in lines:
        say(line)
