"""The sampling rules of `geometry`, as one pair of shaders.

There are no vertex attributes. Everything is read from one buffer of 32-bit words, so that a
single call can draw quads and ribbons of many sprites and blends:

1. for each pass, the number of its first instance;
2. for each pass, where its instances start within the fourth part;
3. for each pass, a `PassRecord`;
4. from the next multiple of `LINE` words, the instances, each a `Quad`, `Segment` or `Span`.

The last pass is an empty one, which starts where the others end.

What OpenGL counts as one instance is a `GROUP` of these, as four vertices are too few to fill a
vector unit.
"""

from __future__ import annotations

import ctypes
from typing import NamedTuple

from motes.render._glare import THICK, THIN, TYPICAL
from motes.render.geometry._quads import NUDGE, Quad
from motes.render.geometry._ribbons import JOINT_NUDGE, JOINT_SHARPNESS, ROUND_MITRE, Segment
from motes.render.geometry._spans import OPEN_END, OPEN_START, SPAN_SHARPNESS, UPSIDE_DOWN, Span
from motes.render.gl import _functions as gl
from motes.render.gl._functions import Functions

ATLAS_UNIT, WORDS_UNIT = 0, 1
GROUP = 64
LINE = 16  # words; writing is slower where an instance straddles two cache lines


class PassRecord(NamedTuple):
    """The numbers that the instances of a pass have in common, all stored as floats."""

    ribbons: float  # 0 for quads, 1 for segments, 2 for spans
    smooth: float
    left: float  # these seven are an atlas `Place`
    top: float
    cell_width: float
    cell_height: float
    cells_across: float
    sprite_width: float
    sprite_height: float
    gain: float  # these four are a `Blend`'s source factor
    gain_by_color: float
    gain_by_opacity: float
    gain_by_alpha: float
    keep: float  # and these three its destination factor
    keep_by_color: float
    keep_by_opacity: float
    softness: float  # of erosion, or 0 for none
    frames: float  # from a frame's cell to that of its map of erosion


def _offsets(prefix: str, fields: tuple[str, ...]) -> str:
    named = [f"{prefix}_{name.upper()} = {offset}" for offset, name in enumerate(fields)]
    return f"const int {', '.join(named)}, {prefix}_WORDS = {len(fields)};"


_CONSTANTS = f"""
{_offsets("PASS", PassRecord._fields)}
{_offsets("QUAD", Quad._fields)}
{_offsets("SEGMENT", Segment._fields)}
{_offsets("SPAN", Span._fields)}
const int OPEN_START = {OPEN_START}, OPEN_END = {OPEN_END}, UPSIDE_DOWN = {UPSIDE_DOWN};
const float SPAN_SHARPNESS = {float(SPAN_SHARPNESS)};
const float NUDGE = {NUDGE}, JOINT_NUDGE = {JOINT_NUDGE};
const float JOINT_SHARPNESS = {float(JOINT_SHARPNESS)}, ROUND_MITRE = {ROUND_MITRE};
const float THIN = {THIN:f}, THICK = {THICK:f}, TYPICAL = {TYPICAL};
const int GROUP = {GROUP}, LINE = {LINE};
const float BLOCKY_QUAD = 0.0, SMOOTH_QUAD = 1.0, RIBBON = 2.0, SPAN = 3.0;
"""

_BETWEEN = """
flat DIRECTION vec4 frame;   // the centre, and the cosine and sine of the turn
flat DIRECTION vec4 extent;  // half the length; the width and its slope; the kind of shape
flat DIRECTION vec4 ribbon;  // the opacity and its slope; the two mitres
flat DIRECTION vec4 u_map;   // texels to a pixel; the middle; the first and last texel centres
flat DIRECTION vec4 v_map;   // the same, but with texels to the whole width
flat DIRECTION vec4 tint;    // and the erosion
#ifdef SPANS_AND_EROSION
flat DIRECTION vec4 end_tint;
flat DIRECTION vec3 eroding; // from a texel to its height; the softness
flat DIRECTION vec2 crisp;   // the sharpness of a span's two ends
#endif
flat DIRECTION vec3 gain;    // the blend's factors, as weights of 1, colour and texel alpha
flat DIRECTION vec3 keep;
#ifdef TWO_COLORS
flat DIRECTION float keep_alpha;
#endif
#ifdef GLARE
flat DIRECTION float thinness;  // times alpha
#endif
"""

