"""Make docs/gallery.md, its pictures and the README's picture from the presets.

python tools/make_gallery.py            everything
python tools/make_gallery.py fire hero  the page, and only these pictures
python tools/make_gallery.py page       only the page
"""

import functools
import inspect
import re
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pygame
from PIL import Image, ImageDraw

import motes
from motes._presets import GROUPS, _parts, recipe_for

DOCS = Path(__file__).resolve().parent.parent / "docs"
NIGHT = "#0b1026"
SIZE = 360, 300
FPS = 25
_CLOUD = (-0.2, 0.05, 0.08), (-0.07, -0.02, 0.135), (0.1, 0, 0.115), (0.22, 0.05, 0.075)  # discs

Backdrop = Callable[[tuple[int, int]], Image.Image]


class Shot(NamedTuple):
    """How to picture a preset."""

    center: tuple[float, float]
    zoom: float  # at `SIZE`
    moment: float  # shown in stills
    seconds: float = 2  # of the loop; 0 for a still
    ends: float = 0  # when a one-shot has gone
    pixels: bool = False  # drawn at its own size, and enlarged


SHOTS = {
    "hit": Shot((0, 0), 1.3, 0.1, 1, 0.5),
    "slash": Shot((15, 0), 1.1, 0.15, 1, 0.6),
    "muzzle_flash": Shot((65, -5), 1.5, 0.06, 1, 0.6),
    "blood": Shot((35, 0), 1.3, 0.15, 1.4, 0.9),
    "splash": Shot((0, -65), 1.2, 0.3, 1.6, 1.3),
    "debris": Shot((0, -60), 1, 0.3, 2.2, 1.8),
    "shockwave": Shot((0, 0), 0.65, 0.42, 1.4, 1),
    "pickup": Shot((0, -10), 1.5, 0.16, 1.2, 0.9),
    "heal": Shot((0, -70), 1.4, 0.55, 2, 1.6),
    "level_up": Shot((0, -110), 0.95, 0.6, 2.4, 2),
    "teleport": Shot((0, -90), 1.1, 0.52, 1.8, 1.4),
    "explosion": Shot((0, -10), 0.85, 0.34, 2.2, 1.8),
    "dust": Shot((0, -30), 1.15, 0.3, 1.8, 1.4),
    "fireworks": Shot((0, 30), 0.6, 1.55, 3, 3.2),
    "confetti": Shot((0, -110), 0.9, 0.5, 2.8, 3),
    "fireball": Shot((-75, 0), 1.3, 1, 1),
    "shield": Shot((0, 0), 1.4, 2),
    "lightning": Shot((165, 0), 0.8, 1, 1),
    "beam": Shot((160, 0), 0.72, 1, 1),
    "dash": Shot((-80, 0), 1.4, 1, 1),
    "fire": Shot((0, -112), 1.1, 2),
    "smoke": Shot((30, -150), 0.9, 4),
    "sparks": Shot((0, 0), 0.95, 2.2, 1),
    "thruster": Shot((0, 125), 1, 2, 1),
    "magic": Shot((0, -5), 1.05, 2),
    "portal": Shot((0, 0), 1, 2, 1.6),
    "rain": Shot((0, 35), 1, 2, 1.2),
    "snow": Shot((0, 0), 1, 4),
    "leaves": Shot((0, 0), 1, 4, 3),
    "fog": Shot((0, 20), 0.75, 5, 3),
    "fireflies": Shot((0, 0), 1, 4, 4),
    "bubbles": Shot((0, -135), 1, 4, 3),
    "flock": Shot((0, 0), 0.75, 5, 3.2),
    "galaxy": Shot((0, 0), 0.8, 1, 0),
    "pixel_explosion": Shot((0, -4), 3, 0.2, 1.4, 1, pixels=True),
    "pixel_fire": Shot((0, -20), 6, 1, pixels=True),
    "pixel_smoke": Shot((4, -25), 5, 3, pixels=True),
    "pixel_sparkle": Shot((0, 0), 6, 1, pixels=True),
}
HERO = Shot((0, 28), 0.92, 1.44, 2)

