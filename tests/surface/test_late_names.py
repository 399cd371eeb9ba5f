"""Names that came after a release do not take over a program's own."""

import copy

import pytest

from motes import Canvas, Emitter, World


def test_a_subclass_of_world_keeps_its_attributes():
    class Level(World):
        def __init__(self):
            super().__init__(engine="numpy")
            self.grids, self.playbacks = {"walls": 1}, ["intro"]

    twin = copy.deepcopy(Level())
    assert (twin.grids, twin.playbacks) == ({"walls": 1}, ["intro"])
    assert twin.add(Emitter(name="sparks")) is twin["sparks"]


def test_a_plain_world_still_refuses_them():
    with pytest.raises(AttributeError, match="grids cannot be set"):
        World(engine="numpy").grids = ()


def test_a_canvas_keeps_a_programs_attributes():
    class Photo(Canvas):
        def __init__(self):
            self.exposure = "long"
            super().__init__(2, 2, "red")
            self.buffer, self.hdr = [], "off"

    photo = Photo()
    assert (photo.buffer, photo.hdr, photo.exposure) == ([], "off", "long")
    assert photo.to_array()[0, 0].tolist() == [255, 0, 0, 255] and repr(photo) == "Canvas(2, 2)"
    with pytest.warns(UserWarning, match="hdr=True"):
        Canvas(2, 2).exposure = 2
