"""Some sibling nodes as one tree of HTML, parsed as a browser would parse it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from xml.etree.ElementTree import Element

import tinycss2  # type: ignore[import-untyped]
import tinyhtml5  # type: ignore[import-untyped]
from docutils import nodes
from docutils.utils import get_source_line
from sphinx.util.nodes import traverse_parent

from proofbook.formats.pdf.markup.printed import block
from proofbook.formats.shared.raw_html import PLAYED, Tag, is_html, rewritten

_PLACE = "data-proofbook-place"
_HELD = re.compile("\ufdd0(\\d+)\ufdd1")  # Unicode keeps these two for a program's own use
_MARKS = re.compile("[\ufdd0\ufdd1]")
_PLACED = PLAYED | {"img", "svg", "math", "form", "table", "input", "select"}
#: These would take all that follows for their text, and most are words in angle brackets.
_SWALLOWING = {"title", "textarea", "xmp", "plaintext", "noembed", "noframes", "frameset", "select"}


class Source:
    """Each node that is not HTML is held in the tree's text by its number."""

    def __init__(self, siblings: Sequence[nodes.Node]) -> None:
        self._siblings = siblings = list(siblings)
        self._in_phrase = isinstance(siblings[0].parent, nodes.TextElement)
        self.tables_around = len(list(traverse_parent(siblings[0].parent, nodes.table)))
        self._has_table = False
        self._closed: dict[str, bool] = {}
        self._typed = "".join(each.astext().lower() for each in siblings if is_html(each))
        parts = [
            _MARKS.sub("", rewritten(node, partial(self._tag, index)))
            if isinstance(node, nodes.raw) and is_html(node)
            else f"\ufdd0{index}\ufdd1"
            for index, node in enumerate(siblings)
        ]
        html = tinyhtml5.parse("<!DOCTYPE html><body>" + "".join(parts), False)
        self.root: Element = html.find("body")

    def _tag(self, index: int, tag: Tag) -> str:
        typed = tag.adding(_PLACE, f"{index} {tag.line}") if tag.name in _PLACED else tag.typed
        if tag.name in _SWALLOWING | PLAYED and not self._is_closed(tag.name):
            return f"{typed}</{tag.name}>" if tag.name in PLAYED else ""
        self._has_table |= tag.name == "table"
        # Where a heading has cut a table in two, the parser would run its later cells together.
        return "<div></div>" if tag.name in {"td", "th"} and not self._has_table else typed

    def _is_closed(self, name: str) -> bool:
        if name not in self._closed:
            self._closed[name] = f"</{name}" in self._typed
        return self._closed[name]

    def pieces(self, text: str | None) -> Iterator[str | nodes.Node]:
        for index, part in enumerate(_HELD.split(text or "")):
            if index % 2:
                node = self._siblings[int(part)]
                yield (
                    node if self._in_phrase or not isinstance(node, nodes.Element) else block(node)
                )
            elif part:
                yield part

    def plain(self, text: str | None) -> str:
        return _HELD.sub(lambda held: self._siblings[int(held[1])].astext(), text or "")

    def held_in(self, element: Element) -> list[nodes.Node]:
        pieces = (piece for text in element.itertext() for piece in self.pieces(text))
        return [each for each in pieces if isinstance(each, nodes.Node)]

    def place(self, element: Element) -> nodes.Element:
        """A node with the element's file and line, and the `images` that its HTML names."""
        index, _, line = element.attrib.pop(_PLACE, "").partition(" ")
        raw = self._siblings[int(index)] if index else next(filter(is_html, self._siblings))
        assert isinstance(raw, nodes.Element)
        place = nodes.Element(images=raw.get("images", {}))
        place.source, place.line = get_source_line(raw)[0], int(line or 0) or raw.line
        return place


def name_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def style_of(element: Element) -> dict[str, str]:
    return _declarations(element.get("style", ""))


@cache
def _declarations(style: str) -> dict[str, str]:
    rules = (r for r in tinycss2.parse_blocks_contents(style) if r.type == "declaration")
    return {rule.lower_name: tinycss2.serialize(rule.value).strip().lower() for rule in rules}


def side_of(element: Element) -> str:
    """Where its lines are set, if it says."""
    classes = element.get("class", "").split()
    named = (s for s in ("center", "right") if {f"text-{s}", f"align-{s}"}.intersection(classes))
    side = style_of(element).get("text-align") or element.get("align") or next(named, "")
    side = "center" if element.tag == "center" else side.lower()
    return side if side in {"left", "center", "right"} else ""


def number(text: str | None, usual: int) -> int:
    digits = re.match(r"\s*(-?[0-9]{1,9})", text or "")
    return int(digits[1]) if digits else usual
