"""Sparks that follow the mouse in Pygame Zero: `python pgzero_sparks.py`. Click for a blast."""

import pgzrun

import motes

WIDTH, HEIGHT = 800, 500

world = motes.World()
sparks = world.play(motes.preset("sparks"), at=(WIDTH / 2, HEIGHT / 2))


def update(dt):
    world.update(dt)


def draw():
    screen.fill((9, 11, 24))  # noqa: F821 (Pygame Zero provides it)
    world.draw(screen)  # noqa: F821


def on_mouse_move(pos):
    sparks.position = pos


def on_mouse_down(pos):
    world.play(motes.preset("explosion"), at=pos)


pgzrun.go()
