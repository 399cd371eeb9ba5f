"""What effects, worlds, canvases and curves look like in a notebook."""

from motes._notebook._animations import effect_html, show
from motes._notebook._stills import canvas_png, curve_svg

__all__ = ["canvas_png", "curve_svg", "effect_html", "show"]
