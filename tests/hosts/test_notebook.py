"""What notebooks show. The example runs in a real kernel."""

import base64
import io
import re
import sys
import types
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hosts.needs import need
from PIL import Image

import motes
from motes import Canvas, Choice, Curve, Emitter, Gradient, Range, World

EXAMPLE = Path(__file__).parents[2] / "examples" / "notebook.ipynb"


def frames_in(html):
    (encoded,) = re.findall(r'src="data:image/gif;base64,([^"]+)"', html)
    image, frames = Image.open(io.BytesIO(base64.b64decode(encoded))), []
    for number in range(image.n_frames):
        image.seek(number)
        frames.append(np.asarray(image.convert("RGB"), int))
    return np.array(frames)


def test_the_example_in_a_kernel(tmp_path, monkeypatch):
    need("nbclient", "ipykernel")
    import nbclient
    import nbformat

    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbclient.execute(nbformat.read(EXAMPLE, 4), cwd=tmp_path, timeout=300)
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    assert [len(each) for each in outputs] == [1] * 7  # so no warning, and nothing twice
    dust, curve, gradient, plain, swaying, world, canvas = (each[0].data for each in outputs)
    assert frames_in(dust["text/html"]).std(axis=0).max() > 20
    assert "<polygon" in curve["image/svg+xml"] and "rgb(255,215,0)" in gradient["image/svg+xml"]
    first, second = (frames_in(each["text/html"]) for each in (plain, swaying))
    assert first.shape == second.shape == (50, 240, 320, 3) and (first != second).any()
    last = frames_in(world["text/html"])[-1]
    still = np.asarray(Image.open(io.BytesIO(base64.b64decode(canvas["image/png"]))))
    assert tuple(still[0, 0]) == (25, 25, 112, 255)
    assert np.corrcoef(last[..., 0].ravel(), still[..., 0].ravel())[0, 1] > 0.98


@pytest.fixture
def shown(monkeypatch):
    """The frames of each animation that a stand-in for IPython has been given."""
    found = []
    display = types.SimpleNamespace(display=lambda d, raw: found.append(frames_in(d["text/html"])))
    ipython = types.SimpleNamespace(get_ipython=object, display=display)
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    return found


def middle_of_light(frame):
    ys, xs = np.nonzero(frame[..., 0] > 128)
    return pytest.approx((xs.mean() + 0.5, ys.mean() + 0.5), abs=0.6)


@pytest.mark.parametrize(
    ("y_up", "options", "place"),
    [
        (False, {}, (320, 180)),
        (False, {"size": (100, 60)}, (30, 20)),
        (True, {"size": (100, 60), "zoom": 2}, (60, 20)),
        (False, {"size": (100, 60), "center": (20, 20), "fps": 1}, (60, 30)),
    ],
)
def test_a_world_runs_for_so_long_and_is_framed_as_asked(shown, y_up, options, place):
    world, calls = World(y_up=y_up), []
    world.add(Emitter(burst=1, lifetime=None, position=(30, 20), image="disc", size=8))
    world.clock.schedule_once(lambda dt: calls.append(world.time), 0.5)
    motes.show(world, seconds=1, **options)
    assert world.time == pytest.approx(1, abs=0.02) and calls == [0.5]
    assert middle_of_light(shown[0][-1]) == place


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"seconds": 61}, ValueError, "at most 60 seconds"),
        ({"seconds": 0}, ValueError, "more than 0"),
        ({"size": (0, 5)}, ValueError, "size must be"),
        ({"background": "blu"}, ValueError, "did you mean 'blue'"),
        ({"filters": [3]}, TypeError, "filter"),
    ],
)
def test_bad_options_leave_the_world_as_it_was(shown, options, error, message):
    with pytest.raises(error, match=message):
        motes.show(world := World(), **options)
    assert world.time == 0 and not shown


def test_what_cannot_be_shown_is_told_what_to_do(monkeypatch):
    with pytest.raises(TypeError, match=r"motes\.preset\(name\)"):
        motes.show("fire")
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    with pytest.raises(RuntimeError, match=r"needs a notebook.*motes\.export"):
        motes.show(Emitter())


def test_a_canvas_is_a_png_of_its_pixels():
    canvas = Canvas(3, 2, (200, 100, 50, 128))
    assert (np.asarray(Image.open(io.BytesIO(canvas._repr_png_()))) == canvas.to_array()).all()


def outlines(curve):
    polygons = ElementTree.fromstring(curve._repr_svg_()).findall(".//{*}polygon")
    return [
        np.array([p.split(",") for p in each.get("points").split()], float) for each in polygons
    ]


def test_a_curve_is_plotted_from_zero_with_a_band_for_a_range():
    (line,) = outlines(Curve(0, 10, 5))
    assert line[[0, 160, 320]].tolist() == [[0, 110], [160, 0], [320, 55]]
    (band,) = outlines(Curve(Range(5, 10), 0))
    assert band[[0, -1], 1].tolist() == [55, 0]
    assert len(outlines(Curve((0, 1), (2, -3)))) == 2
    assert np.isfinite(outlines(Curve(0))).all()
    assert "2 s, and again" in Curve(0, 1, seconds=2, repeat=True)._repr_svg_()
    assert Curve(Choice(1, 2), 0)._repr_svg_() is None  # so that it is shown as text


def test_a_gradient_that_fades_keeps_its_hue():
    columns = re.findall(
        r'"(rgb\(.*?\))" opacity="(.*?)"', Gradient("red", "transparent")._repr_svg_()
    )
    assert {color for color, _ in columns} == {"rgb(255,0,0)"}
    assert [float(columns[x][1]) for x in (0, 160)] == [1, 0.5]
