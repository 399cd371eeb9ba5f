"""What can be measured of how the presets look. tools/contact_sheets.py shows the rest."""

import numpy as np
import pytest
from presets.scenes import start

import motes
from motes._presets import GROUPS

SKY = (110, 180, 240)
# In steps of 1/20 s, for those that have faded by 30.
PEAKS = {"muzzle_flash": 2, "hit": 2, "slash": 3, "blood": 3, "pickup": 3, "pixel_explosion": 4}
PEAKS |= dict.fromkeys(["splash", "debris", "shockwave", "explosion", "dust"], 8)
PEAKS |= dict.fromkeys(["heal", "level_up", "teleport"], 9)
CHARGED = {"shockwave", "heal", "level_up", "teleport", "fireworks"}  # the rest answer a blow


def drawn(world, size, background=None, camera=None):
    canvas = motes.Canvas(*size, background)
    world.draw(canvas, camera)
    return canvas.to_array()


@pytest.mark.parametrize("name", motes.presets())
def test_it_shows_on_black_on_white_and_on_a_blue_sky(name):
    """Added light alone would leave white as it is, and pale blue is lost on the sky."""
    world, _ = start(motes.preset(name))
    world.step(PEAKS.get(name, 30))
    camera = motes.Camera((240, 180), 4) if name in GROUPS["Pixel art"] else None
    for background in ((0, 0, 0), (255, 255, 255), SKY):
        picture = drawn(world, (640, 480), background, camera)[..., :3]
        assert np.count_nonzero(abs(picture.astype(int) - background).max(axis=2) > 40) > 500


@pytest.mark.parametrize("name", [*GROUPS["One-shots"], "pixel_explosion"])
def test_a_one_shot_winds_up_peaks_and_dies_away_more_slowly(name):
    world = motes.World(seed=7)
    playback = world.play(motes.preset(name))
    frame, light, wind_up = 0, {}, []
    while not playback.finished:
        picture = drawn(world, (96, 96), "black", motes.Camera((-320, -320), 0.15))
        light[frame] = int(picture[..., :3].sum())
        if frame == len(wind_up) and not len(playback[name]):  # until the main emitter begins
            wind_up.append(light[frame])
        steps = 1 if frame <= len(wind_up) + 8 else frame // 6
        world.step(steps)
        frame += steps
    peak = max(light, key=light.get)
    gone = max(frame for frame in light if light[frame] > light[peak] / 100)
    assert 2 <= len(wind_up) <= (30 if name in CHARGED else 6), "a blow must not feel late"
    assert 0 < max(wind_up) < light[peak] / 2
    assert gone - peak > 2 * (peak - len(wind_up))


@pytest.mark.parametrize("overrides", [{}, {"color": "deepskyblue"}], ids=["plain", "repainted"])
@pytest.mark.parametrize("name", GROUPS["Pixel art"])
def test_pixel_art_has_few_colours_and_no_partial_opacity(name, overrides):
    world, colors = motes.World(seed=3), set()
    world.play(motes.preset(name, **overrides), at=(160.3, 120.7), flip_x=bool(overrides))
    for _ in range(40):
        world.update(1 / 47)  # between steps, where colours that change would be blended
        colors |= set(np.unique(drawn(world, (320, 180)).view("<u4")).tolist())
    assert {color >> 24 for color in colors} == {0, 255}
    assert 3 <= len(colors - {0}) <= 7


@pytest.mark.parametrize("name", GROUPS["Pixel art"])
def test_pixel_art_is_never_scaled_or_turned(name):
    world, playback = start(motes.preset(name))
    world.step(4)
    for emitter in playback.emitters:
        image = getattr(emitter.image, "image", emitter.image)
        assert (emitter.particles.size == image.width).all()
        assert not emitter.particles.rotation.any()


def test_the_galaxy_has_no_dark_disc_about_it():
    world, _ = start(motes.preset("galaxy"))
    world.step()
    picture = drawn(world, (640, 480), SKY)[..., :3].astype(int)
    rows, columns = np.indices(picture.shape[:2])
    rim = abs(np.hypot(columns - 320, rows - 240) - 170) < 10
    assert np.mean(abs(picture[rim] - SKY).max(axis=1) < 16) > 0.4  # between the arms' ends
