"""Draw presets over time, by night and by day, to judge them by eye.

python tools/contact_sheets.py FOLDER                     all of them, four to a sheet
python tools/contact_sheets.py FOLDER hit fire --zoom 2   these, close up
"""

import argparse
from pathlib import Path

import numpy as np
from make_gallery import SHOTS, day_sky, draw_shot, night_sky
from PIL import Image, ImageDraw

import motes
from motes._presets import GROUPS

CELL = 240, 200
COLUMNS = 8


def moments(name: str, count: int) -> list[float]:
    """A one-shot's are closest where it starts; the others are seen growing, then running."""
    shot = SHOTS[name]
    if shot.ends:
        return [shot.ends * share**1.7 for share in np.linspace(0.13, 0.92, count)]
    return [0.15, 0.5, *(shot.moment + 0.13 * index for index in range(count - 2))]


def strip(name: str, times: list[float], zoom: float, seed: int, color: str | None) -> Image.Image:
    """One row by night, and under it the same moments by day."""
    width, height = size = round(CELL[0] * zoom), round(CELL[1] * zoom)
    picture = Image.new("RGB", (width * len(times), 2 * height))
    world = motes.World(seed=seed)
    world.play(motes.preset(name, **({"color": color} if color else {})))
    steps = 0
    for column, time in enumerate(times):
        due = max(round(time * 60), steps + 1)
        world.step(due - steps)
        steps = due
        for row, backdrop in enumerate((night_sky, day_sky)):
            cell = draw_shot(world, SHOTS[name], size, backdrop)
            ImageDraw.Draw(cell).text((4, 2), f"{name} {steps / 60:.2f}", ("gray", "navy")[row])
            picture.paste(cell, (column * width, row * height))
    return picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="presets; by default, all")
    parser.add_argument("--zoom", type=float, default=1, help="larger pictures, and fewer")
    parser.add_argument("--times", type=float, nargs="+", help="the moments, in seconds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--color", help="repaint them")
    options = parser.parse_args()
    names = options.names or [name for group in GROUPS.values() for name in group]
    if unknown := [name for name in names if name not in SHOTS]:
        parser.error(f"there is no preset {unknown[0]!r}")
    options.folder.mkdir(parents=True, exist_ok=True)
    columns, rows = (max(int(most / options.zoom), 1) for most in (COLUMNS, 4))
    for first in range(0, len(names), rows):
        strips = [
            strip(
                name,
                options.times or moments(name, max(columns, 3)),
                *(options.zoom, options.seed, options.color),
            )
            for name in names[first : first + rows]
        ]
        path = options.folder / f"sheet_{first // rows + 1:02}.png"
        Image.fromarray(np.vstack(strips)).save(path, compress_level=2)
        print(path)


if __name__ == "__main__":
    main()
