# Written by tools/make_stubs.py: edit what it reads, and run it again.

from motes.render._blending import LIGHTS as LIGHTS
from motes.render._camera import Camera as Camera
from motes.render._canvas import Canvas as Canvas
from motes.render._canvas import pixels_of as pixels_of
from motes.render._passes import Pass as Pass
from motes.render._passes import passes_of as passes_of
from motes.render._passes import view_of as view_of
from motes.render._probe import describe_gl as describe_gl
from motes.render._renderer import Renderer as Renderer
from motes.render._together import filter_together as filter_together
from motes.render.geometry._instances import instances_of as instances_of
from motes.render.geometry._instances import select as select
from motes.render.geometry._quads import Quad as Quad
from motes.render.geometry._shapes import Instance as Instance
from motes.render.hosts import HOSTS as HOSTS
from motes.render.hosts import prepare_for_pygame as prepare_for_pygame

__all__: list[str]
