"""A 2D particle and motion engine for Python games and creative code.

The public names are those in `__all__` here and in `motes.math`. Each is imported on first use,
so a game pays only for what it touches. Type checkers read `__init__.pyi`, which
tools/make_stubs.py writes from the table below.
"""

from importlib import import_module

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
_HOMES = {name: package for package, names in _NAMES_BY_PACKAGE.items() for name in names.split()}

__all__ = sorted(_HOMES)
_keep_old_names()


def __getattr__(name: str) -> object:
    if name == "math":
        return import_module("motes.math")
    if name not in _HOMES:
        raise AttributeError(f"module 'motes' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"motes.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "math", "__version__"]
