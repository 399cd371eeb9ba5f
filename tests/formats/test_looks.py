"""Images, blends and orientation of imported effects, and their conversion."""

import base64
import gzip
import io
import json

import numpy as np
import pytest
from formats.support import SAMPLES, corpus, edited, fingerprint, load_quietly, picture, played
from PIL import Image

import motes
from motes import EffectWarning

NAMES = ("jet.pex", "jet.plist", "jet.p", "jet.json")
PATTERN = np.random.default_rng(1).integers(1, 256, (6, 6, 4), np.uint8)


def frames_of(path, **options):
    return motes.load(path, **options).emitters[0]._kind._sprite.frames


def embedded(format, pack=gzip.compress):
    Image.fromarray(PATTERN).save(file := io.BytesIO(), format)
    return base64.b64encode(pack(file.getvalue())).decode()


def pixi(folder, *behaviors, **settings):
    behaviors = [{"type": kind, "config": config} for kind, config in behaviors]
    file = {"lifetime": {"min": 1, "max": 1}, "behaviors": behaviors} | settings
    (folder / "e.json").write_text(json.dumps(file))
    return folder / "e.json"


@pytest.mark.parametrize("path", [*[SAMPLES / name for name in NAMES], *corpus()])
def test_files_run_draw_and_give_the_same_particles_once_converted(tmp_path, path):
    effect = load_quietly(path)
    motes.save(effect, tmp_path / "e.toml")
    again = motes.load(tmp_path / "e.toml")
    world = motes.World(seed=1, step=0.05, engine="numpy")
    emitters = world.play(effect).emitters
    while not len(world) and world.time < 3:
        world.step()
    world.step(2)
    twin = motes.World(seed=1, step=0.05, engine="numpy")
    copies = twin.play(again).emitters
    twin.step(round(world.time / 0.05))
    assert len(world) and fingerprint(copies) == fingerprint(emitters)
    for original, copy in zip(emitters, copies, strict=True):
        assert np.array_equal(original._kind._sprite.frames, copy._kind._sprite.frames)
        assert original.blend == copy.blend
    busiest = max(emitters, key=len)
    busiest.alpha, busiest.size, busiest.height, busiest.color = 1, 16, 16, "white"
    busiest.clear()
    busiest.emit(1, x=16, y=16, lifetime=1)
    busiest.draw(canvas := motes.Canvas(32, 32, background=(60, 60, 60)))
    assert (canvas.to_array()[..., :3] != 60).any()


@pytest.mark.parametrize("name", NAMES)
def test_a_jet_rises_on_screen_in_either_kind_of_world_unless_flipped(name):
    for y_up in (False, True):
        for flip_y in (None, True):
            world = motes.World(seed=1, y_up=y_up, engine="numpy", step=0.1)
            emitter = world.play(motes.load(SAMPLES / name, flip_y=flip_y)).emitters[0]
            world.step(4)
            assert emitter.particles.y.mean() * (1 if y_up else -1) * (-1 if flip_y else 1) > 5


def test_an_ambiguous_axis_warns_until_it_is_settled(tmp_path, recwarn):
    path = edited(tmp_path, "jet.pex", ("<speed ", '<yCoordFlipped value="1"/><speed '))
    with pytest.warns(EffectWarning, match="flip_y"):
        assert not motes.load(path).y_up
    assert [motes.load(path, flip_y=flip).y_up for flip in (False, True)] == [False, True]
    assert not recwarn.list


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("content", [None, b"\x89PNG\r\n\x1a\nrubbish"])
def test_a_missing_or_damaged_image_is_a_soft_dot(tmp_path, name, content, recwarn):
    path = edited(tmp_path, name)
    (tmp_path / "tile.png").write_bytes(content) if content else (tmp_path / "tile.png").unlink()
    with pytest.warns(
        EffectWarning, match=f"[tT]ile.png' is {'damaged' if content else 'missing'}"
    ):
        assert motes.load(path).emitters[0].image.source == "dot"
    assert np.array_equal(frames_of(path, image=PATTERN)[0], PATTERN) and not recwarn.list


