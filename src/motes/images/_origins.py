"""The files that a sprite was made from."""

from __future__ import annotations

from pathlib import Path

from motes.images._sprite import Sprite


def sprite_origins(sprite: Sprite) -> list[Path]:
    own = [file for file in (sprite.source, sprite.copied_from) if isinstance(file, Path)]
    return own + [file for part in sprite.parts for file in sprite_origins(part)]
