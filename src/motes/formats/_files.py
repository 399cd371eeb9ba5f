"""Loading a file of any format, and saving.

A format is a module with `sniff` and `read`, and a row of `IMPORTERS`.
"""

from __future__ import annotations

import codecs
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from motes.formats.common._errors import TOO_DEEP, EffectError, MissingEffectError
from motes.formats.common._recipe import Recipe
from motes.formats.common._source import SourceFile
from motes.formats.designer import _json as designer_json
from motes.formats.designer import _xml as designer_xml
from motes.formats.libgdx import _model as libgdx
from motes.formats.pixi import _model as pixi
from motes.formats.toml import _file as toml
from motes.formats.toml._writer import write
from motes.images import SpriteSource
from motes.particles import Flipbook
from motes.simulation import Effect, Emitter, origins_of, points_up, set_loaded_from


class Importer(NamedTuple):
    """A format that `load` reads."""

    suffixes: tuple[str, ...]
    sniff: Callable[[bytes], bool]
    """Whether content, less any byte order mark and leading space, looks like this format."""
    read: Callable[[bytes, SourceFile], Effect]
    """Raises ValueError for a bad file, and notes in the source what it does not reproduce."""


IMPORTERS = [
    Importer((".toml",), toml.sniff, toml.read),
    Importer((".pex", ".plist"), designer_xml.sniff, designer_xml.read),
    Importer((".json",), designer_json.sniff, designer_json.read),
    Importer((".json",), pixi.sniff, pixi.read),
    Importer((".p", ".party", ".particle"), libgdx.sniff, libgdx.read),
]


def readable_suffixes() -> list[str]:
    return list(dict.fromkeys(suffix for each in IMPORTERS for suffix in each.suffixes))


def load(
    path: str | os.PathLike[str],
    *,
    kinds: Iterable[type] = (),
    image: SpriteSource | Flipbook | None = None,
    flip_y: bool | None = None,
) -> Effect:
    """Read a motes, Particle Designer, Cocos2d, Solar2D, libGDX or PixiJS effect file.

    kinds: your own kind and behaviour classes that the file names. Nothing is imported or run.
    image: used for every emitter, in place of the file's own images.
    flip_y: True turns the motion upside down. False accepts the usual reading of a file whose
        y axis is ambiguous, without the warning.

    A bad file raises `EffectError`. Whatever is not reproduced gives an `EffectWarning`.
    """
    source = SourceFile(Path(path), kinds, image, flip_y)
    effect = read_effect(source)
    source.warn()
    return effect


def read_effect(source: SourceFile) -> Effect:
    """Its warnings are left in the source."""
    path = source.path
    try:
        content = source.read(path)
        effect = _importer_for(path, content).read(content, source)
    except FileNotFoundError:
        raise MissingEffectError(f"{path}: there is no such file") from None
    except OSError as error:
        raise EffectError(f"{path}: cannot be read: {error.strerror}") from None
    except RecursionError:
        raise EffectError(f"{path}: {TOO_DEEP}") from None
    except ValueError as error:  # an importer's numbers may also be refused by a parameter
        raise EffectError(f"{path}: {' '.join(str(error).splitlines()):.1000}") from None
    files = frozenset(file.absolute() for file, stamp in source.stamps.items() if stamp)
    for emitter in effect.emitters:
        set_loaded_from(emitter, files)
    effect.y_up ^= bool(source.flip_y)
    return effect


def _importer_for(path: Path, content: bytes) -> Importer:
    """The suffix decides if it can. Games use all sorts: .xml, .txt, .pfx, .fx, or none."""
    if not content.strip():
        raise EffectError("the file is empty")
    named = [each for each in IMPORTERS if path.suffix.lower() in each.suffixes]
    start = content.removeprefix(codecs.BOM_UTF8).lstrip()
    for importer in named or IMPORTERS:
        if importer.sniff(start):
            return importer
    if not named:
        raise EffectError(f"not an effect file: motes reads {', '.join(readable_suffixes())}")
    return named[-1]  # which can say what is wrong with it


def save(effect: Effect | Emitter, path: str | os.PathLike[str]) -> None:
    """Write an effect, or one emitter, as a motes effect file (TOML).

    An earlier file is replaced only once the new one is whole. Images are named by relative
    paths; those that have no file are written beside it. Callbacks and targets are left out, with
    an `EffectWarning`. No file that the effect was made from is replaced, but its own motes file.
    """
    if not isinstance(effect, Effect | Emitter):
        raise TypeError(f"save takes an Effect or an Emitter and then a path, not {effect!r}")
    if isinstance(effect, Emitter):  # whose numbers are in the convention of its world, if any
        effect = Effect(effect, y_up=points_up(effect))
    path = Path(path)
    try:
        if path.suffix.lower() in set(readable_suffixes()) - {".toml"}:
            raise EffectError(f"motes reads {path.suffix} files, but writes only .toml")
        write(Recipe.of(effect), path, origins_of(effect.emitters))
    except ValueError as error:
        raise EffectError(f"{path}: {error}") from None
