"""What each ordinary option adds to the cost of drawing, switched on one at a time."""

import functools
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import pygame

from benchmarks import scenes
from benchmarks.workload import LIFE, SIZE, medians, screen, soft_dot
from motes import Camera, Choice, Curve, Flipbook, Glow, Range, Stretch, Trail
from motes.images import BLENDS
from motes.images._builtin import BUILT_IN_SPRITES
from motes.render._passes import passes_of, view_of
from motes.render.geometry._instances import instances_of

LIVE = 5000
PLAIN = {"image": "dot", "size": 8, "color": (255, 160, 60)}
PAIRS = ("src_alpha/one", "src_alpha/one_minus_src_alpha", "one/one_minus_src_alpha")
MACOS = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)  # its window's Surface has an alpha channel


def with_alpha(masks: tuple[int, ...], fill: tuple[int, ...]) -> pygame.Surface:
    surface = pygame.Surface(SIZE, pygame.SRCALPHA, 32, masks)
    surface.fill(fill)
    return surface


def options() -> dict[str, dict[str, Any]]:
    """Changes to the emitter, and perhaps a `camera` or a `target`."""
    sheet = np.hstack([soft_dot(32)] * 8)
    painted = soft_dot(32)
    painted[..., 1] = np.linspace(0, 255, 32)
    return {
        "plain: `dot`, size 8": {},
        **{f"image `{name}`, own size": {"image": name, "size": None} for name in BUILT_IN_SPRITES},
        "an image in colour": {"image": painted},
        **{f"blend `{blend}`": {"blend": blend} for blend in (*BLENDS, *PAIRS) if blend != "alpha"},
        "size 1-3": {"size": Range(1, 3)},
        "size 3-8, shrinking": {"size": Range(3, 8) * Curve(1, 0.3)},
        "size 8-16": {"size": Range(8, 16)},
        "size 16-64": {"size": Range(16, 64)},
        "rotation": {"rotation": Range(0, 360), "spin": 90},
        "rotation of a `star`": {"image": "star", "rotation": Range(0, 360), "spin": 90},
        "colour choice": {"color": Choice("red", "gold", "cyan")},
        "flipbook": {"image": Flipbook(sheet, 8, 1)},
        "trail": {"trail": Trail()},
        "glow": {"glow": Glow()},
        "stretch": {"behaviors": [Stretch()]},
        "`smooth=False`": {"smooth": False},
        "local space": {"space": "local"},
        "camera zoom 1.3": {"camera": Camera((150, 80), 1.3)},
        "a clear Surface with alpha": {
            "target": with_alpha((0xFF, 0xFF00, 0xFF0000, MACOS[3]), (0,) * 4)
        },
        "the macOS display format": {"target": with_alpha(MACOS, (0, 0, 0, 255))},
    }


def pixels_filled(scene: scenes.Scene, camera: Camera | None) -> float:
    """The area of all that is centred on the screen, with the pixel of soft edge."""
    ((_, drawn),) = scene.world._simulation.scenes()
    view, total = view_of(False, SIZE[1], 0.5, camera), 0.0
    for drawing in passes_of(layer := drawn.layers[0]):
        each = instances_of(layer, drawing, view)
        area = (abs(each.width) + 1) * (each.length if drawing.ribbons else each.height + 1)
        total += area[(each.x > 0) & (each.x < SIZE[0]) & (each.y > 0) & (each.y < SIZE[1])].sum()
    return float(total)


def figures() -> Iterator[str]:
    """`SWEEP=word` keeps to the options that have that word in their names."""
    for name, changes in options().items():
        if os.environ.get("SWEEP", "") in name:
            camera, target = changes.pop("camera", None), changes.pop("target", screen())
            scene = scenes.Bursts(LIVE, 1, **PLAIN | changes).settled(LIFE + 0.1)
            draw = functools.partial(scene.world.draw, target, camera)
            scene.world.warm_up(target=target)  # or drafts of the kernels would be timed
            draw()
            (time,) = medians({name: draw}, repeats=3).values()
            each, pixel = time / len(scene.world), time / pixels_filled(scene, camera)
            yield f"{name}: {each * 1e9:,.0f} ns a particle, {pixel * 1e9:.2f} ns a pixel"
