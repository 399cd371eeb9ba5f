"""Sprites and blend modes: what a particle looks like, apart from how it is drawn."""

from motes.images._blend import BLENDS, FACTORS, check_blend
from motes.images._builtin import BUILT_IN_SPRITES
from motes.images._origins import sprite_origins
from motes.images._sprite import MAX_SIDE, MAX_TEXELS, Sprite, SpriteSource, as_sprite

__all__ = [
    "BLENDS",
    "BUILT_IN_SPRITES",
    "FACTORS",
    "MAX_SIDE",
    "MAX_TEXELS",
    "Sprite",
    "SpriteSource",
    "as_sprite",
    "check_blend",
    "sprite_origins",
]
