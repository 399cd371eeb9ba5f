"""ModernGL contexts and framebuffers."""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import moderngl
import numpy as np

from motes.render.gl import _functions as gl
from motes.render.gl._device import Device
from motes.render.gl._framing import Framing, pixel_framing
from motes.render.gl._functions import Functions, Loader
from motes.render.gl._painter import GLPainter
from motes.render.hosts._versions import check_version

_devices: weakref.WeakKeyDictionary[Any, Device] = weakref.WeakKeyDictionary()

_NOT_CURRENT = (
    "this ModernGL context is not current on this thread: draw inside `with context:`, or make a"
    " new context if its window has been closed"
)


def painter_for(target: object) -> GLPainter | None:
    if not isinstance(target, moderngl.Context | moderngl.Framebuffer):
        return None
    check_version("moderngl")
    return ModernGLPainter()


class ModernGLPainter(GLPainter):
    """The painter of a framebuffer, or a context's bound one, in the pixels of its viewport."""

    def within(self, target: Any, work: Callable[[Device], None]) -> None:
        context = getattr(target, "ctx", target)
        framebuffer = context.fbo if target is context else target
        _check_alive(context)
        if framebuffer is None:
            raise RuntimeError(
                "this ModernGL context has no framebuffer in use: draw on a framebuffer, or call"
                " its use() first"
            )
        _check_alive(framebuffer)
        device = _devices.get(context) or _new_device(context)
        if not device.is_current():
            raise RuntimeError(_NOT_CURRENT)
        if target is context or device.call.integer(gl.DRAW_FRAMEBUFFER_BINDING) == target.glo:
            work(device)
        else:
            with _bound(device.call, target):
                work(device)

    def framing_of(self, target: Any, viewport: tuple[int, ...], y_up: bool) -> Framing | None:
        return pixel_framing(viewport, y_up)


def describe_driver(**options: Any) -> str:
    return Functions(_loader_of(moderngl.create_context(standalone=True, **options))).describe()


def _loader_of(context: Any) -> Loader:
    """The one that ModernGL found its own functions with, so that both use the same library."""
    load: Loader = context.mglo._context.load_opengl_function
    return load


def _check_alive(thing: Any) -> None:
    if isinstance(thing.mglo, moderngl.InvalidObject):
        raise RuntimeError(f"cannot draw on a ModernGL {type(thing).__name__} that was released")


def _new_device(context: Any) -> Device:
    device = Device(_loader_of(context))
    if context.screen is None:  # standalone, so there may be several and this may be another's
        context.__enter__()
        if not device.is_current():
            context.__exit__(None, None, None)
            raise RuntimeError(_NOT_CURRENT)
    _devices[context] = device
    return device


@contextlib.contextmanager
def _bound(call: Functions, framebuffer: Any) -> Iterator[None]:
    """As `framebuffer.use()`, but for a while, and unknown to ModernGL."""

    def use(name: int, scissored: int, *quadruples: Sequence[int]) -> None:
        viewport, scissor, mask = quadruples
        call.BindFramebuffer(gl.DRAW_FRAMEBUFFER, name)
        call.Viewport(*viewport)
        call.Scissor(*scissor)
        call.switch(gl.SCISSOR_TEST, scissored)
        call.ColorMaski(0, *mask)

    name, scissored = call.integer(gl.DRAW_FRAMEBUFFER_BINDING), call.IsEnabled(gl.SCISSOR_TEST)
    before = [call.four(each) for each in (gl.VIEWPORT, gl.SCISSOR_BOX, gl.COLOR_WRITEMASK)]
    mask = np.ravel(framebuffer.color_mask)[:4].tolist() or [False] * 4  # one for each attachment
    scissor = framebuffer.scissor
    use(framebuffer.glo, scissor != (0, 0, *framebuffer.size), framebuffer.viewport, scissor, mask)
    try:
        yield
    finally:
        use(name, scissored, *before)
