"""The game's points, in an effect whose particles have coordinates of their own."""

import warnings
from types import SimpleNamespace

import pytest
from outside.trying import kind_with

from motes import Circle, Effect, Emitter, TraceWarning, Vec2, World
from motes.math import lerp, sin

player = SimpleNamespace(position=Vec2(300, 200), x=300.0)
game = SimpleNamespace(floor=500, scroll=2.0, wind=Vec2(5, 0), reach=40.0)


def takes_it(p):
    p.position = player.position


def stays_beside_it(p):
    p.x = player.x + 20 * p.random()


def chases_it(p):
    p.accelerate((player.position - p.midpoint).with_length(600))


def flees_it(p):
    p.accelerate((p.position - player.position).with_length(600))


def eases_toward_it(p):
    p.x = lerp(p.x, player.x, 0.1)


def dies_at_the_floor(p):
    p.kill(p.y + 3 > game.floor)


def converts_the_point(p):
    p.position = p.from_world(player.position)


def converts_itself(p):
    p.kill(p.to_world(p.position).y > game.floor)


def scrolls(p):
    p.x -= game.scroll


def drifts(p):
    p.position += game.wind * 0.1


def keeps_within_reach(p):
    p.kill(p.x - p.origin.x > game.reach)


def keeps_beside_its_emitter(p):
    p.x = p.origin.x + game.reach


def circles_beside_its_emitter(p):
    p.position = p.origin + Vec2.from_angle(p.age * 90, 20) + game.wind


def falls_so_far_from_a_field(p):
    p.kill(p.y > p.out + game.reach)


def scrolls_and_then_converts(p):
    p.position -= game.wind
    p.kill(p.to_world(p.position).length() > 900)


def stays_beside_the_converted_point(p):
    p.position = p.from_world(player.position) + game.wind


def chases_beside_the_converted_point(p):
    p.accelerate((p.from_world(player.position) + game.wind - p.position).with_length(600))


def rides_a_scrolling_wave(p):
    p.y = p.origin.y + sin((p.x - game.scroll) * 0.1) * 9


def circles_it(p):
    p.position = player.position + Vec2.from_angle(p.age * 90, p.size)


WRONG = (
    *(takes_it, stays_beside_it, circles_it, chases_it),
    *(flees_it, eases_toward_it, dies_at_the_floor),
)
RIGHT = (
    *(converts_the_point, converts_itself, scrolls, drifts),
    *(keeps_within_reach, keeps_beside_its_emitter, circles_beside_its_emitter),
    *(falls_so_far_from_a_field, scrolls_and_then_converts, rides_a_scrolling_wave),
    *(stays_beside_the_converted_point, chases_beside_the_converted_point),
)


def effect_of(function, **options):
    return Effect(Emitter(kind_with(lambda self, p, dt: function(p)), burst=1), **options)


@pytest.fixture(autouse=True)
def no_other_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


@pytest.mark.parametrize("function", WRONG, ids=lambda function: function.__name__)
def test_an_unconverted_point_warns_once_at_its_line(function):
    world, effect = World(engine="numpy"), effect_of(function)
    world.play(effect, at=(50, 60), rotation=30)
    with pytest.warns(TraceWarning, match="p.from_world") as caught:
        world.play(effect, scale=2)
        world.play(effect, scale=3)
    assert [(w.filename, w.lineno) for w in caught] == [
        (__file__, function.__code__.co_firstlineno + 1)
    ]


@pytest.mark.parametrize("function", RIGHT, ids=lambda function: function.__name__)
def test_other_uses_of_the_games_numbers_are_quiet(function):
    world = World(engine="numpy")
    playback = world.play(effect_of(function), at=(50, 60), scale=2, flip_x=True)
    assert len(playback.emitters[0]) == 1


@pytest.mark.parametrize("engine", ["numpy", "python"])
def test_every_way_to_a_frame_of_its_own_warns(engine):
    with pytest.warns(TraceWarning, match="p.from_world"):
        World(engine=engine).play(effect_of(takes_it), flip_x=True)
    with pytest.warns(TraceWarning, match="p.from_world"):
        World(engine=engine, y_up=True).play(effect_of(takes_it, y_up=False))
    playback = World(engine=engine).play(effect_of(takes_it))
    with pytest.warns(TraceWarning, match="p.from_world"):
        playback.scale = 2


def test_the_remedy_puts_the_particle_on_the_player():
    world = World(engine="numpy")
    playback = world.play(effect_of(converts_the_point), at=(50, 60), scale=2, flip_x=True)
    world.step()
    assert len(playback.emitters[0].hits(Circle(player.position, 0.01))) == 1
