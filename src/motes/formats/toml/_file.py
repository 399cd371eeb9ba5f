"""The text of an effect file as data, and the line that a mistake in the data is on."""

from __future__ import annotations

import io
import re
import tomllib
from contextlib import suppress
from typing import Any

from motes.formats.common._errors import MAX_DEPTH, MAX_EMITTERS, TOO_DEEP, EffectError, check_limit
from motes.formats.common._source import SourceFile
from motes.formats.toml._reader import effect_from
from motes.params import Place, PlacedError
from motes.simulation import Effect

# tomllib takes quadratic time and memory over the parts of a dotted key.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"\.(?:{_PART}\.){{{MAX_DEPTH}}}")
_EMITTER = re.compile(r"\n[ \t]*+\[\[[ \t]*+emitter[ \t]*+]]")
_KEY = re.compile(r"""(?<![\w-])[\w-]++(?=["']?[ \t]*=)""")


def sniff(content: bytes) -> bool:
    return re.search(rb"^[ \t]*format[ \t]*=", content, re.MULTILINE) is not None


def read(content: bytes, source: SourceFile) -> Effect:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise EffectError(f"line {line}: this is not UTF-8 text, as TOML must be") from None
    if _LONG_KEY.search(text):
        raise EffectError(TOO_DEEP)
    check_limit(len(_EMITTER.findall(text)), MAX_EMITTERS, "emitters")  # before a long parse
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        raise EffectError(f"not valid TOML: {error}") from None
    try:
        return effect_from(data, source)
    except PlacedError as error:
        line = _line_of(error.place, text)
        raise EffectError(f"line {line}: {error}" if line else str(error)) from None


def _line_of(place: Place, text: str) -> int:
    """The line nearest to a place, or 0. tomllib keeps none, so each key is made to carry its."""
    lines = enumerate(text.split("\n"), 1)
    marked = "\n".join(
        _KEY.sub(rf"\g<0>-at-{n}", line) if "=" in line else line for n, line in lines
    )
    number = 0
    with suppress(ValueError, LookupError, TypeError):
        node: Any = tomllib.loads(marked)
        for step in place:
            if isinstance(step, str) and step not in node:
                step = {key.rpartition("-at-")[0]: key for key in node}[step]
                number = int(step.rpartition("-")[2])
            node = node[step]
            if isinstance(node, dict) and node:
                number = int(next(iter(node)).partition("-at-")[2] or number)
    return number
