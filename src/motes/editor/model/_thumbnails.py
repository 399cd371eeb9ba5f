"""The gallery's pictures of the presets.

Playing every preset takes many seconds, so the gallery runs this module as a program, with a
folder and some names. It prints a line as each picture is saved.
"""

from __future__ import annotations

import functools
import math
import sys
import zlib
from pathlib import Path

from PIL import Image

import motes
from motes import _presets
from motes._atomic import replacing
from motes._export import survey_effect
from motes._world import World
from motes.editor.model._operations import blank
from motes.editor.model._pixel_art import cell_of, zoomed
from motes.formats import Recipe
from motes.render import Canvas
from motes.simulation import Effect

SIZE = 312, 208
BLANK = "blank"
"""The name of what is offered besides the presets."""
_BACKGROUND = "#0e1014"


@functools.cache
def _edition() -> int:
    """Changes whenever a preset may have."""
    sources = sorted(Path(_presets.__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join([motes.__version__.encode(), *map(Path.read_bytes, sources)]))


def thumbnail_file(folder: Path, name: str) -> Path:
    return folder / f"{name}-{_edition():08x}.png"


def _picture_of(effect: Effect) -> Image.Image:
    """Pixel art is drawn at its own size, and enlarged by a whole number."""
    size, found = SIZE, survey_effect(effect)
    camera, times = found.view(size, 0, 0.02)[1], 1
    if cell_of(Recipe.of(effect)) and camera.zoom >= 1:
        times = min(int(camera.zoom), 8)
        size = math.ceil(size[0] / times), math.ceil(size[1] / times)
        camera = found.view(size, 0, zoom=1)[1]
    world, canvas = World(0), Canvas(*size, _BACKGROUND)
    world.play(effect)
    world.step(round(found.fullest * 60))
    world.draw(canvas, camera, filters=zoomed(effect.filters, camera.zoom))
    return Image.fromarray(canvas.to_array().repeat(times, axis=0).repeat(times, axis=1))


def _save_thumbnails(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        picture = _picture_of(blank().build() if name == BLANK else motes.preset(name))
        with replacing(thumbnail_file(folder, name)) as temporary:
            picture.save(temporary, "PNG")
        print(name, flush=True)


if __name__ == "__main__":
    _save_thumbnails(Path(sys.argv[1]), sys.argv[2:])
