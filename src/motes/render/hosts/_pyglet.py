"""pyglet windows, which arcade's are too. Only this module knows how pyglet keeps its contexts."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

import pyglet

from motes.render.gl._device import Device
from motes.render.gl._framing import Framing, camera_framing
from motes.render.gl._functions import Functions, system_loader
from motes.render.gl._painter import GLPainter

_devices: weakref.WeakKeyDictionary[Any, Device] = weakref.WeakKeyDictionary()


def painter_for(target: object) -> GLPainter | None:
    return PygletPainter() if isinstance(target, pyglet.window.BaseWindow) else None


class PygletPainter(GLPainter):
    """The painter of pyglet windows. It follows their `view` and `projection`, as sprites do."""

    def within(self, window: Any, work: Callable[[Device], None]) -> None:
        context, before = window.context, pyglet.gl.current_context
        if context is None:
            raise RuntimeError("cannot draw on a window that has been closed")
        if before is not context:
            window.switch_to()
        try:
            device = _devices.get(context) or _new_device(context)
            if not device.is_current():
                raise RuntimeError(
                    "this window's OpenGL context is not current: draw on the thread that opened"
                    " it, and call window.switch_to() after using another library's context"
                )
            work(device)
        finally:
            if before is not context and before is not None:
                before.set_current()

    def framing_of(self, window: Any, viewport: tuple[int, ...], y_up: bool) -> Framing | None:
        matrices = tuple(window.projection), tuple(window.view)
        return camera_framing(*matrices, 0 if y_up else window.height, viewport, y_up)


def describe_driver() -> str:
    with pyglet.window.Window(1, 1, visible=False):
        return Functions(system_loader()).describe()


def _new_device(context: Any) -> Device:
    context.set_current()  # pyglet does not notice when another library has taken over
    device = _devices[context] = Device(system_loader())
    weakref.finalize(context, _discard, device, context.object_space).atexit = False
    return device


def _discard(device: Device, space: Any) -> None:
    """Windows share their objects, so closing one frees none. pyglet deletes these when it can."""
    textures, buffers, programs = device.owned()
    space.doomed_textures += textures
    space.doomed_buffers += buffers
    space.doomed_shader_programs += programs
