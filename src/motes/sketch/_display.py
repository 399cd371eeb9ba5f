"""Starting pygame, with a window or without one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pygame import Surface

_INVISIBLE_DRIVERS = ("dummy", "offscreen")
_NO_DISPLAY = (
    "there is no display to open a window on: run this on a desktop, or write a file instead, "
    "with --record OUT.gif (Sketch.record) for a sketch or with `motes render` for an effect"
)


def import_pygame() -> Any:
    try:
        import pygame
    except ImportError as error:
        raise ImportError(
            'sketches and windows need pygame: pip install "motes[pygame]"', name="pygame"
        ) from error
    return pygame


def start_headless() -> None:
    """Let fonts, sounds and `Surface.convert` work. A program's own window is left alone."""
    pygame = import_pygame()
    if pygame.display.get_surface() is not None:
        pygame.font.init()
        return
    pygame.display.quit()
    saved = {name: os.environ.get(name) for name in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER")}
    os.environ.update(dict.fromkeys(saved, "dummy"))
    try:
        pygame.init()
    finally:
        for name, value in saved.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
    pygame.display.set_mode((1, 1))


def _plainly_no_display() -> bool:
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")))
    return sys.platform == "linux" and not named and not os.path.exists("/dev/dri")


@contextmanager
def window(size: tuple[int, int], title: str) -> Iterator[Surface]:
    pygame = import_pygame()
    if _plainly_no_display():  # SDL would find that out too, but noisily
        raise RuntimeError(_NO_DISPLAY)
    pygame.display.quit()  # it may have been started headless
    try:
        try:
            pygame.display.init()
        except pygame.error as error:
            raise RuntimeError(f"{_NO_DISPLAY} ({error})") from None
        # With no display, SDL quietly picks a driver that shows nothing.
        driver = pygame.display.get_driver()
        if driver in _INVISIBLE_DRIVERS and os.environ.get("SDL_VIDEODRIVER") != driver:
            raise RuntimeError(_NO_DISPLAY)
        pygame.init()
        pygame.display.set_caption(title)
        yield pygame.display.set_mode(size)
    finally:
        pygame.display.quit()
