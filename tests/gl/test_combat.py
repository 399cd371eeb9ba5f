"""OpenGL draws ribbons, erosion, pivots, outline glow and lingering trails as the CPU does."""

import numpy as np
import pytest
from gl.pictures import error_between, on_canvas, on_framebuffer, spray, touched, world_of

from motes import Arc, Curve, EmitterPath, Erosion, Flipbook, Glow, Ribbon, Trail

SHEET = np.random.default_rng(0).integers(0, 256, (21, 36, 4), np.uint8)
SWING = {"path": EmitterPath(Arc(radius=40, sweep=300)), "duration": 0.8, "speed": 5}

LOOKS = {
    "pivot": {"pivot": (0, 1), "glow": Glow(2, 0.6)},
    "outline": {"image": "bird", "glow": Glow(1.6, 1, outline=True, color="lime")},
    "erosion": {"erosion": Erosion(), "image": Flipbook(SHEET, 4, 3), "size": 30},
    "blocky erosion": {"erosion": Erosion(), "smooth": False},
    "solid": {"erosion": Erosion(solid=True), "image": "smoke", "size": 40, "blend": "add"},
    "lingering": {"trail": Trail(head=False, linger=True), "lifetime": 0.4},
    "profile": SWING | {"ribbon": Ribbon(points=9), "glow": Glow(), "image": "disc"},
    "stretch": SWING | {"ribbon": Ribbon("stretch"), "erosion": Erosion(Curve(0, 0.8)), "size": 25},
    "tile": {"ribbon": Ribbon("tile", 20, 45, gap=60, sprites=True), "blend": "src_alpha/one"},
}


@pytest.mark.parametrize(
    ("look", "engine"), [*((look, "numpy") for look in LOOKS), ("stretch", "auto")]
)
def test_each_look(framebuffer, look, engine):
    world = world_of(spray(**LOOKS[look]).copy(), engine=engine)
    expected = on_canvas(world)
    assert touched(expected).sum() > 300
    assert error_between(on_framebuffer(world, framebuffer), expected) < 1.5
