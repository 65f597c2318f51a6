"""Which SVG files an EPUB can hold. Drawing programs write much that it cannot."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

SVG = "{http://www.w3.org/2000/svg}"
_CSS_FILE = re.compile(rb"""@import|url\((?:[\s"']|&quot;)*+(?!#|data:)""")
_CSS_ID = re.compile(r"""url\(["']?#([^"')]+)""")
#: Of SVG 1.1, which is all that EPUB 3.2 allows.
SVG_ELEMENT = re.compile(
    "svg|g|a|defs|desc|title|symbol|use|image|switch|style|path|rect|circle|ellipse|line|polyline"
    "|polygon|text|tspan|textPath|marker|(linear|radial)Gradient|stop|pattern|clipPath|mask|filter"
    "|fe(?!DropShadow)[A-Z][A-Za-z]+|foreign[Oo]bject|animate(Motion|Transform)?|set|mpath|view"
)
SVG_ATTRIBUTE = re.compile(
    "id|class|style|role|aria-(hidden|label)|xmlns(:xlink)?|xml:(space|lang)|(xlink:)?href|viewBox"
    "|[cdfr]?[xy]|[xy][12]|[rdz]|width|height|points|transform|preserveAspectRatio|offset|rotate"
    "|(fill|stroke|font|stop|flood|marker|clip|color)(-[a-z-]+)?|opacity|mask|filter|display"
    "|visibility|overflow|text-(anchor|decoration|rendering)|(shape|image)-rendering|writing-mode"
    "|(dominant|alignment)-baseline|baseline-shift|(letter|word)-spacing|lighting-color|direction"
    "|[a-z][A-Za-z]+(Units|Transform|Length)|marker(Width|Height)|ref[XY]|orient|spreadMethod"
    "|startOffset|lengthAdjust|required(Features|Extensions)|systemLanguage|type|media"
    "|in2?|result|mode|operator|k[1-4]|values|stdDeviation|radius|scale|slope|intercept|seed"
    "|tableValues|baseFrequency|numOctaves|[xy]ChannelSelector|attribute(Name|Type)|begin|dur|end"
    "|azimuth|elevation|surfaceScale|(specular|diffuse)(Constant|Exponent)|pointsAt[XYZ]|order"
    "|kernelMatrix|divisor|bias|edgeMode|amplitude|exponent|enable-background|pointer-events"
    "|from|to|by|path|repeat(Count|Dur)|key(Times|Splines|Points)|calcMode|additive|accumulate"
)
#: What an EPUB drops with no change to the picture.
_UNSEEN = re.compile(r"\{.*|(aria|data)-[\w-]+|version|baseProfile")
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


def survives_packing(root: Element) -> bool:
    """Whether it is valid and looks the same once `epub.foreign` has mended it."""
    elements = [each for each in root.iter() if each.tag.startswith(SVG)]
    values = (value for each in elements for value in each.attrib.values())
    used = {name for value in values for name in _CSS_ID.findall(value)}
    return used <= {each.get("id") for each in elements} and all(
        (SVG_ELEMENT.fullmatch(tag := each.tag.removeprefix(SVG)) or tag == "metadata")
        and all(SVG_ATTRIBUTE.fullmatch(name) or _UNSEEN.fullmatch(name) for name in each.attrib)
        and _REQUIRED.get(tag, set()) <= each.attrib.keys()
        for each in elements
    )
