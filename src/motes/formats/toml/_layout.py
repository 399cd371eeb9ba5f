"""Lays data out as TOML text: a section for each emitter and behaviour, a line for each value."""

from __future__ import annotations

import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

_LINE_WIDTH = 100
_SECTIONS = ("emitter", "behaviors")  # each within the one before


def text_of(data: dict[str, Any], earlier: str = "") -> str:
    """Keeps the comments and order of the `earlier` text, where that can be edited into this."""
    with suppress(ValueError, RecursionError, tomlkit.exceptions.TOMLKitError):
        if tomllib.loads(earlier).get("format") == data["format"]:
            text = tomlkit.dumps(_updated(tomlkit.parse(earlier), data, _SECTIONS))
            if tomllib.loads(text) == data:
                return text
    return tomlkit.dumps(_updated(tomlkit.document(), data, _SECTIONS))


def _updated(table: Any, values: dict[str, Any], sections: tuple[str, ...]) -> Any:
    before = table.unwrap()
    for key in before.keys() - values.keys():
        del table[key]
    for key, value in values.items():
        if key in before and repr(before[key]) == repr(value):
            continue
        if (key,) == sections[:1] and value:
            old = table.get(key)
            table[key] = _sections(
                list(old) if isinstance(old, tomlkit.items.AoT) else [], value, sections[1:]
            )
        else:
            table[key] = tomlkit.value(_line(value))
    return table


def _sections(old: list[Any], items: list[dict[str, Any]], sections: tuple[str, ...]) -> Any:
    def label(table: Any) -> Any:
        return table.get("type", table.get("name"))

    tables: list[Any] = []
    for item in items:
        index = next((i for i, table in enumerate(old) if label(table) == label(item)), None)
        table = tomlkit.table() if index is None else old.pop(index)
        if index is None and tables:
            table.trivia.indent = "\n"
        tables.append(_updated(table, item, sections))
    return tomlkit.items.AoT(tables, parsed=True)


def _line(value: Any) -> str:
    text = _inline(value)
    if isinstance(value, list) and len(text) > _LINE_WIDTH and type(value[0]) not in (int, float):
        return "[\n" + "".join(f"    {_inline(item)},\n" for item in value) + "]"
    return text


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = [f"{tomlkit.key(key).as_string()} = {_inline(item)}" for key, item in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    text: str = tomlkit.item(value).as_string()
    return text