_VERTEX = """
uniform isamplerBuffer words;
uniform sampler2D atlas;
uniform mat4 to_clip;
uniform ivec4 passes;  // the first and last of this call; how many in all; this call's instances

int whole(int at) { return texelFetch(words, at).r; }
float real(int at) { return intBitsToFloat(whole(at)); }
vec2 pair(int at) { return vec2(real(at), real(at + 1)); }
vec3 triple(int at) { return vec3(pair(at), real(at + 2)); }

// The first texel, and the number of texels, of the level for a drawn size.
vec2 level_for(float size, float last, vec2 corner, ivec2 axis) {
    float generous = size + min(size * 0.08, 0.45);
    ivec2 entry = ivec2(corner) + axis * (1 + int(clamp(generous, 0.0, last)));
    vec4 bytes = floor(texelFetch(atlas, entry, 0) * 255.0 + 0.5);
    return bytes.br + bytes.ag * 256.0;
}

vec4 bytes_of(int word) { return vec4((ivec4(word) >> ivec4(0, 8, 16, 24)) & 255) / 255.0; }

vec4 level_map(float texels_per_unit, vec2 level) {
    float last = level.x + level.y - 1.0;
    return vec4(texels_per_unit, (level.x + last) * 0.5, level.x, last);
}

void main() {
    int number = gl_InstanceID * GROUP + (gl_VertexID >> 2);
    int instance = whole(passes.x) + min(number, passes.w - 1), pass = passes.x, last = passes.y;
    while (pass < last) {
        int middle = (pass + last + 1) / 2;
        if (whole(middle) <= instance) pass = middle; else last = middle - 1;
    }
    int record = passes.z * 2 + pass * PASS_WORDS;
    int at = ((passes.z * (2 + PASS_WORDS) + LINE - 1) & -LINE) + whole(passes.z + pass);
    vec2 corner = pair(record + PASS_LEFT), sprite = pair(record + PASS_SPRITE_WIDTH);

    vec2 reach;
    int look;  // where the alpha, colour and frame are, which every kind of instance ends with
    if (real(record + PASS_RIBBONS) == 0.0) {
        at += (instance - whole(pass)) * QUAD_WORDS;
        look = at + QUAD_ALPHA;
        float kind = real(record + PASS_SMOOTH);
        float angle = radians(mod(real(at + QUAD_ROTATION), 360.0));
        vec2 size = pair(at + QUAD_WIDTH);
        frame = vec4(pair(at + QUAD_X) - NUDGE * (1.0 - kind), cos(angle), sin(angle));
        extent = vec4(abs(size.x) * 0.5, size.y, 0.0, kind);
        ribbon = vec4(0.0);
        reach = abs(size) * 0.5 + 0.5 * kind;
        vec2 across = level_for(abs(size.x), sprite.x, corner, ivec2(1, 0));
        vec2 down = level_for(size.y, sprite.y, corner, ivec2(0, 1));
        u_map = level_map(across.y / size.x, across);
        v_map = level_map(down.y, down);
#ifdef SPANS_AND_EROSION
    } else if (real(record + PASS_RIBBONS) == 2.0) {
        // Widths, opacities and `u_map.xy` are a value at the start, and its change.
        at += (instance - whole(pass)) * SPAN_WORDS;
        look = at + SPAN_ALPHA;
        float span = real(at + SPAN_LENGTH);
        int flags = whole(at + SPAN_FLAGS);
        vec2 width = pair(at + SPAN_WIDTH), opacity = pair(at + SPAN_OPACITY);
        vec2 mitres = pair(at + SPAN_START_MITRE), u = pair(at + SPAN_U);
        frame = vec4(pair(at + SPAN_X), pair(at + SPAN_COS));
        extent = vec4(span * 0.5, width.x - width.y * 0.5, width.y, SPAN);
        ribbon = vec4(opacity.x - opacity.y * 0.5, opacity.y, mitres);
        reach.y = (width.x + abs(width.y)) * 0.5 + 0.5;
        float mitre = min(max(abs(mitres.x), abs(mitres.y)), ROUND_MITRE);
        reach.x = span * 0.5 + mitre * reach.y + 0.5 + JOINT_NUDGE;
        vec2 across = level_for(span / max(abs(u.y), 1e-6), sprite.x, corner, ivec2(1, 0));
        vec2 down = level_for(width.x, sprite.y, corner, ivec2(0, 1));
        u_map = vec4(u, level_map(0.0, across).zw);
        v_map = level_map((flags & UPSIDE_DOWN) != 0 ? -down.y : down.y, down);
        crisp.x = (flags & OPEN_START) != 0 ? 1.0 : SPAN_SHARPNESS;
        crisp.y = (flags & OPEN_END) != 0 ? 1.0 : SPAN_SHARPNESS;
        end_tint = bytes_of(whole(at + SPAN_END_COLOR));
#endif
    } else {
        at += (instance - whole(pass)) * SEGMENT_WORDS;
        look = at + SEGMENT_ALPHA;
        float span = real(at + SEGMENT_LENGTH), cap = real(at + SEGMENT_CAP);
        float per_pixel = 1.0 / max(span, 1e-6);
        vec2 width = pair(at + SEGMENT_WIDTH), mitres = pair(at + SEGMENT_HEAD_MITRE);
        frame = vec4(pair(at + SEGMENT_X), pair(at + SEGMENT_COS));
        extent = vec4(span * 0.5, width * vec2(1.0, per_pixel), RIBBON);
        ribbon = vec4(pair(at + SEGMENT_OPACITY) * vec2(1.0, per_pixel), mitres);
        reach.y = (width.x + abs(width.y)) * 0.5 + 0.5;
        float mitre = min(max(abs(mitres.x), abs(mitres.y)), ROUND_MITRE);
        reach.x = span * 0.5 + mitre * reach.y + 2.0 * JOINT_NUDGE;
        vec2 down = level_for(width.x, sprite.y, corner, ivec2(0, 1));
        u_map = level_map(abs(cap) * per_pixel * sprite.x * -0.5, vec2(0.0, sprite.x));
        u_map.y += cap * sprite.x * 0.25;
        v_map = level_map(down.y, down);
    }

    int cell = whole(look + 2), cells_across = int(real(record + PASS_CELLS_ACROSS));
    vec2 cell_size = pair(record + PASS_CELL_WIDTH);
    vec2 origin = corner + 1.0 + vec2(cell % cells_across, cell / cells_across) * cell_size;
    u_map.yzw += origin.x * vec3(extent.w == SPAN ? 0.0 : 1.0, 1.0, 1.0);
    v_map.yzw += origin.y;
#ifdef SPANS_AND_EROSION
    cell += int(real(record + PASS_FRAMES));
    vec2 map = corner + 1.0 + vec2(cell % cells_across, cell / cells_across) * cell_size;
    eroding = vec3(map - origin, real(record + PASS_SOFTNESS));
#endif

    float alpha = real(look);
    tint = bytes_of(whole(look + 1));
    gain = triple(record + PASS_GAIN) * vec3(1.0, 1.0, alpha);
    gain.x += real(record + PASS_GAIN_BY_ALPHA) * alpha;
    keep = triple(record + PASS_KEEP) * vec3(1.0, 1.0, alpha);
#ifdef TWO_COLORS
    keep_alpha = keep.y * alpha;
#endif
#ifdef GLARE
    bool is_quad = extent.w == SMOOTH_QUAD;
    float thickness = 2.0 * (is_quad ? min(reach.x, reach.y) : reach.y) - 1.0;
    thinness = clamp((THICK - thickness) / (THICK - THIN), 0.0, 1.0);
    thinness *= (is_quad ? 1.0 : ribbon.x) * TYPICAL * alpha;
#endif

    // The margin covers the snapping of vertices to the rasteriser's grid.
    vec2 local = (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0) * (reach + 0.07);
    if (number >= passes.w) local = vec2(0.0);  // the rest of the last group
    vec2 point = frame.xy + local.x * frame.zw + local.y * vec2(-frame.w, frame.z);
    gl_Position = to_clip * vec4(point, 0.0, 1.0);
}
"""

