"""Make docs/gallery.md, its pictures and the README's picture from the presets.

python tools/make_gallery.py            everything
python tools/make_gallery.py fire hero  the page, and only these pictures
python tools/make_gallery.py page       only the page
"""

import inspect
import re
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple

from PIL import Image

import motes
from motes._presets import PRESETS

DOCS = Path(__file__).resolve().parent.parent / "docs"
DARK, LIGHT = "#0b0d17", "#e6ecf2"
SIZE = 360, 300
FPS = 25


class Shot(NamedTuple):
    center: tuple[float, float]
    zoom: float
    moment: float  # shown in stills
    seconds: float = 2  # of the loop; 0 for a still


SHOTS = {
    "fireworks": Shot((0, 30), 0.6, 1.55, 3),
    "fire": Shot((0, -112), 1.1, 2),
    "smoke": Shot((30, -150), 0.9, 4),
    "explosion": Shot((0, -10), 0.85, 0.28, 2.2),
    "sparks": Shot((0, 0), 0.95, 2.2, 1),
    "rain": Shot((0, 35), 1, 2, 1.2),
    "snow": Shot((0, 0), 1, 4),
    "confetti": Shot((0, -110), 0.9, 0.5, 2.8),
    "magic": Shot((0, -5), 1.05, 2),
    "portal": Shot((0, 0), 1, 2, 1.6),
    "galaxy": Shot((0, 0), 0.8, 1, 0),
    "fireflies": Shot((0, 0), 1, 4, 4),
    "bubbles": Shot((0, -135), 1, 4, 3),
    "thruster": Shot((0, 125), 1, 2, 1),
    "dust": Shot((0, -30), 1.15, 0.3, 1.8),
    "flock": Shot((0, 0), 0.75, 5, 3.2),
}
HERO = Shot((0, 28), 0.92, 1.44, 2)

INTRODUCTION = """\
<!-- Made by tools/make_gallery.py from src/motes/_presets. Edit those, and run it again. -->
# Gallery

{grid}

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
| `fireworks`, `explosion`, `confetti`, `dust` | By themselves. |
| `galaxy`, `flock` | At `world.remove(playback)`: their particles never die. |
| The others | After `playback.stop()`, or a `duration` override. |

Each has at most 3,000 live particles, and looks the same in a `y_up` world. The first play of a
preset takes longer; `world.warm_up(effect)` does that work [ahead of time](compiling.md).

They also work on a [light background](images/gallery/light.webp).

## Overrides

`motes.preset(name, **overrides)` returns a fresh `Effect`. Overrides are `Emitter` keywords.

| Keyword | Effect |
|---|---|
| `color` | Repaints the whole effect, keeping its highlights, shadows and fades. A `Gradient` or other value instead replaces the main emitter's colour. |
| `position`, `heading`, `delay` | Move, turn or postpone the whole effect. |
| `duration`, `loop`, `prewarm`, `autostart` | Set on every emitter that is not a sub-emitter. |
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

Each recipe below is the preset's own source, and can be copied and changed. They use these names:

<!-- fmt:off -->
```python
from typing import Any

from motes import (
{names}
)
```
"""  # noqa: E501

SECTION = """
### {name}

{summary}

![{name}](images/gallery/{name}.webp)

```python
{source}```
"""


def page() -> str:
    sources = {name: inspect.getsource(recipe) for name, recipe in PRESETS.items()}
    used = sorted(set(re.findall(r"\b[A-Z]\w+(?=[(.])", "".join(sources.values()))))
    names = ", ".join(name for name in used if name in motes.__all__) + ","
    cells = [f"[![{name}](images/gallery/{name}.webp)<br>{name}](#{name})" for name in PRESETS]
    rows = [[""] * 4, [":-:"] * 4, *(cells[first : first + 4] for first in range(0, len(cells), 4))]
    text = INTRODUCTION.format(
        grid="\n".join(f"| {' | '.join(row)} |" for row in rows),
        names=textwrap.indent(textwrap.fill(names, 96), "    "),
    )
    for name, source in sources.items():
        summary = PRESETS[name].__doc__
        body = source.replace(f'    """{summary}"""\n', "").replace(":\n\n", ":\n", 1)
        text += SECTION.format(name=name, summary=summary, source=body)
    return text


def write_webp(name: str, shot: Shot, size: tuple[int, int], quality: int, path: Path) -> None:
    """Lossy, unlike `motes.export`, whose files would be several times the size."""
    options = {"size": size, "center": shot.center, "zoom": shot.zoom, "seconds": shot.seconds}
    # Birds never die, so a seamless loop would have to fade one flock into another.
    options |= {"loop": False, "start": shot.moment} if name == "flock" else {"loop": True}
    with tempfile.TemporaryDirectory() as folder:
        effect = motes.preset(name)
        motes.export(effect, folder, format="sequence", background=DARK, fps=FPS, seed=1, **options)
        frames = [Image.open(file).convert("RGB") for file in sorted(Path(folder).iterdir())]
    best = round(shot.moment * FPS) if shot.moment < shot.seconds else 0  # for viewers that pause
    first, *others = frames[best:] + frames[:best]
    # Every frame is whole (kmax), as lossy differences leave ghosts of earlier frames.
    encoding = {"quality": quality, "method": 5, "kmin": 0, "kmax": 1}
    first.save(path, save_all=True, append_images=others, duration=1000 // FPS, **encoding)


def still(name: str, background: str) -> Image.Image:
    shot, world, canvas = SHOTS[name], motes.World(seed=1), motes.Canvas(*SIZE, background)
    world.play(motes.preset(name))
    world.step(round(shot.moment * 60))
    corner = motes.Vec2(*shot.center) - motes.Vec2(*SIZE) * (0.5 / shot.zoom)
    world.draw(canvas, motes.Camera(corner, shot.zoom))
    return Image.fromarray(canvas.to_array()[..., :3])


def make_picture(name: str) -> Path:
    path = DOCS / "images" / "gallery" / f"{name}.webp"
    path.parent.mkdir(parents=True, exist_ok=True)
    if name == "hero":
        path = DOCS / "images" / "hero.webp"
        write_webp("fireworks", HERO, (640, 380), 50, path)
    elif name == "light":
        sheet = Image.new("RGB", (4 * SIZE[0], len(PRESETS) // 4 * SIZE[1]))
        for index, each in enumerate(PRESETS):
            sheet.paste(still(each, LIGHT), (index % 4 * SIZE[0], index // 4 * SIZE[1]))
        sheet.save(path, quality=88)
    elif (shot := SHOTS[name]).seconds:
        write_webp(name, shot, SIZE, 75, path)
    else:
        still(name, DARK).save(path, quality=92)
    return path


def main(wanted: list[str]) -> None:
    pictures = [*PRESETS, "light", "hero"]
    if unknown := sorted(set(wanted) - {*pictures, "page"}):
        sys.exit(f"cannot make {', '.join(unknown)}; choose from page, {', '.join(pictures)}")
    (DOCS / "gallery.md").write_text(page(), "utf-8", newline="\n")
    for name in pictures:
        if name in wanted or not wanted:
            path = make_picture(name)
            print(f"{path.relative_to(DOCS.parent)}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
