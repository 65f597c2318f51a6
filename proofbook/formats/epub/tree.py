"""Reads a page as a tree, whether or not it is well-formed, and writes it as XML."""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from proofbook.base.html_parser import Reader

_DEEPEST = 150  # elements; tags that are never closed nest without end
_KEPT = {"id", "class", "lang", "xml:lang", "dir", "style", "hidden", "title"}
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME = re.compile(r"(?:(?:xml|xmlns|epub|xlink):)?[A-Za-z_][\w.-]*", re.ASCII)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
_VOID |= {"param", "track", "wbr"}
#: In HTML, each of these ends the open elements that it maps to.
_ENDS = {"p": {"p"}, "li": {"p", "li"}, "tr": {"p", "td", "th", "tr"}}
_ENDS |= {name: {"p", "dt", "dd"} for name in ("dt", "dd")}
_ENDS |= {name: {"p", "td", "th"} for name in ("td", "th")}
_ENDS |= {name: {"p", "td", "th", "tr", "thead", "tbody", "tfoot"} for name in ("tbody", "tfoot")}
_ENDS |= {"thead": {"td", "th", "tr", "caption", "colgroup"}, "option": {"option"}}
_ENDS |= {name: {"rb", "rt", "rp"} for name in ("rb", "rt", "rp")}


def become(element: Element, tag: str, classes: str = "") -> None:
    """It keeps what any element may have, and gains these classes."""
    kept = {name: value for name, value in element.items() if name in _KEPT}
    if classes:
        kept["class"] = f"{classes} {kept.get('class', '')}".strip()
    element.tag, element.attrib = tag, kept


def remove(element: Element) -> None:
    element.tag, element.attrib, element.text, element[:] = "", {}, None, []


def xml_safe(text: str) -> str:
    """XML cannot hold a control character, even escaped, so its picture stands in: ␛."""
    return _NOT_XML.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


def parse(page: str) -> Element:
    """Whatever an extension or an author put in it. Names keep their prefixes."""
    root = parse_xml(page := xml_safe(page))
    return _LooseParser().read(page) if root is None else root  # ten times slower


def parse_xml(source: str | bytes) -> Element | None:
    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(source, True)
    except (expat.ExpatError, ValueError, LookupError):  # the last two are of encodings
        return None
    return tree.close()


class _LooseParser(Reader):
    """Unlike a browser's, it takes `<a/>` as closed and moves nothing, as Sphinx's HTML needs."""

    def read(self, page: str) -> Element:
        self._tree, self._open = TreeBuilder(), list[str]()
        self._tree.start("html", {})
        self.feed(page)
        self.close()
        while self._open:
            self._tree.end(self._open.pop())
        return self._tree.end("html")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        in_body = "body" in self._open
        if tag == "html" or (in_body and tag in {"head", "body"}):
            return
        if len(self._open) > _DEEPEST:
            self._tree.end(self._open.pop())
        while self._open and self._open[-1] in _ENDS.get(tag, ()):
            self._tree.end(self._open.pop())
        spelled = {}
        if tag == "svg" or "svg" in self._open:  # where case matters, as in viewBox
            words = re.findall(r"[<\s]([\w:-]+)", self.get_starttag_text() or "")
            spelled = {word.lower(): word for word in reversed(words)}
        values: dict[str, str] = {}
        for name, value in attrs:
            values.setdefault(spelled.get(name, name), value or "")
        self._open.append(spelled.get(tag, tag))
        self._tree.start(self._open[-1], values)
        if tag in _VOID:
            self._tree.end(self._open.pop())

    def handle_endtag(self, tag: str) -> None:
        while tag != "body" and tag in map(str.lower, self._open):
            closed = self._tree.end(self._open.pop())
            if closed.tag.lower() == tag:
                break

    def set_cdata_mode(self, elem: str, **options: bool) -> None:
        if elem in {"script", "style"}:  # a <title> in prose would take the rest of the page
            super().set_cdata_mode(elem, **options)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _VOID:
            self.handle_endtag(tag)

    def handle_data(self, data: str) -> None:
        self._tree.data(data)


def serialize(root: Element, doctype: str = "<!DOCTYPE html>\n") -> bytes:
    pieces = ['<?xml version="1.0" encoding="UTF-8"?>\n', doctype]
    _write(root, pieces)
    return xml_safe("".join(pieces)).encode("utf-8")


@lru_cache(maxsize=1024)
def _tags(tag: str, *attributes: tuple[str, str]) -> tuple[str, str]:
    """An element whose tag is empty has been unwrapped, and only its content is left."""
    if not _NAME.fullmatch(tag):
        return "", ""
    named = "".join(
        f' {name}="{escape(text)}"' for name, text in attributes if _NAME.fullmatch(name)
    )
    return (f"<{tag}{named}/>", "") if tag in _VOID else (f"<{tag}{named}>", f"</{tag}>")


def _write(element: Element, pieces: list[str]) -> None:
    start, end = _tags(element.tag, *element.items())
    pieces.append(start)
    if text := element.text:
        pieces.append(escape(text, False))
    for child in element:
        _write(child, pieces)
        if text := child.tail:
            pieces.append(escape(text, False))
    pieces.append(end)
