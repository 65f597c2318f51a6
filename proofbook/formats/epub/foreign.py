"""Mends the SVG inside a page, and SVG files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from proofbook.formats.epub import addresses
from proofbook.formats.epub.attributes import mend_attributes
from proofbook.formats.epub.structure import BLOCKS, PHRASES, conform
from proofbook.formats.epub.stylesheet import for_readers, inline_style
from proofbook.formats.epub.tree import become, parse_xml, remove, serialize
from proofbook.formats.shared.images.strict_svg import SVG, SVG_ATTRIBUTE, SVG_ELEMENT

#: SVG 2 has these as attributes too.
_NEW_PROPERTIES = {"paint-order", "vector-effect", "mix-blend-mode", "transform-origin"}
_PAINT = re.compile(r"""url\(\s*["']?([^)"']*)""")
_REFERENCE = re.compile(r"""(?:^|(?<=url\()|(?<=url\(["']))#([^)"']+)""")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*>")
_XML_NAME = re.compile(r"[^\W\d][\w.-]*")


def mend_svg_file(content: bytes) -> bytes:
    """A browser shows no other file inside an image, so none is packed or missed."""
    root = parse_xml(content)
    if root is None or root.tag != "svg":
        return _DOCTYPE.sub(b"", content, count=1)
    _mend_ids(root)
    list(mend_svg(root, lambda address: False))
    return serialize(root, doctype="")


def _mend_ids(root: Element) -> None:
    """In a file each must be a name of XML, and drawing programs write numbers."""
    seen: dict[str, str] = {}
    for element in root.iter():
        name = element.attrib.pop("id", "")
        if name and name not in seen:
            is_valid = _XML_NAME.fullmatch(name)
            seen[name] = element.attrib["id"] = name if is_valid else f"proofbook-{len(seen)}"
    for element in root.iter() if any(old != new for old, new in seen.items()) else ():
        for name, value in element.items():
            if name.endswith("href") or "url(" in value:
                element.set(name, _REFERENCE.sub(lambda r: f"#{seen.get(r[1], r[1])}", value))


def mend_svg(root: Element, has: Callable[[str], bool]) -> Iterator[str]:
    """Yields the address of each picture that had to be left out."""
    for element in root.iter():
        element.attrib.pop("xmlns", None)
        # What uses a filter that has lost a step would not be seen at all.
        is_broken = element.tag == "filter" and not all(
            SVG_ELEMENT.fullmatch(e.tag) for e in element
        )
        if is_broken or element.tag in {"script", "metadata"}:
            remove(element)
    root.set("xmlns", SVG.strip("{}"))
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    if "viewbox" in root.attrib:
        root.set("viewBox", root.attrib.pop("viewbox"))
    own, waiting = {f"#{each.get('id')}" for each in root.iter() if "id" in each.attrib}, [root]
    while waiting:
        element = waiting.pop()
        if ":" in element.tag:  # a drawing program's notes
            remove(element)
        elif not SVG_ELEMENT.fullmatch(element.tag):
            element.tag = ""
        elif element.tag == "style":
            element.text = for_readers(element.text or "", has)
        _mend_svg_attributes(element, own, has)
        yield from _mend_address(element, own, has)
        if element.tag.lower() == "foreignobject":
            _mend_label(element, has)
        else:
            waiting += reversed(element)


def _mend_svg_attributes(element: Element, own: set[str], has: Callable[[str], bool]) -> None:
    styles = []
    for name, value in list(element.items()):
        paint = _PAINT.match(value)
        if not SVG_ATTRIBUTE.fullmatch(name) or (paint and paint[1] not in own):
            del element.attrib[name]
            styles += [f"{name}: {value}"] * (name in _NEW_PROPERTIES)
    style = "; ".join([*styles, element.attrib.pop("style", "")])
    if style and (style := inline_style(style, has)):
        element.set("style", style)


def _mend_address(element: Element, own: set[str], has: Callable[[str], bool]) -> Iterator[str]:
    given = [element.attrib.pop(name, "") for name in ("href", "xlink:href")]
    address = next(filter(None, given), "")
    if element.tag == "a":
        holds_words = (element.text or "").strip() or element.find("tspan") is not None
        element.tag = "tspan" if holds_words else "g"
    elif address in own or address.startswith("data:image/"):
        element.set("xlink:href", address)
    elif element.tag == "image" and has(address):
        element.set("xlink:href", addresses.inner(address))
    elif element.tag in {"image", "use"}:
        yield from [address] * bool(address)
        remove(element)


def _mend_label(label: Element, has: Callable[[str], bool]) -> None:
    """HTML in a drawing."""
    holder = Element("div")
    holder.text, holder[:] = label.text, label[:]
    if (
        len(label) == 1
        and label[0].tag == "div"
        and not "".join(filter(None, (label.text, label[0].tail))).strip()
    ):
        holder = label[0]
    for element in holder.iter():
        element.tag = element.tag.rpartition(":")[2].lower()
        if element.tag == "style":
            remove(element)
        mend_attributes(element, has)
        if element.tag in {"a", "img", "svg", "math"} or element.tag not in PHRASES | BLOCKS:
            become(element, element.tag and "span")
    conform(holder)
    holder.set("xmlns", "http://www.w3.org/1999/xhtml")
    label.tag, label.text, label[:] = "foreignObject", None, [holder]
    label.attrib.pop("requiredExtensions", None)
