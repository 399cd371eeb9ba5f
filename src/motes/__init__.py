"""A 2D particle and motion engine for Python games and creative code.

The public names are those in `__all__` here and in `motes.math`. Each is imported on first use,
so a game pays only for what it touches. Type checkers read `__init__.pyi`, which
tools/make_stubs.py writes from the table below.
"""

from importlib import import_module

from motes._lazy import on_first_use as _on_first_use
from motes._moved import keep_old_names as _keep_old_names

__version__ = "0.1.0"

_NAMES_BY_PACKAGE = {
    "_export": "export",
    "_notebook": "show",
    "_presets": "preset presets",
    "_ready_made": "beam dissolve floating_text shatter",
    "_world": "World",
    "behaviors": """
        AlignToVelocity Stretch
        Attractor FlowField Orbit RadialForce Turbulence Vortex
        Bounce Kill Sensor
        Collide Fluid
        Displace Fan FramesInTurn
        Drive Weave
        Mosaic Strand
        Flock
        Links cloth rope
        Gravitation
        MaxSpeed Seek SpeedOverLife
        Muted
        SubEmitter
        Wrap
    """,
    "clock": "Clock FixedStep Timer",
    "color": "Color",
    "compiler": "TraceError TraceWarning",
    "filters": "Bloom Distort Liquid Pixelate",
    "formats": "EffectError EffectWarning load save watch",
    "grids": "Grid",
    "params": "Choice Curve Gradient Mix Normal Param PerCycle Range Table Value",
    "particles": """
        Behavior Burst Events Field Mote Particle StandardParticle
        EmitterPath Erosion Flipbook Glow Ribbon Trail
        step_pass
    """,
    "render": "Camera Canvas",
    "shapes": "Arc Circle Line Mask Polygon Polyline Rect Ring Shape Targets",
    "simulation": "Effect Emitter Playback Snapshot",
    "sketch": "Sketch",
    "vector": "Vec2",
}
__all__, _find = _on_first_use(__name__, _NAMES_BY_PACKAGE)
_keep_old_names()


def __getattr__(name: str) -> object:
    return import_module("motes.math") if name == "math" else _find(name)


def __dir__() -> list[str]:
    return [*__all__, "math", "__version__"]
