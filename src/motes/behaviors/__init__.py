"""The built-in behaviours, a file per family. Import their names from `motes`."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_births": "Displace Fan FramesInTurn",
        "_collisions": "Bounce Kill Sensor",
        "_flocking": "Flock",
        "_fluid": "Fluid",
        "_forces": "Attractor FlowField Orbit RadialForce Turbulence Vortex",
        "_formations": "Mosaic Strand",
        "_gravitation": "Gravitation",
        "_links": "Links",
        "_muting": "Muted",
        "_nets": "cloth rope",
        "_orientation": "AlignToVelocity Stretch",
        "_paths": "Drive Weave",
        "_piles": "Collide",
        "_speed": "MaxSpeed Seek SpeedOverLife",
        "_sub_emitters": "SubEmitter",
        "_wrap": "Wrap",
    },
)
