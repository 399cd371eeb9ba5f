"""Filters: the particles are drawn on a layer of floats, which is reworked and laid on the target.

    scene --> footprint --> layer --> step --> step --> ... --> last step, over the target

A filter is a few *steps*. Each makes an image from earlier ones by a *rule* for one texel, as a
fragment shader does. A rule is written once, over `Lanes`, and runs in three ways: as NumPy, which
is the reference; as machine code, which gives the same bits; and as GLSL.

Work is done only near particles. The *footprint* is the tiles that they touch, and every step knows
its *reach*: how far from those tiles it can be anything but zero. It runs on just that area, and
all images are kept at zero everywhere else.
"""
