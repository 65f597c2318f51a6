"""Which SVG files an EPUB can hold as they are. Drawing programs write much that it cannot."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

SVG = "{http://www.w3.org/2000/svg}"
_CSS_FILE = re.compile(rb"""@import|url\((?:[\s"']|&quot;)*+(?!#|data:)""")
_CSS_ID = re.compile(r"""url\(["']?#([^"')]+)""")
_ID = re.compile(r"[^\W\d][\w.-]*")
#: The usual part of SVG 1.1.
_ELEMENTS = re.compile(
    "svg|g|defs|symbol|use|switch|title|desc|metadata|style|image|foreignObject|path|rect|circle"
    "|ellipse|line|polyline|polygon|text|tspan|textPath|marker|pattern|clipPath|mask|stop|filter"
    r"|(linear|radial)Gradient|fe(?!DropShadow)[A-Z]\w+|animate\w*|set"
)
_ATTRIBUTES = re.compile(
    r"id|class|style|type|version|role|href|width|height|viewBox|preserveAspectRatio|transform"
    r"|[cdfr]?[xy]|[xy][12]|r|d|points|offset|opacity|color|display|visibility|overflow|filter"
    r"|(fill|stroke|stop|flood|clip|font|marker|color|aria|data)(-[\w-]+)?|mask|\w+-rendering"
    r"|text-(anchor|decoration)|(letter|word)-spacing|\w+-baseline|enable-background|textLength"
    r"|\w+Units|\w+Transform|marker(Width|Height)|ref[XY]|orient|spreadMethod|pointer-events"
    r"|in2?|result|mode|operator|values|stdDeviation|attributeName|from|to|dur|begin|repeatCount"
    r"|requiredFeatures|baseProfile|\{.*"
)
_REQUIRED = {"path": {"d"}, "rect": {"width", "height"}, "image": {"width", "height"}}


def is_self_contained(root: Element, text: bytes) -> bool:
    """An EPUB would have to declare its scripts, and hold every file that it names."""
    if b"<!ENTITY" in text or b"\0" in text or _CSS_FILE.search(text):
        return False
    for element in root.iter():
        if element.tag == f"{SVG}script":
            return False
        inert = ("#", "data:", *(("https:", "http:", "mailto:") * (element.tag == f"{SVG}a")))
        for name, value in element.items():
            is_link = name.rpartition("}")[2] in {"href", "src"}
            if name.startswith("on") or (is_link and not value.startswith(inert)):
                return False
    return True


def is_surely_valid(root: Element) -> bool:
    elements = [each for each in root.iter() if each.tag.startswith(SVG)]
    ids = [each.attrib["id"] for each in elements if "id" in each.attrib]
    values = (value for each in elements for value in each.attrib.values())
    used = {name for value in values for name in _CSS_ID.findall(value)}
    if len(set(ids)) < len(ids) or not all(map(_ID.fullmatch, ids)) or not used <= set(ids):
        return False
    return all(
        _ELEMENTS.fullmatch(tag := each.tag.removeprefix(SVG))
        and all(map(_ATTRIBUTES.fullmatch, each.attrib))
        and _REQUIRED.get(tag, set()) <= each.attrib.keys()
        for each in elements
    )
