"""pyglet windows, which arcade's are too. Only this module knows how pyglet keeps its contexts."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from typing import Any

from motes.render.gl._device import Device
from motes.render.gl._framing import Framing, camera_framing
from motes.render.gl._functions import system_loader
from motes.render.gl._painter import Painter

_devices: weakref.WeakKeyDictionary[Any, Device] = weakref.WeakKeyDictionary()


def is_window(target: object) -> bool:
    module = sys.modules.get("pyglet.window")
    return module is not None and isinstance(target, module.BaseWindow)


class PygletPainter(Painter):
    """Draws wherever the window's own sprites would go, through its `view` and `projection`."""

    def _within(self, window: Any, work: Callable[[Device], None]) -> None:
        context, before = window.context, _current_context()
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

    def _framing(self, window: Any, viewport: tuple[int, ...], y_up: bool) -> Framing | None:
        matrices = tuple(window.projection), tuple(window.view)
        return camera_framing(*matrices, 0 if y_up else window.height, viewport, y_up)


def hidden_window() -> Any:
    """A window whose context is current, for asking what the driver can do."""
    import pyglet

    return pyglet.window.Window(1, 1, visible=False)


def _current_context() -> Any:
    return sys.modules["pyglet.gl"].current_context


def _new_device(context: Any) -> Device:
    context.set_current()  # pyglet does not notice when another library has taken over
    device = _devices[context] = Device(system_loader())
    weakref.finalize(context, _discard, device, context.object_space).atexit = False
    return device


def _discard(device: Device, space: Any) -> None:
    """Windows share their objects, so closing one frees none. pyglet deletes these when it can."""
    owned = device.owned()
    space.doomed_textures += owned.textures
    space.doomed_buffers += owned.buffers
    space.doomed_shader_programs += owned.programs
