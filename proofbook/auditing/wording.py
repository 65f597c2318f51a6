"""From the spans of a message to the words that a reader must see."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofbook.formats.shared.hypertext import conceals
from proofbook.formats.shared.readback import sign_of
from proofbook.translations.inline.spans import GAP, Html, Span, split_target

_STYLING = {"constant", "dfn", "emphasis", "strong", "sub", "subscript", "sup", "superscript"}
_STYLING |= {"literal", "code", "title-reference"}
_TITLED = {"ref", "doc", "term", "download"}
_PICTURED = {"svg", "math", "title"}  # their words are not printed as text
_NOT_SEEN = {"emphasis", "strong", "attribute", "title", "target"}
#: What smart quotes and Markdown's replacements may turn into something else.
_REPLACED = re.compile(r"\.(?: ?\.)+|…|-{2,}|\+-|[?!]{2,}|,{2,}|\((?i:c|r|p|tm)\)|\\")
#: A theme may shorten an address that stands in the text.
_ADDRESS = re.compile(r"https?://[!-~]+")
#: Sphinx trims these from a block of code.
_DOCTEST = re.compile(r"#\s*doctest:.*|<BLANKLINE>")


def tidy(expression: str) -> str:
    return expression.replace("\n", " ").strip()


def values_of(spans: Sequence[Span]) -> list[str]:
    return [tidy(span.text) for span in spans if span.kind == "role" and span.name == "measured"]


def wording(spans: Sequence[Span]) -> str:
    """With a sign for each value, and a GAP for whatever the build words in its own way."""
    return _REPLACED.sub(GAP, _ADDRESS.sub(GAP, "".join(_words(spans))))


def code_wording(code: str) -> str:
    """A format may number the lines."""
    return _DOCTEST.sub("", code).replace("\n", GAP)


def _words(spans: Sequence[Span]) -> Iterator[str]:
    images = 0
    for before, span in zip([Span(""), *spans], spans, strict=False):
        kind = span.name if span.kind == "end" else span.kind
        if kind == "image":
            images += -1 if span.kind == "end" else 1
        opened = Html(span.text).opened if kind == "html" else []
        if any(tag in _PICTURED or conceals(tag, attributes) for tag, attributes, _ in opened):
            yield GAP
            return
        if images or (before.kind == "link" and before.name == span.text):
            yield GAP  # an address such as <project:page.md> gives way to a title
        elif kind in {"text", "escaped", "code"}:
            yield span.text
        elif kind == "role":
            yield _role(span)
        elif kind not in _NOT_SEEN:
            yield GAP


def _role(span: Span) -> str:
    if span.name == "measured":
        return sign_of(tidy(span.text))
    if span.name in _STYLING:
        return span.text
    title, target = split_target(span.text)
    is_titled = span.name in _TITLED and (target is not None or span.name == "term")
    return GAP + title + GAP if is_titled else GAP
