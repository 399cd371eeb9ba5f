"""Real OpenGL contexts, made without a display. Each fixture leaves no context current."""

import gc
import importlib
import os

import pytest
from gl.pictures import SIZE, without_gl


def host(name):
    try:
        return importlib.import_module(name)
    except ImportError as error:
        without_gl(error)


@pytest.fixture(scope="session")
def new_context():
    """Makes a standalone ModernGL context, which becomes current."""

    def make():
        import moderngl

        return moderngl.create_context(standalone=True, backend="egl")

    try:
        make().release()
    except Exception as error:
        without_gl(error)
    return make


@pytest.fixture(scope="module")
def lasting_context(new_context):
    context = new_context()
    yield context
    context.release()


@pytest.fixture
def context(lasting_context):
    lasting_context.__enter__()
    yield lasting_context
    lasting_context.__enter__()
    error = lasting_context.error
    lasting_context.__exit__(None, None, None)
    assert error == "GL_NO_ERROR"


@pytest.fixture
def framebuffer(context):
    framebuffer = context.simple_framebuffer(SIZE)
    framebuffer.use()  # or ModernGL would clear it through the last test's scissor
    return framebuffer


@pytest.fixture(scope="session")
def pyglet(new_context):
    pyglet = host("pyglet")
    pyglet.options["headless"] = True
    if pyglet.version < "3":
        pyglet.options["shadow_window"] = False
    # Collecting pyglet's display would shut EGL down, and ModernGL's contexts with it.
    display = pyglet.display.get_display()
    yield pyglet
    del display


@pytest.fixture
def new_window(pyglet):
    windows = []

    def make(size=SIZE, kind=None):
        deep = pyglet.gl.Config() if pyglet.version < "3" else pyglet.config.Config()
        sizes = getattr(deep, "opengl", deep)
        sizes.red_size = sizes.green_size = sizes.blue_size = 8  # headless, it would be 565
        windows.append(kind(*size) if kind else pyglet.window.Window(*size, config=deep))
        return windows[-1]

    yield make
    gc.collect()  # pyglet deletes its objects in whichever context it believes to be current
    for window in windows:
        window.close()


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture(scope="session")
def arcade(pyglet):
    os.environ["ARCADE_HEADLESS"] = "True"
    return host("arcade")


@pytest.fixture
def arcade_window(pyglet, arcade, new_window, monkeypatch):
    if pyglet.version >= "3":  # arcade 4 asks for no sizes, so it would be 565 too
        match = pyglet.config.match_surface_config

        def match_deep(config, window):
            config.red_size = config.green_size = config.blue_size = 8
            return match(config, window)

        monkeypatch.setattr(pyglet.config, "match_surface_config", match_deep)
    return new_window(kind=arcade.Window)
