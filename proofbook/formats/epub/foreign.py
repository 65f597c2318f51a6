"""Mends the SVG and MathML inside a page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from proofbook.formats.epub import addresses
from proofbook.formats.epub.stylesheet import for_readers, inline_style
from proofbook.formats.epub.tree import become, remove

_NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
#: Of SVG 1.1, which is all that EPUB 3.2 allows.
_SVG_ELEMENT = re.compile(
    "svg|g|a|defs|desc|title|symbol|use|image|switch|style|path|rect|circle|ellipse|line|polyline"
    "|polygon|text|tspan|textPath|marker|(linear|radial)Gradient|stop|pattern|clipPath|mask|filter"
    "|fe(?!DropShadow)[A-Z][A-Za-z]+|foreign[Oo]bject|animate(Motion|Transform)?|set|mpath|view"
)
_SVG_ATTRIBUTE = re.compile(
    "id|class|style|role|aria-(hidden|label)|xmlns(:xlink)?|xml:(space|lang)|(xlink:)?href|viewBox"
    "|[cdfr]?[xy]|[xy][12]|[rdz]|width|height|points|transform|preserveAspectRatio|offset|rotate"
    "|(fill|stroke|font|stop|flood|marker|clip|color)(-[a-z-]+)?|opacity|mask|filter|display"
    "|visibility|overflow|text-(anchor|decoration|rendering)|(shape|image)-rendering|writing-mode"
    "|(dominant|alignment)-baseline|baseline-shift|(letter|word)-spacing|lighting-color|direction"
    "|[a-z][A-Za-z]+(Units|Transform|Length)|marker(Width|Height)|ref[XY]|orient|spreadMethod"
    "|startOffset|lengthAdjust|required(Features|Extensions)|systemLanguage|type|media"
    "|in2?|result|mode|operator|k[1-4]|values|stdDeviation|radius|scale|slope|intercept|seed"
    "|tableValues|baseFrequency|numOctaves|[xy]ChannelSelector|attribute(Name|Type)|begin|dur|end"
    "|from|to|by|path|repeat(Count|Dur)|key(Times|Splines|Points)|calcMode|additive|accumulate"
)
_PAINT = re.compile(r"""url\(\s*["']?([^)"']*)""")


def mend_foreign(root: Element, has: Callable[[str], bool]) -> Iterator[str]:
    """Yields the address of each picture that had to be left out."""
    for element in root.iter():
        element.attrib.pop("xmlns", None)
    root.set("xmlns", _NAMESPACES[root.tag])
    if root.tag == "svg":
        root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        if "viewbox" in root.attrib:
            root.set("viewBox", root.attrib.pop("viewbox"))
    own = {f"#{each.get('id')}" for each in root.iter() if "id" in each.attrib}
    for element in list(root.iter()):  # not what mending adds
        if element.tag in {"script", "metadata"} or ":" in element.tag:
            remove(element)
        elif root.tag == "svg" and not _SVG_ELEMENT.fullmatch(element.tag):
            element.tag = ""
        elif element.tag == "style":
            element.text = for_readers(element.text or "", has)
        elif element.tag.lower() == "foreignobject":
            _mend_label(element)
        for name, value in list(element.items()):
            paint = _PAINT.match(value)
            is_unknown = root.tag == "svg" and not _SVG_ATTRIBUTE.fullmatch(name)
            if is_unknown or name.startswith("on") or (paint and paint[1] not in own):
                del element.attrib[name]
        if style := inline_style(element.attrib.pop("style", ""), has):
            element.set("style", style)
        if root.tag == "svg":
            yield from _mend_address(element, own, has)


def _mend_address(element: Element, own: set[str], has: Callable[[str], bool]) -> Iterator[str]:
    given = [element.attrib.pop(name, "") for name in ("href", "xlink:href")]
    address = next(filter(None, given), "")
    if element.tag == "a":
        become(element, "g")
        element.attrib.pop("title", None)
    elif address in own or address.startswith("data:image/"):
        element.set("xlink:href", address)
    elif element.tag == "image" and has(address):
        element.set("xlink:href", addresses.inner(address))
    elif element.tag in {"image", "use"}:
        yield from [address] * bool(address)
        remove(element)


def _mend_label(label: Element) -> None:
    """HTML in a drawing keeps its words."""
    words, label.tag = " ".join(" ".join(label.itertext()).split()), "foreignObject"
    label.text, label[:] = None, [Element("div", xmlns="http://www.w3.org/1999/xhtml")]
    label[0].text = words