_FRAGMENT = """
uniform sampler2D atlas;
uniform mat4 from_window;
layout(location = 0, index = 0) out vec4 source;
#if defined(TWO_COLORS) || defined(GLARE)
layout(location = 0, index = 1) out vec4 kept;
#endif

void main() {
    // Interpolating from the corners would be too coarse for the joints of ribbons.
    vec4 point = from_window * vec4(gl_FragCoord.xy, 0.0, 1.0);
    vec2 offset = point.xy / point.w - frame.xy;
    float along = dot(offset, frame.zw), across = dot(offset, vec2(-frame.w, frame.z));
    float place = clamp(along, -extent.x, extent.x);
    vec2 cuts = min(ribbon.zw * across, abs(across));
    float sharpness = (abs(along < 0.0 ? ribbon.z : ribbon.w) - 1.0) / (ROUND_MITRE - 1.0);
    if (sharpness > 0.0) {  // the outside of a sharp corner is round
        float aside = length(vec2(across, (along - place) * min(sharpness, 1.0)));
        across = across < 0.0 ? -aside : aside;
    }
    float width = max(extent.y + extent.z * place, 1e-6);
    vec2 texel = vec2(place * u_map.x + u_map.y, across * v_map.x / width + v_map.y);
    texel = clamp(texel, vec2(u_map.z, v_map.z), vec2(u_map.w, v_map.w));

    vec2 inside = vec2(extent.x - abs(along), width * 0.5 - abs(across));
    float coverage = clamp(inside.y + 0.5, 0.0, min(width, 1.0));
    vec4 hue = tint;
    if (extent.w == SMOOTH_QUAD) {
        coverage *= clamp(inside.x + 0.5, 0.0, min(extent.x * 2.0, 1.0));
    } else if (extent.w == RIBBON) {
        vec2 ends = extent.x + (along - JOINT_NUDGE) * vec2(1.0, -1.0) - cuts;
        ends = clamp(ends * JOINT_SHARPNESS, -0.5, 0.5);
        coverage = clamp((ends.x + ends.y) * coverage * (ribbon.x + ribbon.y * place), 0.0, 1.0);
#ifdef SPANS_AND_EROSION
    } else if (extent.w == SPAN) {
        vec2 ends = extent.x + (along - JOINT_NUDGE) * vec2(1.0, -1.0) - cuts;
        float share = clamp(ends.x / max(ends.x + ends.y, 1e-9), 0.0, 1.0);
        ends = clamp(ends * crisp, -0.5, 0.5);
        width = max(extent.y + extent.z * share, 1e-6);
        coverage = clamp(width * 0.5 + 0.5 - abs(across), 0.0, min(width, 1.0));
        coverage = clamp((ends.x + ends.y) * coverage * (ribbon.x + ribbon.y * share), 0.0, 1.0);
        texel.x = fract(u_map.x + u_map.y * share) * (u_map.w - u_map.z + 1.0) - 0.5 + u_map.z;
        texel.y = across * v_map.x / width + v_map.y;
        texel = clamp(texel, vec2(u_map.z, v_map.z), vec2(u_map.w, v_map.w));
        hue = mix(tint, end_tint, share);
#endif
    } else {
        coverage = float(min(inside.x, inside.y) > 0.0);
        texel = floor(texel + 0.5);
    }
    vec2 atlas_size = vec2(textureSize(atlas, 0));
#ifdef SPANS_AND_EROSION
    if (eroding.z > 0.0) {
        float height = textureLod(atlas, (texel + eroding.xy + 0.5) / atlas_size, 0.0).a;
        coverage *= clamp((height - hue.a) / eroding.z, 0.0, 1.0);
    }
#endif
#ifdef HARD_EDGES
    if (coverage < 0.5) discard;
    coverage = 1.0;
#endif

    vec4 color = textureLod(atlas, (texel + 0.5) / atlas_size, 0.0);
    color.rgb *= hue.rgb;
    float hidden = 1.0 - keep.x - keep.z * color.a;
#ifdef GLARE
    float light = max(color.r, max(color.g, color.b));
    vec4 glare = vec4(color.rgb, light * light / max(color.a, 1e-6) * thinness);
    kept = 1.0 - (hidden - keep.y * glare) * coverage;
    source = glare * (gain.x + gain.y * glare + gain.z * color.a) * coverage;
#else
#ifdef TWO_COLORS
    kept = vec4(1.0 - (hidden - keep.y * color.rgb) * coverage, 1.0);
    hidden -= keep_alpha * color.a;
#endif
    source = vec4(color.rgb * (gain.x + gain.y * color.rgb + gain.z * color.a), hidden) * coverage;
#endif
}
"""


