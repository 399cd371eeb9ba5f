"""Saving over a hand-written file."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motes
from motes import Burst, Effect, Emitter, MaxSpeed, Seek
from motes.formats.toml._layout import text_of

FILE = """\
# A torch
format = 1  # the first

# The bright part
[[emitter]]
name = "flame"  # see the design
# Quickly
rate = 90
speed = 4  # a "slow" [one]
drag = 0  # off for now
size = { curve = [
    1,  # small
    9,
] }  # it grows

[emitter.trail]  # short
seconds = 0.1  # very

[[emitter.bursts]]
count = 3  # a few

# Toward the lamp
[[emitter.behaviors]]
type = "Seek"
target = [1, 2]  # the lamp

[[emitter.behaviors]]  # at most
type = "MaxSpeed"

# ---- the dark part ----

# Grey
[[emitter]]
name = 'smoke #1'
rate = 5  # thin
shape.type = "Circle"  # round
shape.radius = 8  # wide
# The end
"""
COMMENTS = [line.rpartition("# ")[2] for line in FILE.splitlines() if "# " in line]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "torch.toml").write_bytes(FILE.encode())
    return tmp_path / "torch.toml"


def saved(effect, path):
    motes.save(effect, path)
    assert repr(motes.load(path)) == repr(effect)
    return path.read_text("utf-8")


def lost(text):
    return [comment for comment in COMMENTS if f"# {comment}" not in text]


def test_renaming_changes_only_the_name(path):
    effect = motes.load(path)
    unchanged = saved(effect, path)
    assert unchanged == FILE.replace("drag = 0", "# drag = 0")
    effect["flame"].name, effect["smoke #1"].name = "core", "soot"
    expected = unchanged.replace('"flame"', '"core"').replace("'smoke #1'", '"soot"')
    assert saved(effect, path) == expected


def test_comments_move_with_their_emitters_and_behaviours(path):
    flame, smoke = motes.load(path).emitters
    flame.name, smoke.name = smoke.name, flame.name
    flame.behaviors.reverse()
    text = saved(Effect(smoke, flame), path)
    assert '# Grey\n[[emitter]]\nname = "flame"\nrate = 5  # thin' in text
    assert '# The bright part\n[[emitter]]\nname = "smoke #1"  # see the design' in text
    assert text.index("# at most") < text.index(
        '# Toward the lamp\n[[emitter.behaviors]]\ntype = "S'
    )
    assert lost(text) == []


@pytest.mark.parametrize(
    "changes",
    [
        {"size": 3, "speed": 0, "rate": 0},
        {"size": None, "trail": None, "bursts": [], "name": ""},
        {"trail": motes.Trail(0.5, 3), "bursts": [Burst(4), Burst(5)], "shape": motes.Circle()},
        {"shape": None, "behaviors": [MaxSpeed(5), Seek((3, 3)), MaxSpeed(9)]},
    ],
)
def test_no_change_of_value_loses_a_comment(path, changes):
    effect = motes.load(path)
    for emitter in effect.emitters:
        for name, value in changes.items():
            setattr(emitter, name, value)
    text = saved(effect, path)
    assert lost(text) == [] and text.endswith("# The end\n") and text.startswith("# A torch\n")


def test_only_a_removed_emitters_own_comments_go(path):
    text = saved(Effect(motes.load(path)["smoke #1"]), path)
    assert text == FILE[: FILE.index("\n# The bright")] + FILE[FILE.index("\n# ---- the dark") :]


def test_a_large_file_keeps_them(path):
    path.write_bytes((FILE + "# A long story\n" * 20_000).encode())
    effect = motes.load(path)
    effect["flame"].rate = 91
    text = saved(effect, path)
    assert lost(text) == [] and text.count("# A long story") == 20_000 and "rate = 91" in text


def test_windows_line_endings_stay(path):
    path.write_bytes(b"\xef\xbb\xbf" + FILE.replace("\n", "\r\n").encode())
    effect = motes.load(path)
    effect["flame"].spin = 3
    assert lost(saved(effect, path)) == []
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


def test_a_file_that_no_longer_parses_still_keeps_them(path):
    effect = motes.load(path)
    path.write_bytes(FILE.replace("rate = 90", "rate = = 90").encode())
    assert lost(saved(effect, path)) == []


def test_inline_lists_become_sections_and_back(path):
    path.write_text("format = 1\nemitter = [  # all\n  { rate = 1 },  # one\n]\n")
    text = saved(Effect(Emitter(rate=2), Emitter(rate=3)), path)
    assert "# all" in text and "# one" in text and text.count("[[emitter]]") == 2
    assert "# one" in saved(Effect(), path)


TEXTS = st.text("ab #[]{}=\"'\\\n\x7f\u00e9", max_size=6)
VALUES = st.recursive(
    TEXTS | st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)
TABLES = st.dictionaries(st.sampled_from(["name", "a", "b c"]), VALUES)
EMITTERS = st.builds(
    lambda own, inner: own | inner,
    TABLES,
    st.just({}) | st.fixed_dictionaries({"behaviors": st.lists(TABLES, min_size=1, max_size=2)}),
)
FILES = st.lists(EMITTERS, max_size=3).map(lambda emitters: {"format": 1, "emitter": emitters})


@given(FILES, FILES)
@settings(max_examples=60, derandomize=True, deadline=None)
def test_any_file_can_be_edited_into_any_other(first, second):
    earlier = "# top\n" + text_of(first).replace("format = 1", "format = 1 # one")
    text = text_of(second, earlier)
    assert tomllib.loads(text) == second and text.startswith("# top\nformat = 1 # one\n")
    assert text_of(first, earlier) == earlier


def test_emitters_that_were_renamed_and_moved_are_told_by_their_keys():
    earlier = '[[emitter]]\nname = "a"\nrate = 1  # slow\n[[emitter]]\nname = "b"  # idle\n'
    text = text_of({"emitter": [{"name": "y"}, {"name": "x", "rate": 2}]}, earlier)
    assert text == '[[emitter]]\nname = "y"  # idle\n[[emitter]]\nname = "x"\nrate = 2  # slow\n'
