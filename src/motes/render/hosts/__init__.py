"""The libraries whose windows and images motes draws on.

To add one, write a module here with a function `painter_for(target)`, which gives a new `Painter`
for a target that it recognises and None for any other, and add its line to `HOSTS`. The painter
extends `PixelPainter` if the target's pixels are in memory, or `GLPainter` if it is OpenGL's, or
`BorrowingPainter` if the target has to be unwrapped or copied.
"""

from __future__ import annotations

import sys
from importlib import import_module

from motes.render._painters import Painter

HOSTS = (  # the library; our module for it; its targets, as a message names them
    ("motes", "motes.render.hosts._canvas", "a motes.Canvas"),
    ("pygame", "motes.render.hosts._pygame", "a pygame Surface"),
    ("pygame._sdl2.video", "motes.render.hosts._sdl2", "a pygame Renderer"),
    ("pgzero.screen", "motes.render.hosts._pgzero", "Pygame Zero's screen"),
    ("pyodide.ffi", "motes.render.hosts._html", "an HTML canvas"),
    ("pyglet.window", "motes.render.hosts._pyglet", "a pyglet or arcade window"),
    ("moderngl", "motes.render.hosts._moderngl", "a ModernGL context or framebuffer"),
)


def prepare_for_pygame() -> bool:
    """Compile, or load, what drawing on pygame's display will need. False if there is none."""
    return bool(import_module("motes.render.hosts._pygame").prepare())


def new_painter(target: object) -> Painter:
    """A painter for all targets of this one's type."""
    for library, module, _ in HOSTS:
        if sys.modules.get(library):  # a program pays only for the hosts that it has imported
            painter: Painter | None = import_module(module).painter_for(target)
            if painter is not None:
                return painter
    *others, last = (targets for _, _, targets in HOSTS)
    wanted, name = f"{', '.join(others)}, or {last}", type(target).__name__
    library = type(target).__module__.partition(".")[0]
    if library != "builtins" and name.lower() in wanted.lower():  # many have a Canvas or a Window
        name = f"{library}.{name}"
    raise TypeError(f"the target must be {wanted}, not {name}{_advice(target)}")


def _advice(target: object) -> str:
    if hasattr(target, "get_surface"):
        return ": draw on its get_surface()"
    if hasattr(target, "on_show_view"):  # an arcade.View
        return ": draw on its .window"
    if getattr(target, "__name__", None) in ("pyray", "raylib"):
        return ": call rl_draw_render_batch_active(), and draw on moderngl.create_context()"
    advice = ". For any other, draw on a motes.Canvas and pass on its buffer or its to_array()"
    if hasattr(target, "winfo_id"):
        return f"{advice}: in tkinter, as PIL.ImageTk.PhotoImage(PIL.Image.fromarray(array))"
    return advice
