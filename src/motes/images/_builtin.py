"""The names and sizes of the built-in sprites. Their pictures come from `formulas`."""

from __future__ import annotations

from typing import NamedTuple


class BuiltInSprite(NamedTuple):
    """The sizes of a built-in sprite."""

    width: int  # in texels
    height: int
    natural_width: int  # in pixels
    frames: int = 1


BUILT_IN_SPRITES = {
    # Soft, or plain
    "dot": BuiltInSprite(64, 64, 16),
    "disc": BuiltInSprite(128, 128, 16),
    "square": BuiltInSprite(16, 16, 8),
    "ring": BuiltInSprite(128, 128, 32),
    "glow": BuiltInSprite(64, 64, 32),
    "spark": BuiltInSprite(128, 32, 32),
    "star": BuiltInSprite(128, 128, 32),
    "smoke": BuiltInSprite(128, 128, 64),
    "flame": BuiltInSprite(64, 64, 32),
    "bubble": BuiltInSprite(128, 128, 32),
    "flake": BuiltInSprite(64, 64, 16),
    "orb": BuiltInSprite(64, 64, 32),
    "puff": BuiltInSprite(128, 128, 64),
    "wisp": BuiltInSprite(128, 128, 64),
    "bird": BuiltInSprite(64, 64, 16),
    "shaft": BuiltInSprite(80, 128, 32),
    # Solid
    "needle": BuiltInSprite(128, 24, 32),
    "glint": BuiltInSprite(96, 96, 32),
    "drop": BuiltInSprite(48, 24, 16),
    "plus": BuiltInSprite(48, 48, 16),
    "chevron": BuiltInSprite(64, 64, 32),
    "rock": BuiltInSprite(40, 40, 16, 5),
    "leaf": BuiltInSprite(48, 48, 32, 3),
    "sigil": BuiltInSprite(160, 160, 128),
    "dome": BuiltInSprite(176, 176, 128),
    "cells": BuiltInSprite(176, 176, 128),
    "raindrop": BuiltInSprite(64, 8, 32),
    "snowball": BuiltInSprite(24, 24, 8),
    "crystal": BuiltInSprite(64, 64, 16),
    "soap": BuiltInSprite(96, 96, 32),
    # Contours, for erosion
    "burst": BuiltInSprite(160, 160, 64),
    "crescent": BuiltInSprite(160, 160, 128),
    "wave": BuiltInSprite(160, 160, 128),
    "blast": BuiltInSprite(160, 96, 64),
    "splat": BuiltInSprite(128, 128, 64),
    "crown": BuiltInSprite(128, 128, 64),
    "cloud": BuiltInSprite(80, 80, 32),
    "tongue": BuiltInSprite(96, 48, 32),
    "fork": BuiltInSprite(96, 48, 64, 3),
    # Pixel art
    "pixel_ball": BuiltInSprite(24, 24, 24, 25),
    "pixel_flame": BuiltInSprite(15, 24, 15, 13),
    "pixel_puff": BuiltInSprite(16, 16, 16, 12),
    "pixel_star": BuiltInSprite(15, 15, 15, 9),
    "pixel_ring": BuiltInSprite(64, 64, 64, 6),
}
