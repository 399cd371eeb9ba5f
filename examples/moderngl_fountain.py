"""A fountain of 40,000 drops that follows the mouse: ModernGL, in a pygame window."""

import moderngl
import pygame

from motes import AlignToVelocity, Curve, Emitter, Gradient, Normal, Stretch, World

pygame.init()
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
pygame.display.set_mode((960, 600), pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE)
pygame.display.set_caption("motes in ModernGL")
context = moderngl.create_context()
clock = pygame.time.Clock()

world = World()
fountain = world.add(
    Emitter(
        position=(480, 560),
        rate=16_000,
        lifetime=2.5,
        angle=Normal(-90, 7),
        speed=Normal(620, 45),
        gravity=(0, 480),
        size=3,
        color=Gradient("white", "deepskyblue", "royalblue", "blueviolet"),
        alpha=Curve(0.1, 0.5, 0.5, 0),
        blend="add",
        behaviors=[AlignToVelocity(), Stretch()],
    )
)

while not pygame.event.peek(pygame.QUIT):
    for event in pygame.event.get(exclude=pygame.QUIT):
        if event.type == pygame.MOUSEMOTION:
            fountain.position = event.pos

    world.update(clock.tick(60) / 1000)
    context.viewport = (0, 0, *pygame.display.get_window_size())
    context.clear(0.02, 0.03, 0.07)
    world.draw(context)
    pygame.display.flip()

pygame.quit()
