"""Damaged, hostile and oversized files, and files as other systems save them."""

import base64
import gzip
import json
import plistlib
import struct
import zlib

import numpy as np
import pytest
from formats.support import FROZEN, SAMPLES, edited

import motes
from motes import EffectError

NAMES = ("jet.pex", "jet.plist", "jet.p", "jet.json")


def refused(path, cause):
    with pytest.raises(EffectError, match=cause) as caught:
        motes.load(path)
    assert str(caught.value).startswith(str(path)) and "\n" not in str(caught.value)


def test_a_missing_file_is_both_kinds_of_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        motes.load(tmp_path / "gone.pex")
    refused(tmp_path / "gone.pex", "no such file")
    refused(tmp_path, "cannot be read")


@pytest.mark.parametrize("name", NAMES)
def test_a_truncated_file_is_refused(tmp_path, name):
    content = (SAMPLES / name).read_bytes().strip()
    whole = content.index(b"C:") if name == "jet.p" else len(content)
    for length in (*range(0, whole, 61), whole - 1):
        (tmp_path / name).write_bytes(content[:length])
        refused(tmp_path / name, "empty|not |cut short")


@pytest.mark.parametrize("name", [*NAMES, "e.toml", "e.txt"])
@pytest.mark.parametrize(
    "content", [b" \n", b"\x89PNG\r\n\x1a\n\0", b"<html/>", b"[1]", b"{}", b"bplist00x", b"hello"]
)
def test_a_file_of_another_sort_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    refused(tmp_path / name, "empty|not |damaged|format = 1")


@pytest.mark.parametrize("name", NAMES)
def test_line_endings_marks_and_file_names_change_nothing(tmp_path, name):
    clean = repr(motes.load(path := edited(tmp_path, name)))
    content = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + b"\r\n")
    assert repr(motes.load(path)) == clean
    assert repr(motes.load(path.rename(tmp_path / "jet.TXT"))) == clean


def test_plists_as_editors_and_xcode_write_them(tmp_path):
    clean = repr(motes.load(path := edited(tmp_path, "jet.plist")))
    path.write_bytes(plistlib.dumps(plistlib.loads(path.read_bytes()), fmt=plistlib.FMT_BINARY))
    assert repr(motes.load(path)) == clean
    odd = edited(tmp_path, "jet.plist", ("real>", "integer>"), ("</plist>", "</plist>>"))
    assert repr(motes.load(odd)) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("jet.pex", "120.5", "120,5", "speed must be a number, not '120,5'.*decimal point"),
        ("jet.pex", "120.5", "NaN", "speed must be a finite number"),
        ("jet.pex", '"770"', '"12"', "not an OpenGL blend factor"),
        ("jet.pex", 'value="400"', 'value="3e6"', "limit of 2,000,000 particles"),
        ("jet.plist", "<key>speed</key>", "", "do not alternate"),
        ("jet.p", "max: 500", "max: 2000001", "limit of 2,000,000 particles"),
        ("jet.p", "colorsCount: 6", "colorsCount: 9", "Tint: colors6 is missing"),
        ("jet.p", "colorsCount: 6", "colorsCount: 1e12", "from 1 to 16,384"),
        ("jet.p", "shape: ellipse", "shape ellipse", "line 54: expected `key: value`"),
        ("jet.json", '"maxParticles": 300', '"maxParticles": 1e9', "limit of 2,000,000"),
        ("jet.json", "ffcc33", "gold", r"list\[1\].value must be six hex digits"),
        ("jet.json", "sin(x/20)*8", "x" + "+x" * 100, "nesting"),
        ("jet.json", "sin(x/20)*8", "x" * 1001, "1,000 characters"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, old, new, cause):
    refused(edited(tmp_path, name, (old, new)), cause)


@pytest.mark.parametrize(
    "expression",
    [
        "open('MARK', 'w')",
        "x.__class__",
        "exit()",
        "(lambda: 1)()",
        "sin(x, x)",
        "sin",
        "",
        "x if x else 1",
    ],
)
def test_a_path_is_arithmetic_or_nothing(tmp_path, expression):
    mark = tmp_path / "mark"
    path = edited(
        tmp_path, "jet.json", ("sin(x/20)*8", expression.replace("MARK", mark.as_posix()))
    )
    refused(path, "not arithmetic")
    assert not mark.exists()