INTRODUCTION = """\
<!-- Made by tools/make_gallery.py from src/motes/_presets. Edit those, and run it again. -->
# Gallery

{grids}

## Playing them

`motes demo gallery` browses the presets in a window, and `motes.presets()` lists their names.

```python
import motes

world = motes.World()
world.play(motes.preset("fireworks"), at=(320, 180))
torch = world.play(motes.preset("fire", color="deepskyblue"), at=(100, 300), scale=0.4)
torch.position = (120, 300)
torch.stop()
```

| Presets | End |
|---|---|
| One-shots, and `pixel_explosion` | By themselves. |
| `galaxy`, `flock` | At `world.remove(playback)`: their particles never die. |
| The others | After `playback.stop()`, or a `duration` override. |

Each has at most 3,000 live particles, and looks the same in a `y_up` world. The first play of a
preset takes longer; `world.warm_up(effect)` does that work [ahead of time](compiling.md).

A one-shot winds up before its main emitter starts: for at most 0.1 s, or 0.5 s in `shockwave`,
`heal`, `level_up`, `teleport` and `fireworks`. `effect[name].delay` gives the wait, except in
`fireworks`, whose rocket climbs for it.

They need no filter, and also show against a [daytime sky](images/gallery/light.webp).

Those with a direction point along +x; `rotation`, `flip_x` and `scale` aim and fit them. `follow`
[attaches](attachment.md) one to a sprite.

```python
world.play(motes.preset("slash"), at=(200, 200), flip_x=True, scale=0.5)
world.play(motes.preset("muzzle_flash"), at=(400, 200), rotation=-30)
shot = world.play(motes.preset("fireball", color="lime"), at=(0, 100), scale=0.4)
shot.position += (8, 0)  # each frame
```

`lightning` and `beam` have a fixed length; `motes.beam(a, b)` joins two moving things.

The pixel art is drawn one pixel to a pixel, in at most 7 colours and with no partial opacity. Draw it on
a small target, such as 320x180, and enlarge that. A `scale`, a `rotation` or a camera's zoom takes
it off the grid; `color` and `flip_x` do not.

## Overrides

`motes.preset(name, **overrides)` returns a fresh `Effect`. Overrides are `Emitter` keywords.

| Keyword | Effect |
|---|---|
| `color` | Repaints the whole effect, keeping its highlights, shadows and fades, and its shift of hue from hot to cool: `lime` fire runs from yellow to teal. A `Gradient` or other value instead replaces the main emitter's colour. |
| `position`, `heading`, `delay` | Move, turn or postpone the whole effect. |
| `duration`, `loop`, `prewarm`, `autostart` | Set on every emitter that is not a sub-emitter. A part that starts late lasts that much less, so that a loop keeps time. |
| `layer`, `visible`, `smooth`, `target` | Set on every emitter. |
| `behaviors` | Added to the main emitter's own. |
| Any other | Set on the main emitter, which has the preset's name, and on any other that the recipe gives the same value. For `fireworks`, `burst` is the number of stars. |

```python
gale = motes.preset("fire", gravity=(260, -330))  # the flames and their cores lean together
show = motes.preset("fireworks", duration=2, loop=True)  # again every 2 s
winter = motes.preset("snow", prewarm=4)  # already falling

calm = motes.preset("fire")
calm["embers"].rate = 0  # any emitter can be reached by name
```

## Recipes

Each recipe below is the preset's own source, and can be copied and changed. They use these names
and parts:

<!-- fmt:off -->
```python
from typing import Any

from motes import (
{names}
)


{parts}
```
"""  # noqa: E501

SECTION = """
### {name}

{summary}

![{name}](images/gallery/{name}.webp)

```python
{source}```
"""


def grid(heading: str, names: list[str]) -> str:
    cells = [f"[![{name}](images/gallery/{name}.webp)<br>{name}](#{name})" for name in names]
    cells += [""] * (-len(cells) % 4)
    rows = [[""] * 4, [":-:"] * 4, *(cells[first : first + 4] for first in range(0, len(cells), 4))]
    return f"## {heading}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)


def page() -> str:
    order = [name for names in GROUPS.values() for name in names]
    sources = {name: inspect.getsource(recipe_for(name)) for name in order}
    parts = inspect.getsource(_parts).partition("# fmt: off")[2].strip()
    used = sorted(set(re.findall(r"\b[A-Z]\w+(?=[(.])", parts + "".join(sources.values()))))
    names = ", ".join(name for name in used if name in motes.__all__) + ","
    text = INTRODUCTION.format(
        grids="\n\n".join(grid(heading, names) for heading, names in GROUPS.items()),
        names=textwrap.indent(textwrap.fill(names, 96), "    "),
        parts=parts,
    )
    for name, source in sources.items():
        summary = recipe_for(name).__doc__
        body = source.replace(f'    """{summary}"""\n', "").replace(":\n\n", ":\n", 1)
        text += SECTION.format(name=name, summary=summary, source=body)
    return text


