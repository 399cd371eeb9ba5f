"""The built-in behaviours, a file per family. Import their names from `motes`."""

from motes.behaviors._births import Displace, Fan, FramesInTurn
from motes.behaviors._collisions import Bounce, Kill, Sensor
from motes.behaviors._flocking import Flock
from motes.behaviors._fluid import Fluid
from motes.behaviors._forces import Attractor, FlowField, Orbit, RadialForce, Turbulence, Vortex
from motes.behaviors._formations import Mosaic, Strand
from motes.behaviors._gravitation import Gravitation
from motes.behaviors._links import Links
from motes.behaviors._muting import Muted
from motes.behaviors._nets import cloth, rope
from motes.behaviors._orientation import AlignToVelocity, Stretch
from motes.behaviors._paths import Drive, Weave
from motes.behaviors._piles import Collide
from motes.behaviors._speed import MaxSpeed, Seek, SpeedOverLife
from motes.behaviors._sub_emitters import SubEmitter
from motes.behaviors._wrap import Wrap

__all__ = [
    "AlignToVelocity",
    "Attractor",
    "Bounce",
    "Collide",
    "Displace",
    "Drive",
    "Fan",
    "Flock",
    "FlowField",
    "Fluid",
    "FramesInTurn",
    "Gravitation",
    "Kill",
    "Links",
    "MaxSpeed",
    "Mosaic",
    "Muted",
    "Orbit",
    "RadialForce",
    "Seek",
    "Sensor",
    "SpeedOverLife",
    "Strand",
    "Stretch",
    "SubEmitter",
    "Turbulence",
    "Vortex",
    "Weave",
    "Wrap",
    "cloth",
    "rope",
]
