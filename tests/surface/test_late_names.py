"""Names that came after a release do not take over a program's own."""

import copy

import pytest

from motes import World


def test_a_subclass_of_world_keeps_its_attributes():
    class Level(World):
        def __init__(self):
            super().__init__(engine="numpy")
            self.grids, self.playbacks = {"walls": 1}, ["intro"]

    twin = copy.deepcopy(Level())
    assert (twin.grids, twin.playbacks) == ({"walls": 1}, ["intro"])


def test_a_plain_world_still_refuses_them():
    with pytest.raises(AttributeError, match="grids cannot be set"):
        World(engine="numpy").grids = ()
