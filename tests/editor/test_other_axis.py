"""An emitter that is brought in from an effect of the other y axis looks as it did."""

import numpy as np
import pytest

import motes
from motes import Circle, Curve, Effect, Emitter, EmitterPath, Line, Normal, Range, Rect, World
from motes.editor.model._document import Document
from motes.editor.model._operations import bring_in
from motes.formats import Recipe

FORCES = [
    motes.Vortex((10, 30), 200, relative=True),
    motes.RadialForce(tangential=Curve(20, 90)),
    motes.FlowField([[(9, -70), (40, 0)], [(-30, 5), (0, 80)]], 90, (-90, -50)),
    motes.Bounce(Rect(-90, 15, 200, 9)),
    motes.Bounce(motes.Mask(["##", "#.", ".."], 12, (0, -30))),
    motes.Seek((0, 90), 30, turn_rate=40),
    motes.Weave(),
    motes.Mosaic([(0, 5), (3, -8)]),
]
SETTINGS = {
    "forces": {"behaviors": FORCES, "position": (3, 4), "heading": 20},
    "values": {"gravity": (5, Curve(0, 70)), "spin": Normal(50, 0) * Range(1, 2)},
    "normal": {"shape": Line((0, 0), (1e-4, 1e-4)), "along_normal": True},
    "circle": {"path": EmitterPath(Circle((0, 9), 30), turn=True), "duration": 1},
    "box": {"path": EmitterPath(Rect(1, 2, 30, 20)), "duration": 0.5},
}


def played(effect):
    world = World(1, y_up=effect.y_up, engine="python")
    (emitter,) = world.play(effect).emitters
    world.step(12)
    particles = emitter.particles
    return np.array([particles.x, particles.y, particles.rotation])


@pytest.mark.parametrize("name", SETTINGS)
def test_it_moves_as_its_mirror_image(name):
    emitter = Emitter(rate=20, angle=Range(20, 90), speed=150, rotation=10, **SETTINGS[name])
    source, document = Effect(emitter, y_up=True), Document(Recipe())
    bring_in(document, Recipe.of(source), [0])
    assert played(document.recipe.build()) == pytest.approx(
        played(source) * [[1], [-1], [-1]], abs=0.01
    )
