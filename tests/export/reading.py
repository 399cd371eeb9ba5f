"""Reading exported files back with other people's decoders."""

import numpy as np
from PIL import Image, ImageSequence

from motes import Emitter


def frames_of(path):
    """RGBA frames as one int array, and each one's milliseconds."""
    frames, delays = [], []
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            frames.append(np.array(frame.convert("RGBA")))
            delays.append(frame.info.get("duration", 0))
    return np.array(frames, int), delays


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.average(columns, weights=weights), np.average(rows, weights=weights)


def runner(**changes):
    """One white disc that goes right from the origin at 60 px/s for a second."""
    return Emitter(**{"burst": 1, "angle": 0, "speed": 60, "size": 8, "image": "disc"} | changes)


RUNWAY = {"size": (96, 32), "zoom": 1, "center": (32, 0)}
"""Puts the origin at (16, 16)."""
