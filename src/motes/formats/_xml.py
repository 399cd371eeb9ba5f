"""Reads the two files of Particle Designer, pex and plist, into the same flat settings."""

from __future__ import annotations

import base64
import plistlib
import re
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from motes.formats._designer import translate
from motes.formats._errors import MAX_DEPTH, EffectError, brief
from motes.formats._source import Source
from motes.formats._translating import Entries
from motes.simulation import Effect

_MAX_ELEMENTS = 10_000
_TEXTURE = {"texturename": "textureFileName", "texturedata": "textureImageData"}


def read_xml(content: bytes, source: Source, flip_y: bool | None) -> Effect:
    if content.startswith(b"bplist"):  # which Xcode makes of every plist that it bundles
        return translate(_binary_plist(content), source, cocos=True)
    root = _parse(content.lstrip(b" \t\r\n"))
    if _tag(root) == "particleemitterconfig":
        return translate(_pex(root), source, cocos=False, settled=flip_y is not None)
    if _tag(root) == "plist" and len(root) == 1 and _tag(root[0]) == "dict":
        return translate(_plist(root[0]), source, cocos=True)
    raise EffectError(
        f"not a particle effect: the root is {brief(root.tag)}, where <particleEmitterConfig> "
        "or a <plist> with one <dict> was expected"
    )


class _Builder(TreeBuilder):
    """Refuses a document as soon as it is too deep or too long to be an effect."""

    depth = count = 0
    root: Element | None = None

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth, self.count = self.depth + 1, self.count + 1
        if self.depth > MAX_DEPTH:
            raise EffectError(f"the nesting is deeper than the limit of {MAX_DEPTH}")
        if self.count > _MAX_ELEMENTS:
            raise EffectError(f"there are more elements than the limit of {_MAX_ELEMENTS:,}")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self.depth -= 1
        if self.depth == 0:
            self.root = element
        return element


def _parse(content: bytes) -> Element:
    if content.count(b"=") > 10 * _MAX_ELEMENTS:  # one element's are all parsed before it is seen
        raise EffectError(f"there are more attributes than the limit of {10 * _MAX_ELEMENTS:,}")
    builder = _Builder()
    parser = DefusedXMLParser(target=builder)
    try:
        parser.feed(content)
        parser.close()
    except DefusedXmlException:
        raise EffectError("the file declares XML entities, which are never expanded") from None
    except (ParseError, LookupError) as error:
        # Some editors leave a few stray characters after the root, and the engines never look.
        if builder.root is None or len(re.findall(rb"<(plist|particleEmitterConfig)", content)) > 1:
            raise EffectError(f"not valid XML: {error}") from None
    assert builder.root is not None
    return builder.root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _pex(root: Element) -> Entries:
    """An element and an attribute together make the name that a plist would use."""
    values: dict[str, str] = {}
    for element in root:
        name = element.tag.rpartition("}")[2]
        for attribute, value in (element.attrib or {"value": element.text or ""}).items():
            key = name + ("" if attribute.lower() == "value" else attribute.title())
            values[_TEXTURE.get(key.lower(), key)] = value
    return Entries(values)


def _plist(dictionary: Element) -> Entries:
    """Not plistlib's reader, which refuses the fractions that editors put in <integer>."""
    keys, items = dictionary[::2], dictionary[1::2]
    values = {}
    for index, key in enumerate(keys):
        if _tag(key) != "key" or index == len(items) or _tag(items[index]) == "key":
            raise EffectError(f"keys and values do not alternate near {brief(key.text or key.tag)}")
        item = items[index]
        values[key.text] = _tag(item) if _tag(item) in ("true", "false") else item.text or ""
    return Entries(values)


def _binary_plist(content: bytes) -> Entries:
    try:
        values: Any = plistlib.loads(content)
        return Entries(
            {
                key: base64.b64encode(value).decode() if isinstance(value, bytes) else value
                for key, value in values.items()
                if not isinstance(value, list | dict)
            }
        )
    except (ValueError, AttributeError, TypeError, MemoryError):
        raise EffectError("the binary property list is damaged, or is not an effect") from None
