"""Drawing. A `Renderer` gives each scene to the painter that its target's host provides."""

from motes.render._blending import LIGHTS
from motes.render._camera import Camera
from motes.render._canvas import Canvas, pixels_of
from motes.render._passes import Pass, passes_of, view_of
from motes.render._probe import describe_gl
from motes.render._renderer import Renderer
from motes.render._together import filter_together
from motes.render.geometry._instances import instances_of, select
from motes.render.geometry._quads import Quad
from motes.render.geometry._shapes import Instance
from motes.render.hosts import HOSTS, prepare_for_pygame

__all__ = [
    "HOSTS",
    "LIGHTS",
    "Camera",
    "Canvas",
    "Instance",
    "Pass",
    "Quad",
    "Renderer",
    "describe_gl",
    "filter_together",
    "instances_of",
    "passes_of",
    "pixels_of",
    "prepare_for_pygame",
    "select",
    "view_of",
]
