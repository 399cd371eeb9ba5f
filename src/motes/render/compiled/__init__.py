"""The rasteriser: small kernels of machine code that draw a whole scene in one call.

    driver --> producer: 256 rows to quads --+--> aligned painter      (one texel to a pixel)
                                             +--> coverage --> sampler (any size or angle)

A chunk of 256 stays in the first-level cache from one kernel to the next, so each particle is read
from memory once. Kernels call each other through cells that start out empty. On meeting an empty
one the driver returns, Python compiles that kernel, and the driver goes on: a game pays only for
the ways of drawing that it uses.

Each thread runs the driver over every particle, and paints only its own band of rows. So no pixel
is shared, the order of particles is kept, and the picture is the same for any number of threads.
"""
