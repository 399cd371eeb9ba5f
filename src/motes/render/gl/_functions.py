"""The few OpenGL functions that drawing needs, called through ctypes.

No host's wrappers are used: they keep caches of GL state, which must stay true, and a game that
has one host should not have to install another.
"""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_ssize_t, c_ubyte, c_void_p
from typing import Any, TypeAlias

Loader: TypeAlias = Callable[[str], "int | None"]
"""Gives the address of a function of the current context, from its name."""

ONE, TRIANGLES, PRIMITIVE_RESTART = 1, 4, 0x8F9D
ONE_MINUS_SRC_COLOR, ONE_MINUS_SRC_ALPHA = 0x0301, 0x0303
DST_COLOR, ONE_MINUS_DST_COLOR, SRC1_COLOR, FUNC_ADD = 0x0306, 0x0307, 0x88F9, 0x8006
BLEND, BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA = 0x0BE2, 0x8009, 0x883D
BLEND_DST_RGB, BLEND_SRC_RGB, BLEND_DST_ALPHA, BLEND_SRC_ALPHA = range(0x80C8, 0x80CC)
CULL_FACE, DEPTH_TEST, MULTISAMPLE = 0x0B44, 0x0B71, 0x809D
VIEWPORT, SCISSOR_BOX, SCISSOR_TEST, COLOR_WRITEMASK = 0x0BA2, 0x0C10, 0x0C11, 0x0C23
DRAW_FRAMEBUFFER, DRAW_FRAMEBUFFER_BINDING = 0x8CA9, 0x8CA6
UNPACK_ROW_LENGTH, UNPACK_SKIP_ROWS, UNPACK_SKIP_PIXELS, UNPACK_ALIGNMENT = range(0x0CF2, 0x0CF6)
PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING = 0x88EC, 0x88EF
ARRAY_BUFFER, ARRAY_BUFFER_BINDING, STREAM_DRAW = 0x8892, 0x8894, 0x88E0
MAP_WRITE, MAP_INVALIDATE_BUFFER, MAP_FLUSH_EXPLICIT = 0x02, 0x08, 0x10
ELEMENT_ARRAY_BUFFER, STATIC_DRAW, UNSIGNED_SHORT = 0x8893, 0x88E4, 0x1403
VERTEX_ARRAY_BINDING, VERTEX_ATTRIB_ARRAY_DIVISOR = 0x85B5, 0x88FE
TEXTURE0, ACTIVE_TEXTURE, SAMPLER_BINDING = 0x84C0, 0x84E0, 0x8919
TEXTURE_2D, TEXTURE_BINDING_2D, MAX_TEXTURE_SIZE = 0x0DE1, 0x8069, 0x0D33
TEXTURE_BUFFER, MAX_TEXTURE_BUFFER_SIZE, TEXTURE_BINDING_BUFFER = range(0x8C2A, 0x8C2D)
TEXTURE_MAG_FILTER, TEXTURE_MIN_FILTER, LINEAR = 0x2800, 0x2801, 0x2601
UNSIGNED_BYTE, RGBA, RGBA8, R32I = 0x1401, 0x1908, 0x8058, 0x8235
FRAGMENT_SHADER, VERTEX_SHADER, LINK_STATUS, CURRENT_PROGRAM = 0x8B30, 0x8B31, 0x8B82, 0x8B8D
TRIANGLE_STRIP, NEAREST, RED, FLOAT, R32F = 5, 0x2600, 0x1903, 0x1406, 0x822E
RENDERER, VERSION = 0x1F01, 0x1F02
ZERO, ONE_MINUS_DST_ALPHA, STENCIL_TEST = 0, 0x0305, 0x0B90
READ_FRAMEBUFFER, READ_FRAMEBUFFER_BINDING, SAMPLE_BUFFERS = 0x8CA8, 0x8CAA, 0x80A8
COLOR, COLOR_ATTACHMENT0, COLOR_BUFFER = 0x1800, 0x8CE0, 0x4000
TEXTURE_WRAP_S, TEXTURE_WRAP_T, CLAMP_TO_BORDER = 0x2802, 0x2803, 0x812D
RGB, RGBA16F = 0x1907, 0x881A

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "BufferData": (None, c_int, c_ssize_t, c_void_p, c_int),
    "FlushMappedBufferRange": (None, c_int, c_ssize_t, c_ssize_t),
    "MapBufferRange": (c_void_p, c_int, c_ssize_t, c_ssize_t, c_int),
    "CreateProgram": (c_int,),
    "CreateShader": (c_int, c_int),
    "GetUniformLocation": (c_int, c_int, c_char_p),
    "GetString": (c_char_p, c_int),
    **dict.fromkeys(("IsEnabled", "IsProgram", "IsVertexArray", "UnmapBuffer"), (c_ubyte, c_int)),
}
_prototype = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)

