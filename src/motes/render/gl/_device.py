"""The OpenGL objects of one context, and the calls that draw a scene with them."""

from __future__ import annotations

import ctypes
import itertools
from typing import NamedTuple

import numpy as np

from motes._scene import Scene
from motes.compiler._rows import address_of
from motes.render.gl import _functions as gl
from motes.render.gl._atlas import Atlas
from motes.render.gl._batches import Batch, Plan, Planner, Words
from motes.render.gl._framing import Framing
from motes.render.gl._functions import Functions, Loader
from motes.render.gl._shaders import ATLAS_UNIT, GROUP, WORDS_UNIT, Program

_SWITCHES = (
    (gl.BLEND, 1),
    (gl.DEPTH_TEST, 0),
    (gl.CULL_FACE, 0),
    (gl.PRIMITIVE_RESTART, 0),
    (gl.MULTISAMPLE, 0),  # the shaders soften edges, and this would thin them a second time
)
_FACTORS = (gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA)
_EQUATIONS = (gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA)

_marks = itertools.count(0x6D6F7465)


class Owned(NamedTuple):
    """The objects that outlive their context, if it shares them with another."""

    textures: list[int]
    buffers: list[int]
    programs: list[int]


class Device:
    """Made in the current context, and shared by all the worlds that draw there.

    Every method leaves the context's state as it found it.
    """

    def __init__(self, load: Loader) -> None:
        self.call = call = Functions(load)
        call.describe()  # raises if there is no context, or only an old one
        self._most_words = call.integer(gl.MAX_TEXTURE_BUFFER_SIZE)
        self._atlas = Atlas(call)
        self._planner = Planner(self._atlas)
        self._programs: dict[str, Program] = {}
        self._vertex_array = call.new(call.GenVertexArrays)
        self._buffer, self._buffer_texture = call.new(call.GenBuffers), call.new(call.GenTextures)
        self._indices, self._mark = call.new(call.GenBuffers), next(_marks)
        corners = np.add.outer(np.arange(GROUP) * 4, (0, 1, 2, 2, 1, 3)).astype("u2").tobytes()
        with _Borrowed(self):
            call.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, self._indices)
            call.BufferData(gl.ELEMENT_ARRAY_BUFFER, len(corners), corners, gl.STATIC_DRAW)
            call.VertexAttribDivisor(0, self._mark)
            call.ActiveTexture(gl.TEXTURE0 + WORDS_UNIT)
            call.TexBuffer(gl.TEXTURE_BUFFER, gl.R32I, self._buffer)

    def is_current(self) -> bool:
        """Whether this is the thread's context. In any other, our names mean others' objects.

        OpenGL has no call for this. Vertex arrays are never shared, so ours bears a mark.
        """
        call = self.call
        if not (call.GetString(gl.VERSION) and call.IsVertexArray(self._vertex_array)):
            return False
        before, mark = call.integer(gl.VERTEX_ARRAY_BINDING), ctypes.c_int()
        call.BindVertexArray(self._vertex_array)
        call.GetVertexAttribiv(0, gl.VERTEX_ATTRIB_ARRAY_DIVISOR, ctypes.byref(mark))
        call.BindVertexArray(before)
        return mark.value == self._mark

    def owned(self) -> Owned:
        textures = [self._buffer_texture, *(page.name for page in self._atlas.pages)]
        programs = [program.name for program in self._programs.values()]
        return Owned(textures, [self._buffer, self._indices], programs)

    def warm_up(self, scene: Scene) -> None:
        """Upload the scene's sprites and link its shaders."""
        with _Borrowed(self):
            for variant in self._planner.plan(scene).variants:
                self._program(variant)

    def draw(self, scene: Scene, instances: Words, counts: Words, framing: Framing) -> None:
        """Draw what a `Collector` gathered, in the bound framebuffer's viewport."""
        with _Borrowed(self):
            plan = self._planner.plan(scene)
            batches = plan.batches(counts)
            self._upload(plan, instances)
            for batch in batches:
                self._submit(batch, plan, framing)

    def _upload(self, plan: Plan, instances: Words) -> None:
        call, head = self.call, plan.head
        if len(head) + len(instances) > self._most_words:
            raise ValueError(
                f"too many particles to draw at once: they take {len(head) + len(instances):,}"
                f" words, and this OpenGL driver's limit is {self._most_words:,}"
            )
        # Fresh storage, so as not to wait for the GPU to finish with the last frame's.
        call.BufferData(gl.ARRAY_BUFFER, head.nbytes + instances.nbytes, None, gl.STREAM_DRAW)
        call.BufferSubData(gl.ARRAY_BUFFER, 0, head.nbytes, plan.address)
        call.BufferSubData(gl.ARRAY_BUFFER, head.nbytes, instances.nbytes, address_of(instances))

    def _submit(self, batch: Batch, plan: Plan, framing: Framing) -> None:
        call, (variant, page, source, destination) = self.call, batch.setup
        program = self._program(variant)
        call.UseProgram(program.name)
        if program.framing is not framing:
            program.framing = framing
            call.UniformMatrix4fv(program.to_clip, 1, False, framing.to_clip)
            call.UniformMatrix4fv(program.from_window, 1, False, framing.from_window)
        call.Uniform4i(program.passes, batch.first, batch.last, plan.passes, batch.instances)
        call.BindTexture(gl.TEXTURE_2D, page)
        call.BlendFuncSeparate(source, destination, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
        indices, groups = 6 * min(batch.instances, GROUP), -(-batch.instances // GROUP)
        call.DrawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_SHORT, None, groups)

    def _program(self, variant: str) -> Program:
        if variant not in self._programs:
            self._programs[variant] = Program(self.call, variant)
        return self._programs[variant]


class _Borrowed:
    """Binds a device's objects and sets its state; afterwards, puts back the host's.

    The scissor, the stencil test and the colour mask are left alone, and so apply to particles.
    """

    def __init__(self, device: Device) -> None:
        self._device = device

    def __enter__(self) -> None:
        device = self._device
        call, get = device.call, device.call.integer
        self._program, self._unit = get(gl.CURRENT_PROGRAM), get(gl.ACTIVE_TEXTURE)
        self._vertex_array = get(gl.VERTEX_ARRAY_BINDING)
        self._buffer = get(gl.ARRAY_BUFFER_BINDING)
        self._factors, self._equations = [*map(get, _FACTORS)], [*map(get, _EQUATIONS)]
        self._switched = [(name, on) for name, on in _SWITCHES if call.IsEnabled(name) != on]
        call.ActiveTexture(gl.TEXTURE0 + WORDS_UNIT)
        self._words = get(gl.TEXTURE_BINDING_BUFFER)
        call.BindTexture(gl.TEXTURE_BUFFER, device._buffer_texture)
        call.ActiveTexture(gl.TEXTURE0 + ATLAS_UNIT)
        self._texture, self._sampler = get(gl.TEXTURE_BINDING_2D), get(gl.SAMPLER_BINDING)

        call.BindSampler(ATLAS_UNIT, 0)
        call.BindVertexArray(device._vertex_array)
        call.BindBuffer(gl.ARRAY_BUFFER, device._buffer)
        call.BlendEquationSeparate(gl.FUNC_ADD, gl.FUNC_ADD)
        for name, on in self._switched:
            call.switch(name, on)

    def __exit__(self, *exception: object) -> None:
        call = self._device.call
        for name, on in self._switched:
            call.switch(name, not on)
        call.BlendEquationSeparate(*self._equations)
        call.BlendFuncSeparate(*self._factors)
        call.BindBuffer(gl.ARRAY_BUFFER, self._buffer)
        call.BindVertexArray(self._vertex_array)
        # A program that its owner had deleted while in use is gone now that we have used ours.
        call.UseProgram(self._program if call.IsProgram(self._program) else 0)
        call.BindSampler(ATLAS_UNIT, self._sampler)
        call.ActiveTexture(gl.TEXTURE0 + ATLAS_UNIT)
        call.BindTexture(gl.TEXTURE_2D, self._texture)
        call.ActiveTexture(gl.TEXTURE0 + WORDS_UNIT)
        call.BindTexture(gl.TEXTURE_BUFFER, self._words)
        call.ActiveTexture(self._unit)
