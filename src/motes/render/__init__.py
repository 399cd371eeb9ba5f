"""Drawing. A `Renderer` gives each scene to the painter that its target's host provides."""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_blending": "LIGHTS",
        "_camera": "Camera",
        "_canvas": "Canvas pixels_of",
        "_passes": "Pass passes_of view_of",
        "_probe": "describe_gl",
        "_renderer": "Renderer",
        "_together": "filter_together",
        "geometry._instances": "instances_of select",
        "geometry._quads": "Quad",
        "geometry._shapes": "Instance",
        "hosts": "HOSTS prepare_for_pygame",
    },
)
