"""A 2D particle and motion engine for Python games and creative code.

The public names are those in `__all__` here and in `motes.math`. Each is imported on first use,
so a game pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from motes import math as math
    from motes._presets import preset, presets
    from motes._world import World
    from motes.behaviors._births import Displace, Fan, FramesInTurn
    from motes.behaviors._collisions import Bounce, Kill
    from motes.behaviors._flocking import Flock
    from motes.behaviors._forces import Attractor, FlowField, Orbit, RadialForce, Turbulence, Vortex
    from motes.behaviors._orientation import AlignToVelocity, Stretch
    from motes.behaviors._paths import Drive, Weave
    from motes.behaviors._speed import MaxSpeed, Seek, SpeedOverLife
    from motes.behaviors._sub_emitters import SubEmitter
    from motes.clock import Clock, FixedStep, Timer
    from motes.color import Color
    from motes.compiler._errors import TraceError
    from motes.formats import EffectError, EffectWarning, load, save, watch
    from motes.params._param import Param
    from motes.params._table import Table
    from motes.render._camera import Camera
    from motes.render._canvas import Canvas
    from motes.render.export import export
    from motes.shapes import Circle, Line, Mask, Polygon, Polyline, Rect, Ring, Shape
    from motes.simulation._behavior import Behavior, Field
    from motes.simulation._effect import Effect, Playback
    from motes.simulation._emitter import Emitter
    from motes.simulation._events import Events
    from motes.simulation._kinds import Particle, StandardParticle
    from motes.simulation._looks import Flipbook, Glow, Trail
    from motes.simulation._mote import Mote
    from motes.simulation._settings import Burst
    from motes.simulation._snapshot import Snapshot
    from motes.sketch import Sketch
    from motes.values import Choice, Curve, Gradient, Mix, Normal, PerCycle, Range, Value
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
    "behaviors._births": "Displace Fan FramesInTurn",
    "behaviors._paths": "Drive Weave",
    "behaviors._collisions": "Bounce Kill",
    "behaviors._flocking": "Flock",
    "behaviors._forces": "Attractor FlowField Orbit RadialForce Turbulence Vortex",
    "behaviors._orientation": "AlignToVelocity Stretch",
    "behaviors._speed": "MaxSpeed Seek SpeedOverLife",
    "behaviors._sub_emitters": "SubEmitter",
    "clock": "Clock FixedStep Timer",
    "color": "Color",
    "compiler._errors": "TraceError",
    "formats": "EffectError EffectWarning load save watch",
    "params._param": "Param",
    "params._table": "Table",
    "render._camera": "Camera",
    "render._canvas": "Canvas",
    "render.export": "export",
    "shapes": "Circle Line Mask Polygon Polyline Rect Ring Shape",
    "simulation._behavior": "Behavior Field",
    "simulation._effect": "Effect Playback",
    "simulation._emitter": "Emitter",
    "simulation._events": "Events",
    "simulation._kinds": "Particle StandardParticle",
    "simulation._looks": "Flipbook Glow Trail",
    "simulation._mote": "Mote",
    "simulation._settings": "Burst",
    "simulation._snapshot": "Snapshot",
    "sketch": "Sketch",
    "values": "Choice Curve Gradient Mix Normal PerCycle Range Value",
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