@pytest.mark.parametrize(("format", "pack"), [("TIFF", gzip.compress), ("PNG", bytes)])
def test_pex_prefers_the_embedded_image_and_plist_the_file(tmp_path, format, pack):
    data = embedded(format, pack)
    pex = edited(tmp_path, "jet.pex", ('.png"', f'.png" data="{data}"'))
    key = f"<dict><key>textureImageData</key><string>\n{data}\n</string>"
    plist = edited(tmp_path, "jet.plist", ("<dict>", key), ("tile.png", "C:\\art\\tile.png"))
    assert np.array_equal(frames_of(pex)[0], PATTERN)
    assert frames_of(plist).shape == (1, 8, 8, 4)  # Cocos2d draws the 8x4 image square
    (tmp_path / "tile.png").unlink()
    assert np.array_equal(frames_of(plist)[0], PATTERN)


@pytest.mark.parametrize(
    "pair",
    [
        "770/1",
        "1/771",
        "770/771",
        "1/1",
        "770/772",
        "772/1",
        "771/771",
        "772/774",
        "775/771",
        "1/769",
    ],
)
def test_blend_pairs_give_what_opengl_would(tmp_path, pair):
    first, second = map(int, pair.split("/"))
    Image.new("RGBA", (4, 4), (255, 204, 102, 153)).save(tmp_path / "flat.png")
    (tmp_path / "e.pex").write_text(
        '<particleEmitterConfig><texture name="flat.png"/><maxParticles value="1"/>'
        '<particleLifeSpan value="9"/><startParticleSize value="30"/>'
        '<startColor red="1" green="0.6" blue="1" alpha="0.5"/>'
        f'<blendFuncSource value="{first}"/><blendFuncDestination value="{second}"/>'
        "</particleEmitterConfig>"
    )
    behind, alpha = np.array([0.2, 0.4, 0.6]), 0.6 * 0.5
    color = np.array([1, 0.8, 0.4]) * 0.6 * (1, 0.6, 1) * (0.5 if pair == "1/771" else 1)
    factors = {1: 1, 769: 1 - color, 770: alpha, 771: 1 - alpha, 772: 1, 774: behind}
    factors[775] = 1 - behind
    expected = np.minimum(color * factors[first] + behind * factors[second], 1) * 255
    drawn = picture(motes.load(tmp_path / "e.pex"), background=(51, 102, 153))
    assert drawn[32, 32, :3] == pytest.approx(expected, abs=3)


def test_cocos_can_turn_sprites_to_their_launch(tmp_path):
    path = edited(tmp_path, "jet.plist", ("<dict>", "<dict><key>rotationIsDir</key><true/>"))
    with pytest.warns(EffectWarning, match="mean life"):
        effect = motes.load(path)
    effect.emitters[0].burst = 50
    born = played(effect, 0)[0].particles
    assert born.rotation == pytest.approx(np.degrees(np.atan2(born.vy, born.vx)), abs=0.01)


def test_a_premultiplied_libgdx_image_is_straightened(tmp_path):
    path = edited(tmp_path, "jet.p", ("premultipliedAlpha: false", "premultipliedAlpha: true"))
    with pytest.warns(EffectWarning, match="not premultiplied"):
        motes.load(path)
    Image.new("RGBA", (2, 2), (51, 17, 0, 51)).save(tmp_path / "tile.png")
    assert frames_of(path)[0, 0, 0].tolist() == [255, 85, 0, 51]


def test_old_libgdx_files_and_several_emitters(tmp_path):
    new = edited(tmp_path, "jet.p", ("independent: true", "independent: false")).read_text()
    old = new.replace("X Scale", "Scale").replace("Paths", "Path").replace("Jet", "")
    for part in ("- Y Scale - \nactive: false\n", "independent: false\n", "spriteMode: single\n"):
        old = old.replace(part, "")
    (tmp_path / "jet.p").write_text(new + "\n" + old.replace("premultipliedAlpha: false\n", ""))
    first, second = motes.load(tmp_path / "jet.p").emitters
    assert (first.name, second.name) == ("Jet", "")
    second.name = "Jet"
    assert repr(first) == repr(second)


TRIMMED = np.pad(PATTERN[:4, :2], [(1, 2), (3, 0), (0, 0)])


