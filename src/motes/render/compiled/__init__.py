"""The rasteriser: small kernels of machine code that draw a whole scene in one call.

    driver --> producer: 256 rows to quads --+--> aligned painters     (one texel to a pixel)
                                             +--> upright painters     (any size)
                                             +--> coverage --> sampler (any angle, and ribbons)

All of them follow the one sampling rule of `geometry`, and differ only in rounding. So the driver
can choose the quickest for each chunk, and nothing pops when it changes its mind.

A chunk of 256 stays in the first-level cache from one kernel to the next, so each particle is read
from memory once. Kernels call each other through cells that start out empty. On meeting an empty
one the driver returns, Python compiles that kernel, and the driver goes on: a game pays only for
the ways of drawing that it uses.

Each thread runs the driver over every particle, and paints only its own band of rows. So no pixel
is shared, the order of particles is kept, and the picture is the same for any number of threads.
"""
