# Written by tools/make_stubs.py: edit what it reads, and run it again.

from motes.behaviors._births import Displace as Displace
from motes.behaviors._births import Fan as Fan
from motes.behaviors._births import FramesInTurn as FramesInTurn
from motes.behaviors._collisions import Bounce as Bounce
from motes.behaviors._collisions import Kill as Kill
from motes.behaviors._collisions import Sensor as Sensor
from motes.behaviors._flocking import Flock as Flock
from motes.behaviors._fluid import Fluid as Fluid
from motes.behaviors._forces import Attractor as Attractor
from motes.behaviors._forces import FlowField as FlowField
from motes.behaviors._forces import Orbit as Orbit
from motes.behaviors._forces import RadialForce as RadialForce
from motes.behaviors._forces import Turbulence as Turbulence
from motes.behaviors._forces import Vortex as Vortex
from motes.behaviors._formations import Mosaic as Mosaic
from motes.behaviors._formations import Strand as Strand
from motes.behaviors._gravitation import Gravitation as Gravitation
from motes.behaviors._links import Links as Links
from motes.behaviors._muting import Muted as Muted
from motes.behaviors._nets import cloth as cloth
from motes.behaviors._nets import rope as rope
from motes.behaviors._orientation import AlignToVelocity as AlignToVelocity
from motes.behaviors._orientation import Stretch as Stretch
from motes.behaviors._paths import Drive as Drive
from motes.behaviors._paths import Weave as Weave
from motes.behaviors._piles import Collide as Collide
from motes.behaviors._speed import MaxSpeed as MaxSpeed
from motes.behaviors._speed import Seek as Seek
from motes.behaviors._speed import SpeedOverLife as SpeedOverLife
from motes.behaviors._sub_emitters import SubEmitter as SubEmitter
from motes.behaviors._wrap import Wrap as Wrap

__all__: list[str]
