"""Fireworks wherever you click, in a pyglet window."""

import pyglet

import motes

pyglet.options.dpi_scaling = "stretch"  # so that a dense display has 960x600 units too
window = pyglet.window.Window(960, 600, "motes in pyglet", resizable=True)
label = pyglet.text.Label("Click anywhere", 16, 16)

world = motes.World(y_up=True)
fireworks = motes.preset("fireworks")
world.warm_up(fireworks, target=window)
world.play(fireworks, at=(480, 360))


@window.event
def on_resize(width, height):  # pyglet 3 would count the display's pixels
    window.projection = pyglet.math.Mat4.orthogonal_projection(0, width, 0, height, -255, 255)


@window.event
def on_mouse_press(x, y, button, modifiers):
    world.play(fireworks, at=(x, y))


@window.event
def on_draw():
    window.clear()
    world.draw(window)
    label.draw()


pyglet.clock.schedule_interval(world.update, 1 / 60)
pyglet.app.run()
