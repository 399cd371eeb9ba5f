"""The gallery shows the presets as they are."""

import runpy
from pathlib import Path

import motes

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"


def test_the_page_is_up_to_date():
    page = runpy.run_path(str(ROOT / "tools" / "make_gallery.py"))["page"]()
    written = (ROOT / "docs" / "gallery.md").read_text("utf-8")
    assert written == page, "run: python tools/make_gallery.py"


def test_every_preset_has_a_picture_and_they_stay_small():
    sizes = {file.stem: file.stat().st_size for file in (IMAGES / "gallery").iterdir()}
    assert sizes.keys() == {*motes.presets(), "light"}
    assert sum(sizes.values()) < 5_000_000
    assert (IMAGES / "hero.webp").stat().st_size < 700_000
