"""Sparks that follow the mouse, on a `pygame._sdl2` Renderer."""

import pygame
from pygame._sdl2.video import Renderer, Window

import motes

pygame.init()
renderer = Renderer(Window("motes", (800, 500)))
world, clock = motes.World(), pygame.time.Clock()
sparks = world.play(motes.preset("sparks"), at=(400, 250))

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEMOTION:
            sparks.position = event.pos
    world.update(clock.tick(60) / 1000)
    renderer.draw_color = (9, 11, 24, 255)
    renderer.clear()
    world.draw(renderer)
    renderer.present()
