"""Text as LaTeX that prints the same characters, whatever they are."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from proofbook.base.writing_systems import CJK_BLOCKS, HANGUL, columns

_SPECIAL = {
    **{each: f"\\{each}" for each in "$%&#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "]": "{]}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{SOFT HYPHEN}": r"\-",
    "\N{ZERO WIDTH SPACE}": r"\allowbreak{}",
    "\N{WORD JOINER}": r"\nobreak{}",
    "\N{ZERO WIDTH NO-BREAK SPACE}": "{}",
}
# xeCJK chooses the font and the spacing of these, so it has to see them bare.
_IS_CJK = re.compile(f"[{CJK_BLOCKS}{HANGUL}]")
_SHARED_PUNCTUATION = "‘’“”—…·"
_NEEDS_CARE = re.compile(r"[\\$%&#_{}~^\[\]]|[^ -~\n\t]")
_CONTROL_PICTURES = 0x2400
_SEAM = re.compile(r"(?<=\w[._/,=(])(?=\w)|(?<=\w::)(?=\w)")
_LONG_WORD = 24


def escape(text: str, *, any_font: bool = False) -> str:
    """`any_font` is for where xeCJK is off: CJK characters then look for a font as others do."""

    def latex(found: re.Match[str]) -> str:
        character = found[0]
        if character in _SPECIAL:
            return _SPECIAL[character]
        if _IS_CJK.match(character):
            return rf"\proofbookwide{{{character}}}" if any_font else character
        if character in _SHARED_PUNCTUATION and not any_font:
            return character
        return rf"\proofbookchar{{{_visible(character)}}}"

    return _NEEDS_CARE.sub(latex, text)


def activated(verbatim: str, *, any_font: bool) -> str:
    """Lets the rare characters of a verbatim block find a font. Sphinx's allows no commands."""
    rare = sorted(each for each in set(verbatim) if not each.isascii() and each not in _SPECIAL)
    meanings = ((each, escape(each, any_font=any_font)) for each in rare)
    return "".join(rf"\proofbookactive{{{ord(a)}}}{{{b}}}" for a, b in meanings if a != b)


def exact(text: str) -> str:
    """With a glyph for each space, so that a copy of the text has every one."""
    spaced = re.sub("[\n\t\N{NO-BREAK SPACE}]", " ", text)
    return escape(spaced, any_font=True).replace(" ", r"\proofbookspace{}")


def prose(text: str, *, any_font: bool) -> str:
    """A word too long for a line may break, with no hyphen that would seem a part of it."""
    parts = re.split(f"([!-~]{{{_LONG_WORD},}})", text)
    return "".join(
        breakable(part) if index % 2 else escape(part, any_font=any_font)
        for index, part in enumerate(parts)
    )


def breakable(code: str) -> str:
    """Code or an address. It breaks at its seams, and anywhere in a long run that has none."""

    def run(text: str) -> str:
        pieces = text if max(map(len, text.split(" "))) > _LONG_WORD else [text]
        return r"\proofbookcut{}".join(escape(piece, any_font=True) for piece in pieces)

    return r"\proofbookseam{}".join(map(run, _SEAM.split(code)))


def rows(line: str, width: int) -> Iterator[str]:
    """The line, cut wherever it reaches the width."""
    start = used = 0
    for index, character in enumerate(line if columns(line) > width else ""):
        if (used := used + columns(character)) > width:
            yield line[start:index]
            start, used = index, columns(character)
    yield line[start:]


def pdf_name(text: str) -> str:
    """A PDF text string, in hexadecimal."""
    return f"<FEFF{text.encode('utf-16-be').hex().upper()}>"


def _visible(character: str) -> str:
    if ord(character) < ord(" "):
        return chr(_CONTROL_PICTURES + ord(character))
    return "\N{REPLACEMENT CHARACTER}" if unicodedata.category(character) == "Cc" else character
