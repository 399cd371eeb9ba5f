"""Filters in `motes.export` and on the command line."""

import numpy as np
import pytest
from filters.scenes import PALETTE, colors_in, is_on_grid
from PIL import Image, ImageSequence

import motes
from motes import Bloom, Effect, Emitter, Liquid, Pixelate, Range
from motes.cli._app import execute
from motes.cli._filter_options import parse_filters

ALLOWED = {(*color, 255) for color in PALETTE} | {(0, 0, 0, 0)}


def embers(y_up=False, filters=(), **settings):
    look = {
        "image": "disc",
        "size": 20,
        "color": motes.Choice("orange", "#40a0ff"),
        "speed": Range(10, 60),
    }
    return Effect(Emitter(**look, **settings), y_up=y_up, filters=filters)


def frames_in(path):
    frames = [np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(Image.open(path))]
    return [frame * (frame[..., 3:] > 0) for frame in frames]


@pytest.mark.parametrize(
    ("name", "effect", "options"),
    [
        ("laps.gif", embers(rate=20, lifetime=1), {"loop": True}),
        ("fading.apng", embers(burst=9, lifetime=None, drag=2, y_up=True), {"loop": True}),
        ("sized.webp", embers(burst=9, y_up=True), {"size": (62, 47), "start": 0.2}),
    ],
)
def test_every_frame_of_pixel_art_keeps_to_the_palette_and_the_grid(
    tmp_path, name, effect, options
):
    art, path = Pixelate(3, PALETTE, outline="black"), tmp_path / name
    motes.export(
        effect, path, seconds=0.5, fps=10, background="transparent", filters=art, **options
    )
    for frame in frames_in(path):
        assert len(colors_in(frame)) >= 3 and colors_in(frame) <= ALLOWED and is_on_grid(frame, 3)
        assert not frame[[0, -1]].any() and not frame[:, [0, -1]].any()


@pytest.mark.parametrize("y_up", [False, True])
def test_pixel_art_fills_its_picture_though_a_faint_halo_is_far_larger(tmp_path, y_up):
    ball = Emitter(burst=1, position=(9, 30), image="disc", size=30)
    effect = Effect(ball, Emitter(burst=1, size=200, alpha=0.2), y_up=y_up)
    motes.export(effect, tmp_path / "a.png", size=(48, 48), filters=Pixelate(1))
    rows, columns = np.nonzero(frames_in(tmp_path / "a.png")[0][..., 3])
    assert 0 < rows.min() < 7 and 40 < rows.max() < 47 and 0 < columns.min() < 7


def test_pixel_art_does_not_thin_out_half_way_through_a_loops_fade(tmp_path):
    effect, options = embers(burst=9, lifetime=None, alpha=0.8), {"seconds": 1, "fps": 8}
    motes.export(effect, tmp_path / "a.apng", loop=True, filters=Pixelate(2), **options)
    filled = [(frame[..., 3] > 0).sum() for frame in frames_in(tmp_path / "a.apng")]
    assert min(filled) > 0.7 * max(filled)


def test_an_effects_own_filters_are_used_and_its_glow_is_not_cut_off(tmp_path):
    effect = embers(burst=9, filters=[Bloom()])
    for name, filters in (("own", None), ("none", ())):
        motes.export(effect, tmp_path / f"{name}.json", frames=1, start=0.3, filters=filters)
    (own,), (none,) = (frames_in(tmp_path / f"{name}.png") for name in ("own", "none"))
    assert (own[..., 3] > 0).sum() > 3 * (none[..., 3] > 0).sum()
    assert own[[0, -1], :, 3].max() <= 1 and own[:, [0, -1], 3].max() <= 1


def test_render_takes_filters(tmp_path):
    motes.save(embers(burst=9), tmp_path / "a.toml")
    options = ["--pixelate", "3", "--palette", "ef7d57,#41a6f6", "--background", "transparent"]
    assert (
        execute(["render", str(tmp_path / "a.toml"), "-o", str(tmp_path / "a.png"), *options]) == 0
    )
    (frame,) = frames_in(tmp_path / "a.png")
    assert len(colors_in(frame)) == 3 and colors_in(frame) <= ALLOWED and is_on_grid(frame, 3)


def test_the_options_of_filters():
    assert parse_filters(None, False, None, None) is None
    assert parse_filters(["none"], False, None, None) == []
    texts = ["Liquid color=0,0,255 radius=3", "pixelate dither palette=red,00ff00"]
    wanted = [Liquid("blue", 3), Pixelate(palette=["red", "lime"], dither=True), Bloom()]
    assert repr(parse_filters(texts, True, None, None)) == repr(wanted)
    for text, message in [
        ("blom", "did you mean 'bloom'"),
        ("bloom radios=3", "did you mean 'radius'"),
        ("bloom radius=big", "must be a number"),
    ]:
        with pytest.raises(ValueError, match=message):
            parse_filters([text], False, None, None)