@pytest.mark.parametrize("name", ["jet.pex", "jet.plist"])
@pytest.mark.parametrize("entity", ['"aaaaaaaaaa"><!ENTITY b "&a;&a;&a;"', 'SYSTEM "tile.png"'])
def test_entities_are_never_expanded_or_fetched(tmp_path, name, entity):
    (tmp_path / name).write_text(f"<!DOCTYPE plist [<!ENTITY a {entity}>]><plist>&a;</plist>")
    refused(tmp_path / name, "entities")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("e.toml", "a = " + "[" * 100_000),
        ("e.toml", "a." * 100_000 + "a = 1"),
        ("e.toml", "format = 1\n[[emitter]]\nsize = " + "{ clamp = " * 70 + "1" + "}" * 70),
        ("e.json", "[" * 100_000),
        ("e.json", "[" + "0," * 500_001),
        ("e.pex", "<a>" * 100_000),
        ("e.pex", "<a>" + "<b/>" * 100_000),
        ("e.toml", "format = 1\n" + "[[emitter]]\n" * 1001),
        ("e.p", "name\n- Delay -" + "\n" * 250_001),
        ("e.pex", "<a " + 'b="" ' * 100_001),
        ("e.p", "name\n- Delay -\n" * 1001),
    ],
    ids=range(11),
)
def test_depth_and_number_are_limited(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    refused(tmp_path / name, "than the limit of")


def test_the_size_of_a_file_is_limited(tmp_path):
    with (tmp_path / "e.json").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    refused(tmp_path / "e.json", "limit of 32 MB")


def png_claiming(side):
    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0)
    start = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
    return start + b"\0\0\0\0IDAT"


@pytest.mark.parametrize("side", [8193, 100_000])
def test_the_size_of_an_image_is_limited(tmp_path, side):
    data = base64.b64encode(gzip.compress(png_claiming(side))).decode()
    refused(edited(tmp_path, "jet.pex", ('.png"', f'.png" data="{data}"')), "8192x8192")
    path = edited(tmp_path, "jet.p")
    (tmp_path / "tile.png").write_bytes(png_claiming(side))
    refused(path, "8192x8192")


def test_an_embedded_image_cannot_unpack_without_end(tmp_path):
    packer = zlib.compressobj()
    first, more = (packer.compress(bytes(2**22)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    data = base64.b64encode(first + more * 1000).decode()
    refused(edited(tmp_path, "jet.pex", ('.png"', f'.png" data="{data}"')), "8192x8192")


def test_the_number_of_frames_is_limited(tmp_path):
    anim = {"textures": [{"texture": "a", "count": 1e9}]}
    behaviors = [{"type": "animatedSingle", "config": {"anim": anim}}]
    file = {"lifetime": {"min": 1, "max": 1}, "behaviors": behaviors}
    (tmp_path / "e.json").write_text(json.dumps(file))
    refused(tmp_path / "e.json", "more frames than the limit")


def test_a_table_is_never_unpickled(tmp_path):
    np.save(tmp_path / "wind.npy", np.array([{}]), allow_pickle=True)
    (tmp_path / "e.toml").write_text((FROZEN / "behaviors.toml").read_text())
    refused(tmp_path / "e.toml", "not a NumPy .npy file")


def designer_json(folder, spell=lambda value: value):
    """The keys of the sample plist, as JSON text, and what the plist loads as."""
    path = edited(folder, "jet.plist")
    values = {key: spell(value) for key, value in plistlib.loads(path.read_bytes()).items()}
    return json.dumps(values, indent=2), repr(motes.load(path))


@pytest.mark.parametrize("name", ["jet.json", "jet.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("spell", [lambda value: value, str, lambda value: f" {value} "])
def test_designer_json_loads_as_the_same_plist_does(tmp_path, name, encoding, spell):
    text, expected = designer_json(tmp_path, spell)
    (tmp_path / name).write_text(text + "\n\n", encoding, newline="\r\n")
    assert repr(motes.load(tmp_path / name)) == expected


def test_a_bad_setting_in_designer_json_is_named(tmp_path):
    values = json.loads(designer_json(tmp_path)[0])
    for change, cause in [
        ({"speed": "1,5"}, "speed must be a number"),
        ({"maxParticles": None}, "no maxParticles"),
    ]:
        (tmp_path / "e.json").write_text(json.dumps(values | change))
        refused(tmp_path / "e.json", cause)
    (tmp_path / "e.json").write_text(json.dumps(values | {"angle": None}))
    with pytest.warns(motes.EffectWarning, match="null.*'angle'"):
        motes.load(tmp_path / "e.json")
