"""XML from outside, read without fetching or expanding anything."""

import re
from html.entities import name2codepoint
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


def parse_xml(content: bytes) -> Element:
    # DBLP's dumps and many feeds use HTML's entities, which only a DTD would define.
    content = re.sub(rb"&(\w+);", _numeric_entity, content.lstrip())
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))


def _numeric_entity(entity: re.Match[bytes]) -> bytes:
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]


def tag_of(element: Element) -> str:
    return etree.QName(element).localname


def texts(element: Element, path: str) -> list[str]:
    """The whole text of each element at `path`, with any markup inside it dropped."""
    return [" ".join("".join(map(str, found.itertext())).split()) for found in element.iterfind(path)]


def first_text(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path) if text), "")
