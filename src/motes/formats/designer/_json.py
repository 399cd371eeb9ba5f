"""Particle Designer's keys as one flat JSON object, as Solar2D games ship them."""

from __future__ import annotations

import re

from motes.formats.common._errors import brief
from motes.formats.common._source import SourceFile
from motes.formats.common._translating import Entries, parse_json
from motes.formats.designer._model import translate
from motes.simulation import Effect

# PixiJS files have a maxParticles too, but none of these.
_OWN_KEY = re.compile(rb'"\s*(particleLifespan|startParticleSize|emitterType)\s*"\s*:', re.I)


def sniff(content: bytes) -> bool:
    unwidened = content.replace(b"\0", b"").lstrip(b"\xff\xfe")  # JSON may be UTF-16
    return unwidened.lstrip().startswith(b"{") and _OWN_KEY.search(unwidened) is not None


def read(content: bytes, source: SourceFile) -> Effect:
    values = parse_json(content)
    effect = translate(Entries(values), source, cocos=True)
    blank = [key for key, value in values.items() if value is None and "texture" not in key.lower()]
    if blank:
        source.note(f"settings that are null were taken as absent: {brief(blank)[1:-1]}")
    return effect
