"""Fireworks wherever you click, in a plain pygame loop."""

import pygame

import motes

pygame.init()
screen = pygame.display.set_mode((960, 600))
pygame.display.set_caption("Click anywhere")
clock = pygame.time.Clock()

world = motes.World()
fireworks = motes.preset("fireworks")
world.warm_up(fireworks, target=screen)

while not pygame.event.peek(pygame.QUIT):
    for event in pygame.event.get(exclude=pygame.QUIT):
        if event.type == pygame.MOUSEBUTTONDOWN:
            world.play(fireworks, at=event.pos)

    world.update(clock.tick(60) / 1000)
    screen.fill((9, 11, 24))
    world.draw(screen)
    pygame.display.flip()

pygame.quit()
