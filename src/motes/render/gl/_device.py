"""The OpenGL objects of one context, and the calls that draw a scene with them."""

from __future__ import annotations

import ctypes
import functools
import itertools
from typing import TYPE_CHECKING

import numpy as np

from motes.render._glare import GLARE
from motes.render._passes import View
from motes.render._pixels import PixelFormat
from motes.render._scene_cache import SceneCache
from motes.render.gl import _functions as gl
from motes.render.gl._atlas import Atlas
from motes.render.gl._draw_calls import Collector, DrawCall, DrawCalls, describe_layer
from motes.render.gl._framing import Framing
from motes.render.gl._functions import Functions, Loader
from motes.render.gl._shaders import ATLAS_UNIT, GROUP, WORDS_UNIT, ShaderProgram
from motes.scene import GridLayer, Scene

if TYPE_CHECKING:
    from motes.render.gl._grids import GridProgram
    from motes.render.gl._textures import FilterObjects

_SWITCHES = {
    gl.BLEND: 1,
    gl.DEPTH_TEST: 0,
    gl.CULL_FACE: 0,
    gl.PRIMITIVE_RESTART: 0,
    gl.MULTISAMPLE: 0,  # the shaders soften edges, and this would thin them a second time
}
_SAVED = (
    *(gl.CURRENT_PROGRAM, gl.ACTIVE_TEXTURE, gl.VERTEX_ARRAY_BINDING, gl.ARRAY_BUFFER_BINDING),
    *(gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA),
    *(gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA),
)
_ADDING = [gl.FUNC_ADD, gl.FUNC_ADD]
# Invalidating gives fresh storage, so as not to wait for the GPU to finish with the last frame's.
_STREAMING = gl.MAP_WRITE | gl.MAP_INVALIDATE_BUFFER | gl.MAP_FLUSH_EXPLICIT

_marks = itertools.count(0x6D6F7465)


class Device:
    """motes' objects in one OpenGL context, shared by all the worlds that draw there.

    It is made in the current context. Every method leaves the context's state as it found it.
    """

    for_filters: FilterObjects | None = None

    def __init__(self, load: Loader) -> None:
        self.call = call = Functions(load)
        call.describe()  # raises if there is no context, or only an old one
        self._most_words = call.integer(gl.MAX_TEXTURE_BUFFER_SIZE)
        self._atlas = Atlas(call)
        self._scenes = SceneCache(functools.partial(describe_layer, self._atlas), DrawCalls)
        glaring = functools.partial(describe_layer, self._atlas, glare=True)
        self._glaring_scenes = SceneCache(glaring, DrawCalls)
        self._programs: dict[str, ShaderProgram] = {}
        self._grids: GridProgram | None = None
        self._vertex_array = call.new(call.GenVertexArrays)
        self._buffer, self._buffer_texture = call.new(call.GenBuffers), call.new(call.GenTextures)
        self._indices, self._mark = call.new(call.GenBuffers), next(_marks)
        self._capacity = 0  # of the buffer, in bytes
        self.borrowed = _Borrowed(call, self._vertex_array, self._buffer, self._buffer_texture)
        corners = np.add.outer(np.arange(GROUP) * 4, (0, 1, 2, 2, 1, 3)).astype("u2").tobytes()
        with self.borrowed:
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

    def owned(self) -> tuple[list[int], list[int], list[int]]:
        """The textures, buffers and programs, which outlive a context that shares them."""
        textures = [self._buffer_texture, *(page.name for page in self._atlas.pages)]
        programs = [program.name for program in self._programs.values()]
        if self._grids is not None:
            textures, programs = [*textures, self._grids.texture], [*programs, self._grids.name]
        if self.for_filters is not None:
            textures += [store.texture for store in self.for_filters.stores.values()]
            programs += [program.name for program in self.for_filters.programs.values()]
        return textures, [self._buffer, self._indices], programs

    def warm_up(self, scene: Scene, layer: PixelFormat | None = None) -> None:
        """Upload the scene's sprites and link its shaders."""
        with self.borrowed:
            for state, _, _ in self._calls_for(scene, layer).runs():
                self._program(state.variant)

    def draw(
        self,
        scene: Scene,
        collector: Collector,
        room: int,
        framing: Framing,
        layer: PixelFormat | None = None,
    ) -> None:
        """Draw what has been prepared, in the bound framebuffer's viewport.

        `layer` is the format of a filter's layer, if that is what is bound.
        """
        with self.borrowed:
            calls = self._calls_for(scene, layer)
            self._upload(calls, collector, room)
            for each in calls.merged():
                self._submit(each, calls, framing, layer)

    def draw_grid(self, grid: GridLayer, view: View, framing: Framing) -> None:
        program = self.grid_program()
        with self.borrowed:
            program.draw(grid, view, framing)

    def grid_program(self) -> GridProgram:
        if self._grids is None:
            from motes.render.gl._grids import GridProgram

            with self.borrowed:
                self._grids = GridProgram(self.call)
        return self._grids

    def _calls_for(self, scene: Scene, layer: PixelFormat | None) -> DrawCalls:
        scenes = self._glaring_scenes if layer == GLARE else self._scenes
        if self._atlas.is_crowded and not scenes.is_current(scene) and self._atlas.sweep():
            self._scenes.clear()
            self._glaring_scenes.clear()
        return scenes.get(scene)

    def _upload(self, calls: DrawCalls, collector: Collector, room: int) -> None:
        """The instances are made straight into the driver's memory, which saves copying them."""
        call, head = self.call, 4 * calls.head_words
        size = head + 4 * room
        if not size <= self._capacity <= 4 * size:
            self._capacity = size + size // 4
            call.BufferData(gl.ARRAY_BUFFER, self._capacity, None, gl.STREAM_DRAW)
        address = call.MapBufferRange(gl.ARRAY_BUFFER, 0, size, _STREAMING)
        if not address:
            self._capacity = 0
            raise MemoryError(f"OpenGL has no room for {size:,} bytes of particles")
        try:
            collector.write(address + head, calls.address)
            calls.write_head(address)
            words = calls.head_words + calls.instance_words()
            call.FlushMappedBufferRange(gl.ARRAY_BUFFER, 0, 4 * words)
        finally:
            call.UnmapBuffer(gl.ARRAY_BUFFER)
        if words > self._most_words:
            raise ValueError(
                f"too many particles to draw at once: they take {words:,} words, and this OpenGL"
                f" driver's limit is {self._most_words:,}"
            )

    def _submit(
        self, one: DrawCall, calls: DrawCalls, framing: Framing, layer: PixelFormat | None
    ) -> None:
        call = self.call
        (variant, page, source, destination), first, last, instances = one
        program = self._program(variant)
        call.UseProgram(program.name)
        if program.framing is not framing:
            program.framing = framing
            call.UniformMatrix4fv(program.to_clip, 1, False, framing.to_clip)
            call.UniformMatrix4fv(program.from_window, 1, False, framing.from_window)
        call.Uniform4i(program.passes, first, last, calls.passes, instances)
        call.BindTexture(gl.TEXTURE_2D, page)
        indices, groups = 6 * min(instances, GROUP), -(-instances // GROUP)
        blends = [(source, destination, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)]
        if layer == GLARE:
            blends = [(source, destination) * 2]
        elif layer and (source, destination) == (gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA):
            # To multiply. Where there is nothing to darken, the particle itself shows.
            blends = [(source, destination, gl.ZERO, gl.ONE), (gl.ONE_MINUS_DST_ALPHA, gl.ONE) * 2]
        for factors in blends:
            call.BlendFuncSeparate(*factors)
            call.DrawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_SHORT, None, groups)

    def _program(self, variant: str) -> ShaderProgram:
        if variant not in self._programs:
            self._programs[variant] = ShaderProgram(self.call, variant)
        return self._programs[variant]


