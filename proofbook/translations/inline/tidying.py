"""A translation as it is meant, without the accidents of how it was typed."""

from __future__ import annotations

import re
from unicodedata import normalize

from proofbook.base.writing_systems import joins_without_space
from proofbook.translations.inline.rst import separate_markup
from proofbook.translations.po.read import NOQA

_BLANK_LINES = re.compile(r"(?:\\|[ \t]*)\n\s*\n\s*")
_INDENT = re.compile(r"\n[^\S\n]+")
_ROLE = re.compile(r"\{[\w:+-]+\}`[^`]+`")
_BREAK = re.compile(r"(?<=\S)\s*\n\s*(?=\S)")


def tidy(translation: str, kind: str) -> str:
    text = normalize("NFC", translation)
    if "\r\n" in text:
        text = text.replace("\r\n", "\n")
    if kind == "literal":
        return text.strip("\n")
    if "noqa" in text:
        text = NOQA.sub("", text)
    if kind == "plain":  # a label may break its lines, and a separator may end in a space
        return text.strip("\n")
    text = text.strip()
    if "\n" in text:
        if kind == "markdown":  # one message is one paragraph, so a blank line only breaks it
            text = _INDENT.sub("\n", _BLANK_LINES.sub("  \n", text))
            # The parser does this for prose, but it does not look inside roles.
            text = _ROLE.sub(lambda role: _BREAK.sub(_joint, role[0]), text)
        elif kind == "math":
            text = re.sub(r"\n\s*\n", "\n\n", text)
        else:
            text = _BREAK.sub(_joint, text)
    return separate_markup(text) if kind == "rst" else text


def _joint(gap: re.Match[str]) -> str:
    return "" if joins_without_space(gap.string[gap.start() - 1], gap.string[gap.end()]) else " "
