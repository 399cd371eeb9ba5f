"""The workbench of filters in OpenGL, whose images are textures of half floats."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from motes.filters import MAX_COLORS
from motes.render._passes import Lanes
from motes.render.filtering._footprint import Area, Boxes, Footprint, LayerPlace
from motes.render.filtering._steps import FloatImage, Step, StepForm
from motes.render.filtering._workbench import ImageStore, Stores, Workbench
from motes.render.geometry._shapes import Box
from motes.render.gl import _functions as gl
from motes.render.gl._atlas import tight_uploads
from motes.render.gl._functions import Functions
from motes.render.gl._glsl import BOXES_AT_ONCE, MOST_IMAGES, VERTEX, fragment_shader
from motes.render.gl._shaders import WORDS_UNIT, link

_UNITS = range(WORDS_UNIT + 1, WORDS_UNIT + 1 + MOST_IMAGES)
_ZEROS, _FOUR = bytes(16), struct.Struct("4f")


class TextureStore(ImageStore):
    """A texture, and a framebuffer that draws on it. Making one leaves both bound."""

    def __init__(self, call: Functions, width: int, height: int) -> None:
        super().__init__(width, height)
        if max(width, height) > (largest := call.integer(gl.MAX_TEXTURE_SIZE)):
            raise ValueError(
                f"these filters need a {width}x{height} texture, and this OpenGL driver's limit"
                f" is {largest} a side: draw on a smaller viewport"
            )
        self.texture, self.framebuffer = call.new(call.GenTextures), call.new(call.GenFramebuffers)
        self.bind(call, 0)
        for name in (gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER):
            call.TexParameteri(gl.TEXTURE_2D, name, gl.LINEAR)
        for name in (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T):
            call.TexParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_BORDER)
        with tight_uploads(call):
            call.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.FLOAT, None)
        call.BindFramebuffer(gl.DRAW_FRAMEBUFFER, self.framebuffer)
        attachment = gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0
        call.FramebufferTexture2D(*attachment, gl.TEXTURE_2D, self.texture, 0)
        call.ClearBufferfv(gl.COLOR, 0, _ZEROS)

    def bind(self, call: Functions, number: int) -> None:
        """As the shaders' image of that number."""
        call.ActiveTexture(gl.TEXTURE0 + _UNITS[number])
        call.BindTexture(gl.TEXTURE_2D, self.texture)

    def delete(self, call: Functions) -> None:
        call.DeleteFramebuffers(1, ctypes.byref(ctypes.c_uint(self.framebuffer)))
        call.DeleteTextures(1, ctypes.byref(ctypes.c_uint(self.texture)))


class _StepProgram:
    """The shaders for one form of step. Making it leaves it in use."""

    def __init__(self, call: Functions, form: StepForm, bends: bool) -> None:
        self.name = link(call, VERTEX.encode(), fragment_shader(form, bends).encode())
        self.boxes, self.to_clip, self.from_window, self.clip, self.numbers = (
            call.GetUniformLocation(self.name, uniform)
            for uniform in (b"boxes", b"to_clip", b"from_window", b"clip", b"numbers")
        )
        call.UseProgram(self.name)
        for number, unit in enumerate(_UNITS):
            call.Uniform1i(call.GetUniformLocation(self.name, b"image%d" % number), unit)


class FilterObjects:
    """What filters keep in one context."""

    def __init__(self) -> None:
        self.stores: Stores = {}
        self.programs: dict[tuple[StepForm, bool], _StepProgram] = {}


class HostState:
    """All that drawing on textures changes, beyond what any drawing does."""

    def __init__(self, call: Functions) -> None:
        self._call = call
        self.framebuffer = call.integer(gl.DRAW_FRAMEBUFFER_BINDING)
        self.is_multisampled = call.integer(gl.SAMPLE_BUFFERS) > 0
        self.viewport, self._scissor, self._mask = (
            call.four(each) for each in (gl.VIEWPORT, gl.SCISSOR_BOX, gl.COLOR_WRITEMASK)
        )
        self._tests = {name: call.IsEnabled(name) for name in (gl.SCISSOR_TEST, gl.STENCIL_TEST)}

    def leave_target(self) -> None:
        """The host's scissor, stencil and colour mask are not meant for textures."""
        for name in self._tests:
            self._call.Disable(name)
        self._call.ColorMaski(0, 1, 1, 1, 1)

    def return_to_target(self) -> None:
        call = self._call
        call.BindFramebuffer(gl.DRAW_FRAMEBUFFER, self.framebuffer)
        call.Viewport(*self.viewport)
        call.Scissor(*self._scissor)
        call.ColorMaski(0, *self._mask)
        for name, on in self._tests.items():
            call.switch(name, on)

    @contextmanager
    def kept(self) -> Iterator[None]:
        """A block that starts away from the target, and puts all back at its end."""
        call, units = self._call, []
        active, reading = call.integer(gl.ACTIVE_TEXTURE), call.integer(gl.READ_FRAMEBUFFER_BINDING)
        for unit in _UNITS:
            call.ActiveTexture(gl.TEXTURE0 + unit)
            units.append((unit, *map(call.integer, (gl.TEXTURE_BINDING_2D, gl.SAMPLER_BINDING))))
            call.BindSampler(unit, 0)
        try:
            self.leave_target()
            yield
        finally:
            self.return_to_target()
            call.BindFramebuffer(gl.READ_FRAMEBUFFER, reading)
            for unit, texture, sampler in units:
                call.ActiveTexture(gl.TEXTURE0 + unit)
                call.BindTexture(gl.TEXTURE_2D, texture)
                call.BindSampler(unit, sampler)
            call.ActiveTexture(active)


