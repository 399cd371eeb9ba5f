"""The shooter demo, played without a window."""

import ast
import inspect

import numpy as np
import pygame
import pytest

import motes
from motes import Vec2
from motes.demos import shooter
from motes.demos.shooter import Gunship, Shooter

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def loaded():
    return Shooter(seed=1).simulate(0)


@pytest.fixture
def game(loaded):
    """A level just begun, with the ship at rest in the middle of the left side."""
    return loaded.simulate(0, "0 mouseup; 0 move 160 270; 0 key r")


@pytest.fixture
def empty(game):
    game.waiting.clear()
    game.player.shield = 0
    return game


def test_it_uses_only_public_names():
    imports = [n for n in ast.walk(ast.parse(inspect.getsource(shooter))) if hasattr(n, "names")]
    ours = [n for n in imports if getattr(n, "module", n.names[0].name).startswith("motes")]
    assert [node.module for node in ours] == ["motes"]
    assert {alias.name for alias in ours[0].names} <= set(motes.__all__)


def test_shots_kill_enemies_and_nothing_else_does(game):
    assert (game.simulate(4, "0 move 160 170").kills, len(game.enemies)) == (0, 8)
    game.simulate(4, "0 key r; 0 mousedown")
    assert game.kills >= 3 and len(game.enemies) == 8 - game.kills
    assert len(game.gems) + game.collected == 2 * game.kills


def test_missiles_home_on_what_the_guns_miss(empty):
    gunship = Gunship(empty, 60)
    empty.enemies.add(gunship)
    empty.simulate(1, "0 move 160 400").simulate(2.2, "0 keydown space; 0.05 keyup space")
    assert gunship.hp == Gunship.hp - 2 * 3


def test_gems_fly_to_a_ship_that_is_near(empty):
    empty.gems.emit(2, at=[(260, 330), (700, 100)], speed=0)
    empty.simulate(1)
    assert (empty.collected, empty.score, empty.gems.particles.x.tolist()) == (1, 20, [700])


def test_a_near_miss_scores_once_and_a_hit_costs_a_life(empty):
    empty.bullets.emit(1, at=(300, 285), angle=180, speed=300)
    assert (empty.simulate(1).score, empty.player.lives) == (5, 5)
    empty.bullets.emit(3, x=[400, 400, 900], y=270, angle=180, speed=300)
    assert (empty.simulate(0.7).player.lives, len(empty.bullets)) == (4, 0)


def test_hunters_stop_and_dart_at_where_the_ship_has_gone(empty):
    empty.hunters.emit(1, at=(700, 270), angle=90, speed=300, rotation=90)
    hunter = empty.simulate(1.3, "0 move 300 60").hunters.particles
    assert np.hypot(hunter.vx, hunter.vy) < 15
    way = empty.player.position - Vec2(hunter.x[0], hunter.y[0])
    hunter = empty.simulate(0.15).hunters.particles
    assert (hunter.vx[0], hunter.vy[0]) == pytest.approx(way.with_length(270), abs=6)


def test_shells_split_twice(empty):
    empty.shells.emit(1, at=(650, 270))
    assert [len(empty.simulate(1.25).shells) for _ in range(3)] == [6, 36, 36]


def test_bullets_are_drawn_over_ships_and_gems_under_them(empty):
    def hull():
        return empty.simulate(1 / 60).screenshot().get_at((enemy.rect.centerx, 200))

    enemy = Gunship(empty, 200)
    enemy.route = lambda t: (600 - empty.view.x, 200)
    enemy.update(0)
    empty.enemies.add(enemy)
    empty.time = -1 / 60  # so that the camera is at the origin after the step
    bare = hull()
    for emitter, covers in ((empty.gems, False), (empty.bullets, True)):
        emitter.emit(1, at=(600, 200), speed=0)
        empty.time = -1 / 60
        assert (hull() != bare) == covers
    assert bare != pygame.Color("white")


def test_a_ship_that_keeps_still_is_lost(game):
    game.player.lives = 1
    game.simulate(12)
    assert (game.outcome, game.player.lives) == ("Game over.", 0)
    game.simulate(0, "0 key r")
    assert (game.outcome, game.player.lives, len(game.bullets)) == ("", 5, 0)


def safest_move(game):
    """A point on the screen that keeps clear of the bullets, and is level with an enemy."""
    turns = np.exp(1j * np.radians(np.arange(0, 360, 30)))
    here = complex(*game.player.position)
    places = here + np.concatenate([[0], 18 * turns, 45 * turns])
    on_screen = places - game.view.x
    level = next((enemy.position.y for enemy in game.enemies), 270)
    cost = np.abs(on_screen - complex(180, level)) / 300
    cost += 9 * ((on_screen.real < 20) | (np.abs(on_screen.imag - 270) > 250))
    times = np.linspace(0.02, 0.4, 20)[:, None, None]
    ship = here + (places[:, None] - here) * np.minimum(times / 0.08, 1)
    for bullets in (each.particles for each in (game.bullets, game.shells, game.hunters)):
        start, velocity = bullets.x + 1j * bullets.y, bullets.vx + 1j * bullets.vy
        near = np.abs(start - here) < 170
        gaps = np.abs(start[near] + velocity[near] * times - ship)
        cost += np.exp(-((gaps / 12) ** 2)).sum(axis=(0, 2))
    best = on_screen[cost.argmin()]
    return f"0 move {best.real:.0f} {best.imag:.0f}"


def test_the_level_can_be_won_with_the_mouse_alone(game):
    game.simulate(0, "0 mousedown")
    while not game.outcome and game.time < 90:
        game.simulate(0.1, safest_move(game))
    assert game.outcome == "You win!" and game.collected > 75
    assert len(game.bullets) == len(game.hunters) == len(game.shells) == 0
