"""Turns a page that was written for a browser into well-formed XML that is valid in a reader."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from proofbook.base.languages import find_language
from proofbook.formats.epub import addresses
from proofbook.formats.epub.attributes import mend_attributes
from proofbook.formats.epub.foreign import mend_svg
from proofbook.formats.epub.formulas import mend_formula
from proofbook.formats.epub.structure import BLOCKS, PHRASES, conform
from proofbook.formats.epub.stylesheet import for_readers, full_name
from proofbook.formats.epub.tree import become, parse, remove, serialize
from proofbook.formats.shared.hypertext import locate
from proofbook.formats.shared.raw_html import PLAYED, is_external
from proofbook.formats.shared.translator import keep_together

PLACE = "data-proofbook-place"  # the file and line of an element that may be lost
_REMOVED = {"script", "template", "base", "param", "source", "track", "area", "datalist"}
#: A reader cannot unfold or click, and these others are no longer HTML or have rules of their own.
_DIVISIONS = {"details", "summary", "form", "noscript", "center", "fieldset", "legend", "dialog"}
_DIVISIONS |= {"header", "footer", "main", "address", "hgroup", "search", "marquee"}
_RENAMED = {"tt": "code", "strike": "s", "acronym": "abbr", "menu": "ul", "dir": "ul", "xmp": "pre"}
_KNOWN = PHRASES | BLOCKS | {"link", "style"}
#: Labels in the edition's language, even inside a heading or a caption that is left untranslated.
_NUMBERS = {"chapter-label", "caption-number"}
_LEFT_TO_RIGHT = {"pre", "code", "kbd", "samp"}


class Loss(NamedTuple):
    problem: str
    place: str  # a file and line, if they are known


class Page:
    def __init__(
        self, name: str, html: str, language: str, right_to_left: bool, has: Callable[[str], bool]
    ) -> None:
        """`has` puts the file at an address into the book, and says whether it could."""
        self.name, self._has = name, has
        self._right_to_left = right_to_left or 'dir="rtl"' in html  # in any part of it
        self.ids: set[str] = set()
        self.properties: set[str] = set()
        self.alts: list[str] = []
        self.losses: list[Loss] = []
        self._links: list[tuple[Element, str]] = []
        self._styles: list[Element] = []
        direction = {"dir": "rtl"} if right_to_left else {}
        self._root = parse(keep_together(html))
        self._root.attrib = {
            "xmlns": "http://www.w3.org/1999/xhtml",
            "xmlns:epub": "http://www.idpf.org/2007/ops",
            "lang": language,
            "xml:lang": language,
            **direction,
        }
        head, body = self._part("head"), self._part("body")
        body.extend(each for each in self._root if each is not head and each is not body)
        self._root[:] = head, body
        for child in head:
            self._mend_head(child)
        mend_attributes(body, has)
        body.attrib |= direction  # some readers take the body alone
        self._note_id(body)
        for child in body:
            self._mend(child)
        conform(body)
        head.extend(self._styles)

    def _part(self, tag: str) -> Element:
        return next(self._root.iterfind(tag), Element(tag))

    def content(self, pages: Mapping[str, Page]) -> bytes:
        """A link that leads nowhere in the book, as to the site's search, becomes its text."""
        for link, place in self._links:
            if link.tag != "a":
                continue
            address = link.attrib["href"]
            name, fragment = locate(self.name, address)
            stem, suffix = posixpath.splitext(name)
            if name not in pages and suffix in {".html", ".md", ".rst", ""}:  # raw HTML's links
                name = f"{stem}.xhtml"
                path = posixpath.relpath(name, posixpath.dirname(self.name) or ".")
                address = quote(path) + "".join(address.partition("#")[1:])
            if name in pages and addresses.valid_id(fragment) in pages[name].ids:
                link.set("href", addresses.inner(address))
                continue
            if name in pages and fragment in {"", "top"}:
                link.set("href", addresses.inner(address.partition("#")[0]) or "#")
                continue
            if name in pages:
                self.losses.append(Loss(f"the link to {link.attrib['href']} has no target", place))
            del link.attrib["href"]
            become(link, "div" if any(each.tag in BLOCKS for each in link.iter()) else "span")
        return serialize(self._root)

    def _mend_head(self, element: Element) -> None:
        is_named = element.get("name", "viewport") != "viewport" and "content" in element.attrib
        if element.tag in {"link", "style"}:
            self._move_style(element)
        elif element.tag == "meta" and (is_named or "charset" in element.attrib):
            mend_attributes(element, self._has)
        elif element.tag != "title":
            remove(element)

    def _mend(self, element: Element) -> None:
        if element.tag != "span" or len(element.attrib) != 1 or "class" not in element.attrib:
            self._mend_element(element)  # the rest are mostly highlighted words
        if element.get("class") in _NUMBERS:
            element.set("lang", self._root.attrib["lang"])
            element.set("xml:lang", self._root.attrib["lang"])
        for child in element if element.tag not in {"svg", "math"} else ():
            self._mend(child)

    def _mend_element(self, element: Element) -> None:
        tag = element.tag = _RENAMED.get(element.tag.lower(), element.tag.lower())
        place = element.attrib.pop(PLACE, "")
        if tag in _REMOVED or tag == "meta":
            return remove(element)
        if tag in {"link", "style"}:
            return self._move_style(element)
        if tag in {"svg", "math"}:
            return self._mend_foreign(element, place)
        if tag == "img":
            self._mend_image(element, place)
        elif tag == "input":
            _show_input(element)
        elif tag in PLAYED:
            self._leave_out_player(element, place)
        if element.attrib:
            mend_attributes(element, self._has)
            self._note_id(element)
        if element.tag == "a" and "href" in element.attrib:
            self._mend_link(element, place)
        elif element.tag not in _KNOWN or (tag == "bdo" and "dir" not in element.attrib):
            become(element, "div" if tag in _DIVISIONS else "span", tag.replace(":", "-"))
            if tag in {"button", "option"}:
                element.tail = f" {element.tail or ''}"
        self._set_direction(element)

    def _set_direction(self, element: Element) -> None:
        """By an attribute, since an EPUB's CSS may not."""
        if language := element.get("lang"):
            if (is_rtl := _is_right_to_left(language)) or self._right_to_left:
                element.attrib.setdefault("dir", "rtl" if is_rtl else "ltr")
        elif self._right_to_left:
            if element.tag in _LEFT_TO_RIGHT or "math" in element.get("class", "").split():
                element.attrib.setdefault("dir", "ltr")
            elif "data-measured" in element.attrib:  # or a minus sign would follow its number
                element.attrib.setdefault("dir", "auto")

    def _note_id(self, element: Element) -> None:
        if (anchor := element.get("id")) in self.ids:
            del element.attrib["id"]
        elif anchor:
            self.ids.add(anchor)

    def _mend_link(self, link: Element, place: str) -> None:
        address = link.attrib["href"].strip()
        if not is_external(address):
            self._links.append((link, place))
        elif valid := addresses.outer(address):
            link.set("href", valid)
        else:
            if not address.lower().startswith("javascript:"):
                self.losses.append(
                    Loss(f"a reader cannot follow the link to {address[:80]}", place)
                )
            become(link, "span")

    def _mend_foreign(self, root: Element, place: str) -> None:
        if root.tag == "math":
            self.properties.add("mathml")
            if tags := ", ".join(f"<{t}>" for t in dict.fromkeys(mend_formula(root, self._has))):
                problem = f"an EPUB cannot have this formula's {tags}, and shows only the content"
                self.losses.append(Loss(problem, place))
        else:
            self.properties.add("svg")
            for address in mend_svg(root, self._has):
                self.losses.append(Loss(f"the image {address} cannot be put into an EPUB", place))
        for element in root.iter():
            self._note_id(element)

    def _move_style(self, style: Element) -> None:
        """To the head: first what any reader can parse, and then the whole if there is more."""
        mend_attributes(style, self._has)
        style.attrib.pop("id", None)
        if style.tag == "style":
            css = (for_readers(style.text or "", self._has, plain) for plain in (True, False))
            for text in filter(None, dict.fromkeys(css)):
                self._styles.append(Element("style", style.attrib))
                self._styles[-1].text = text
        elif style.get("rel") == "stylesheet" and self._has(address := style.get("href", "")):
            for each in filter(self._has, (address, full_name(address))):
                self._styles.append(Element("link", style.attrib, href=addresses.inner(each)))
        remove(style)

    def _mend_image(self, image: Element, place: str) -> None:
        source, alt = image.get("src", "").strip(), image.attrib.setdefault("alt", "")
        if source.startswith("data:image/") or self._has(source):
            # Docutils gives an image with no description its address for one.
            is_address = source.endswith(posixpath.basename(alt))
            self.alts.append("" if is_address else alt)
            image.set("src", source if source.startswith("data:") else addresses.inner(source))
        elif source:
            self.losses.append(Loss(f"the image {source[:200]} cannot be put into an EPUB", place))
            _stand_in(image, alt or source[:200], source)
        else:
            become(image, "span")
            image.text = alt

    def _leave_out_player(self, player: Element, place: str) -> None:
        given = (each.get("src") or each.get("data") for each in player.iter())
        address = next(filter(None, given), "").strip()
        address = "" if address.startswith("data:") else address
        self.losses.append(Loss(f"an EPUB cannot show the <{player.tag}> {address}".strip(), place))
        _stand_in(player, player.get("title") or address or player.tag, address)


def _stand_in(element: Element, words: str, address: str) -> None:
    """Its words in brackets, linked if it is on the web, and then whatever it held."""
    notice = Element("span", {"class": "stand-in"})
    if link := addresses.outer(address):
        notice.text, shown = "[", SubElement(notice, "a", href=link)
        shown.text, shown.tail = words, "]"
    else:
        notice.text = f"[{words}]"
    notice.tail, element.text = element.text and f" {element.text}", None
    element.insert(0, notice)
    for name in ("style", "class"):  # they were for a picture
        element.attrib.pop(name, None)
    become(element, "span")


def _show_input(field: Element) -> None:
    kind, words = field.get("type", "").lower(), field.get("value") or field.get("placeholder")
    if kind == "checkbox":
        field.text = "☑ " if "checked" in field.attrib else "☐ "
    elif words and kind not in {"hidden", "radio"}:
        field.text = f"[{words}] "
    become(field, "span")


@cache
def _is_right_to_left(tag: str) -> bool:
    return bool((language := find_language(tag)) and language.right_to_left)
