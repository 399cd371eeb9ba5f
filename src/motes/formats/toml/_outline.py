"""A TOML text cut into sections and entries, each with the comments that belong to it.

`tomllib` has already accepted the text, so this only needs to find where each statement ends.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_STRING = r"""
    "{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{3,5}
  | '{3} .*? '{3,5}
  | " (?: [^"\\\n]++ | \\. )*+ "
  | ' [^'\n]*+ '
"""
_TOKEN = re.compile(rf"{_STRING} | \#[^\n]* | [^]\[{{}}\n\#\"']+ | .", re.VERBOSE | re.DOTALL)
_KEY = re.compile(rf"[ \t]* (?: {_STRING} | [\w-]+ )", re.VERBOSE | re.DOTALL)


class Statement(NamedTuple):
    """A `key = value`, on one line or several, and the comments and blank lines above it."""

    key: str  # the first part, if it is dotted
    text: str
    above: str = ""


@dataclass
class TomlSection:
    """A header such as `[[emitter]]`, and all that is under it. The file's top has no header."""

    path: tuple[str, ...] = ()
    header: str = ""
    above: str = ""
    statements: list[Statement] = field(default_factory=list)
    below: str = ""  # comments after the last statement, set apart from any next header
    children: list[TomlSection] = field(default_factory=list)

    def text(self) -> str:
        own = "".join(statement.above + statement.text for statement in self.statements)
        inner = "".join(child.text() for child in self.children)
        return self.above + self.header + own + self.below + inner


def outline(text: str) -> tuple[TomlSection, str]:
    """The top section, and the comments and blank lines that end the text."""
    top = TomlSection()
    open_sections, waiting = [top], list[str]()
    for piece in _pieces(text if text.endswith("\n") else text + "\n"):
        start = piece.lstrip()[:1]
        if start in ("", "#"):
            waiting.append(piece)
            continue
        if start == "[":
            # The header takes the paragraph that touches it.
            gap = max((index for index, line in enumerate(waiting) if line.isspace()), default=0)
            open_sections[-1].below = "".join(waiting[:gap])
            section = TomlSection(_path_of(tomllib.loads(piece)), piece, "".join(waiting[gap:]))
            while not _is_within(section.path, open_sections[-1].path):
                open_sections.pop()
            open_sections[-1].children.append(section)
            open_sections.append(section)
        else:
            open_sections[-1].statements.append(Statement(_key_of(piece), piece, "".join(waiting)))
        waiting = []
    return top, "".join(waiting)


def comments_in(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if token[0][0] == "#"] if "#" in text else []


def _pieces(text: str) -> Iterator[str]:
    """Its lines, with those of one value kept together."""
    start = depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        elif token[0] == "\n" and not depth:
            yield text[start : token.end()]
            start = token.end()


def _key_of(statement: str) -> str:
    spelling = _KEY.match(statement)
    assert spelling is not None
    return next(iter(tomllib.loads(f"{spelling[0]} = 0")))


def _path_of(data: Any) -> tuple[str, ...]:
    """The keys of a header, from the empty tables that it makes alone."""
    if not isinstance(data, dict) or not data:
        return ()
    ((key, inner),) = data.items()
    return key, *_path_of(inner)


def _is_within(path: tuple[str, ...], outer: tuple[str, ...]) -> bool:
    return len(path) > len(outer) and path[: len(outer)] == outer