class _Borrowed:
    """A `with` block in which a device's objects and state replace the host's.

    The scissor, the stencil test and the colour mask are left alone, and so apply to particles.
    """

    def __init__(self, call: Functions, vertex_array: int, buffer: int, texture: int) -> None:
        self._call = call
        self._ours = vertex_array, buffer, texture
        self._saved = (ctypes.c_int * (len(_SAVED) + 3))()
        self._slots = [ctypes.byref(self._saved, 4 * slot) for slot in range(len(self._saved))]

    def __enter__(self) -> None:
        call, saved, slots = self._call, self._saved, self._slots
        get, is_enabled = call.GetIntegerv, call.IsEnabled
        vertex_array, buffer, texture = self._ours
        for name, slot in zip(_SAVED, slots, strict=False):
            get(name, slot)
        call.ActiveTexture(gl.TEXTURE0 + WORDS_UNIT)
        get(gl.TEXTURE_BINDING_BUFFER, slots[-3])
        call.BindTexture(gl.TEXTURE_BUFFER, texture)
        call.ActiveTexture(gl.TEXTURE0 + ATLAS_UNIT)
        get(gl.TEXTURE_BINDING_2D, slots[-2])
        get(gl.SAMPLER_BINDING, slots[-1])
        if saved[-1]:
            call.BindSampler(ATLAS_UNIT, 0)
        call.BindVertexArray(vertex_array)
        call.BindBuffer(gl.ARRAY_BUFFER, buffer)
        if saved[4:6] != _ADDING:
            call.BlendEquationSeparate(*_ADDING)
        self._switched = [name for name, on in _SWITCHES.items() if is_enabled(name) != on]
        for name in self._switched:
            call.switch(name, _SWITCHES[name])

    def __exit__(self, *exception: object) -> None:
        call = self._call
        program, unit, vertex_array, buffer, *blend, words, texture, sampler = self._saved[:]
        for name in self._switched:
            call.switch(name, not _SWITCHES[name])
        if blend[:2] != _ADDING:
            call.BlendEquationSeparate(*blend[:2])
        call.BlendFuncSeparate(*blend[2:])
        call.BindBuffer(gl.ARRAY_BUFFER, buffer)
        call.BindVertexArray(vertex_array)
        # A program that its owner had deleted while in use is gone now that we have used ours.
        call.UseProgram(program if program and call.IsProgram(program) else 0)
        if sampler:
            call.BindSampler(ATLAS_UNIT, sampler)
        call.ActiveTexture(gl.TEXTURE0 + WORDS_UNIT)
        call.BindTexture(gl.TEXTURE_BUFFER, words)
        call.ActiveTexture(gl.TEXTURE0 + ATLAS_UNIT)
        call.BindTexture(gl.TEXTURE_2D, texture)
        if unit != gl.TEXTURE0 + ATLAS_UNIT:
            call.ActiveTexture(unit)
