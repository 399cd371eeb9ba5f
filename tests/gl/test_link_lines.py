from gl.pictures import error_between, on_canvas, on_framebuffer, touched, world_of

import motes


def test_links_look_as_on_a_canvas(framebuffer):
    world = world_of(motes.cloth((20, 10, 100, 70), 6, 5, gravity=(300, 500), size=0, color="gold"))
    expected = on_canvas(world)
    assert touched(expected).sum() > 1000
    assert error_between(on_framebuffer(world, framebuffer), expected) < 1
