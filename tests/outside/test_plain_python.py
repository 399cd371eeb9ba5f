"""Behaviours as people write them before reading the manual. None may be silently wrong.

The right answer is what the same function gives in plain Python, for a plain object as `p`.
"""

import colorsys
import copy
import dataclasses
import functools
import heapq
import itertools
import logging
import math
import operator
import os
import time
import warnings
from math import cos
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from outside import game as g
from outside.game import Body, Boss, Config, Rank, Spring, Weather
from outside.trying import XS, kind_with, outs, started

import motes
from motes import Color, Field, Table, TraceError, TraceWarning, Vec2
from motes.math import clamp, lerp, noise, sin, where
from motes.simulation._access import membership_of

SPEED, ROUNDS, STEPS = 1.5, 3, Table([4.0, 5.0, 6.0, 7.0])
COUNTER = itertools.count()
score = 0


def imports_inside(p):
    from outside.game import wind

    return wind


def unpacks(p):
    x, y = g.player.position
    return p.x + x - y


def guards_a_division(p):
    return p.x + (12 / (g.level - 1) if g.level > 1 else 0)


def changes_its_own_vector(p):
    direction = pygame.Vector2(g.player.pos)
    direction.normalize_ip()
    direction *= 2
    direction.y = 1
    return p.x * direction.x + direction.y


def makes_the_same_vector_twice(p):
    first, second = pygame.Vector2(g.player.pos), pygame.Vector2(g.player.pos)
    first.x = 100
    return first.x + second.x


def changes_its_own_slice(p):
    foes = g.foes[:2]
    foes.append(g.boss)
    return sum(foe.x for foe in foes)


def takes_a_colour(p):
    p.color = Color(*g.tint)
    return p.color.r


def adds_to_its_own_array(p):
    total = np.ones(3)
    total += g.grid[1]
    return total[0]


def changes_its_own_copy(p):
    levels = g.settings["physics"].copy()
    levels["x"] = p.x
    return levels["x"] + levels["wind"]


def defines_a_helper(p):
    def twice(x):
        return 2 * x + g.wind

    return twice(twice(p.x))


def matches_a_bool(p):
    match g.paused:
        case True:
            return 1
    return 2


def matches_an_object(p):
    match g.config:
        case Config(gravity=pull):
            return pull
    return 0


def matches_a_number(p):
    match g.level:
        case 1:
            return 10
        case int(n):
            return n * p.x
    return 0


def counts_up(p):
    total, i = 0, 0
    while i < g.level * 4:
        total, i = total + p.x, i + 1
    return total


def catches_a_missing_key(p):
    try:
        return {0: 5, 7: 1}[min(g.keys)] + g.settings["absent"]
    except KeyError:
        return g.wind


def loops_over_foes(p):
    total = 0
    for foe in g.foes:
        if foe.hp > 1:
            total += foe.x - p.x
    return total


