"""Choosing the part of an effect, the number of frames and the columns of a sheet."""

import json

import pytest
from export.reading import centroid, frames_of, runner

from motes import export


def atlas(tmp_path, effect, **options):
    export(effect, tmp_path / "a.json", **options)
    return json.loads((tmp_path / "a.json").read_text())


@pytest.mark.parametrize(
    ("options", "size", "zoom"),
    [({}, (50, 21), 1), ({"zoom": 2}, (100, 42), 2), ({"size": (150, 63)}, (150, 63), 3)],
)
def test_a_crop_is_what_the_picture_shows(tmp_path, options, size, zoom):
    export(runner(), tmp_path / "a.apng", fps=2, crop=(10, -8, 50, 21), **options)
    halfway = frames_of(tmp_path / "a.apng")[0][1, ..., 3]
    assert halfway.shape == size[::-1]
    assert centroid(halfway) == pytest.approx((20 * zoom, 8 * zoom), abs=0.05)


@pytest.mark.parametrize(
    ("effect", "options", "rate"),
    [
        ({"lifetime": 0.5}, {}, 16),
        ({"lifetime": 0.5}, {"start": 0.25}, 32),
        ({}, {"seconds": 0.3}, 8 / 0.3),
        ({}, {"fps": 12}, 12),
        ({"rate": 5}, {}, 4),
    ],
)
def test_frames_are_spread_over_the_length(tmp_path, effect, options, rate):
    found = atlas(tmp_path, runner(**effect), frames=8, **options)
    assert len(found["frames"]) == 8 and found["meta"]["frameRate"] == pytest.approx(rate)


def test_columns(tmp_path):
    found = atlas(tmp_path, runner(), frames=8, columns=3, size=(10, 10))
    assert found["meta"]["size"] == {"w": 34, "h": 34}
    assert found["frames"]["a_0004.png"]["frame"] == {"x": 12, "y": 12, "w": 10, "h": 10}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.json", {"frames": 8, "fps": 8, "seconds": 1}, "two of frames"),
        ("a.json", {"frames": 0}, "frames must be at least 1"),
        ("a.json", {"frames": 2.5}, "whole number"),
        ("a.json", {"frames": 20_000}, "limit for sheet"),
        ("a.gif", {"frames": 80, "seconds": 1}, "80 fps"),
        ("a.gif", {"columns": 2}, "for a sprite sheet"),
        ("a.json", {"columns": 90, "frames": 90, "size": (200, 9)}, "do not fit"),
        ("a.json", {"crop": (0, 0, 0, 9)}, "above 0"),
        ("a.json", {"crop": (0, 0, 9)}, "x, y, width, height"),
        ("a.json", {"crop": (0, 0, 9, 9), "center": (0, 0)}, "not both"),
    ],
)
def test_what_is_refused(tmp_path, name, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        export(runner(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
