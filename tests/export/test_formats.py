import json
import sys
import tracemalloc

import av
import numpy as np
import pytest
from export.reading import RUNWAY, centroid, frames_of, runner
from PIL import Image

import motes
from motes import Curve, Effect, Emitter, Gradient, Range, export


@pytest.mark.parametrize("suffix", ["gif", "apng", "webp"])
@pytest.mark.parametrize("fps", [7, 24, 30, 60, 144])
def test_an_animation_plays_at_the_true_speed(tmp_path, suffix, fps):
    path = tmp_path / f"run.{suffix}"
    export(runner(lifetime=2), path, seconds=1, fps=fps, background="black", **RUNWAY)
    frames, delays = frames_of(path)
    assert sum(delays) == pytest.approx(1000, abs=1)
    assert min(delays) >= {"gif": 20, "webp": 11, "apng": 1}[suffix]  # or browsers slow it down
    for frame, shown_at in zip(frames, np.cumsum([0, *delays]), strict=False):
        assert centroid(frame[..., 0]) == pytest.approx((16 + 0.06 * shown_at, 16), abs=0.45)


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_video_has_the_right_frames_rate_and_colours(tmp_path, suffix):
    path = tmp_path / f"run.{suffix}"
    export(runner(), path, fps=20, background=(20, 100, 30), **RUNWAY)
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 20)
    pixels = frames[10].to_ndarray(format="rgb24").astype(int)
    assert pixels[2, 2] == pytest.approx((20, 100, 30), abs=4)
    assert centroid(pixels[..., 0] > 128) == pytest.approx((46, 16), abs=0.6)


def test_an_odd_video_size_is_rounded_up(tmp_path):
    export(runner(), tmp_path / "odd.mp4", size=(65, 33), fps=5)
    with av.open(str(tmp_path / "odd.mp4")) as container:
        frame = next(container.decode(video=0))
    assert (frame.width, frame.height) == (66, 34)


def test_webm_keeps_transparency(tmp_path):
    export(runner(), tmp_path / "clear.webm", fps=5, background="transparent", **RUNWAY)
    decoder = av.CodecContext.create("libvpx-vp9", "r")  # FFmpeg's own decoder drops alpha
    with av.open(str(tmp_path / "clear.webm")) as container:
        (frame,) = decoder.decode(next(container.demux(video=0)))
    alpha = frame.to_ndarray(format="rgba")[..., 3]
    assert alpha[16, 16] > 245 and alpha[2, 80] < 5


def test_video_without_pyav_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ImportError, match=r"motes\[video\]"):
        export(runner(), tmp_path / "run.mp4")


def test_a_still_shows_the_moment_asked_for(tmp_path):
    export(runner(), tmp_path / "still.png", seconds=0.51, **RUNWAY)
    (frame,), _ = frames_of(tmp_path / "still.png")
    assert centroid(frame[..., 3]) == pytest.approx((16 + 30.6, 16), abs=0.05)
    assert frame[0, 0, 3] == 0


@pytest.mark.parametrize(
    ("name", "options", "third"),
    [
        ("frames/", {}, "frames/0002.png"),
        ("new/f%02d.png", {}, "new/f02.png"),
        ("run.png", {"format": "sequence"}, "run_0002.png"),
    ],
)
def test_a_sequence_is_numbered_from_zero(tmp_path, name, options, third):
    export(runner(), f"{tmp_path}/{name}", fps=4, **RUNWAY, **options)
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 4
    assert centroid(frames_of(tmp_path / third)[0][0, ..., 3]) == pytest.approx((46, 16), abs=0.05)


def test_frames_left_from_a_longer_sequence_are_pointed_out(tmp_path):
    export(runner(), tmp_path / "%d.png", fps=4)
    with pytest.warns(RuntimeWarning, match=r"2\.png and any frames after it"):
        export(runner(), tmp_path / "%d.png", fps=2)


@pytest.mark.parametrize("y_up", [False, True])
def test_a_sheets_atlas_finds_each_frame_and_the_origin(tmp_path, y_up):
    effect = Effect(runner(angle=90), y_up=y_up)
    export(effect, tmp_path / "run.json", fps=7)
    atlas = json.loads((tmp_path / "run.json").read_text())
    sheet = np.array(Image.open(tmp_path / atlas["meta"]["image"]))
    assert atlas["meta"]["size"] == {"w": sheet.shape[1], "h": sheet.shape[0]}
    assert len(atlas["animations"]["run"]) == 7
    for index, name in enumerate(atlas["animations"]["run"]):
        cell = atlas["frames"][name]
        x, y, w, h = (cell["frame"][key] for key in "xywh")
        origin = np.array([cell["pivot"]["x"] * w, cell["pivot"]["y"] * h])
        moved = centroid(sheet[y : y + h, x : x + w, 3]) - origin
        assert moved == pytest.approx((0, (-60 if y_up else 60) * index / 7), abs=0.1)


