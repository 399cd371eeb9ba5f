"""Sparks that follow the mouse in raylib: `pip install raylib moderngl`."""

import moderngl
import pyray as rl

import motes

rl.init_window(800, 500, "motes")
rl.set_target_fps(60)
context = moderngl.create_context()  # raylib's own OpenGL context
world = motes.World()
sparks = world.play(motes.preset("sparks"), at=(400, 250))

while not rl.window_should_close():
    if rl.is_cursor_on_screen():
        sparks.position = rl.get_mouse_position()
    world.update(rl.get_frame_time())
    rl.begin_drawing()
    rl.clear_background(rl.Color(9, 11, 24, 255))
    rl.draw_text("behind", 300, 220, 40, rl.DARKBLUE)
    rl.rl_draw_render_batch_active()  # or raylib would draw that later, over the particles
    world.draw(context)
    rl.draw_text("in front", 340, 280, 40, rl.GRAY)
    rl.end_drawing()
rl.close_window()
