"""Find out whether OpenGL drawing works on this machine."""

from __future__ import annotations

import importlib.util
import sys

_PATIENCE = 20  # seconds for each way of making a context
_WAYS = {
    "ModernGL": ("moderngl", "describe_driver()"),
    "ModernGL with EGL": ("moderngl", "describe_driver(backend='egl')"),
    "pyglet": ("pyglet", "describe_driver()"),
}


def describe_gl() -> str:
    """One line with the OpenGL version and renderer, or with the reason that there is none.

    Contexts are made in other processes, as a bad driver can end the one that asks.
    """
    import subprocess  # slow to import, and only the doctor needs it

    failures = []
    for way, (library, call) in _WAYS.items():
        if importlib.util.find_spec(library) is None:
            continue
        program = f"from motes.render.hosts import _{library} as host; print(host.{call})"
        command = [sys.executable, "-c", program]
        try:
            child = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            failures.append(f"{way}: {error}")
            continue
        if child.returncode == 0:
            return f"{child.stdout.strip().splitlines()[-1]} ({way})"
        raised = child.stderr.strip().splitlines()[-1] if "Traceback" in child.stderr else None
        failures.append(f"{way}: {raised or 'the driver crashed'}")
    if not failures:
        return "not tried, as none of pyglet, arcade and moderngl is installed"
    return f"unavailable ({'; '.join(failures)})"