FOLLOWED = {
    "module global": lambda p: g.wind,
    "attribute": lambda p: g.player.x - p.x,
    "property": lambda p: g.player.position[1],
    "unpacking": unpacks,
    "star": lambda p: (Vec2(*g.player.position) - p.position).length(),
    "nested dicts": lambda p: g.settings["physics"]["wind"] * p.x,
    "dict in a list": lambda p: g.settings["levels"][-1]["speed"],
    "dict.get": lambda p: g.settings["physics"].get("wind", 0) + g.settings.get("absent", 1),
    "dataclass": lambda p: g.config.gravity,
    "class attribute": lambda p: Config.scale * g.config.scale,
    "named tuple": lambda p: g.stats.strength + g.stats[1],
    "named tuple's method": lambda p: g.stats.bonus(),
    "method": lambda p: g.player.distance_to(p.x),
    "method with super": lambda p: g.boss.distance_to(p.x),
    "static method": lambda p: Body.drift(),
    "class method": lambda p: g.player.top_speed(),
    "helper": lambda p: g.gust(p.x, factor=g.level),
    "inner helper": defines_a_helper,
    "partial": lambda p, half=functools.partial(g.gust, factor=0.5): half(p.x),  # noqa: B008
    "own object": lambda p: Spring(g.player.x).pull(p.x),
    "special methods": lambda p: g.lookup[p.x] + g.lookup(p.x),
    "import inside": imports_inside,
    "getattr": lambda p: getattr(g.player, "x", 0) + getattr(g.player, "absent", 1),
    "vars": lambda p: vars(g.player)["x"],
    "attrgetter": lambda p: operator.attrgetter("rect.left")(g.player),
    "math": lambda p: math.sin(g.wind) + cos(g.level) + math.hypot(*g.player.pos),
    "math of a constant": lambda p: math.sin(SPEED) * math.pi,
    "motes.math": lambda p: sin(g.wind + p.x) + clamp(g.wind, 0, 5) + motes.math.sqrt(g.level),
    "noise": lambda p: noise(g.wind * 0.3),
    "lerp": lambda p: lerp(p.x, g.player.x, 0.25),
    "int and float": lambda p: int(g.wind) + float(g.level) / 2,
    "round, abs, min, max": lambda p: round(g.wind) + abs(g.wind) + min(g.wind, 1) + max(1, g.wind),
    "huge int": lambda p: g.ticks % 1000,
    "exponent": lambda p: abs(p.x) ** (g.wind / 16),
    "bool": lambda p: 1 if g.paused else p.x,
    "bool as a number": lambda p: g.paused * 5 + where(g.player.visible, p.x, 0),
    "is True": lambda p: 1 if g.paused is True else 2,
    "match on a bool": matches_a_bool,
    "match on an object": matches_an_object,
    "comparison": lambda p: 1 if 0 < g.wind < 5 else 2 if g.player.x > p.x else 3,
    "guarded division": guards_a_division,
    "isinstance": lambda p: isinstance(g.wind, float) + 2 * isinstance(g.boss, Boss | Config),
    "type": lambda p: (type(g.player) is Body) + 2 * (type(g.level) is int),
    "identity": lambda p: (g.foes[0] is g.player) + 2 * (g.this.player is g.player),
    "in a set": lambda p: 1 if 1 in g.keys else 0,
    "len": lambda p: len(g.foes) + len(g.group),
    "deque": lambda p: g.trail[-1],
    "index that changes": lambda p: g.grid[1, g.level - 1] + STEPS[g.level],
    "float32 array": lambda p: g.heights[2] * p.x,
    "array methods": lambda p: g.grid.sum() + g.grid.T[2].mean() + g.grid.shape[0],
    "numpy functions": lambda p: np.linalg.norm(g.grid) + np.clip(g.wind, 0, 4) + np.sin(g.wind),
    "own array": lambda p: (np.array([1.5, 2]).astype(int) * g.wind)[0],
    "pygame Rect": lambda p: 1 if g.player.rect.left <= p.x < g.player.rect.right else 0,
    "Rect's pairs": lambda p: (p.position - g.player.rect.center).x,
    "Rect's methods": lambda p: g.player.rect.inflate(4, 4).x + g.player.rect.collidepoint(5, 5),
    "pygame Vector2": lambda p: (p.position - g.player.pos).y + g.player.pos.length(),
    "Vector2 arithmetic": lambda p: (g.player.pos * 2 + pygame.Vector2(1, 1)).x,
    "own Vector2": changes_its_own_vector,
    "two of a kind": makes_the_same_vector_twice,
    "own slice": changes_its_own_slice,
    "colour": takes_a_colour,
    "weak reference": lambda p: g.weak_player().x,
    "__class__": lambda p: (g.player.__class__ is Body) + 2 * (g.boss.__class__ is Body),
    "own dict": changes_its_own_copy,
    "pygame Color": lambda p: g.tint.r + Color(*g.tint).lerp((0, 0, 0), 0.5).r,
    "Vec2": lambda p: g.spot.rotate(g.wind).x + g.spot.normalize().y + g.spot.angle,
    "Vec2.from_angle": lambda p: Vec2.from_angle(g.player.x, 2).x,
    "shape": lambda p: 1 if g.wall.contains(p.position) else 0,
    "colorsys": lambda p: colorsys.hsv_to_rgb(g.level / 10, 1, 1)[1],
    "cache": lambda p: g.slow_square(g.level),
    "copy": lambda p: copy.copy(g.config).gravity,
    "max with a key": lambda p: max(g.foes[:2], key=lambda foe: foe.hp).x,
}
"""These give Python's answer from a single trace."""

