"""Reports of particles that enter a shape, which change nothing."""

from __future__ import annotations

from typing import Any

from motes.behaviors._surfaces import Surface, TargetsSurface
from motes.math import maximum, where
from motes.particles import (
    Contact,
    Mote,
    note_contact,
    report_contact,
    state_of,
    touch,
    without_fields,
)
from motes.shapes import (
    NEVER,
    NO_ENTRY,
    Entry,
    Probe,
    entry_of,
    fold_entries,
    leeway,
    negate,
    only_if,
)
from motes.vector import Vec2

_MOST_ENTRIES = 8  # that a kernel reports for a particle in a step; more are listed in Python


def sense_shape(own: Mote, surface: Surface, active: Any) -> None:
    """`own` has the `Sensor`'s fields."""
    p, radius = without_fields(own), surface.material.radius
    start, end = p.previous_position, p.position
    margin = leeway(end * surface.scale + surface.offset) / abs(surface.scale.x)
    wider = surface._replace(material=surface.material._replace(radius=radius + margin))

    def look(zero: int, _: tuple[Entry, Any, Any]) -> tuple[Entry, Any, Any]:
        end = p.position + Vec2(zero, zero)
        hit, rest = surface.sweep(start + surface.moved, end, Vec2()), wider.sweep(end, end, Vec2())
        hit = hit._replace(normal=where(hit.time < NEVER, hit.normal, rest.normal))
        return entry_of(hit, start, end, surface.moved, radius), hit.time < NEVER, rest.time < NEVER

    near = wider.is_near(start, end, Vec2())
    entry, crosses, is_in = only_if(near, look, (NO_ENTRY, False, False))
    contact = _contact(p, entry.point, entry.normal)
    touch(state_of(p), active & (crosses | is_in) & negate(own._was_in), contact)
    own._was_in = is_in


def sense_targets(own: Mote, surface: TargetsSurface, active: Any) -> None:
    p, whole = without_fields(own), surface.whole
    state = state_of(p)
    path = whole.path(p.previous_position + whole.moved, p.position, Vec2())
    probe = Probe(path.start, path.end, path.radius, own._last, own._last_radius, surface.share)
    own._last, own._last_radius = path.end, path.radius

    def insert(entry: Entry, found: tuple[int, tuple[Entry, ...]]) -> tuple[int, tuple[Entry, ...]]:
        count, entries = found[0] + (entry.time < NEVER), []
        for other in found[1]:
            earlier, entry = where(entry.time < other.time, (entry, other), (other, entry))
            entries.append(earlier)
        return count, tuple(entries)

    room = _MOST_ENTRIES if state.reports_contacts else 1
    count, entries = fold_entries(surface.view, probe, insert, (0, (NO_ENTRY,) * room))
    crowded = count > room
    for index, entry in enumerate(entries):
        point, normal = whole.particle_point(entry.point), whole.particle_normal(entry.normal)
        contact, entered = _contact(p, point, normal), active & (count > index)
        if index == 0:
            key = where(crowded, -entry.key, entry.key)
            report_contact(state, entered, contact, key, probe)
            note_contact(state, entered, contact, entry.key)
        else:
            report_contact(state, entered & negate(crowded), contact, entry.key)


def _contact(p: Mote, point: Vec2, normal: Vec2) -> Contact:
    return Contact(point, normal, maximum(-p.velocity.dot(normal), 0.0))
