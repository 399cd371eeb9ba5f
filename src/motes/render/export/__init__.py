"""Effects as animations, videos, stills and sprite sheets."""

from motes.render.export._export import export

__all__ = ["export"]