# The rest return nothing, and take ints, bytes, None or ctypes objects. ctypes passes
# those rightly without being told their types, in half the time.
_typed = _prototype(None)
_untyped = type("Untyped", _typed.__bases__, {"_restype_": None, "_flags_": _typed._flags_})


class Functions:
    """One context's functions, named without their `gl`, and each found when first used."""

    def __init__(self, load: Loader) -> None:
        self._load = load
        self._integers = (c_int * 4)()

    def __getattr__(self, name: str) -> Any:
        if not name[0].isupper():
            raise AttributeError(name)
        address = self._load(f"gl{name}")
        if not address:
            raise RuntimeError(f"motes needs OpenGL 3.3, but this driver has no gl{name}")
        function = (_prototype(*_SIGNATURES[name]) if name in _SIGNATURES else _untyped)(address)
        setattr(self, name, function)
        return function

    def integer(self, name: int) -> int:
        self.GetIntegerv(name, self._integers)
        value: int = self._integers[0]
        return value

    def four(self, name: int) -> tuple[int, ...]:
        """A rectangle or a mask."""
        self.GetIntegerv(name, self._integers)
        return tuple(self._integers[:])

    def new(self, generate: Callable[..., None]) -> int:
        """The name of one object made by a `Gen...` function."""
        name = ctypes.c_uint()
        generate(1, ctypes.byref(name))
        return name.value

    def switch(self, capability: int, on: int) -> None:
        (self.Enable if on else self.Disable)(capability)

    def describe(self) -> str:
        """The current context's version and renderer. It raises if motes cannot draw there."""
        version = (self.GetString(VERSION) or b"").decode(errors="replace")
        if not version:
            raise RuntimeError(
                "no OpenGL context is current on this thread:"
                " draw on the thread that opened the window, while it is open"
            )
        description = f"{version} on {self.GetString(RENDERER).decode(errors='replace')}"
        number = re.match(r"(\d+)\.(\d+)", version)  # OpenGL ES puts its name first
        if number is None or (int(number[1]), int(number[2])) < (3, 3):
            raise RuntimeError(
                f"motes needs desktop OpenGL 3.3 or later, but this context is {description}."
                " Ask for 3.3 core when opening the window, or draw on a motes.Canvas."
            )
        return description


def system_loader() -> Loader:
    """Finds functions in the system's OpenGL library, which a host has already loaded."""
    if sys.platform == "win32":
        library = ctypes.WinDLL("opengl32")
        newer = library.wglGetProcAddress  # the library itself stops at OpenGL 1.1
    elif sys.platform == "darwin":
        library, newer = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL"), None
    else:
        library = ctypes.CDLL("libGL.so.1")
        newer = library.glXGetProcAddressARB
    if newer is not None:
        newer.restype, newer.argtypes = c_void_p, [c_char_p]

    def load(name: str) -> int | None:
        if hasattr(library, name):
            return ctypes.cast(library[name], c_void_p).value
        address: int | None = None if newer is None else newer(name.encode())
        return address

    return load
