"""Finding the sketch in a user's file."""

from __future__ import annotations

from motes._kinds_file import run_file, subclasses_in
from motes._spelling import suggest
from motes.sketch._display import import_pygame
from motes.sketch._sketch import INTERCEPTED, Sketch


def load_sketch(path: str, name: str | None = None) -> Sketch:
    """The class of that name; else the sketch that the file runs; else the one that it defines."""
    import_pygame()  # before the file's own `import pygame`, whose error would have no remedy
    started: list[Sketch] = []
    token = INTERCEPTED.set(started)
    try:
        module = run_file(path)
    finally:
        INTERCEPTED.reset(token)
    classes = {found.__name__: found for found in subclasses_in(module, Sketch)}
    if name is not None:
        if name not in classes:
            raise ValueError(f"{path} has no sketch named {name!r}{suggest(name, classes)}")
        return classes[name]()
    if started:
        return started[0]
    own = [found for found in classes.values() if found.__module__ == module.__name__]
    candidates = own or list(classes.values())
    bases = {base for found in candidates for base in found.__mro__[1:]}
    names = [found.__name__ for found in candidates if found not in bases]
    if not names:
        raise ValueError(f"{path} has no subclass of motes.Sketch")
    if len(names) > 1:
        raise ValueError(
            f"{path} has several sketches ({', '.join(names)}): choose one, as {path}:{names[0]}"
        )
    return classes[names[0]]()
