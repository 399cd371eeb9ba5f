"""Contacts and deaths, as kernels report them.

A report is a row of words: those named in `REPORT`, then the particle's public fields, and for a
`Sensor` its `Probe`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from motes.compiler import convert, map_leaves
from motes.math import where
from motes.particles._columns import CHANNELS, CONTACT_STATE, Columns, Scope
from motes.particles._events import CONTACT, DEATH
from motes.particles._state import ParticleState, pack_color
from motes.vector import Vec2

if TYPE_CHECKING:
    from motes.shapes import Probe

_STORED = ("x", "y", "vx", "vy", "lifetime", "size", "rotation", "alpha")
_NAMES = ("id", "point_x", "point_y", "normal_x", "normal_y", "speed", "target", "age", "color")
REPORT = {name: word for word, name in enumerate((*_NAMES, *_STORED))}
"""Where each value lies. `target` is a thing's key, 0 for none, or negative for a crowd: so many
things were entered at once that the kernel has left them to be listed from the probe."""


class Contact(NamedTuple):
    """Where a particle met a surface."""

    point: Vec2
    normal: Vec2  # of length 1, toward the side that the particle came from
    speed: float  # along the normal, before the contact


def reported_fields(columns: Columns) -> Scope:
    return {name: field for name, field in columns.public.items() if not name.startswith("_")}


def touch(state: ParticleState, when: Any, contact: Contact, target: int = 0) -> None:
    report_contact(state, when, contact, target)
    note_contact(state, when, contact, target)


def strike(
    state: ParticleState, when: Any, contact: Contact, target: int = 0, is_fatal: Any = False
) -> None:
    """`touch`, unless an earlier sub-step had a contact from the same of eight directions.

    A particle that is pressed on a surface meets it in every sub-step, which is one contact.
    """
    if state.struck_earlier is not None:
        x, y = contact.normal.rotate(22.5)  # so that floors and walls lie mid-way in their eighths
        bit = 1 << (where(x < 0, 1, 0) + where(y < 0, 2, 0) + where(abs(x) < abs(y), 4, 0))
        when = convert(when, "bool") & ((state.struck_earlier & bit == 0) | is_fatal)
        state.set(struck=state.values["struck"] | where(when, bit, 0))
    touch(state, when, contact, target)


def note_contact(state: ParticleState, when: Any, contact: Contact, target: int) -> None:
    """Keep it for `p.contact`, if it is the first of the step."""
    values = state.values
    first = convert(when, "bool") & ~values["touched"]
    numbers = (*contact.point, *contact.normal, contact.speed, target)
    for name, number in zip((*CONTACT_STATE, "target"), numbers, strict=True):
        state.set(**{name: where(first, number, values[name])})
    state.set(touched=values["touched"] | first)


def report_contact(
    state: ParticleState, when: Any, contact: Contact, target: int, probe: Probe | None = None
) -> None:
    if state.reports_contacts:
        extra: list[Any] = []
        map_leaves(lambda number: extra.append(convert(number, "float")), probe or ())
        state.visit.output(when, CONTACT, *_words(state, contact, target), *extra)


def report_death(state: ParticleState, when: Any) -> None:
    place = Contact(state.vector("x", "y"), state.vector("normal_x", "normal_y"), state.speed)
    state.visit.output(when, DEATH, *_words(state, place, state.values["target"]))


def color_word(state: ParticleState) -> Any:
    """Reading the channels of a colour that steps leave alone would make them worth storing."""
    untouched = all(state.values[name] is state.loaded.get(name) for name in CHANNELS)
    return state.visit.load("color", "int") if untouched else pack_color(state.color)


def _words(state: ParticleState, contact: Contact, target: int) -> list[Any]:
    values, color = state.values, color_word(state)
    fields = [name for field in reported_fields(state.columns).values() for name in field.columns]
    words = [state.id, *contact.point, *contact.normal, convert(contact.speed, "float"), target]
    return [*words, state.age, color, *(values[name] for name in (*_STORED, *fields))]
