"""What a parser found in a message. Every rule, note and preview works from these."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from proofbook.base.html_parser import Reader

GAP = "\ufffc"  # stands in prose for a piece of markup
#: The two roles as they stand in text that no parser reads, such as alt text.
BARE_ROLE = re.compile(r"(?:\{(measured|constant)\}|:(measured|constant):)`([^`]+)`")
#: Roles that only style their text, which may be translated.
TEXT_ROLES = {
    *("abbr", "abbreviation", "acronym", "constant", "dfn", "emphasis", "guilabel", "index"),
    *("kbd", "menuselection", "strong", "sub", "subscript", "sup", "superscript"),
    "title-reference",
}
HOLDERS = {"emphasis", "strong", "link", "reference", "target", "image", "other"}
#: Kinds of message whose text is not prose.
BLOCKS = {"literal", "math", "html", "raw"}
#: A target may quote C++, as in <file#a->b> and <file#Vector<float>>.
_TITLED = re.compile(r"(.*?)(?<!\s)\s*<([^<]*(?:<[^<>]*>[^<]*){0,4})>\s*", re.DOTALL)
#: From Devanagari on, one letter may be a word. Mathematical letters are not.
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_\0-\u08ff\u1d00-\u2e7f\U0001d400-\U0001d7ff]")


class Span(NamedTuple):
    """One of these kinds:

    text, escaped    what a reader sees; an escaped mark was typed to be seen
    unclosed         a mark that the parser found no partner for
    role             `name` is the role's in lower case, and `text` its content
    address          one that stands bare in reST, which makes it a link; `name` is that link's
    code, formula, footnote, substitution, html, attribute, field, title (of a link)
    emphasis, strong, link, reference, target, image, other
                     hold what follows until an `end`, whose `name` is their kind. A link's `name`
                     is its address, a reference's its target, and an image's `text` its alt text
    """

    kind: str
    text: str = ""
    name: str = ""
    typed: str = ""  # for a message to the translator


def split_target(content: str) -> tuple[str, str | None]:
    """The two parts of a role's `text <target>`."""
    titled = _TITLED.fullmatch(content) if "<" in content else None
    return (titled[1], titled[2]) if titled else (content, None)


def bare_spans(text: str) -> list[Span]:
    spans, position = [], 0
    for role in BARE_ROLE.finditer(text):
        spans.append(Span("text", text[position : role.start()]))
        spans.append(Span("role", role[3], role[1] or role[2], role[0]))
        position = role.end()
    return [*spans, Span("text", text[position:])]


def html_spans(text: str) -> list[Span]:
    """By CommonMark's pattern, which takes only tags that every parser ends at the same place."""
    from markdown_it.common.html_re import HTML_TAG_RE

    spans, position = [], 0
    for start in re.finditer("<[A-Za-z/!?]", text):
        if start.start() >= position:
            rest = text[start.start() :]
            tag = found[0] if (found := HTML_TAG_RE.match(rest)) else rest  # which may end anywhere
            spans += [*bare_spans(text[position : start.start()]), Span("html", tag, "", tag)]
            position = start.start() + len(tag)
    return [*spans, *bare_spans(text[position:])]


def has_words(spans: Iterable[Span]) -> bool:
    """Whether there is anything to translate."""
    return any(
        span.name != "measured" if span.kind == "role" else _WORD.search(span.text)
        for span in spans
        if span.kind in {"text", "address", "role", "html"}
    )


class Html(Reader):
    """The tags and the visible text of some raw HTML."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.opened: list[tuple[str, dict[str, str | None], str]] = []  # and as it was typed
        self.closed: list[str] = []
        self.text = ""
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.opened.append((tag, dict(reversed(attrs)), self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        self.closed.append(tag)

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in {"script", "style"}:
            self.text += f" {data}"
