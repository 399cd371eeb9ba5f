"""Loading a file of any format, and saving."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable
from pathlib import Path

from motes.compiler import warn
from motes.formats._document import named_classes
from motes.formats._errors import MAX_DEPTH, EffectError, EffectWarning, MissingEffectError
from motes.formats._source import Source
from motes.formats._toml import read_toml, write_toml
from motes.images import SpriteSource
from motes.particles import Flipbook, as_image
from motes.simulation import Effect, Emitter

_FORMATS = {
    ".toml": "toml",
    ".pex": "xml",
    ".plist": "xml",
    ".p": "libgdx",
    ".party": "libgdx",
    ".particle": "libgdx",
    ".json": "pixi",
}


def load(
    path: str | os.PathLike[str],
    *,
    kinds: Iterable[type] = (),
    image: SpriteSource | Flipbook | None = None,
    flip_y: bool | None = None,
) -> Effect:
    """Read a motes, Particle Designer, Cocos2d, libGDX or PixiJS effect file.

    kinds: your own kind and behaviour classes that the file names. Nothing is imported or run.
    image: used for every emitter, in place of the file's own images.
    flip_y: True turns the motion upside down. False accepts the usual reading of a file whose
        y axis is ambiguous, without the warning.

    A bad file raises `EffectError`. Whatever is not reproduced gives an `EffectWarning`.
    """
    return load_source(open_source(path, image), kinds, flip_y)


def open_source(path: str | os.PathLike[str], image: SpriteSource | Flipbook | None) -> Source:
    return Source(Path(path), None if image is None else as_image(image))


def load_source(source: Source, kinds: Iterable[type], flip_y: bool | None) -> Effect:
    if not isinstance(flip_y, bool | None):
        raise TypeError(f"flip_y must be True, False or None, not {flip_y!r}")
    classes, path = list(named_classes(kinds).values()), source.path
    try:
        effect = _parse(source.read(path), source, classes, flip_y)
    except FileNotFoundError:
        raise MissingEffectError(f"{path}: there is no such file") from None
    except OSError as error:
        raise EffectError(f"{path}: cannot be read: {error.strerror}") from None
    except RecursionError:
        raise EffectError(f"{path}: the nesting is deeper than the limit of {MAX_DEPTH}") from None
    except ValueError as error:  # an importer's numbers may also be refused by a parameter
        raise EffectError(f"{path}: {' '.join(str(error).splitlines()):.1000}") from None
    for note in source.notes:
        warn(f"{path}: {note}", EffectWarning)
    effect.y_up ^= bool(flip_y)
    return effect


def _parse(content: bytes, source: Source, kinds: list[type], flip_y: bool | None) -> Effect:
    if not content.strip():
        raise EffectError("the file is empty")
    match _FORMATS.get(source.path.suffix.lower()) or _recognise(content):
        case "toml":
            return read_toml(content, source, kinds)
        case "xml":
            from motes.formats._xml import read_xml

            return read_xml(content, source, flip_y)
        case "libgdx":
            from motes.formats._libgdx import read_libgdx

            return read_libgdx(content, source)
        case "pixi":
            from motes.formats._pixi import read_pixi

            return read_pixi(content, source)
    raise EffectError(f"not an effect file: motes reads {', '.join(_FORMATS)}")


def _recognise(content: bytes) -> str | None:
    """Games give these files all sorts of endings: .xml, .txt, .pfx, .fx, or none."""
    start = content[:4096].removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((b"<", b"bplist")):
        return "xml"
    if start.startswith(b"{"):
        return "pixi"
    if b"- Delay -" in start:
        return "libgdx"
    return "toml" if re.search(rb"^format *=", start, re.MULTILINE) else None


def save(effect: Effect | Emitter, path: str | os.PathLike[str]) -> None:
    """Write an effect, or one emitter, as a motes effect file (TOML).

    An earlier file is replaced only once the new one is whole. Images are named by relative
    paths; those that have no file are written beside it. Callbacks and targets are left out, with
    an `EffectWarning`.
    """
    if not isinstance(effect, Effect | Emitter):
        raise TypeError(f"save takes an Effect or an Emitter and then a path, not {effect!r}")
    path = Path(path)
    try:
        if _FORMATS.get(path.suffix.lower(), "toml") != "toml":
            raise EffectError(f"motes reads {path.suffix} files, but writes only .toml")
        write_toml(effect, path)
    except EffectError as error:
        raise EffectError(f"{path}: {error}") from None
