"""Reads the two files of Particle Designer, pex and plist, into the same flat settings."""

from __future__ import annotations

import base64
import plistlib
import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from motes._optional import needed_for
from motes.formats.common._errors import EffectError, brief, check_depth, check_limit
from motes.formats.common._source import SourceFile
from motes.formats.common._translating import Entries
from motes.formats.designer._model import translate
from motes.simulation import Effect

_MAX_ELEMENTS = 10_000
_TEXTURE = {"texturename": "textureFileName", "texturedata": "textureImageData"}


def sniff(content: bytes) -> bool:
    return content.startswith((b"<", b"bplist"))


def read(content: bytes, source: SourceFile) -> Effect:
    if content.startswith(b"bplist"):  # which Xcode makes of every plist that it bundles
        return translate(_binary_plist(content), source, cocos=True)
    root = _parse(content.lstrip(b" \t\r\n"))
    if _tag(root) == "particleemitterconfig":
        return translate(_pex(root), source, cocos=False)
    if _tag(root) == "plist" and len(root) == 1 and _tag(root[0]) == "dict":
        return translate(_plist(root[0]), source, cocos=True)
    raise EffectError(
        f"not a particle effect: the root is {brief(root.tag)}, where <particleEmitterConfig> "
        "or a <plist> with one <dict> was expected"
    )


class _LimitedTreeBuilder(TreeBuilder):
    """A tree builder that refuses a document as soon as it is too deep or long to be an effect."""

    depth = count = 0
    root: Element | None = None

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth, self.count = self.depth + 1, self.count + 1
        check_depth(self.depth)
        check_limit(self.count, _MAX_ELEMENTS, "elements")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self.depth -= 1
        if self.depth == 0:
            self.root = element
        return element


def _parse(content: bytes) -> Element:
    with needed_for("Reading a .pex or .plist file"):
        from defusedxml import DefusedXmlException
        from defusedxml.ElementTree import DefusedXMLParser

    # One element's attributes are all parsed before it is seen.
    check_limit(content.count(b"="), 10 * _MAX_ELEMENTS, "attributes")
    builder = _LimitedTreeBuilder()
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
        flat = {key: value for key, value in values.items() if not isinstance(value, list | dict)}
        embedded = {key: value for key, value in flat.items() if isinstance(value, bytes)}
        return Entries(flat | {key: base64.b64encode(v).decode() for key, v in embedded.items()})
    except (ValueError, AttributeError, TypeError, MemoryError):
        raise EffectError("the binary property list is damaged, or is not an effect") from None