@pytest.mark.parametrize("blend", ["alpha", "add"])
@pytest.mark.parametrize("suffix", ["png", "apng", "webp", "gif"])
def test_transparent_pictures_have_no_dark_fringe(tmp_path, suffix, blend):
    puff = Emitter(burst=1, size=60, color=(255, 128, 0), blend=blend)
    export(puff, tmp_path / f"puff.{suffix}", seconds=0.1, background="transparent")
    frame = frames_of(tmp_path / f"puff.{suffix}")[0][0]
    alpha = frame[..., 3]
    assert alpha[0, 0] == 0 and alpha.max() > 240
    assert (frame[alpha > 0][:, 0] >= 250).all()
    error = np.abs(frame[alpha > 40][:, :3] - (255, 128, 0))
    assert error.mean() < 0.5
    # A GIF's dither makes some pixels of alpha 3 opaque, and they knew their colour to a sixth.
    assert error.max() <= (43 if suffix == "gif" else 8)
    assert (error.max(axis=1) > 8).mean() < 0.02


def test_a_transparent_gif_leaves_no_smear(tmp_path):
    export(runner(), tmp_path / "run.gif", fps=4, background="transparent", **RUNWAY)
    frames, _ = frames_of(tmp_path / "run.gif")
    assert [round(centroid(frame[..., 3])[0]) for frame in frames] == [16, 31, 46, 61]


def test_a_gif_is_close_to_the_true_colours_and_does_not_flicker(tmp_path):
    effect = Effect(
        Emitter(burst=1, position=(-70, 0), size=120, color="#40c0ff", lifetime=9),
        Emitter(
            burst=60,
            position=(70, 0),
            speed=Range(0, 40),
            size=40,
            color=Gradient("yellow", "red", "purple"),
            alpha=Curve(0.5, 0),
            blend="add",
        ),
    )
    options = {"seconds": 1, "fps": 10, "size": (280, 140), "zoom": 1, "center": (0, 0)}
    for name in ("a.gif", "a.apng"):
        export(effect, tmp_path / name, background=(9, 11, 24), **options)
    gif, true = frames_of(tmp_path / "a.gif")[0], frames_of(tmp_path / "a.apng")[0]
    assert (gif[:, :, :135] == gif[0, :, :135]).all()
    assert (gif[(true == (9, 11, 24, 255)).all(axis=-1)] == (9, 11, 24, 255)).all()
    blurred_error = (gif - true)[..., :3].reshape(10, 35, 4, 70, 4, 3).mean(axis=(2, 4))
    assert np.abs(blurred_error).mean() < 0.5
    assert np.quantile(np.abs(blurred_error), 0.999) < 6


@pytest.mark.parametrize("name", ["a.mp4", "%d.png", "a.apng"])
def test_frames_are_streamed(tmp_path, name):
    def peak(seconds):
        tracemalloc.start()
        export(runner(lifetime=9), tmp_path / name, seconds=seconds, fps=20, size=(200, 200))
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(0.25)
    assert peak(0.25) + 10 * 200 * 200 * 4 > peak(2)


def test_the_same_seed_gives_the_same_file(tmp_path):
    def written(seed):
        export(Emitter(burst=30, speed=Range(0, 80)), tmp_path / "a.gif", seed=seed, fps=5)
        return (tmp_path / "a.gif").read_bytes()

    assert written(1) == written(1) != written(2)


def test_an_export_is_what_a_world_draws(tmp_path):
    effect, world = motes.preset("fireworks"), motes.World(seed=3)
    export(effect, tmp_path / "a.png", seconds=1, seed=3, size=(200, 200), zoom=1, center=(0, 0))
    world.play(effect)
    world.step(60)
    world.draw(canvas := motes.Canvas(200, 200), motes.Camera((-100, -100)))
    assert canvas.to_array().any()
    assert (frames_of(tmp_path / "a.png")[0][0] == canvas.to_array()).all()