class TextureWorkbench(Workbench):
    """A workbench that runs each step as a shader, while a `HostState` is kept.

    Its steps also need the state that a `Device` borrows.
    """

    def __init__(
        self,
        call: Functions,
        objects: FilterObjects,
        host: HostState,
        place: LayerPlace,
        footprint: Footprint,
    ) -> None:
        super().__init__(objects.stores, place, Box(0, 0, *host.viewport[2:]))
        self.footprint = footprint
        self._call, self._programs, self._host = call, objects.programs, host

    def table(self, entries: Sequence[Sequence[Lanes]]) -> FloatImage:
        call, store = self._call, self._store_for("table", MAX_COLORS, 1, 3)
        store.bind(call, 0)
        with tight_uploads(call):
            floats = np.array(entries, np.float32).tobytes()
            call.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, len(entries), 1, gl.RGB, gl.FLOAT, floats)
        return FloatImage(store, 3, 1, 0)

    def draw_on(self, store: TextureStore, width: int, height: int) -> None:
        self._call.BindFramebuffer(gl.DRAW_FRAMEBUFFER, store.framebuffer)
        self._call.Viewport(0, 0, width, height)

    def _new_store(self, width: int, height: int, channels: int) -> TextureStore:
        return TextureStore(self._call, width, height)

    def _discard(self, store: TextureStore) -> None:
        store.delete(self._call)

    def _clear(self, image: FloatImage) -> None:
        store, boxes = image.store, image.store.written.boxes(image.scale)
        if len(boxes):
            call, (left, top, right, bottom) = self._call, _bounds_of(boxes)
            self.draw_on(store, store.width, store.height)
            call.Scissor(left, top, right - left, bottom - top)
            call.Enable(gl.SCISSOR_TEST)
            call.ClearBufferfv(gl.COLOR, 0, _ZEROS)
            call.Disable(gl.SCISSOR_TEST)

    def _write(self, step: Step, area: Area, store: TextureStore) -> None:
        boxes = area.boxes(step.scale)
        self.draw_on(store, store.width, store.height)
        self._call.Disable(gl.BLEND)
        self._run(step, False, boxes, (2 / store.width, 2 / store.height, -1, -1), (1, 1, 0, 0))

    def lay(self, step: Step) -> None:
        self._call.Enable(gl.BLEND)
        self._call.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
        self._run_on_target(step, False)

    def bend(self, step: Step, furthest: float) -> None:
        call, host, clip = self._call, self._host, self.clip
        x, y, width, height = host.viewport
        copy = self._store_for("target", width, height, 4)
        copy.bind(call, len(step.images))
        if len(read := self._on_target(step.reach + furthest)):
            left, top, right, bottom = _bounds_of(read)
            left, right = left - clip.left, right - clip.left
            low, high = clip.bottom - bottom, clip.bottom - top
            call.BindFramebuffer(gl.READ_FRAMEBUFFER, host.framebuffer)
            if host.framebuffer and host.is_multisampled:  # which only a blit may read
                call.BindFramebuffer(gl.DRAW_FRAMEBUFFER, copy.framebuffer)
                source = x + left, y + low, x + right, y + high
                call.BlitFramebuffer(*source, left, low, right, high, gl.COLOR_BUFFER, gl.NEAREST)
            else:
                source = x + left, y + low, right - left, high - low
                call.CopyTexSubImage2D(gl.TEXTURE_2D, 0, left, low, *source)
        call.Disable(gl.BLEND)
        self._run_on_target(step, True)

    def _run_on_target(self, step: Step, bends: bool) -> None:
        (x, y, width, height), (left, top, _, bottom) = self._host.viewport, self.clip
        to_clip = 2 / width, -2 / height, -1 - 2 * left / width, 1 + 2 * top / height
        self._host.return_to_target()
        self._run(step, bends, self._on_target(step.reach), to_clip, (1, -1, left - x, bottom + y))
        self._host.leave_target()

    def _run(self, step: Step, bends: bool, boxes: Boxes, to_clip: Any, from_window: Any) -> None:
        call, key = self._call, (step.form, bends)
        program = self._programs.get(key) or self._programs.setdefault(
            key, _StepProgram(call, *key)
        )
        call.UseProgram(program.name)
        for number, image in enumerate(step.images):
            image.store.bind(call, number)
        call.Uniform4fv(program.to_clip, 1, _FOUR.pack(*to_clip))
        call.Uniform4fv(program.from_window, 1, _FOUR.pack(*from_window))
        call.Uniform4fv(program.clip, 1, _FOUR.pack(*self.clip))
        if step.numbers:
            numbers = struct.pack(f"{len(step.numbers)}f", *step.numbers)
            call.Uniform1fv(program.numbers, len(step.numbers), numbers)
        for first in range(0, len(boxes), BOXES_AT_ONCE):
            some = boxes[first : first + BOXES_AT_ONCE]
            call.Uniform4iv(program.boxes, len(some), some.tobytes())
            call.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, len(some))


def _bounds_of(boxes: Boxes) -> Box:
    return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
