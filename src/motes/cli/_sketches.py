"""The commands that run a sketch."""

from __future__ import annotations

import os
import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motes._spelling import suggest
from motes.cli._options import Format, Fps, Seed
from motes.cli._output import progress_bar, say

if TYPE_CHECKING:
    from motes.sketch import Sketch

_USUAL_SECONDS = 5.0

Record = Annotated[
    str | None,
    typer.Option(
        metavar="OUT", help="Open no window, and record to a .gif or whatever render can write."
    ),
]
Seconds = Annotated[
    float | None,
    typer.Option(metavar="S", help="Stop after this long. A recording lasts 5 s by default."),
]
Input = Annotated[
    str | None,
    typer.Option(
        "--input",
        metavar="SCRIPT",
        help="Scripted input, as a file or as text such as '0.5 click 100 80; 2 key space'.",
    ),
]


def run(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py", help="A file with a motes.Sketch; FILE.py:Name picks among several."
        ),
    ],
    record: Record = None,
    seconds: Seconds = None,
    seed: Seed = None,
    script: Input = None,
    fps: Fps = None,
    format: Format = None,
) -> None:
    """Run a sketch in a window, or record it without one."""
    import numpy as np

    from motes.sketch import load_sketch

    if seed is not None:  # for a sketch that uses the global generators
        random.seed(seed)
        np.random.seed(seed % 2**32)
    path, _, name = file.rpartition(":")
    sketch = load_sketch(path, name) if path and name.isidentifier() else load_sketch(file)
    _start(sketch, record, seconds, seed, script, fps, format)


def demo(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list the demos.")
    ] = None,
    record: Record = None,
    seconds: Seconds = None,
    seed: Seed = None,
    script: Input = None,
    fps: Fps = None,
    format: Format = None,
) -> None:
    """Run one of the demos, or list them."""
    from motes.demos import SUMMARIES, load_demo
    from motes.sketch import import_pygame

    if name is None:
        for each, summary in SUMMARIES.items():
            say(f"{each:<11}{summary}")
        return
    if name not in SUMMARIES:
        raise ValueError(f"there is no demo {name!r}{suggest(name.lower(), SUMMARIES)}")
    import_pygame()
    _start(load_demo(name)(), record, seconds, seed, script, fps, format)


def _start(
    sketch: Sketch,
    record: str | None,
    seconds: float | None,
    seed: int | None,
    script: str | None,
    fps: float | None,
    format: str | None,
) -> None:
    from motes.sketch import Sketch

    if seed is not None:
        sketch.seed = seed
    is_text = script is not None and len(script.split()) > 1 and not os.path.isfile(script)
    events = script or "" if is_text or script is None else Path(script)
    if record is None:
        if format is not None:
            raise ValueError("--format needs --record")
        if fps is not None:
            sketch.fps = fps
        Sketch.run(sketch, seconds, events)  # a sketch may have a `run` or `record` of its own
        return
    seconds = _USUAL_SECONDS if seconds is None else seconds
    with progress_bar(record) as progress:
        Sketch.record(sketch, record, seconds, events, fps=fps, format=format, progress=progress)
    say(f"Wrote {record}")
