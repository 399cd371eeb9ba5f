"""Whatever has been public stays public, and nothing becomes public by accident."""

from surface.record import recorded, surface

import motes


def test_no_public_name_or_argument_has_gone():
    assert sorted(recorded() - surface()) == []


def test_every_public_name_was_recorded_on_purpose():
    assert sorted(surface() - recorded()) == [], "run python tests/surface/record.py"


def test_the_lazy_exports_are_the_listed_ones():
    assert sorted(" ".join(motes._HOMES.values()).split()) == sorted(motes.__all__)
