"""Draw a grid in OpenGL, by the rules of `render/grids`: its cells are a texture of floats."""

from __future__ import annotations

from ctypes import c_float

from motes.render._passes import View
from motes.render.gl import _functions as gl
from motes.render.gl._atlas import tight_uploads
from motes.render.gl._blends import blend_of
from motes.render.gl._framing import Framing
from motes.render.gl._functions import Functions
from motes.render.gl._shaders import ATLAS_UNIT, link
from motes.render.grids._rules import on_target, shade_gain
from motes.scene import SHADES, GridLayer

_HEAD = f"""#version 330 core
const int SHADES = {SHADES};
uniform sampler2D cells;
uniform vec4 placement;  // a cell's size, and the grid's corner
"""

_VERTEX = """
uniform mat4 to_clip;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * vec2(textureSize(cells, 0));
    gl_Position = to_clip * vec4(corner * placement.xy + placement.zw, 0.0, 1.0);
}
"""

_FRAGMENT = """
uniform mat4 from_window;
uniform vec4 rules;  // the low level; shades to a unit; whether it is smooth; whether it wraps
uniform float hides;  // 0 for light
uniform ivec4 palette[SHADES / 4];
out vec4 source;

float number_in(ivec2 cell) {
    ivec2 size = textureSize(cells, 0);
    cell = rules.w > 0.0 ? (cell + size) % size : clamp(cell, ivec2(0), size - 1);
    return texelFetch(cells, cell, 0).r;
}

void main() {
    vec4 point = from_window * vec4(gl_FragCoord.xy, 0.0, 1.0);
    vec2 place = (point.xy / point.w - placement.zw) / placement.xy;
    place = rules.z > 0.0 ? place - 0.5 : floor(place);
    ivec2 cell = ivec2(floor(place));
    vec2 share = place - floor(place);
    float left = mix(number_in(cell), number_in(cell + ivec2(0, 1)), share.y);
    float right = mix(number_in(cell + ivec2(1, 0)), number_in(cell + ivec2(1, 1)), share.y);
    float level = (mix(left, right, share.x) - rules.x) * rules.y;
    int shade = level > 0.0 ? int(min(level, float(SHADES - 1)) + 0.5) : 0;
    source = vec4((ivec4(palette[shade >> 2][shade & 3]) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;
    source.a *= hides;
}
"""
_UNIFORMS = ("cells", "placement", "to_clip", "from_window", "rules", "hides", "palette")


class GridProgram:
    """The shaders and the texture for one context's grids. It needs the device's state."""

    def __init__(self, call: Functions) -> None:
        self._call, self._size = call, (0, 0)
        self.name = link(call, (_HEAD + _VERTEX).encode(), (_HEAD + _FRAGMENT).encode())
        self._at = {name: call.GetUniformLocation(self.name, name.encode()) for name in _UNIFORMS}
        self._largest = call.integer(gl.MAX_TEXTURE_SIZE)
        self.texture = call.new(call.GenTextures)
        call.BindTexture(gl.TEXTURE_2D, self.texture)
        for name in (gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER):
            call.TexParameteri(gl.TEXTURE_2D, name, gl.NEAREST)

    def draw(self, grid: GridLayer, view: View, framing: Framing) -> None:
        call, at, blend = self._call, self._at, blend_of(grid.blend)
        self._upload(grid)
        call.UseProgram(self.name)
        call.Uniform1i(at["cells"], ATLAS_UNIT)
        call.UniformMatrix4fv(at["to_clip"], 1, False, framing.to_clip)
        call.UniformMatrix4fv(at["from_window"], 1, False, framing.from_window)
        call.Uniform4f(at["placement"], *map(c_float, on_target(grid, view)))
        call.Uniform4f(
            at["rules"], *map(c_float, (grid.low, shade_gain(grid), grid.smooth, grid.wraps))
        )
        call.Uniform1f(at["hides"], c_float(-blend.keep[2]))
        call.Uniform4iv(at["palette"], SHADES // 4, grid.palette.ctypes)
        call.BlendFuncSeparate(blend.source, blend.destination, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
        call.DrawArrays(gl.TRIANGLE_STRIP, 0, 4)

    def _upload(self, grid: GridLayer) -> None:
        call, size = self._call, grid.cells.shape[::-1]
        if max(size) > self._largest:
            raise ValueError(
                f"a grid of {size[0]} x {size[1]} cells cannot be drawn: this OpenGL driver's "
                f"limit is {self._largest} a side"
            )
        call.BindTexture(gl.TEXTURE_2D, self.texture)
        numbers = gl.RED, gl.FLOAT, grid.cells.ctypes
        with tight_uploads(call):
            if size == self._size:
                call.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, *size, *numbers)
            else:
                call.TexImage2D(gl.TEXTURE_2D, 0, gl.R32F, *size, 0, *numbers)
                self._size = size
