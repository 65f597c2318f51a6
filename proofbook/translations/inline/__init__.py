"""Reads a message or its translation with the parser of its page, imported when it is needed."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from unicodedata import normalize

from proofbook.base.writing_systems import joins_without_space
from proofbook.translations.inline.spans import Span, bare_spans, html_spans
from proofbook.translations.message import COMMENT, PRINTED, Message
from proofbook.translations.po import NOQA

_BLANK_LINES = re.compile(r"(?:\\|(?<![ \t])[ \t]*)\n\s*\n\s*")
_INDENT = re.compile(r"\n[^\S\n]+")
_BREAK = re.compile(r"(?<=\S)\s*\n\s*(?=\S)")
_SOFT_BREAK = re.compile(r"(?<=[^\s\\])\n(?=\S)")


def parse(message: Message, text: str | None = None) -> list[Span]:
    """The spans of the message, or of a text that stands in its place."""
    text = normalize("NFC", message.text) if text is None else text
    if message.kind == "markdown":
        from proofbook.translations.inline import markdown

        return markdown.spans(text, message.dialect)
    if message.kind == "rst":
        from proofbook.translations.inline import rst

        return rst.spans(text, message.dialect)
    if message.kind in {COMMENT, PRINTED}:
        return (
            list(_fields(Span("text", text))) if message.kind == PRINTED else [Span("text", text)]
        )
    spans = html_spans(text) if message.kind == "html" else bare_spans(text)
    return [part for span in spans for part in _fields(span)] if message.kind == "plain" else spans


def has_parser(message: Message) -> bool:
    """A parser with syntax of its own is known only once this process has read its page."""
    if not message.dialect.own_rules:
        return True
    from proofbook.translations.inline.markdown import OWN_PARSERS

    return (message.dialect.settings, message.dialect.own_rules) in OWN_PARSERS


def _fields(span: Span) -> Iterator[Span]:
    if span.kind != "text":
        yield span
        return
    parts = []
    try:
        for text, name, spec, conversion in string.Formatter().parse(span.text):
            parts.append(Span("text", text))
            if name is not None:
                field = name + f"!{conversion}" * bool(conversion) + f":{spec}" * bool(spec)
                parts.append(Span("field", field, name, f"{{{field}}}"))
    except ValueError:
        parts.append(Span("unclosed"))
    yield from parts


def as_meant(message: Message, source: list[Span], msgstr: str) -> str:
    """A translation without the accidents of how it was typed: the text to judge and to publish."""
    text = _tidy(msgstr, message.kind)
    if text == normalize("NFC", message.text):
        return text
    if message.kind == "markdown":
        from proofbook.translations.inline.markdown import escape_printed_marks

        return escape_printed_marks(message, source, text)
    if message.kind == "rst":
        from proofbook.translations.inline.rst import separate_markup

        return separate_markup(source, text)
    return text


def _tidy(msgstr: str, kind: str) -> str:
    text = normalize("NFC", msgstr).replace("\r\n", "\n")
    if kind in {"literal", "html", "raw"}:
        return text.strip("\n")
    if "noqa" in text:
        text = NOQA.sub("", text)
    if kind == "plain":  # a label may break its lines, and a separator may end in a space
        return text.strip("\n")
    text = text.strip()
    if "\n" not in text or kind in {COMMENT, PRINTED}:
        return text
    if kind == "math":
        return re.sub(r"\n\s*\n", "\n\n", text)
    if kind == "markdown":  # one message is one paragraph, so a blank line only breaks it
        text = _INDENT.sub("\n", _BLANK_LINES.sub("  \n", text))
        return _SOFT_BREAK.sub(lambda gap: _joint(gap, "\n"), text)
    return _BREAK.sub(lambda gap: _joint(gap, " "), text)


def _joint(gap: re.Match[str], space: str) -> str:
    return "" if joins_without_space(gap.string[gap.start() - 1], gap.string[gap.end()]) else space
