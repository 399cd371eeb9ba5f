"""A new format is two functions and one row of the table."""

import pytest

import motes
from motes.formats import _files, readable_suffixes
from motes.formats.common._translating import Entries, note_unknown


def sniff(content):
    return content.startswith(b"SPARKS")


def read(content, source):
    entries = Entries(dict(line.split("=") for line in content.decode().splitlines()[1:]))
    emitter = motes.Emitter(burst=entries.number("count", None), image=source.image or "spark")
    note_unknown(source, entries.unread())
    return motes.Effect(emitter)


@pytest.fixture(autouse=True)
def row(monkeypatch):
    importer = _files.Importer((".sparks",), sniff, read)
    monkeypatch.setattr(_files, "IMPORTERS", [*_files.IMPORTERS, importer])


@pytest.mark.parametrize("name", ["a.sparks", "a.txt"])
def test_it_is_found_by_suffix_or_content_and_takes_the_options(tmp_path, name):
    (tmp_path / name).write_text("SPARKS\ncount=7")
    effect = motes.load(tmp_path / name, image="star", flip_y=True)
    assert repr(effect) == "Effect(Emitter(burst=7, image='star'), y_up=True)"


def test_its_errors_and_warnings_name_the_file(tmp_path):
    (tmp_path / "a.sparks").write_text("SPARKS\ncount=7\nglitter=1")
    with pytest.warns(motes.EffectWarning, match=r"a\.sparks: .*glitter"):
        motes.load(tmp_path / "a.sparks")
    (tmp_path / "a.sparks").write_text("SPARKS\ncount=-1")
    with pytest.raises(motes.EffectError, match=r"a\.sparks: burst must be at least 0"):
        motes.load(tmp_path / "a.sparks")


def test_it_is_watched_offered_by_the_editor_and_never_saved_over(tmp_path):
    (path := tmp_path / "a.sparks").write_text("SPARKS\ncount=7")
    watched = motes.watch(world := motes.World(engine="numpy"), path)
    path.write_text("SPARKS\ncount=12")
    assert watched.poll() and len(world) == 12 and ".sparks" in readable_suffixes()
    with pytest.raises(motes.EffectError, match="writes only"):
        motes.save(watched.effect, path)
