"""A 2D particle and motion engine for Python games and creative code.

The public names are those in `__all__` here and in `motes.math`. Each is imported on first use,
so a game pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from motes import math as math
    from motes._export import export
    from motes._presets import preset, presets
    from motes._world import World
    from motes.behaviors import (
        AlignToVelocity,
        Attractor,
        Bounce,
        Displace,
        Drive,
        Fan,
        Flock,
        FlowField,
        FramesInTurn,
        Kill,
        MaxSpeed,
        Orbit,
        RadialForce,
        Seek,
        SpeedOverLife,
        Stretch,
        SubEmitter,
        Turbulence,
        Vortex,
        Weave,
    )
    from motes.clock import Clock, FixedStep, Timer
    from motes.color import Color
    from motes.compiler import TraceError
    from motes.formats import EffectError, EffectWarning, load, save, watch
    from motes.params import (
        Choice,
        Curve,
        Gradient,
        Mix,
        Normal,
        Param,
        PerCycle,
        Range,
        Table,
        Value,
    )
    from motes.particles import (
        Behavior,
        Burst,
        Events,
        Field,
        Flipbook,
        Glow,
        Mote,
        Particle,
        StandardParticle,
        Trail,
    )
    from motes.render._camera import Camera
    from motes.render._canvas import Canvas
    from motes.shapes import Circle, Line, Mask, Polygon, Polyline, Rect, Ring, Shape
    from motes.simulation import Effect, Emitter, Playback, Snapshot
    from motes.sketch import Sketch
    from motes.vector import Vec2

__all__ = [
    "AlignToVelocity",
    "Attractor",
    "Behavior",
    "Bounce",
    "Burst",
    "Camera",
    "Canvas",
    "Choice",
    "Circle",
    "Clock",
    "Color",
    "Curve",
    "Displace",
    "Drive",
    "Effect",
    "EffectError",
    "EffectWarning",
    "Emitter",
    "Events",
    "Fan",
    "Field",
    "FixedStep",
    "Flipbook",
    "Flock",
    "FlowField",
    "FramesInTurn",
    "Glow",
    "Gradient",
    "Kill",
    "Line",
    "Mask",
    "MaxSpeed",
    "Mix",
    "Mote",
    "Normal",
    "Orbit",
    "Param",
    "Particle",
    "PerCycle",
    "Playback",
    "Polygon",
    "Polyline",
    "RadialForce",
    "Range",
    "Rect",
    "Ring",
    "Seek",
    "Shape",
    "Sketch",
    "Snapshot",
    "SpeedOverLife",
    "StandardParticle",
    "Stretch",
    "SubEmitter",
    "Table",
    "Timer",
    "TraceError",
    "Trail",
    "Turbulence",
    "Value",
    "Vec2",
    "Vortex",
    "Weave",
    "World",
    "export",
    "load",
    "preset",
    "presets",
    "save",
    "watch",
]

_HOMES = {
    "_presets": "preset presets",
    "_world": "World",
    "behaviors": "Displace Fan FramesInTurn Drive Weave Bounce Kill Flock Attractor FlowField "
    "Orbit RadialForce Turbulence Vortex AlignToVelocity Stretch MaxSpeed Seek SpeedOverLife "
    "SubEmitter",
    "clock": "Clock FixedStep Timer",
    "color": "Color",
    "compiler": "TraceError",
    "formats": "EffectError EffectWarning load save watch",
    "render._camera": "Camera",
    "render._canvas": "Canvas",
    "_export": "export",
    "shapes": "Circle Line Mask Polygon Polyline Rect Ring Shape",
    "particles": "Behavior Field Events Particle StandardParticle Flipbook Glow Trail Mote Burst",
    "simulation": "Effect Playback Emitter Snapshot",
    "sketch": "Sketch",
    "params": "Param Table Choice Curve Gradient Mix Normal PerCycle Range Value",
    "vector": "Vec2",
}

if not TYPE_CHECKING:  # a type checker should still catch a misspelt name

    def __getattr__(name: str) -> object:
        if name == "math":
            return import_module("motes.math")
        for module, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"motes.{module}"), name)
                return value
        raise AttributeError(f"module 'motes' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "math", "__version__"]
