"""A page's text as a reader sees it, in sections, and in blocks that each say their kind."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

# A block's first letter. engine/rank.js gives each its weight.
PROSE, CODE, OUTPUT, FOLDED, SCRIPT, ASIDE, IMAGE = "pcofsai"
# These are no blocks of the page, but repeat words that stand in one.
STRESSED, LABEL = "el"

# Highlighting makes most of a page's tags, and the parser is slow to pass over them.
_TOKEN = re.compile(r'<span class="[a-z][a-z0-9]{0,2}">([^<]*)</span>')
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {"p", "div", "pre", "li", "dd", "dt", "tr", "summary", "caption", "section"}
_BLOCKS |= {"figcaption", "blockquote", "details"}
_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track"}
_VOID |= {"wbr"}
_UNSEEN_TAGS = {"script", "style", "template"}
_UNSEEN = {"no-search", "headerlink", "proof-files", "linenos"}
_ASIDES = {"toctree-wrapper", "contents", "depth-meter", "citation", "notice"}
_ASIDES |= {"proof-head", "proof-label", "proof-machine"}
_OUTPUTS = {"proof-output", "cell_output"}


@dataclass
class _Section:
    anchor: str
    headings: list[str] = field(default_factory=list)  # a glossary entry may have several
    blocks: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)  # last, so as to part no run of the text
    others: list[str] = field(default_factory=list)  # the anchors of an entry's later names
    is_entry: bool = False

    def listed(self) -> list[object]:
        entry = [self.others] if self.is_entry else []
        return [self.anchor, self.headings, self.blocks + self.images, *entry]


class _Open(NamedTuple):
    """An element that has not ended, and what holds for the text in it."""

    tag: str
    section: _Section
    kind: str = PROSE
    is_unseen: bool = False
    is_heading: bool = False
    in_glossary: bool = False
    repeat: str = ""  # the kind that its own text is repeated as
    start: int = 0


def sections_of(body: str) -> list[list[object]]:
    """The anchor, headings and blocks of each, and for a glossary entry its other anchors."""
    reader = _Reader()
    reader.feed(_TOKEN.sub(r"\1", body))
    reader.close()
    reader.end_block()
    return [each.listed() for each in reader.sections if each.headings or each.blocks]


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections = [_Section("")]
        self._open = [_Open("", self.sections[0])]
        self._text: list[str] = []
        self._term: _Section | None = None  # that the next <dd> belongs to

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in {"br", "td", "th"}:
            self.handle_data(" ")
        outer, given = self._open[-1], dict(attrs)
        classes = set((given.get("class") or "").split())
        is_unseen = outer.is_unseen or tag in _UNSEEN_TAGS or bool(classes & _UNSEEN)
        if tag in _VOID:
            alt = _plain([given.get("alt") or ""])
            # Where the author gave none, docutils puts the file's name.
            if alt and not is_unseen and not (given.get("src") or "").endswith(alt.split("/")[-1]):
                outer.section.images.append(IMAGE + alt)
            return
        if is_unseen:
            self._open.append(_Open(tag, outer.section, is_unseen=True))
            return
        kind = _kind(outer.kind, tag, classes, "open" in given)
        if tag in _BLOCKS or kind != outer.kind:
            self.end_block()
        section = self._section(tag, given.get("id"), outer)
        is_first = bool(section.anchor) and not section.headings and tag in _HEADINGS
        is_heading = outer.is_heading or is_first or (tag == "dt" and section is self._term)
        in_glossary = "glossary" in classes if tag == "dl" else outer.in_glossary
        repeat = LABEL if "caption-number" in classes else ""
        if kind == PROSE and (tag in {"dfn", "strong"} or "std-term" in classes):
            repeat = STRESSED
        start = len(self._text)
        self._open.append(_Open(tag, section, kind, False, is_heading, in_glossary, repeat, start))

    def _section(self, tag: str, anchor: str | None, outer: _Open) -> _Section:
        """A term of a glossary, or an object of an API, is found by itself."""
        if self._term and tag in {"dt", "dd"}:
            term = self._term
            if tag == "dd":
                self._term = None
                return term
            if outer.in_glossary or not anchor:
                term.others += [anchor] if anchor else []
                return term
        if not anchor or tag not in {"section", "dt"}:
            return outer.section
        self.sections.append(_Section(anchor, is_entry=tag == "dt" and outer.in_glossary))
        self._term = self.sections[-1] if tag == "dt" else None
        return self.sections[-1]

    def handle_endtag(self, tag: str) -> None:
        """Raw HTML may leave elements open, or end some that it never began."""
        depths = range(len(self._open) - 1, 0, -1)
        depth = next((at for at in depths if self._open[at].tag == tag), len(self._open))
        while len(self._open) > depth:
            outer, inner = self._open[-2:]
            if inner.repeat and (text := _plain(self._text[inner.start :])):
                inner.section.blocks.append(inner.repeat + text)
            if not inner.is_unseen and (inner.tag in _BLOCKS or inner.kind != outer.kind):
                self.end_block()
            if inner.tag == "dl":
                self._term = None
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if not self._open[-1].is_unseen:
            self._text.append(data)

    def end_block(self) -> None:
        text, inner = _plain(self._text), self._open[-1]
        self._text.clear()
        if text and inner.is_heading:
            inner.section.headings.append(text)
        elif text:
            inner.section.blocks.append(inner.kind + text)


def _kind(outer: str, tag: str, classes: set[str], is_open: bool) -> str:
    if outer == ASIDE or (classes & _ASIDES and tag in {"div", "nav", "p", "summary"}):
        return ASIDE
    if tag == "pre":
        return {PROSE: CODE, FOLDED: SCRIPT}.get(outer, outer)
    if outer == PROSE and classes & _OUTPUTS:
        return OUTPUT
    return FOLDED if outer == PROSE and tag == "details" and not is_open else outer


def _plain(parts: list[str]) -> str:
    return " ".join("".join(parts).split())