TRACED_AGAIN = {
    "range": lambda p: sum(p.x for _ in range(g.level + ROUNDS)),
    "while": counts_up,
    "growing list": loops_over_foes,
    "group": lambda p: sum(foe.x for foe in g.group),
    "enumerate and zip": lambda p: sum(i * f.x for i, f in enumerate(reversed(g.foes))),
    "nearest": lambda p: min(abs(foe.x - p.x) for foe in g.foes),
    "sorted": lambda p: sorted(g.foes, key=lambda foe: foe.hp)[0].x,
    "heap": lambda p: heapq.nsmallest(1, [foe.x for foe in g.foes])[0],
    "dict items": lambda p: sum(len(k) * v for k, v in g.settings["physics"].items()),
    "enum": lambda p: 1 if g.weather is Weather.STORM else g.weather.value * p.x,
    "enum's method": lambda p: Weather.STORM.push(),
    "adding arrays in place": adds_to_its_own_array,
    "int enum": lambda p: g.rank * p.x + (g.rank == Rank.HIGH),
    "string": lambda p: {"ice": 1, "fire": p.x}[g.name] + g.name.startswith("f"),
    "formatting": lambda p: len(f"{g.wind:.1f}"),
    "is None": lambda p: -1 if g.maybe is None else g.maybe,
    "or": lambda p: (g.player.target or g.player).x,
    "own list": lambda p: [10, 20, 30, 40][g.level],
    "match on a number": matches_a_number,
    "missing key": catches_a_missing_key,
    "replace": lambda p: dataclasses.replace(g.config).gravity,
}
"""These give Python's answer too, but need plain values."""


def answers(function, engine):
    """Check three steps. Returns how many sets of kernels they took."""
    g.reset()

    def update(self, p, dt):
        p.out = function(p)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        world, emitter = started(kind_with(update), engine)
        kernels = set()
        for turn in range(3):
            if turn:
                g.advance(turn)
            plain = [function(SimpleNamespace(x=x, position=Vec2(x, 0))) for x in XS]
            assert outs(world, emitter) == pytest.approx(plain, rel=1e-5, abs=1e-5)
            kernels.add(membership_of(emitter).live.kernels)
    return len(kernels)


@pytest.mark.parametrize("engine", ["numpy", "python"])
@pytest.mark.parametrize("function", FOLLOWED.values(), ids=FOLLOWED)
def test_it_follows_the_game(function, engine):
    assert answers(function, engine) == 1


@pytest.mark.parametrize("engine", ["numpy", "python"])
@pytest.mark.parametrize("function", TRACED_AGAIN.values(), ids=TRACED_AGAIN)
def test_what_must_be_plain_is_traced_again(function, engine):
    answers(function, engine)


def adds_to_a_global(p):
    global score
    score += 10


def adds_to_an_attribute(p):
    g.player.hp += 10


def adds_to_a_class(p):
    Config.scale += 1


def sets_a_key(p):
    g.settings["last"] = p.x


def sets_an_entry(p):
    g.grid[0, 0] = 5


def moves_a_rect(p):
    g.player.rect.x += 1


def scales_a_vector(p):
    g.player.pos *= 2


def appends_under_an_if(p):
    p.x > 1e9 and g.log.append(p.x)


def plays_a_sound(p):
    pygame.mixer.music.play()


def kills_a_sprite(p):
    g.foes[0].kill()


def logs(p):
    logging.getLogger("game").warning("here")


def counts(p):
    p.out = next(COUNTER) * 0


def tells_the_time(p):
    p.out = time.time() > 0


def chooses(p):
    p.out = g.dice.rng.choice([-100, 100])


def chooses_with_numpy(p):
    p.out = g.dice.generator.uniform()


def rolls(p):
    p.out = g.dice.roll


def turns_a_stile(p):
    p.out = g.turnstile.is_open


def writes_through_a_view(p):
    g.grid.reshape(-1)[0] = 5


def opens_a_file(p):
    open(os.devnull).close()


def compares_past_32_bits(p):
    p.out = p.id < 2**31


def hashes(p):
    p.out = (p.id * 1103515245 + 12345) % 2**31


def hashes_into_a_field(p):
    p.count = p.count * 1103515245 + 12345


def compares_with_an_enum(p):
    p.out = p.count == Weather.STORM


def compares_with_text(p):
    p.out = p.count == "fly"


def is_true(p):
    p.out = p.on is True


def matches_true(p):
    match p.on:
        case True:
            p.out = 1


def matches_true_beside_an_if(p):
    if g.paused:
        p.out = 2
    match p.on:
        case True:
            p.out = 1
        case False:
            p.out = 3


def reads_a_stale_slice(p):
    doubled = g.grid * 2
    row = doubled[0]
    doubled[0, 0] = 99
    p.out = row[0]


def burns_an_int(p):
    p.count -= p.age


