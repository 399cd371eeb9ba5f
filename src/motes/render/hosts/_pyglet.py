"""pyglet windows, which arcade's are too. Only this module knows how pyglet keeps its contexts."""

from __future__ import annotations

import abc
import sys
import weakref
from collections.abc import Callable
from typing import Any

import pyglet

from motes.render.gl._device import Device
from motes.render.gl._framing import Framing, camera_framing
from motes.render.gl._functions import Functions, system_loader
from motes.render.gl._painter import GLPainter
from motes.render.hosts._versions import check_version, describe_versions

_devices: weakref.WeakKeyDictionary[Any, Device] = weakref.WeakKeyDictionary()


def painter_for(target: Any) -> GLPainter | None:
    if not isinstance(target, pyglet.window.BaseWindow):
        return None
    is_arcade = isinstance(target, getattr(sys.modules.get("arcade"), "Window", ()))
    libraries = ("arcade", "pyglet") if is_arcade else ("pyglet",)
    for library in libraries:
        check_version(library)
    if "pyglet.gl" in sys.modules:
        return Pyglet2Painter(libraries)
    return Arcade4Painter(libraries) if is_arcade else Pyglet3Painter(libraries)


class PygletPainter(GLPainter):
    """The painter of pyglet windows. It follows their camera, as sprites do."""

    def __init__(self, libraries: tuple[str, ...]) -> None:
        self._libraries = libraries

    @abc.abstractmethod
    def current_context(self) -> Any:
        """The one that pyglet believes to be current. It is false if there is none."""

    @staticmethod
    @abc.abstractmethod
    def discard(device: Device, space: Any) -> None:
        """Have pyglet delete a device's objects when it can. Closing a window frees none."""

    def apply_camera(self, window: Any) -> None:
        """Set whatever OpenGL state the host sets as it draws a sprite."""

    def height_of(self, window: Any) -> float:
        """In the units of its projection."""
        return float(window.height)

    @abc.abstractmethod
    def matrices_of(self, window: Any) -> tuple[Any, Any]:
        """The projection and the view."""

    def within(self, window: Any, work: Callable[[Device], None]) -> None:
        try:
            self._within(window, work)
        except (AttributeError, KeyError) as error:  # pre-releases change from one to the next
            versions = "; ".join(map(describe_versions, self._libraries))
            raise RuntimeError(f"cannot draw on this window ({error}): {versions}") from error

    def _within(self, window: Any, work: Callable[[Device], None]) -> None:
        context, before = window.context, self.current_context()
        if not context:
            raise RuntimeError("cannot draw on a window that has been closed")
        if before is not context:
            window.switch_to()
        try:
            device = _devices.get(context) or self._new_device(context)
            if not device.is_current():
                raise RuntimeError(
                    "this window's OpenGL context is not current: draw on the thread that opened"
                    " it, and call window.switch_to() after using another library's context"
                )
            self.apply_camera(window)
            work(device)
        finally:
            if before and before is not context:
                before.set_current()

    def _new_device(self, context: Any) -> Device:
        context.set_current()  # pyglet does not notice when another library has taken over
        device = _devices[context] = Device(system_loader())
        weakref.finalize(context, self.discard, device, context.object_space).atexit = False
        return device

    def framing_of(self, window: Any, viewport: tuple[int, ...], y_up: bool) -> Framing | None:
        projection, view = map(tuple, self.matrices_of(window))
        return camera_framing(
            projection, view, 0 if y_up else self.height_of(window), viewport, y_up
        )


class Pyglet2Painter(PygletPainter):
    """The painter for pyglet 2, and for arcade 3."""

    def current_context(self) -> Any:
        return sys.modules["pyglet.gl"].current_context

    def matrices_of(self, window: Any) -> tuple[Any, Any]:
        return window.projection, window.view

    @staticmethod
    def discard(device: Device, space: Any) -> None:
        textures, buffers, programs = device.owned()
        space.doomed_textures += textures
        space.doomed_buffers += buffers
        space.doomed_shader_programs += programs


class Pyglet3Painter(PygletPainter):
    """The painter for pyglet 3, whose cameras set the viewport anew for all that is drawn."""

    def current_context(self) -> Any:
        return sys.modules["pyglet.graphics.api"].core.current_context

    def matrices_of(self, window: Any) -> Any:
        # `window.view` lags behind the camera until pyglet has drawn something through it.
        return window.camera._get_matrices_for_view(window.camera.view)

    @staticmethod
    def discard(device: Device, space: Any) -> None:
        deferrers = space.defer_texture, space.defer_buffer, space.defer_shader_program
        for defer, names in zip(deferrers, device.owned(), strict=True):
            for name in names:
                defer(name)

    def height_of(self, window: Any) -> float:
        counts_pixels = getattr(window.camera, "_auto_projection", False)  # even on a dense display
        return float(window.get_framebuffer_size()[1] if counts_pixels else window.height)

    def apply_camera(self, window: Any) -> None:
        window.context.renderer.set_viewport(*map(int, window.camera.viewport))
        window.context.renderer.set_scissor(window.camera.get_group_scissor_area())


class Arcade4Painter(Pyglet3Painter):
    """The painter for arcade 4, which has cameras of its own."""

    def apply_camera(self, window: Any) -> None:
        """They set their state when they are activated."""

    def matrices_of(self, window: Any) -> tuple[Any, Any]:
        return window.ctx.projection_matrix, window.ctx.view_matrix


def describe_driver() -> str:
    window = pyglet.window.Window(1, 1, visible=False)
    window.switch_to()
    return Functions(system_loader()).describe()
