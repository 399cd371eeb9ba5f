"""Colours written as text are read without Pillow, and as Pillow reads them."""

import pytest
from PIL import ImageColor

from motes.color import as_color

NOTATIONS = [
    *("#f80", "#F808", "#12aB9c", "#12ab9c40", " Tomato ", "RGB(1,2,3)", "rgb( 255 , 0, 17 )"),
    *("rgba(9, 8, 7, 6)", "rgb(100%, 50%, 1%)", "hsl(200.5, 80%, 33.3%)", "hsl(480, 10%, 90%)"),
    *("hsv(10, 20%, 30%)", "hsb(300, 100%, 100%)"),
]


def test_every_name_and_notation():
    for text in [*ImageColor.colormap, *NOTATIONS]:
        assert tuple(as_color(text)) == ImageColor.getcolor(text.strip(), "RGBA"), text


@pytest.mark.parametrize(
    "text", ["#12345", "rgb(1, 2)", "rgb(1%, 2, 3)", "hsl(1, 2, 3)", "", f"rgb({'9' * 400},0,0)"]
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="is not a colour"):
        as_color(text)


@pytest.mark.parametrize("text", ["rgb(256, 0, 0)", "rgb(0%, 101%, 0%)", "hsv(0, 300%, 100%)"])
def test_channels_out_of_range_are_refused(text):
    with pytest.raises(ValueError, match="from 0 to 255"):
        as_color(text)
