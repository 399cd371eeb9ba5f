"""How a look is shown in an effect that plays flipped."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from motes.images import Sprite
from motes.scene import Look


def mirrored(look: Look) -> Look:
    """The same look, facing the other way."""
    (x, y), glow, erosion = look.pivot, look.glow, look.erosion
    return look._replace(
        sprite=_mirror_image(look.sprite),
        pivot=(1 - x, y),
        glow=glow and glow._replace(sprite=glow.sprite and _mirror_image(glow.sprite)),
        erosion=erosion and erosion._replace(map=_mirror_image(erosion.map)),
    )


@lru_cache(maxsize=64)
def _mirror_image(sprite: Sprite) -> Sprite:
    """The same frames, facing the other way. A symmetrical sprite is its own mirror image."""
    frames = sprite.frames[:, :, ::-1]
    return sprite if np.array_equal(frames, sprite.frames) else Sprite(np.ascontiguousarray(frames))
