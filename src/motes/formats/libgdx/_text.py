"""The text of a libGDX effect: for each emitter a name, sections of values, and image paths."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass, field

from motes.formats.common._errors import MAX_EMITTERS, MAX_FRAMES, EffectError, brief, check_limit
from motes.formats.common._translating import Entries

_MAX_LINES = 250 * MAX_EMITTERS
_HEADER = re.compile(r"-\s*([A-Za-z][A-Za-z ]{2,20}?)\s*-")
_FIRST_HEADER = re.compile(r"^[ \t]*-[ \t]*Delay[ \t]*-", re.MULTILINE | re.IGNORECASE)
_ALIASES = {"scale": "x scale", "image path": "image paths"}


@dataclass
class EmitterText:
    """One emitter as the file spells it."""

    name: str
    sections: dict[str, Entries] = field(default_factory=dict)
    images: list[str] = field(default_factory=list)

    def __getitem__(self, title: str) -> Entries:
        if title.lower() not in self.sections:
            raise EffectError(f"the emitter {brief(self.name)} has no section - {title} -")
        return self.sections[title.lower()]


def parse(content: bytes) -> list[EmitterText]:
    # Java writes names in the author's own encoding; all that matters here is ASCII.
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()
    check_limit(text.count("\n"), _MAX_LINES, "lines")
    first, *bodies = _FIRST_HEADER.split(text, maxsplit=MAX_EMITTERS + 1)
    if not bodies:
        hint = "; save it as UTF-8" if "\0" in text[:8] else ""
        raise EffectError(f"not a libGDX 2D effect: there is no section - Delay -{hint}")
    check_limit(len(bodies), MAX_EMITTERS, "emitters")
    emitters, line = [], first.count("\n") + 1
    name = first.strip().rpartition("\n")[2]
    for index, body in enumerate(bodies, 1):
        # The line before each Delay is the next emitter's name, which may be blank.
        own, _, following = body[:-1].rpartition("\n") if index < len(bodies) else (body, "", "")
        emitters.append(_emitter(name.strip(), own, line, index == len(bodies)))
        name, line = following, line + body.count("\n")
    return emitters


def _emitter(name: str, body: str, first_line: int, is_last: bool) -> EmitterText:
    emitter, title = EmitterText(name), "Delay"
    sections: dict[str, dict[str, str]] = {title: {}}
    lines = enumerate(map(str.strip, io.StringIO(body)), first_line)
    for number, line in lines:
        if header := _HEADER.fullmatch(line):
            title = header[1]
            if _ALIASES.get(title.lower(), title.lower()) == "image paths":
                break
            sections[title] = {}
        elif line:
            key, colon, value = line.partition(":")
            if not colon:
                raise EffectError(f"line {number}: expected `key: value`, not {brief(line)}")
            sections[title][key] = value
    else:
        raise EffectError(f"the emitter {brief(name)} is cut short: it ends in - {title} -")
    ended, header_line = False, number
    for number, line in lines:
        if line and ended:
            raise EffectError(f"line {number}: {brief(line)} is not followed by - Delay -")
        check_limit(len(emitter.images), MAX_FRAMES, "frames")
        if line:
            emitter.images.append(line)
        ended = bool(emitter.images) and not line
    if number == header_line and is_last:
        raise EffectError(f"the emitter {brief(name)} is cut short: it ends before its image")
    for title, values in sections.items():
        entries = Entries(values, f"{brief(name)}, {title}: ")
        emitter.sections[_ALIASES.get(title.lower(), title.lower())] = entries
    return emitter
