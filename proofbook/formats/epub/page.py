"""Turns a page that was written for a browser into well-formed XML that is valid in a reader."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping
from html import escape
from html.parser import HTMLParser
from urllib.parse import quote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from proofbook.formats.epub.stylesheet import for_readers
from proofbook.formats.shared.hypertext import locate
from proofbook.formats.shared.translator import keep_together

_NAMESPACES = {
    "html": "http://www.w3.org/1999/xhtml",
    "svg": "http://www.w3.org/2000/svg",
    "math": "http://www.w3.org/1998/Math/MathML",
}
_REMOVED = {"script", "input", "button", "select", "textarea", "template", "base", "metadata"}
#: A reader cannot unfold or click, and these others are no longer HTML.
_RENAMED = {"details": "div", "summary": "div", "form": "div", "noscript": "div", "center": "div"}
_RENAMED |= {"label": "span", "font": "span", "big": "span", "tt": "code", "strike": "s"}
_PLAYED = {"iframe", "video", "audio", "embed", "object"}
_WEB_ATTRIBUTES = re.compile(
    r"on\w+|v?align|bgcolor|border|cell(padding|spacing)|loading|srcset|target|download|tabindex"
    r"|aria-(controls|expanded)"
)
#: Labels in the edition's language, even inside a heading or a caption that is left untranslated.
_NUMBERS = {"chapter-label", "caption-number"}
_SIZED = {"img", "canvas"}
_NOTES = {"doc-noteref": "noteref", "doc-footnote": "footnote"}  # readers show these in a pop-up
_UNSUPPORTED_ROLES = {"heading", "list", "doc-biblioentry", "doc-endnote", "tab", "tablist"}
_PHRASES = {"p", "span", "em", "strong", "code", "dt", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div"}
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME = re.compile(r"(?:(?:xml|xmlns|epub|xlink):)?[A-Za-z_][\w.-]*", re.ASCII)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
_VOID |= {"track", "wbr"}
#: In HTML, each of these ends the open elements that it maps to.
_ENDS = {"p": {"p"}, "li": {"p", "li"}, "tr": {"p", "td", "th", "tr"}}
_ENDS |= {name: {"p", "dt", "dd"} for name in ("dt", "dd")}
_ENDS |= {name: {"p", "td", "th"} for name in ("td", "th")}


def is_external(address: str) -> bool:
    return bool(_SCHEME.match(address))


class Page:
    def __init__(
        self, name: str, html: str, language: str, right_to_left: bool, has: Callable[[str], bool]
    ) -> None:
        """`has` puts the file at an address into the book, and says whether it could."""
        self.name, self._has = name, has
        self.ids: set[str] = set()
        self.properties: set[str] = set()
        self.alts: list[str] = []
        self.losses: list[str] = []
        self._links: list[Element] = []
        self._root = _parse(keep_together(html))
        self._root.attrib = {
            "xmlns:epub": "http://www.idpf.org/2007/ops",
            "lang": language,
            **({"dir": "rtl"} if right_to_left else {}),
        }
        self._mend(self._root, in_phrase=False)
        self._move_styles_to_head()

    def content(self, pages: Mapping[str, Page]) -> bytes:
        """A link that leads nowhere in the book, as to the site's search, becomes its text."""
        for link in self._links:
            name, fragment = locate(self.name, link.attrib["href"])
            if name not in pages:
                _become(link, "span")
            elif fragment and fragment not in pages[name].ids:
                self.losses.append(f"the link to {link.attrib['href']} has no target")
                _become(link, "span")
        return _serialize(self._root)

    def _mend(self, element: Element, in_phrase: bool) -> None:
        tag = element.tag
        if tag in _REMOVED or (tag == "meta" and not _is_plain_meta(element)):
            return _remove(element)
        if tag in _NAMESPACES:
            element.set("xmlns", _NAMESPACES[tag])
        if tag in {"svg", "math"}:
            return self._mend_foreign(element)
        if tag in _RENAMED:
            _become(element, _RENAMED[tag], f"{tag} {element.get('class', '')}".strip())
        elif tag == "link":
            self._mend_stylesheet(element)
        elif tag == "style":
            element.text = for_readers(element.text or "", self._has)
        elif tag == "img":
            self._mend_image(element)
        elif tag in _PLAYED:
            self._leave_out(element, element.get("title", ""))
        if in_phrase and element.tag in _BLOCKS:
            element.tag = "span"
        if element.get("class") in _NUMBERS:
            element.set("lang", self._root.attrib["lang"])
        if element.attrib:
            self._mend_attributes(element)
        for child in element:
            self._mend(child, in_phrase or element.tag in _PHRASES)

    def _mend_attributes(self, element: Element) -> None:
        attributes = element.attrib
        if len(attributes) == 1 and "class" in attributes:
            return  # most are highlighted words
        for name in list(attributes):
            is_size = name in {"width", "height"}
            if is_size and not (element.tag in _SIZED and attributes[name].isdigit()):
                size = attributes.pop(name)
                unit = "px" if size.isdigit() else ""
                attributes["style"] = f"{name}: {size}{unit}; {attributes.get('style', '')}"
            elif _WEB_ATTRIBUTES.fullmatch(name):
                del attributes[name]
        if element.tag == "a" and "name" in attributes:
            attributes.setdefault("id", attributes.pop("name"))
        self._note_id(element)
        if "lang" in attributes:
            attributes["xml:lang"] = attributes["lang"] = attributes["lang"].replace("_", "-")
        if (role := attributes.get("role")) in _UNSUPPORTED_ROLES:
            del attributes["role"]
        elif role in _NOTES:
            attributes["epub:type"] = _NOTES[role]
        if element.tag == "a" and "href" in attributes:
            attributes["href"] = _address(attributes["href"])
            if not is_external(attributes["href"]):
                self._links.append(element)

    def _note_id(self, element: Element) -> None:
        if (anchor := element.get("id")) in self.ids:
            del element.attrib["id"]
        elif anchor:
            self.ids.add(anchor)

    def _mend_foreign(self, root: Element) -> None:
        self.properties.add("mathml" if root.tag == "math" else "svg")
        if root.tag == "svg":
            root.attrib.pop("version", None)  # icon sets put their own version here
            root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        for element in root.iter():
            self._note_id(element)
            if element.tag in _REMOVED:
                _remove(element)
            for name in [name for name in element.attrib if name.startswith("on")]:
                del element.attrib[name]

    def _mend_stylesheet(self, link: Element) -> None:
        if link.get("rel") != "stylesheet" or not self._has(link.get("href", "")):
            _remove(link)

    def _mend_image(self, image: Element) -> None:
        source, alt = image.get("src", ""), image.attrib.setdefault("alt", "")
        if source.startswith("data:") or self._has(source):
            # Docutils gives an image with no description its address for one.
            is_address = source.endswith(posixpath.basename(alt))
            self.alts.append("" if is_address else alt)
        else:
            self.losses.append(f"the image {source} cannot be put into an EPUB")
            self._leave_out(image, alt)

    def _leave_out(self, element: Element, text: str) -> None:
        """What is not in the book leaves its description, and a link if it is on the web."""
        addresses = (each.get("src") or each.get("data") for each in element.iter())
        address = next(filter(None, addresses), "")
        _become(element, "a" if is_external(address) else "span")
        element[:], element.text = [], text or address
        if element.tag == "a":
            element.set("href", address)

    def _move_styles_to_head(self) -> None:
        head, body = self._root.find("head"), self._root.find("body")
        if head is not None and body is not None:
            for style in body.findall(".//style") + body.findall(".//link"):
                head.append(Element(style.tag, style.attrib))
                head[-1].text = style.text
                _remove(style)


