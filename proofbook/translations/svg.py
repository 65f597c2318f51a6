"""The labels of an SVG image, and a copy of it with their translations, which stay text."""

from __future__ import annotations

import base64
import contextlib
import gzip
import io
import mimetypes
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import bidirectional, normalize
from urllib.parse import unquote
from xml.dom import minidom
from xml.dom.minidom import Element, Text
from xml.parsers.expat import ExpatError

from proofbook.base.languages import Language
from proofbook.base.segments import split_words
from proofbook.base.writing_systems import cjk_fonts, columns
from proofbook.translations.svg_lines import add_style, children, lines_of, style_of

_MOST_BYTES = 200_000_000  # of an SVGZ, unpacked
_LEADING = 1.2
_GENERIC = {"sans-serif", "serif", "monospace", "cursive", "fantasy", "system-ui"}
_COLOUR = re.compile(r"#\w+|rgba?\([^()]*\)|^\w+$")  # of a light and a dark one, the first
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: Where draw.io's "Text is not SVG - cannot display" leads, which is none of the author's labels.
_APOLOGY = "svg-export-text-problems"


def svg_labels(data: bytes) -> list[str]:
    """One for each text, title or HTML label, with its line breaks. Raises ValueError."""
    return list(dict.fromkeys(filter(None, map(_text_of, _labels(_parse(data))))))


def translated_svg(data: bytes, path: Path, words: Mapping[str, str], language: Language) -> bytes:
    """`words` has the translations that there are. Raises ValueError."""
    root = _parse(data)
    for label in list(_labels(root)):
        if text := words.get(_text_of(label)):
            lines = _NOT_XML.sub("", text).split("\n")
            if label.localName == "foreignObject":
                _write_fallback(label, lines, language)
            _write(label, lines, language)
    for link in root.getElementsByTagNameNS("*", "a"):
        if _is_apology(link) and link.parentNode:
            link.parentNode.removeChild(link)
    if root.hasAttribute("content"):  # draw.io's own copy of the diagram, which is not translated
        root.removeAttribute("content")
    _embed_images(root, path)
    return root.toxml().encode()


def _parse(data: bytes) -> Element:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MOST_BYTES)
        root = minidom.parseString(data).documentElement
    except (OSError, EOFError, LookupError, zlib.error, ExpatError) as error:
        raise ValueError(error) from None
    assert root
    return root


def _labels(parent: Element) -> Iterator[Element]:
    for element in children(parent):
        if element.localName in {"text", "title", "foreignObject"}:
            yield element
            yield from (each for each in children(element) if each.localName == "title")
            if element.localName == "foreignObject" and parent.localName == "switch":
                return  # what follows stands in for it
        elif element.localName != "metadata" and not _is_apology(element):
            yield from _labels(element)


def _is_apology(element: Element) -> bool:
    return element.localName == "a" and _APOLOGY in element.getAttribute("xlink:href")


def _text_of(label: Element) -> str:
    lines = (" ".join("".join(run.data for run in line).split()) for line in lines_of(label))
    return normalize("NFC", "\n".join(lines))


def _write(label: Element, lines: list[str], language: Language) -> None:
    """Each line takes the place and the style of the longest run of the line that it replaces."""
    old, document = lines_of(label), label.ownerDocument
    assert document
    if label.localName == "title":
        lines = [" ".join(lines)]
    for runs, line in zip(old, [*lines, *[""] * len(old)], strict=False):
        last = max(runs, key=lambda run: len(run.data.strip()))
        for run in runs:
            run.data = _directed(line, language) if run is last else ""
            _drop_spacing(run, label)
        if label.localName == "text" and last is not runs[0]:
            _take_place(last, runs[0], label)
        _name_fonts(last, label, language)
    holder = last.parentNode
    following: Any = last.nextSibling
    assert isinstance(holder, Element)
    for line in lines[len(old) :]:
        text = document.createTextNode(_directed(line, language))
        if label.localName == "text":
            added = _new(holder, "tspan", x=_inherited(holder, label, "x"), dy=f"{_LEADING}em")
            holder.insertBefore(added, following)
            added.appendChild(text)
        else:
            holder.insertBefore(_new(holder, "br"), following)
            holder.insertBefore(text, following)
    label.setAttribute("xml:lang", language.tag)  # by which a missing letter's font is chosen


def _within(run: Text, label: Element) -> Iterator[Element]:
    element: object = run.parentNode
    while isinstance(element, Element):
        yield element
        element = None if element is label else element.parentNode


def _drop_spacing(run: Text, label: Element) -> None:
    """Some programs place each letter, and those places are of no use to other letters."""
    for element in _within(run, label) if label.localName == "text" else ():
        for name in ("x", "y", "dx", "dy"):
            if len(places := element.getAttribute(name).replace(",", " ").split()) > 1:
                element.setAttribute(name, places[0])
        if element.hasAttribute("textLength"):
            element.removeAttribute("textLength")


