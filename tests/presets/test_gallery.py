"""The gallery shows the presets as they are."""

import runpy
import sys
from pathlib import Path

from PIL import Image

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
    assert sum(sizes.values()) < 11_000_000  # with the README's, under 12 MB
    assert (IMAGES / "hero.webp").stat().st_size < 700_000


def test_a_contact_sheet_has_a_row_by_night_and_one_by_day(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "pixel_fire", "--times", "0.5", "1"])
    runpy.run_path(str(ROOT / "tools" / "contact_sheets.py"), run_name="__main__")
    with Image.open(tmp_path / "sheet_01.png") as sheet:
        assert sheet.size == (480, 400)
        for top in (0, 200):
            colors = sheet.crop((240, top, 480, top + 200)).getcolors(50_000)
            assert (250, 122, 10) in [color for _, color in colors]
        assert sum(sheet.getpixel((0, 199))) < 100 < 400 < sum(sheet.getpixel((0, 399)))
