"""After `warm_up`, nothing compiles."""

import numpy as np
import pytest
from first_use.processes import run
from PIL import Image

import motes
from motes import Behavior, Emitter, World


def test_nothing_compiles_afterwards_in_this_world_or_another():
    pytest.importorskip("pygame")
    run("""
        import numpy as np, pygame
        from motes import Behavior, Emitter, Param, Range, World
        from motes.engines import _compiled

        class Shed(Behavior):
            child = Param(type=Emitter)

            def on_death(self, p):
                p.emit(self.child, 2, spin=90)

        def sparks():
            return Emitter(speed=Range(0, 99), behaviors=[Shed(child=Emitter(lifetime=9))])

        canvas, first = pygame.display.set_mode((64, 64)), World(1)
        first.warm_up(sparks(), target=canvas)
        assert compiled
        compiled.clear()
        _compiled.NativeKernel._stand_in = None  # nor is anything left to the interpreter
        for world in (first, World(2)):
            emitter = world.add(sparks())
            emitter.emit(5, at=(30, 30))
            emitter.emit(5, color="red", size=Range(1, 9))
            emitter.emit(4, at=np.full((4, 2), 20.0))
            emitter.kill([0, 1])
            emitter.rate = 100
            world.step(3)
            emitter.delay = 0.02
            emitter.stop()
            emitter.start()
            world.step(3)
            world.draw(canvas)
            assert len(world) - len(emitter) == 4
        wait_for_background()
        assert not compiled
    """)


@pytest.fixture
def game():
    """A world with an emitter, and an effect whose behaviour emits into that."""
    world = World(1, engine="numpy")
    embers = world.add(Emitter(image="square", size=20, color="red", lifetime=0.2))

    class Burning(Behavior):
        def on_death(self, p):
            p.emit(embers, 1)

    return (
        world,
        embers,
        motes.Effect(Emitter(burst=1, lifetime=0.1, alpha=0, behaviors=[Burning()])),
    )


def test_an_effect_that_emits_into_the_worlds_emitter_can_be_warmed_up(game):
    world, embers, effect = game
    world.warm_up(effect)
    assert (world.emitters, len(embers)) == ((embers,), 0)
    world.play(effect)
    world.step(8)
    assert len(embers) == 1


def test_such_an_effect_can_be_exported_and_the_world_is_left_alone(game, tmp_path):
    world, embers, effect = game
    motes.export(effect, tmp_path / "burning.png")
    pixels = np.asarray(Image.open(tmp_path / "burning.png").convert("RGBA"))
    assert (pixels == (255, 0, 0, 255)).all(axis=-1).any()
    assert (world.emitters, len(embers)) == ((embers,), 0)


def test_warming_up_plays_nothing():
    calls = []

    class Noisy(Behavior):
        def spawn(self, p):
            p.call(calls.append, p.id)

    world = World(engine="numpy")
    world.warm_up(Emitter(burst=3, prewarm=1, rate=9, behaviors=[Noisy()], on_death=calls.append))
    world.step()
    assert (calls, world.emitters) == ([], ())


def test_a_name_is_not_an_effect():
    with pytest.raises(TypeError, match=r"motes.preset\('fire'\)"):
        World(engine="numpy").warm_up("fire")