def test_a_frame_is_cut_from_a_json_sheet(tmp_path):
    clockwise = np.rot90(PATTERN[:4, :2], -1)
    Image.fromarray(np.pad(clockwise, [(2, 0), (1, 0), (0, 0)])).save(tmp_path / "sheet.png")
    frame = {"filename": "a.png", "frame": {"x": 1, "y": 2, "w": 2, "h": 4}, "rotated": True}
    frame |= {"spriteSourceSize": {"x": 3, "y": 1}, "sourceSize": {"w": 5, "h": 7}}
    path = pixi(tmp_path, ("textureSingle", {"texture": "a"}))
    for frames in ([frame], {"a.png": frame}):
        sheet = {"frames": frames, "meta": {"image": "sheet.png", "scale": "0.5"}}
        (tmp_path / "atlas.json").write_text(json.dumps(sheet))
        assert np.array_equal(frames_of(path)[0], TRIMMED)
    assert motes.load(path).emitters[0].size == 10


@pytest.mark.parametrize(
    "region",
    ["xy: 1, 2\nsize: 2, 4\norig: 5, 7\noffset: 3, 2", "bounds:1,2,2,4\noffsets:3,2,5,7"],
)
def test_a_frame_is_cut_from_a_libgdx_atlas(tmp_path, region):
    anticlockwise = np.rot90(PATTERN[:4, :2])
    Image.fromarray(np.pad(anticlockwise, [(2, 0), (1, 0), (0, 0)])).save(tmp_path / "page.png")
    (tmp_path / "all.atlas").write_text(f"\npage.png\nsize: 5,4\nstar\nrotate: true\n{region}\n")
    assert np.array_equal(frames_of(edited(tmp_path, "jet.p", ("Tile", "star")))[0], TRIMMED)


def shown(folder, path, steps):
    """Which of the images r, g and b is on top after each number of steps."""
    for name, color in zip("rgb", ("red", "lime", "blue"), strict=True):
        Image.new("RGB", (8, 8), color).save(folder / f"{name}.png")
    effect = motes.load(path)
    return "".join("rgb"[picture(effect, n)[32, 32, :3].argmax()] for n in steps)


@pytest.mark.parametrize(
    ("anim", "expected"),
    [
        ({"framerate": 10, "loop": True}, "rrgbrr"),
        ({"framerate": 10}, "rrgbbb"),
        ({"framerate": -1}, "rrrrrg"),
    ],
)
def test_pixi_animations(tmp_path, anim, expected):
    anim = anim | {"textures": [{"texture": "r.png", "count": 2}, "g", "b.png"]}
    path = pixi(tmp_path, ("animatedSingle", {"anim": anim}))
    assert shown(tmp_path, path, range(3, 34, 6)) == expected


def test_pixi_textures_in_order(tmp_path):
    path = pixi(tmp_path, ("textureOrdered", {"textures": ["b", "r", "g"]}), frequency=0.1)
    assert shown(tmp_path, path, range(3, 22, 6)) == "brgb"


@pytest.mark.parametrize(
    ("name", "old", "new", "warning"),
    [
        ("jet.pex", "<speed ", '<wobble value="1"/><speed ', "unknown settings.*wobble"),
        ("jet.p", "behind:", "glitter: 1\nbehind:", "unknown settings.*glitter"),
        ("jet.json", '"minMult": 0.5', '"least": 0.5', "unknown settings.*scale.least"),
        ("jet.json", '"type": "alpha"', '"type": "sparkle"', "unknown behavior 'sparkle'"),
        ("jet.json", '"torus"', '"heart"', "unknown spawn shape 'heart'"),
        ("jet.json", "sin(x/20)", "random()", r"random\(\)"),
        ("jet.json", "sin(x/20)", "1/x", "no finite value"),
        ("jet.json", "1.505", "0.01", "nothing is emitted"),
    ],
)
def test_what_is_not_reproduced_gets_a_warning(tmp_path, name, old, new, warning):
    with pytest.warns(EffectWarning, match=warning):
        motes.load(edited(tmp_path, name, (old, new)))


@pytest.mark.parametrize("name", ["jet.p", "jet.json"])
def test_every_engine_gives_the_same_particles(name):
    effect = motes.load(SAMPLES / name)
    effect.emitters[0].capacity = 6
    runs = [fingerprint(played(effect, 12, engine)) for engine in ("native", "numpy", "python")]
    assert runs[0][0] and runs[0] == runs[1] == runs[2]