def field_kind(function):
    return kind_with(lambda self, p, dt: function(p), count=Field(3), on=Field(True))


WARNED = {
    adds_to_a_global: "p.call",
    adds_to_an_attribute: "p.call",
    adds_to_a_class: "p.call",
    sets_a_key: "p.call",
    sets_an_entry: "p.call",
    moves_a_rect: "p.call",
    scales_a_vector: "p.call",
    appends_under_an_if: "p.call",
    plays_a_sound: "p.call",
    kills_a_sprite: "p.call",
    logs: "p.call",
    counts: "p.call",
    tells_the_time: "p.time",
    chooses: "p.random()",
    chooses_with_numpy: "p.random()",
    rolls: "p.random()",
    turns_a_stile: "p.call",
    writes_through_a_view: "p.call",
    opens_a_file: "p.call",
    compares_past_32_bits: "32 bits",
    hashes: "& 0x7FFFFFFF",
    hashes_into_a_field: "32 bits",
    compares_with_an_enum: "Field(State.IDLE)",
    compares_with_text: "Field(State.IDLE)",
    is_true: "if p.on:",
    matches_true: "if p.on:",
    matches_true_beside_an_if: "if p.on:",
    reads_a_stale_slice: "Take the slice afterwards",
    burns_an_int: "Field(3.0)",
}


def lines_of(function):
    return {line for _, _, line in function.__code__.co_lines()}


@pytest.mark.parametrize("engine", ["numpy", "python"])
@pytest.mark.parametrize("function", WARNED, ids=lambda function: function.__name__)
def test_it_warns_at_its_line_and_leaves_the_game_alone(function, engine):
    def facts():
        player = g.player
        return repr((score, player.hp, player.rect, player.pos, Config.scale, g.settings, g.grid))

    g.reset()
    before = facts()
    with pytest.warns(TraceWarning) as caught:
        started(field_kind(function), engine)
    assert any(WARNED[function] in str(warning.message) for warning in caught)
    assert {warning.filename for warning in caught} == {__file__}
    assert {warning.lineno for warning in caught} <= lines_of(function)
    assert (facts(), g.log, len(g.group)) == (before, [], 2)


def makes_a_pygame_vector(p):
    p.position = pygame.Vector2(p.x, p.y)


def asks_a_rect(p):
    p.kill(g.player.rect.collidepoint(p.x, p.y))


def subtracts_from_a_pygame_vector(p):
    p.velocity = g.player.pos - p.position


def indexes_an_array(p):
    p.out = g.heights[p.id]


def indexes_a_dict(p):
    p.out = g.settings[p.id]


def stores_an_enum(p):
    p.count = Weather.STORM


def calls_too_soon(p):
    p.call(g.player.distance_to(3))


def captures_the_particle(p):
    p.call(lambda: g.player.hurt(p.x))


REFUSED = {
    makes_a_pygame_vector: "motes.Vec2",
    asks_a_rect: "rect.left <= p.x < rect.right",
    subtracts_from_a_pygame_vector: "Vec2(*player.position)",
    indexes_an_array: "Table",
    indexes_a_dict: "Table",
    stores_an_enum: "Field(Weather.STORM)",
    calls_too_soon: "brackets",
    captures_the_particle: "Pass each value",
}


@pytest.mark.parametrize("function", REFUSED, ids=lambda function: function.__name__)
def test_it_is_refused_at_its_line_with_a_remedy(function):
    g.reset()
    with pytest.raises(TraceError) as caught:
        started(field_kind(function))
    assert f"{__file__}, line {function.__code__.co_firstlineno + 1}:" in str(caught.value)
    assert REFUSED[function] in str(caught.value)


def test_an_enums_method_that_reads_an_object_warns():
    g.reset()
    with pytest.warns(TraceWarning, match="reads from player cannot be followed") as caught:
        started(field_kind(lambda p: g.weather.reach()))
    assert caught[0].lineno == Weather.reach.__code__.co_firstlineno


def test_part_of_a_vector_cannot_be_assigned():
    def update(self, p, dt):
        p.velocity.x += 1

    with pytest.raises(AttributeError, match=r"p\.velocity \+= \(1, 0\).*p\.vx"):
        started(kind_with(update))


def test_print_says_how_to_print(capsys):
    with pytest.warns(TraceWarning, match=r"p\.call\(print, p\.x\)"):
        started(kind_with(lambda self, p, dt: print(p.x)))
    assert capsys.readouterr().out == ""