def _is_plain_meta(meta: Element) -> bool:
    return "charset" in meta.attrib or meta.get("name", "viewport") != "viewport"


def _address(address: str) -> str:
    address = f"https:{address}" if address.startswith("//") else address
    return quote(address, safe="%/:?#@!$&'()*+,;=")


def _become(element: Element, tag: str, classes: str = "") -> None:
    kept = {name: value for name, value in element.items() if name in {"id", "class", "lang"}}
    element.tag, element.attrib = tag, kept | ({"class": classes} if classes else {})


def _remove(element: Element) -> None:
    element.tag, element.text, element[:] = "", None, []


def xml_safe(text: str) -> str:
    """XML cannot hold a control character, even escaped, so its picture stands in: ␛."""
    return _NOT_XML.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


def _parse(page: str) -> Element:
    """Whatever an extension or an author put in it. Names keep their prefixes."""
    page, tree = xml_safe(page), TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(page, True)
    except expat.ExpatError:
        return _LooseParser().read(page)  # ten times slower, so only when it must be
    return tree.close()


class _LooseParser(HTMLParser):
    def read(self, page: str) -> Element:
        self._tree, self._open = TreeBuilder(), list[str]()
        self._tree.start("html", {})
        self.feed(page)
        self.close()
        while self._open:
            self._tree.end(self._open.pop())
        return self._tree.end("html")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "html":
            return
        while self._open and self._open[-1] in _ENDS.get(tag, ()):
            self._tree.end(self._open.pop())
        spelled = {}
        if tag == "svg" or "svg" in self._open:  # where case matters, as in viewBox
            words = re.findall(r"[<\s]([\w:-]+)", self.get_starttag_text() or "")
            spelled = {word.lower(): word for word in reversed(words)}
        values = {spelled.get(name, name): name if v is None else v for name, v in attrs}
        self._open.append(spelled.get(tag, tag))
        self._tree.start(self._open[-1], values)
        if tag in _VOID:
            self._tree.end(self._open.pop())

    def handle_endtag(self, tag: str) -> None:
        while tag in map(str.lower, self._open):
            closed = self._tree.end(self._open.pop())
            if closed.tag.lower() == tag:
                break

    def handle_data(self, data: str) -> None:
        self._tree.data(data)


def _serialize(root: Element) -> bytes:
    pieces = ['<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE html>\n']
    _write(root, pieces)
    return xml_safe("".join(pieces)).encode("utf-8")


def _write(element: Element, pieces: list[str]) -> None:
    # An element whose tag is empty has been unwrapped, and only its content is left.
    tag = element.tag if _NAME.fullmatch(element.tag) else ""
    if tag:
        named = (
            f' {name}="{escape(text)}"' for name, text in element.items() if _NAME.fullmatch(name)
        )
        pieces.append(f"<{tag}{''.join(named)}{'/' if tag in _VOID else ''}>")
    if element.text:
        pieces.append(escape(element.text, quote=False))
    for child in element:
        _write(child, pieces)
        if child.tail:
            pieces.append(escape(child.tail, quote=False))
    if tag and tag not in _VOID:
        pieces.append(f"</{tag}>")
