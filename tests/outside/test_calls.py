"""`p.call`: ordinary Python, after the step."""

from types import SimpleNamespace

import pygame
import pytest
from outside.trying import XS, kind_with, started

from motes import Behavior, Emitter, Field, Param, Particle, StandardParticle, Vec2, World

pytestmark = pytest.mark.filterwarnings("error")


def test_calls_come_after_the_step_oldest_first_with_plain_numbers(engine):
    log = []

    def note(*values):
        log.append((*values, len(emitter)))

    def update(self, p, dt):
        if p.x > 0:
            p.call(note, "right", p.id, p.position)
            p.kill()
        p.call(note, p.x, p.x > 0, [p.id, 7])

    world, emitter = started(kind_with(update), engine)
    assert log == []
    world.step()
    expected = [
        (-30.0, False, [0, 7], 1),
        ("right", 1, Vec2(5, 0), 1),
        (5.0, True, [1, 7], 1),
        ("right", 2, Vec2(40, 0), 1),
        (40.0, True, [2, 7], 1),
    ]
    assert repr(log) == repr(expected)
    assert [type(value) for value in (*log[0][:2], log[1][1], log[1][2].x)] == [
        *(float, bool, int, float)
    ]


def test_newborns_call_after_their_elders(engine):
    ids = []

    class Caller(Particle):
        def spawn(self, p):
            p.call(ids.append, -p.id - 1)

        def update(self, p, dt):
            p.call(ids.append, p.id)

    world = World(engine=engine)
    world.add(Emitter(Caller, rate=60)).emit(2)
    world.step()
    assert ids == [-1, 0, -2, 1, -3, 2]


def test_the_function_and_its_arguments_are_the_games_present_ones(engine):
    old, new = [], []
    game = SimpleNamespace(log=old, foe=object(), ticks=10**12)

    def update(self, p, dt):
        if p.id == 0:
            p.call(game.log.append, (game.foe, game.ticks + 1))

    world, _ = started(kind_with(update), engine)
    game.log, game.foe, game.ticks = new, object(), 10**13
    world.step()
    assert (old, new) == ([], [(game.foe, 10**13 + 1)])


def test_it_takes_lambdas_inner_functions_and_print(engine, capsys):
    game, total = SimpleNamespace(score=0), 0

    def update(self, p, dt):
        bonus = 10

        def add(x):
            nonlocal total
            total += x + bonus

        p.call(add, p.x)
        p.call(lambda: setattr(game, "score", game.score + 1))
        p.call(print, p.id)

    world, _ = started(kind_with(update), engine)
    world.step()
    assert (game.score, total, capsys.readouterr().out) == (3, sum(XS) + 30, "0\n1\n2\n")


def test_it_takes_methods_of_self_and_of_parameters(engine):
    class Report(Behavior):
        log = Param(type=object)
        gain = Param(1.0)
        child = Param(type=Emitter)

        def update(self, p, dt):
            p.call(self.note, p.id, self.child)
            p.call(self.log.append, "direct")

        def note(self, number, child):
            self.log.append((number, self.gain, child))

    world, logs, child = World(engine=engine), ([], []), Emitter()
    for gain, log in enumerate(logs):
        world.add(Emitter(burst=1, behaviors=[Report(log, gain, child)]))
    world.step()
    assert logs == ([(0, 0, child), "direct"], [(0, 1, child), "direct"])


def test_an_exception_loses_no_other_event(engine):
    log = []

    def note(number):
        if number == 1:
            raise KeyError(number)
        log.append(number)

    class Doomed(StandardParticle):
        def on_death(self, p):
            p.call(note, p.id)

    world = World(engine=engine)
    world.add(Emitter(Doomed, burst=3, lifetime=0.01))
    world.add(Emitter(burst=1, lifetime=0.01, on_death=lambda events: log.append("other")))
    with pytest.raises(KeyError):
        world.step()
    world.step()
    assert log == [0, 2, "other"]


def test_replays_and_prewarming_do_not_call(engine):
    log = []

    class Noisy(Particle):
        def spawn(self, p):
            p.call(log.append, "born")

        def update(self, p, dt):
            p.call(log.append, "step")

    world = World(engine=engine)
    playback = world.play(Emitter(Noisy, burst=1, lifetime=None))
    world.step()
    playback.seek(0.1)
    world.step()
    assert log == ["born", "step", "step"]
    world.remove(playback)
    log.clear()
    warmed = world.add(Emitter(Noisy, rate=10, prewarm=0.35, lifetime=None))
    world.step()
    assert log == ["step"] * len(warmed) != []


def test_a_call_that_is_waiting_survives_a_snapshot():
    log = []
    world, _ = started(
        kind_with(lambda s, p, dt: None, spawn=lambda s, p: p.call(log.append, p.id))
    )
    snapshot = world.snapshot()
    world.step()
    world.restore(snapshot)
    world.step()
    assert log == [0, 1, 2] * 2


def test_a_call_may_use_the_world():
    sparks = Emitter(lifetime=None)

    def update(self, p, dt):
        p.call(sparks.emit, 2, p.position)
        p.call(lambda: emitter in world.emitters and world.remove(emitter))

    world = emitter = None
    world, emitter = started(kind_with(update))
    world.add(sparks)
    world.step()
    assert sparks.particles.x.tolist() == [x for x in XS for _ in range(2)]
    assert list(world.emitters) == [sparks]


def test_a_missile_follows_a_sprite_and_pops(engine):
    pygame.mixer.init()
    pop_sound = pygame.mixer.Sound(buffer=bytes(2_000_000))
    player = SimpleNamespace(position=pygame.Vector2(100, 0))

    class Missile(StandardParticle):
        def update(self, p, dt):
            super().update(p, dt)
            p.accelerate((Vec2(*player.position) - p.midpoint).with_length(600))
            if p.at(0.1):
                p.call(pop_sound.play)

    try:
        world = World(engine=engine)
        missiles = world.add(Emitter(Missile, speed=0, burst=2))
        player.position.update(0, -100)
        world.step(5)
        assert pop_sound.get_num_channels() == 0
        world.step()
        assert pop_sound.get_num_channels() == 2
        assert missiles.particles.vy.tolist() == pytest.approx([-60, -60])
    finally:
        pygame.mixer.quit()


def test_a_field_named_call_wins():
    world, emitter = started(kind_with(lambda self, p, dt: setattr(p, "call", 4), call=Field(0)))
    world.step()
    assert emitter.particles.call.tolist() == [4] * 3


@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_a_call_takes_keywords(engine):
    world, puff = World(engine=engine), Emitter(burst=1, name="puff")

    class Shell(StandardParticle):
        def on_death(self, p):
            p.call(world.play, puff, at=p.position, scale=p.id + 2, flip_x=True)

    world.add(Emitter(Shell, lifetime=0.01)).emit(2, at=[(1, 2), (3, 4)])
    world.step()
    played = [(each.position, each.scale, each.flip_x) for each in world.playbacks]
    assert played == [((1, 2), 2, True), ((3, 4), 3, True)]