def _source(variant: str, direction: str, body: str) -> bytes:
    switches = "".join(f"#define {switch}\n" for switch in variant.split())
    head = f"#version 330 core\n{switches}{_CONSTANTS}"
    return (head + _BETWEEN.replace("DIRECTION", direction) + body).encode()


def link(call: Functions, vertex: bytes, fragment: bytes) -> int:
    """A new program of two shaders."""
    program: int = call.CreateProgram()
    log, logs = ctypes.create_string_buffer(4096), []
    for kind, text in ((gl.VERTEX_SHADER, vertex), (gl.FRAGMENT_SHADER, fragment)):
        shader = call.CreateShader(kind)
        call.ShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(text)), None)
        call.CompileShader(shader)
        call.GetShaderInfoLog(shader, len(log), None, log)
        logs.append(log.value)
        call.AttachShader(program, shader)
        call.DeleteShader(shader)  # it goes when the program does
    call.LinkProgram(program)
    linked = ctypes.c_int()
    call.GetProgramiv(program, gl.LINK_STATUS, ctypes.byref(linked))
    if not linked:
        call.GetProgramInfoLog(program, len(log), None, log)
        call.DeleteProgram(program)
        report = b"\n".join([*logs, log.value]).decode(errors="replace").strip()
        raise RuntimeError(f"OpenGL {call.describe()} refused the shaders of motes:\n{report}")
    return program


class ShaderProgram:
    """The shaders, linked for one `CallState.variant`. Making it leaves it in use."""

    def __init__(self, call: Functions, variant: str) -> None:
        self.name = link(call, _source(variant, "out", _VERTEX), _source(variant, "in", _FRAGMENT))
        self.to_clip, self.from_window, self.passes, atlas, words = (
            call.GetUniformLocation(self.name, uniform)
            for uniform in (b"to_clip", b"from_window", b"passes", b"atlas", b"words")
        )
        self.framing: object = None  # the one whose matrices the uniforms hold
        call.UseProgram(self.name)
        call.Uniform1i(atlas, ATLAS_UNIT)
        call.Uniform1i(words, WORDS_UNIT)
