"""Scenes and draw lists are updated as emitters come, go and change, and never go stale."""

import gc
import random
import sys
import weakref

import numpy as np
import pytest

from motes import Canvas, Effect, Emitter, Glow, Range, Trail, World

SIZE = (40, 30)
LOOKS = [{}, {"glow": Glow()}, {"trail": Trail(), "blend": "add"}, {"blend": "multiply"}]


def patch(rng, **settings):
    """Large and nearly opaque, so that the order of drawing shows."""
    return Emitter(
        burst=1,
        image="square",
        size=22,
        alpha=0.7,
        lifetime=None,
        speed=9,
        position=(rng.uniform(0, 40), rng.uniform(0, 30)),
        color=tuple(rng.choices(range(256), k=3)),
        layer=rng.randrange(3),
        **settings,
    )


def churn(world, rng, rounds):
    """Change the world in every way that reaches its scenes, and yield now and then."""
    added, playbacks = [], []

    def add():
        added.append(world.add(patch(rng, **rng.choice(LOOKS))))

    def play():
        effect = Effect(patch(rng), patch(rng, prewarm=rng.choice([0, 0.05]), glow=Glow()))
        playbacks.append(world.play(effect))

    def remove():
        if things := rng.choice([added, playbacks]):
            world.remove(things.pop(rng.randrange(len(things))))

    def change():
        name, values = rng.choice(
            [("layer", range(3)), ("visible", [True, False]), ("glow", [None, Glow()])]
        )
        for emitter in world.emitters[rng.randrange(9) :: 9]:
            setattr(emitter, name, rng.choice(values))

    def steer():
        for playback in playbacks[:1]:
            playback.scale = rng.uniform(0.5, 1)
            playback.seek(0.05)

    def many():
        for _ in range(300):
            world.remove(world.add(patch(rng)))

    for number in range(rounds):
        for action in rng.choices(
            [add, play, play, remove, remove, change, steer, world.step], k=4
        ):
            action()
        if number == rounds // 2:
            many()
        yield playbacks


def one_by_one(emitters, target):
    for emitter in sorted(emitters, key=lambda emitter: emitter.layer):
        if emitter.visible:
            emitter.draw(target)


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_a_changing_world_looks_as_its_emitters_do_one_by_one(engine):
    world, rng = World(seed=1, engine=engine), random.Random(1)
    for playbacks in churn(world, rng, 40 if engine == "native" else 20):
        choices = [
            (world.draw, world.emitters),
            (lambda c: world.draw(c, layers=[0, 2]), [e for e in world.emitters if e.layer != 1]),
            *((playback.draw, playback.emitters) for playback in playbacks[:1]),
        ]
        for draw, emitters in rng.sample(choices, 2):  # so that some fall behind
            together, expected = Canvas(*SIZE, "gray"), Canvas(*SIZE, "gray")
            draw(together)
            one_by_one(emitters, expected)
            assert (together.to_array() == expected.to_array()).all()
    assert len(world.emitters) > 5


def test_emitters_change_targets_and_let_go_of_them():
    world, rng = World(engine="numpy"), random.Random(2)
    main, own = Canvas(*SIZE), Canvas(*SIZE)
    emitter = world.add(patch(rng))
    for target in own, None, own:
        emitter.target = target
        main.clear(), own.clear()
        world.draw(main)
        assert (own.to_array().any(), main.to_array().any()) == (target is own, target is None)
    reference = weakref.ref(own)
    emitter.target = own = target = None
    gc.collect()
    assert reference() is None


def calls_to_draw_after_a_play(count, target, **options):
    world = World(seed=1)
    spark = Effect(Emitter(burst=2, speed=Range(5, 9), lifetime=None), Emitter(burst=1, layer=-1))
    playbacks = [world.play(spark) for _ in range(count)]
    world.threads = 1
    world.draw(target, **options)
    world.play(spark)
    world.remove(playbacks[1])
    events = []
    gc.collect()
    sys.setprofile(lambda frame, event, _: events.append(event))
    try:
        world.draw(target, **options)
    finally:
        sys.setprofile(None)
    return len(events)


@pytest.mark.parametrize("options", [{}, {"layers": 0}], ids=str)
def test_the_python_that_follows_a_play_does_not_grow_with_the_world(options):
    few, many = (calls_to_draw_after_a_play(n, Canvas(*SIZE), **options) for n in (5, 150))
    assert few == many


def test_a_playback_keeps_its_scene_while_others_come_and_go():
    world, canvas = World(), Canvas(*SIZE)
    effect = Effect(Emitter(burst=1, position=(9, 9)))
    playback, scenes = world.play(effect), world._simulation.registry.scenes
    playback.draw(canvas)
    ((_, before),) = scenes.select(playback, [])
    world.play(effect)
    playback.draw(canvas)
    assert scenes.select(playback, []) == [(None, before)]
    assert np.count_nonzero(canvas.to_array()) > 100
