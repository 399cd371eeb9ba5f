"""`motes doctor`: what a bug report needs to know about this installation."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Iterator

import motes
from motes.cli._output import say

_VECTOR_FEATURES = ("sse2", "sse4.1", "avx", "avx2", "fma", "avx512f", "avx512bw", "neon", "sve")
_PACKAGES = {
    "libraries": ("numpy", "llvmlite", "pillow"),
    "hosts": ("pygame-ce", "pygame", "pyglet", "arcade", "moderngl"),
    "extras": ("av", "PySide6-Essentials"),
}


def doctor() -> None:
    """Report the engine, CPU features, hosts and OpenGL, for a bug report."""
    for label, text in _findings():
        say(f"{label:<11}{text}")


def _findings() -> Iterator[tuple[str, str]]:
    from motes.lowlevel import host, native_obstacle
    from motes.render import describe_gl

    yield "motes", motes.__version__
    yield "Python", f"{platform.python_implementation()} {platform.python_version()}"
    yield "system", platform.platform()
    cores = f"{os.cpu_count()} cores"
    if (obstacle := native_obstacle()) is None:
        machine = host()
        features = " ".join(filter(machine.has, _VECTOR_FEATURES)) or "baseline features"
        yield "engine", "native"
        yield "CPU", f"{platform.machine()} {machine.cpu}, {cores}, {features}"
    else:
        yield "engine", f"numpy, as native code cannot run: {obstacle}"
        yield "CPU", f"{platform.machine()}, {cores}"
    yield "self-test", _self_test()
    versions = {name: _version(name) for names in _PACKAGES.values() for name in names}
    for label, names in _PACKAGES.items():
        yield label, ", ".join(f"{name} {versions[name] or '(none)'}" for name in names)
    if versions["pygame"] and versions["pygame-ce"]:
        yield "problem", "pygame and pygame-ce overwrite each other: uninstall both, install one"
    if sys.platform == "linux":
        yield "display", os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY") or "none"
    yield "OpenGL", describe_gl()


def _version(package: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _self_test() -> str:
    """Move one particle 30 pixels, and look for it there."""
    try:
        world, canvas = motes.World(0), motes.Canvas(64, 16)
        world.add(motes.Emitter(position=(10, 8), burst=1, angle=0, speed=60, size=8))
        world.step(30)
        world.draw(canvas)
    except Exception as error:  # the rest of the report is most wanted when this fails
        return f"failed: {error!r}"
    alpha = canvas.to_array()[8, :, 3]
    return "passed" if alpha[40] and not alpha[10] else "failed: the particle is out of place"
