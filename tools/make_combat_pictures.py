"""Write the pictures of docs/combat.md, from the page's own code."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from motes import Camera, Canvas, World

DOCS = Path(__file__).resolve().parent.parent / "docs"
SIZE = 160, 140
NIGHT = "#101828"

# For each effect that the page names, the steps at which it is shown.
MOMENTS = {
    "shards": (0, 3, 7, 13, 21, 32),
    "dust": (0, 8, 16, 26, 38, 52),
    "number": (1, 5, 12, 24, 42, 49),
    "laser": (0, 6, 15, 25, 30, 35),
    "arc": (0, 5, 10, 15, 20, 25),
    "slash": (2, 5, 9, 13, 17, 22),
    "bolt": (0, 5, 10, 15, 20, 25),
    "smoke": (2, 10, 22, 34, 44, 53),
    "shot": (1, 4, 8, 12, 17, 22),
}


def main() -> None:
    page = (DOCS / "combat.md").read_text(encoding="utf-8")
    names: dict[str, object] = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    folder = DOCS / "images" / "combat"
    folder.mkdir(exist_ok=True)
    for name, moments in MOMENTS.items():
        world, frames = World(seed=3), []
        world.play(names[name], at=(0, 20 if name == "number" else 0))
        for steps in np.diff(moments, prepend=0).tolist():
            world.step(steps)
            canvas = Canvas(*SIZE, NIGHT)
            world.draw(canvas, Camera((-SIZE[0] / 2, -SIZE[1] / 2)))
            frames.append(canvas.to_array()[..., :3])
        Image.fromarray(np.hstack(frames)).save(folder / f"{name}.webp", quality=92, method=6)


if __name__ == "__main__":
    main()
