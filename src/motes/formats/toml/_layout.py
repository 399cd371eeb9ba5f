"""Lays data out as TOML text: a section for each emitter and behaviour, a line for each value.

Over an earlier text, only the statements whose values differ are touched. Comments stay with
their line or section when that is changed, renamed or moved. The only ones that go are those
in an emitter or a behaviour that has been removed.
"""

from __future__ import annotations

import itertools
import json
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from motes.formats.toml._outline import Statement, TomlSection, comments_in, outline

Data = dict[str, Any]

_LINE_WIDTH = 100
_SECTIONS = (("emitter",), ("emitter", "behaviors"), ("filter",))


def text_of(data: Data, earlier: str = "") -> str:
    """`earlier` is the effect file that this replaces, if any."""
    newline = "\r\n" if "\r\n" in earlier else "\n"
    return _edited(earlier.replace("\r\n", "\n"), data).replace("\n", newline)


def _edited(earlier: str, data: Data) -> str:
    with suppress(ValueError, RecursionError):
        if before := tomllib.loads(earlier):
            top, ending = outline(earlier)
            text = _updated(top, before, data).text() + ending
            if tomllib.loads(text) == data:
                return text
    # There was nothing, or it is beyond editing, as with a syntax error. Its comments go last.
    comments = _as_comments(earlier)
    return _updated(TomlSection(), {}, data).text() + (comments and f"\n{comments}")


def _updated(section: TomlSection, before: Data, after: Data) -> TomlSection:
    """A section that holds `before`, changed to hold `after`."""
    statements, children = list(section.statements), list(section.children)
    for key in after | before:
        old, new, path = before.get(key), after.get(key), (*section.path, key)
        if repr(old) == repr(new):
            continue
        inner = [child for child in children if child.path[: len(path)] == path]
        place = children.index(inner[0]) if inner else len(children)
        children = [child for child in children if child.path[: len(path)] != path]
        direct = bool(inner) and all(child.path == path for child in inner)
        if direct and isinstance(old, dict) and isinstance(new, dict):
            children.insert(place, _updated(inner[0], old, new))
        elif direct and _are_tables(old) and (_are_tables(new) or new is None):
            children[place:place] = _updated_list(path, inner, old, new or [])
        else:
            as_sections = path in _SECTIONS and _are_tables(new)
            line = "" if new is None or as_sections else f"{_key(key)} = {_line(new)}"
            orphans = "".join(_as_comments(child.text()) for child in inner)
            statements = _with_line(statements, key, line, orphans)
            if as_sections:
                children += _updated_list(path, [], [], new)
    return replace(section, statements=statements, children=children)


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) is dict for item in value)


def _updated_list(
    path: tuple[str, ...], sections: list[TomlSection], before: Any, after: Any
) -> list[TomlSection]:
    """The sections of a list of tables. Each new table takes over that of its likeliest old one."""
    matches = _matched(before, after)
    blank = TomlSection(path, f"[[{'.'.join(map(_key, path))}]]\n", "\n")
    updated = [
        _updated(sections[matches[index]], before[matches[index]], table)
        if index in matches
        else _updated(blank, {}, table)
        for index, table in enumerate(after)
    ]
    for gone in sorted(set(range(len(sections))) - set(matches.values()), reverse=True):
        later = [new for new, old in matches.items() if old < gone]
        updated.insert(max(later, default=-1) + 1, TomlSection(below=_left_by(sections[gone])))
    return updated


def _left_by(section: TomlSection) -> str:
    """The comments that outlast a section. Those set apart below it may be about the next."""
    if section.path not in _SECTIONS:
        return _as_comments(section.text())
    while section.children:
        section = section.children[-1]
    return section.below


def _matched(before: list[Data], after: list[Data]) -> dict[int, int]:
    """The index in `before` for each in `after` that has one: most alike first, then nearest."""
    # Most have not changed at all, and need not be compared with every other.
    unmatched: dict[str, list[int]] = {}
    for old, earlier in enumerate(before):
        unmatched.setdefault(repr(earlier), []).append(old)
    matches = {}
    for new, table in enumerate(after):
        if equal := unmatched.get(repr(table)):
            matches[new] = equal.pop(0)
    taken, candidates = set(matches.values()), []
    olds = {old: _entries(earlier) for old, earlier in enumerate(before) if old not in taken}
    news = {new: _entries(table) for new, table in enumerate(after) if new not in matches}
    for new, old in itertools.product(news, olds):
        table, earlier = after[new], before[old]
        if earlier.get("type") == table.get("type"):
            named_alike = "name" in table and earlier.get("name") == table["name"]
            likeness = len(olds[old] & news[new]) + (0.5 if named_alike else 0)
            same_keys = len(earlier.keys() & table.keys())
            candidates.append((-likeness, -same_keys, abs(new - old), new, old))
    for *_, new, old in sorted(candidates):
        if new not in matches and old not in taken:
            matches[new] = old
            taken.add(old)
    return matches


def _entries(table: Data) -> set[str]:
    return set(map(repr, table.items()))


def _with_line(statements: list[Statement], key: str, line: str, above: str) -> list[Statement]:
    """With `line`, or nothing if that is empty, in place of all the statements of a key."""
    result = []
    for statement in statements:
        if statement.key != key:
            result.append(statement)
        elif line:
            text, remark = _split_remark(statement.text)
            above = statement.above + _as_comments(text) + above
            result.append(Statement(key, f"{line}{remark}\n", above))
            line = above = ""
        else:
            result.append(statement._replace(text=_as_comments(statement.text)))
    return [*result, Statement(key, line and f"{line}\n", above)]


def _split_remark(text: str) -> tuple[str, str]:
    """A statement, and the comment that ends its last line with the spaces before it."""
    comments = comments_in(text)
    if not comments or comments[-1].end() < len(text) - 1:
        return text, ""
    statement = text[: comments[-1].start()].rstrip()
    return statement, text[len(statement) : -1]


def _as_comments(text: str) -> str:
    """Each line that has a comment, made wholly one, so that it still says what it was about."""
    lines = [text[text.rfind("\n", 0, c.start()) + 1 : c.end()].strip() for c in comments_in(text)]
    printable = [re.sub(r"[\x00-\x08\x0a-\x1f\x7f]", " ", line) for line in lines]
    return "".join(f"{line}\n" if line[0] == "#" else f"# {line}\n" for line in printable)


def _line(value: Any) -> str:
    text = _inline(value)
    if isinstance(value, list) and len(text) > _LINE_WIDTH and type(value[0]) not in (int, float):
        return "[\n" + "".join(f"    {_inline(item)},\n" for item in value) + "]"
    return text


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {_inline(item)}" for key, item in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    # TOML spells numbers, bools and strings as JSON does, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _inline(key)
