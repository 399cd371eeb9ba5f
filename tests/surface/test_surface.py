"""Whatever has been public stays public, and nothing becomes public by accident."""

import runpy
from pathlib import Path

from surface.record import recorded, surface


def test_no_public_name_or_argument_has_gone():
    assert sorted(recorded() - surface()) == []


def test_every_public_name_was_recorded_on_purpose():
    assert sorted(surface() - recorded()) == [], "run python tests/surface/record.py"


def test_the_stubs_are_current():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "make_stubs.py"))
    for path, text in tool["stubs"]().items():
        assert path.read_text(encoding="utf-8") == text, "run python tools/make_stubs.py"
