"""Draw the pictures of piles, water and particle life in docs/interacting.md, from their demos."""

from pathlib import Path

import pygame
from PIL import Image

from motes.demos import load_demo

IMAGES = Path(__file__).parent.parent / "docs" / "images"
MOMENTS = {"pit": (7.5, ""), "water": (1.25, "0 move 620 490"), "life": (7, "")}
HINT_HEIGHT = 30

for name, (seconds, script) in MOMENTS.items():
    screen = load_demo(name)(seed=1).simulate(seconds, script).screenshot()
    image = Image.frombytes("RGB", screen.get_size(), pygame.image.tobytes(screen, "RGB"))
    image = image.crop((0, 90, image.width, image.height - HINT_HEIGHT))
    image.save(IMAGES / f"{name}.webp", quality=85, method=6)
