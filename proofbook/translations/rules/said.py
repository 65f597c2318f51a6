"""What a message says, as the checks on meaning read it."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from proofbook.base.languages import Language
from proofbook.translations.inline.spans import GAP, HOLDERS, TEXT_ROLES, Span, split_target

#: A part of a text between double quotation marks, of any language.
QUOTED = re.compile(
    r'"([^"]*)"|„([^„“”]*)[“”]|[“”]([^“”]*)”|«([^«»]*)»|»([^«»]*)«|「([^「」]*)」|『([^『』]*)』'
)
#: The inside of a character class: scripts with no spaces between words, Han and kana among them.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff"
_ADDRESS = re.compile(r"(?:https?://|www\.|mailto:)(?:(?![()\"])[!-~]|\([!-'*-~]*\))+")
_CITING = {"emphasis", "reference", "target"}


class Said(NamedTuple):
    language: Language
    text: str  # all that is read as words, with GAP in the place of each other piece
    own: str  # without what may be the title of another work: links out, italics and roles
    pieces: list[str]  # the content of code, formulas and roles that `text` lacks


def said(spans: list[Span], language: Language) -> Said:
    text, own, pieces, depth = list[str](), [], [], 0
    opened = list[bool]()
    for span in spans:
        kind, words = span.kind, ""
        if kind in HOLDERS:
            opened.append(kind in _CITING or (kind == "link" and "://" in span.name))
            depth += opened[-1]
        elif kind == "end" and opened:
            depth -= opened.pop()
        if kind in {"text", "escaped", "unclosed"}:
            words = span.text
        elif kind == "role" and span.name != "measured":
            title, target = split_target(span.text)
            if span.name == "plural":
                words = title.partition("|")[0]
            elif span.name != "choice" and (target or span.name in {*TEXT_ROLES, "term"}):
                words = title
            else:
                words = GAP
                pieces.append(span.text)
        elif span.text or kind == "field":
            words = " " if kind in {"html", "title", "attribute", "image"} else GAP
            pieces += [span.text] * (kind in {"code", "formula"})
        if not words:
            continue
        if words[0].isdigit() and text and text[-1][-1].isdigit():
            words = f"\u200b{words}"  # digits on both sides of a mark are two numbers
        text.append(words)
        own.append(GAP if depth or kind == "role" else words)
    return Said(language, _without_addresses(text), _without_addresses(own), pieces)


def _without_addresses(words: list[str]) -> str:
    text = "".join(words)
    return _ADDRESS.sub(GAP, text) if ":" in text or "www." in text else text


def words_in(text: str) -> list[str]:
    """Where a script has no spaces, each character. A name such as `a.b_c` is one word."""
    return (_SPACED if text.isascii() else _word()).findall(text)


_SPACED = re.compile(r"\w+(?:[-'./]\w+)*")


@cache
def _word() -> re.Pattern[str]:
    # \w leaves out the vowel signs of the Indic scripts, and those of Arabic and Hebrew.
    letter = rf"(?:[^\W{UNSPACED}]|[\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
    return re.compile(rf"[{UNSPACED}]|{letter}+(?:[-'’./]{letter}+)*")


def excerpt(text: str, most: int = 50) -> str:
    """For a warning."""
    text = " ".join(text.replace(GAP, "…").split())
    return repr(text if len(text) <= most else f"{text[: most - 1]}…")