def write_webp(name: str, shot: Shot, size: tuple[int, int], quality: int, path: Path) -> None:
    """Lossy, unlike `motes.export`, whose files would be several times the size."""
    fps = 2 * FPS if 0 < shot.ends < 1.5 else FPS  # a hit is over in a few frames
    enlarge = int(shot.zoom) if shot.pixels else 1
    options = {"center": shot.center, "zoom": shot.zoom / enlarge, "seconds": shot.seconds}
    options["size"] = size[0] // enlarge, size[1] // enlarge
    # Birds never die, so a seamless loop would have to fade one flock into another.
    options |= {"loop": False, "start": shot.moment} if name == "flock" else {"loop": True}
    with tempfile.TemporaryDirectory() as folder:
        effect = motes.preset(name)
        motes.export(
            effect, folder, format="sequence", background=NIGHT, fps=fps, seed=1, **options
        )
        frames = [Image.open(file).convert("RGB") for file in sorted(Path(folder).iterdir())]
    frames = [frame.resize(size, Image.Resampling.NEAREST) for frame in frames]
    best = round(shot.moment * fps) if shot.moment < shot.seconds else 0  # for viewers that pause
    first, *others = frames[best:] + frames[:best]
    # Every frame is whole (kmax), as lossy differences leave ghosts of earlier frames.
    encoding = {"quality": quality, "method": 5, "kmin": 0, "kmax": 1, "lossless": shot.pixels}
    first.save(path, save_all=True, append_images=others, duration=1000 // fps, **encoding)


@functools.cache
def day_sky(size: tuple[int, int]) -> Image.Image:
    """Blue, with white clouds: an effect has to show on both."""
    width, height = size
    sky = Image.new("RGB", (4 * width, 4 * height), "#6eb4f0")
    for x, y in ((0.27, 0.36), (0.8, 0.8)):
        for across, down, radius in _CLOUD:
            middle = (x + across) * sky.width, (y + down) * sky.height
            ImageDraw.Draw(sky).circle(middle, radius * sky.width, "white")
    return sky.reduce(4)


def night_sky(size: tuple[int, int]) -> Image.Image:
    return Image.new("RGB", size, NIGHT)


def draw_shot(
    world: motes.World, shot: Shot, size: tuple[int, int], backdrop: Backdrop
) -> Image.Image:
    zoom = shot.zoom * size[0] / SIZE[0]
    enlarge = round(zoom) if shot.pixels else 1
    zoom = 1 if shot.pixels else zoom
    drawn = size[0] // enlarge, size[1] // enlarge
    # Drawn over the backdrop rather than laid on it afterwards, as added light needs.
    surface = pygame.Surface(drawn, depth=32)
    surface.blit(pygame.image.frombytes(backdrop(drawn).tobytes(), drawn, "RGB"), (0, 0))
    corner = motes.Vec2(*shot.center) - motes.Vec2(drawn[0] // 2, drawn[1] // 2) / zoom
    world.draw(surface, motes.Camera(corner, zoom))
    picture = Image.frombytes("RGB", drawn, pygame.image.tobytes(surface, "RGB"))
    return picture.resize(size, Image.Resampling.NEAREST)


def still(name: str, backdrop: Backdrop) -> Image.Image:
    world = motes.World(seed=1)
    world.play(motes.preset(name))
    world.step(round(SHOTS[name].moment * 60))
    return draw_shot(world, SHOTS[name], SIZE, backdrop)


def make_picture(name: str) -> Path:
    path = DOCS / "images" / "gallery" / f"{name}.webp"
    path.parent.mkdir(parents=True, exist_ok=True)
    if name == "hero":
        path = DOCS / "images" / "hero.webp"
        write_webp("fireworks", HERO, (640, 380), 40, path)
    elif name == "light":
        sheet = Image.new("RGB", (5 * SIZE[0], -(-len(SHOTS) // 5) * SIZE[1]), "white")
        for index, each in enumerate(SHOTS):
            sheet.paste(still(each, day_sky), (index % 5 * SIZE[0], index // 5 * SIZE[1]))
        sheet.save(path, quality=88)
    elif (shot := SHOTS[name]).seconds:
        write_webp(name, shot, SIZE, 75, path)
    else:
        still(name, night_sky).save(path, quality=92)
    return path


def main(wanted: list[str]) -> None:
    pictures = [*motes.presets(), "light", "hero"]
    if unknown := sorted(set(wanted) - {*pictures, "page"}):
        sys.exit(f"cannot make {', '.join(unknown)}; choose from page, {', '.join(pictures)}")
    (DOCS / "gallery.md").write_text(page(), "utf-8", newline="\n")
    for name in pictures:
        if name in wanted or not wanted:
            path = make_picture(name)
            print(f"{path.relative_to(DOCS.parent)}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
