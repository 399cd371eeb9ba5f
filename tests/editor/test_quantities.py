"""Changing the form of a value, and dragging handles."""

import itertools

import pytest

from motes import (
    Attractor,
    Bounce,
    Circle,
    Curve,
    Effect,
    Emitter,
    Line,
    Polygon,
    Range,
    Rect,
    StandardParticle,
    Vec2,
)
from motes.editor.model._curve_edits import with_stop_moved
from motes.editor.model._handles import overlay_of
from motes.editor.model._quantities import (
    Slot,
    bounds,
    converted,
    form_of,
    forms_for,
    parse_number,
    with_stops,
)
from motes.formats import Recipe
from motes.params import check_value, params_of


@pytest.mark.parametrize("name", ["lifetime", "size", "alpha", "color", "gravity", "angle"])
def test_every_form_turns_into_every_other(name):
    param = params_of(StandardParticle)[name]
    slot = Slot.of(param)
    for forms in itertools.product(forms_for(slot), repeat=3):
        value = param.default
        for form in forms:
            value = check_value(param, converted(value, form, slot))
            assert form_of(value) == form


def test_a_new_form_keeps_what_it_can():
    slot = Slot.of(params_of(StandardParticle)["size"])
    assert converted(8.0, "range", slot) == Range(6, 10)
    assert converted(Range(6.0, 10.0), "constant", slot) == 8
    assert converted(Curve(9.0, 2.0), "range", slot) == Range(2, 9)
    assert converted(Curve(9.0, 2.0), "curves", slot) == Range(Curve(9, 2), Curve(9, 2))


def test_stops_keep_their_times_and_their_number():
    curve = Curve(0.0, 1.0, 0.5, seconds=2)
    assert with_stops(curve, ease="step").times == (0, 0.5, 1)
    assert with_stop_moved(curve, 0, 0.7, 3.0) == (Curve({0.5: 1, 0.7: 3, 1: 0.5}, seconds=2), 1)
    assert with_stop_moved(curve, 0, 1.0, 0.0) == (curve, 0)


def test_bounds_hold_for_arithmetic():
    assert bounds(Range(-2.0, 3.0) * Curve(1.0, -4.0) + 1.0) == (-11, 9)


@pytest.mark.parametrize("text", ["-1.5", " -1,5 ", "\N{MINUS SIGN}1.5 px", "-15e-1"])
def test_numbers_as_people_type_them(text):
    assert parse_number(text, "px") == -1.5


@pytest.mark.parametrize(
    ("text", "cause"), [("1,500", "ambiguous"), ("1+1", "not a number"), ("", "not a")]
)
def test_numbers_that_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_number(text)


def drag(emitter, start, end):
    recipe = Recipe.of(Effect(emitter))
    *_, handle = (h for h in overlay_of(recipe, 0).handles if h.point.distance(start) < 1e-6)
    return handle.dragged(recipe, Vec2(*end)).build().emitters[0]


def test_spawn_shapes_are_dragged_in_the_emitters_frame():
    def emitter(shape):
        return Emitter(position=(100, 0), heading=90, shape=shape)

    assert drag(emitter(Line((0, 5), (20, 0))), (100, 20), (90, 30)).shape.b == (30, 10)
    assert drag(emitter(Circle((9, 0), 0)), (100, 9), (100, 49)).shape.radius == 40
    rect = drag(emitter(Rect(10, 10, 20, 20)), (70, 30), (95, 0)).shape
    assert (rect.x, rect.y, rect.w, rect.h) == (0, 5, 10, 5)
    polygon = drag(emitter(Polygon([(9, 0), (30, 0), (0, 30)])), (100, 30), (100, 50)).shape
    assert list(polygon.points) == [[9, 0], [50, 0], [0, 30]]


@pytest.mark.parametrize(("relative", "shift"), [(False, 0), (True, 100)])
def test_behaviours_are_dragged_in_the_frame_that_they_name(relative, shift):
    behaviors = [Attractor((1, 2), relative=relative), Bounce(Circle((7, 8)), relative=relative)]
    emitter = Emitter(position=(100, 0), behaviors=behaviors)
    assert drag(emitter, (1 + shift, 2), (5 + shift, 6)).behaviors[0].position == (5, 6)
    assert drag(emitter, (7 + shift, 8), (5 + shift, 6)).behaviors[1].shape.center == (5, 6)


def test_a_value_that_varies_is_outlined_but_has_no_handle():
    overlay = overlay_of(Recipe.of(Effect(Emitter(shape=Circle(radius=Range(10, 30))))), 0)
    assert {round(point.length()) for point in overlay.outlines[0]} == {20}
    assert not [handle for handle in overlay.handles if "radius" in handle.label]