def _take_place(run: Text, first: Text, label: Element) -> None:
    """An empty span moves nothing, so the line's start goes to the span that now has its text."""
    shared = {*_within(run, label)} & {*_within(first, label)}
    own = _new(label, "tspan")
    for element in (each for each in _within(run, label) if each not in shared):
        for name in filter(element.hasAttribute, ("x", "y", "dx", "dy")):
            element.removeAttribute(name)
    for element in reversed([each for each in _within(first, label) if each not in shared]):
        for name in filter(element.hasAttribute, ("x", "y", "dx", "dy")):
            own.setAttribute(name, element.getAttribute(name))
            element.removeAttribute(name)
    assert isinstance(run.parentNode, Element)
    run.parentNode.replaceChild(own, run)
    own.appendChild(run)


def _name_fonts(run: Text, label: Element, language: Language) -> None:
    """After the author's, since Chinese and Japanese draw the same character differently."""
    holder = run.parentNode
    if language.cjk and label.localName != "title" and isinstance(holder, Element):
        given = [name.strip() for name in style_of(holder, "font-family").split(",")]
        named = [name for name in given if name and name not in _GENERIC]
        fonts = [*named, *(f"'{name}'" for name in cjk_fonts(language)), "sans-serif"]
        add_style(holder, "font-family", ", ".join(dict.fromkeys(fonts)))


def _directed(line: str, language: Language) -> str:
    """By marks, since `direction` would also swap the ends that a text is anchored by."""
    is_backward = language.right_to_left and any(bidirectional(c) in {"R", "AL"} for c in line)
    return f"\u202b{line}\u202c" if is_backward else line


def _write_fallback(label: Element, lines: list[str], language: Language) -> None:
    """What is not a browser shows this. draw.io's is cut short, or is a picture of the words."""
    switch, run = label.parentNode, lines_of(label)[0][0]
    if not isinstance(switch, Element) or switch.localName != "switch":
        return
    old = next((e for e in children(switch) if e.localName in {"text", "image"}), None)
    if old is None or not isinstance(run.parentNode, Element):
        return
    size = _number(style_of(run.parentNode, "font-size")) or 12
    x, y = _number(old.getAttribute("x")), _number(old.getAttribute("y"))
    text = _new(switch, "text")
    if old.localName == "text":
        for name, value in old.attributes.items():
            text.setAttribute(name, value)
    else:
        colour = _COLOUR.search(style_of(run.parentNode, "color"))
        anchor = {"left": "start", "right": "end"}.get(style_of(run.parentNode, "text-align"))
        x += _number(old.getAttribute("width")) * {"start": 0, "end": 1, None: 0.5}[anchor]
        y += _number(old.getAttribute("height")) / 2 + size / 4
        text.setAttribute("text-anchor", anchor or "middle")
        text.setAttribute("fill", colour[0] if colour else "#000")
        text.setAttribute("font-size", f"{size:g}px")
        text.setAttribute("font-family", style_of(run.parentNode, "font-family") or "sans-serif")
    if style_of(run.parentNode, "white-space") == "normal":
        room = _number(style_of(run.parentNode, "width")) / (size * 0.5)
        lines = [part for line in lines for part in _wrapped(line, room)]
    box = style_of(run.parentNode, "align-items")
    above = 0 if "start" in box else 1 if "end" in box else 0.5
    text.setAttribute("x", f"{x:g}")
    text.setAttribute("y", f"{y - (len(lines) - 1) * size * _LEADING * above:g}")
    assert text.ownerDocument
    text.appendChild(text.ownerDocument.createTextNode("…"))
    switch.replaceChild(text, old)
    _write(text, lines, language)


def _wrapped(line: str, room: float) -> list[str]:
    lines = [""]
    for word in split_words(line):
        if room > 2 and lines[-1] and columns(lines[-1] + word.rstrip()) > room:
            lines.append("")
        lines[-1] += word
    return [each.rstrip() for each in lines]


def _embed_images(root: Element, path: Path) -> None:
    """The copy lies elsewhere. As for the original, only files in or below its folder count."""
    for image in root.getElementsByTagNameNS("*", "image"):
        for name in filter(image.hasAttribute, ("href", "xlink:href")):
            with contextlib.suppress(OSError, ValueError):
                file = (path.parent / unquote(image.getAttribute(name))).resolve()
                if file.is_relative_to(path.parent.resolve()) and file.is_file():
                    kind, data = mimetypes.guess_type(file)[0], base64.b64encode(file.read_bytes())
                    image.setAttribute(name, f"data:{kind};base64,{data.decode()}")


def _new(beside: Element, name: str, **attributes: str) -> Element:
    assert beside.ownerDocument
    tag = f"{beside.prefix}:{name}" if beside.prefix else name
    element = beside.ownerDocument.createElementNS(beside.namespaceURI or "", tag)
    for each, value in attributes.items():
        element.setAttribute(each, value)
    return element


def _inherited(element: Element, label: Element, name: str) -> str:
    while not element.hasAttribute(name) and element is not label:
        assert isinstance(element.parentNode, Element)
        element = element.parentNode
    return element.getAttribute(name) or "0"


def _number(length: str) -> float:
    found = re.match(r"\s*-?\d*\.?\d+", length)
    return float(found[0]) if found else 0
