"""The rules of filters as fragment shaders: running one on `Term`s writes its GLSL."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from motes.render._passes import Lanes
from motes.render.filtering._distort import bent, is_shifted
from motes.render.filtering._steps import StepForm, Texel
from motes.render.geometry._shapes import Box

MOST_IMAGES = 3
BOXES_AT_ONCE = 64

VERTEX = f"""#version 330 core
uniform ivec4 boxes[{BOXES_AT_ONCE}];
uniform vec4 to_clip;  // a gain and a shift

void main() {{
    ivec4 box = boxes[gl_InstanceID];
    vec2 corner = mix(vec2(box.xy), vec2(box.zw), vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(corner * to_clip.xy + to_clip.zw, 0.0, 1.0);
}}
"""

_HEAD = """#version 330 core
uniform sampler2D image0, image1, image2;
uniform float numbers[16];
uniform vec4 from_window;  // a gain and a shift
uniform vec4 clip;
out vec4 result;

// Whole numbers are the centres of texels. Beyond the edge there are zeros.
vec4 read(sampler2D image, vec2 at) {
    return textureLod(image, (at + 0.5) / vec2(textureSize(image, 0)), 0.0);
}

void main() {
vec2 site = floor(gl_FragCoord.xy * from_window.xy + from_window.zw);
"""
_FUNCTIONS: dict[Any, str] = {np.sqrt: "sqrt", np.floor: "floor", np.fmin: "min", np.fmax: "max"}


def _operator(template: str, type: str = "float") -> Callable[..., Any]:
    return lambda self, *others: self.shader.let(template, self, *others, type=type)


class Term:
    """A value in a shader that is being written. It stands in for `Lanes`."""

    def __init__(self, shader: _Shader, text: str) -> None:
        self.shader, self.text = shader, text

    __add__ = __radd__ = _operator("{0} + {1}")
    __mul__ = __rmul__ = _operator("{0} * {1}")
    __sub__, __rsub__ = _operator("{0} - {1}"), _operator("{1} - {0}")
    __truediv__, __rtruediv__ = _operator("{0} / {1}"), _operator("{1} / {0}")
    __neg__, __abs__ = _operator("-{0}"), _operator("abs({0})")
    __lt__, __gt__ = _operator("{0} < {1}", "bool"), _operator("{0} > {1}", "bool")
    __le__, __ge__ = _operator("{0} <= {1}", "bool"), _operator("{0} >= {1}", "bool")

    def astype(self, dtype: Any) -> Term:
        return self.shader.let("float({0})", self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> Term:
        return self.shader.let(f"{_FUNCTIONS[ufunc]}({', '.join(['{}'] * len(inputs))})", *inputs)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        if function is not np.where:
            return NotImplemented
        return self.shader.let("{0} ? {1} : {2}", *arguments)


class _Shader:
    """The lines of a fragment shader so far, and the `Site` that it works out."""

    def __init__(self) -> None:
        self.lines = [_HEAD]
        self.x, self.y = Term(self, "site.x"), Term(self, "site.y")

    def say(self, template: str, *values: Lanes) -> None:
        texts = (each.text if isinstance(each, Term) else f"({float(each)!r})" for each in values)
        self.lines.append(template.format(*texts))

    def let(self, template: str, *values: Lanes, type: str = "float") -> Term:
        name = f"v{len(self.lines)}"
        self.say(f"{type} {name} = {template};", *values)
        return Term(self, name)

    def texel(self, channels: int, template: str, *values: Lanes) -> Texel:
        name = self.let(template, *values, type="vec4").text
        return [Term(self, f"{name}.{letter}") for letter in "rgba"[:channels]]

    def fold(
        self,
        count: Lanes,
        state: Texel,
        step: Callable[[Lanes, Texel], Texel],
        needed: Lanes = None,
    ) -> Texel:
        variables, index = [self.let("{0}", value) for value in state], self.let("0.0")
        rounds = count if needed is None else np.where(needed, count, 0)
        self.say("for (; {0} < {1}; {0} += 1.0) {{", index, rounds)
        following = [self.let("{0}", value) for value in step(index, list(variables))]
        for variable, value in zip(variables, following, strict=True):
            self.say("{0} = {1};", variable, value)
        self.say("}}")
        return list(variables)

    def clear_unless(self, condition: Lanes) -> None:
        """Nothing would be saved."""


class _ShaderReader:
    """The `Reader` of a `_Shader`."""

    def __init__(self, shader: _Shader, number: int, channels: int, factor: int) -> None:
        self._shader, self._name = shader, f"image{number}"
        self._channels, self._factor = channels, factor

    def _read(self, place: str, *values: Lanes) -> Texel:
        return self._shader.texel(self._channels, f"read({self._name}, {place})", *values)

    def near(self, across: int = 0, down: int = 0) -> Texel:
        return self._read("site + vec2({0}, {1})", across, down)

    def mean(self, change: Callable[[Texel], Texel]) -> Texel:
        factor = self._factor
        texels = [
            change(self._read("site * {0} + vec2({1}, {2})", factor, *divmod(number, factor)))
            for number in range(factor**2)
        ]
        return [sum(channel) * (1 / factor**2) for channel in zip(*texels, strict=True)]

    def enlarged(self) -> Texel:
        return self._read("(site + 0.5) / {0} - 0.5", self._factor)

    def cell(self, size: Lanes) -> Texel:
        return self._read("floor((site + 0.5) / {0})", size)

    def entry(self, index: Lanes) -> Texel:
        return self._read("vec2({0}, 0.0)", index)


def fragment_shader(form: StepForm, bends: bool) -> str:
    """One that bends reads the target from the image after its own, whose rows run upward."""
    shader = _Shader()
    readers = [_ShaderReader(shader, *each, form.factor) for each in enumerate(form.channels)]
    numbers = [Term(shader, f"numbers[{number}]") for number in range(form.numbers)]
    texel = form.rule(shader, *readers, *form.details, *numbers)
    if bends:

        def behind(x: Lanes, y: Lanes) -> Texel:
            place = "ivec2({0} - clip.x, clip.w - 1.0 - {1})"
            return shader.texel(4, f"texelFetch(image{len(readers)}, {place}, 0)", x, y)

        shader.say("if (!{0}) discard;", is_shifted(texel))
        texel = bent(shader, texel, Box(*shader.texel(4, "clip")), behind)
    shader.say("result = vec4({}, {}, {}, {});\n}}", *[*texel, 0, 0, 0][:4])
    return "\n".join(shader.lines)
