"""Effects as animations, videos, stills and sprite sheets."""

from motes._export._export import export

__all__ = ["export"]
