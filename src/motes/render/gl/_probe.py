"""Find out whether OpenGL drawing works on this machine."""

from __future__ import annotations

import importlib.util
import subprocess
import sys

_PATIENCE = 20  # seconds for each way of making a context
_WAYS = {"ModernGL": "moderngl", "ModernGL with EGL": "moderngl", "pyglet": "pyglet"}


def describe_gl() -> str:
    """One line with the OpenGL version and renderer, or with the reason that there is none.

    Contexts are made in other processes, as a bad driver can end the one that asks.
    """
    failures = []
    for way, package in _WAYS.items():
        if importlib.util.find_spec(package) is None:
            continue
        command = [sys.executable, "-m", __name__, way]
        try:
            child = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            failures.append(f"{way}: {error}")
            continue
        answer = (child.stdout.strip().splitlines() or ["the driver crashed"])[-1]
        if child.returncode == 0:
            return f"{answer} ({way})"
        failures.append(f"{way}: {answer}")
    if not failures:
        return "not tried, as none of pyglet, arcade and moderngl is installed"
    return f"unavailable ({'; '.join(failures)})"


def _describe(way: str) -> str:
    from motes.render.gl import _functions, _moderngl, _pyglet

    if way == "pyglet":
        with _pyglet.hidden_window():
            return _functions.Functions(_functions.system_loader()).describe()
    import moderngl

    options = {"backend": "egl"} if way.endswith("EGL") else {}
    context = moderngl.create_context(standalone=True, **options)  # type: ignore[arg-type]
    return _functions.Functions(_moderngl.loader_of(context)).describe()


if __name__ == "__main__":
    try:
        print(_describe(sys.argv[1]))
    except Exception as error:  # hosts raise plain Exceptions
        print(" ".join(str(error).split()) or type(error).__name__)
        sys.exit(1)
