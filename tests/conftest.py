import os
from pathlib import Path

import pytest

os.environ.setdefault("MOTES_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "code"))
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(params=["native", "numpy", "python"])
def engine(request):
    """Runs a test once on each engine."""
    return request.param
