"""Images and drawings in HTML, and stand-ins for what only a browser can show."""

from __future__ import annotations

import re
from base64 import b64encode
from copy import deepcopy
from xml.etree.ElementTree import Element, tostring

from docutils import nodes

from proofbook.formats.pdf.markup.source import Source, name_of, style_of
from proofbook.formats.shared.images.raw import image_node
from proofbook.formats.shared.raw_html import PLAYED, is_linkable
from proofbook.formats.shared.stand_ins import stand_in

_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?)(px|%|r?em|ex|pt|cm|mm|in|)")
_NAME = re.compile(r"(\{.*\})?[A-Za-z][\w-]*")
_ICON = re.compile(r"octicon|\bicon\b|\bfa-")
_WIDEST = 600  # pixels; about the text block


def picture(source: Source, element: Element) -> list[nodes.Node] | None:
    """None for any other kind of element."""
    name = name_of(element)
    if name == "img":
        return _image(source, element)
    if name == "svg":
        return _drawing(source, element)
    if name == "input":
        kind, is_checked = element.get("type", "").lower(), "checked" in element.attrib
        if kind == "checkbox":
            return [nodes.Text("☑ " if is_checked else "☐ ")]
        words = element.get("value") or element.get("placeholder")
        return [nodes.Text(f"[{words}] ")] if words and kind not in {"hidden", "radio"} else []
    if name == "math":
        words = element.get("alttext") or " ".join(
            source.plain(" ".join(element.itertext())).split()
        )
        problem = "a PDF cannot show MathML; write the formula in TeX"
        return [stand_in(source.place(element), problem, words)]
    if name in PLAYED:
        return [notice(source, element)]
    return None


def notice(source: Source, element: Element) -> nodes.Node:
    name, place = name_of(element), source.place(element)
    given = (each.get(key, "") for each in element.iter() for key in ("src", "data", "action"))
    address = next(filter(None, given), "").strip()
    address = f"https:{address}" if address.startswith("//") else address
    shown = "" if address.startswith("data:") else address
    words = element.get("title") or element.get("aria-label") or shown or name
    problem = f"a PDF cannot show the <{name}> {shown}".strip()
    return stand_in(place, problem, words, address if is_linkable(address) else "")


def _image(source: Source, element: Element) -> list[nodes.Node]:
    place, address, alt = source.place(element), element.get("src", ""), element.get("alt", "")
    file = address if address.startswith("data:image/") else place["images"].get(address)
    if file:
        return [_sized(image_node(file, alt, place.source, place.line), element)]
    if not address:
        return [nodes.Text(alt)]
    return [stand_in(place, f"the image {address} was not found", alt or address)]


def _drawing(source: Source, svg: Element) -> list[nodes.Node]:
    place = source.place(svg)
    if svg.get("aria-hidden") == "true" or _ICON.search(svg.get("class", "")):
        return []
    copy = deepcopy(svg)
    for element in copy.iter():
        element.text, element.tail = source.plain(element.text), source.plain(element.tail)
        # A name that XML does not allow would lose the whole picture.
        if name := name_of(element):
            element.tag = name if _NAME.fullmatch(name) else "metadata"
        element.attrib = {
            n: v for n, v in element.items() if _NAME.fullmatch(n) and "xmlns" not in n
        }
    copy.tail, copy.attrib["xmlns"] = None, "http://www.w3.org/2000/svg"
    data = b64encode(tostring(copy)).decode()
    image = image_node(f"data:image/svg+xml;base64,{data}", "", place.source, place.line)
    return [_sized(image, svg)]


def _sized(image: nodes.image, element: Element) -> nodes.image:
    """One length is enough, and keeps the proportions where the page is narrower."""
    for name in ("width", "height"):
        length = _LENGTH.fullmatch(style_of(element).get(name) or element.get(name, "").strip())
        if length and float(length[1]) and (name, length[2]) != ("height", "%"):
            unit = length[2].removeprefix("r") or "px"
            is_wide = (name, unit) == ("width", "px") and float(length[1]) > _WIDEST
            image[name] = "100%" if is_wide else length[1] + unit
            break
    return image
