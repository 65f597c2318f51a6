"""Text as LaTeX that prints the same characters, whatever they are."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial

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
_CLOSERS = tuple(
    "’”…,.:;!?)]%"
)  # no line begins with one, though it may break after any CJK letter
_NEEDS_CARE = re.compile(r"[\\$%&#_{}~^\[\]]|[^ -~\n\t]")
#: All but what Latin, Greek, Cyrillic and CJK prose is made of, which then costs no more.
_MAY_NEED_SHAPING = re.compile(
    "[\u0590-\u1cff\u20e3\u2300-\u2dff\ua000-\uabff\ufb1d-\ufe0f\ufe70-\ufefc\U00010000-\U0001ffff]"
)
#: Joiners, marks of direction and variation selectors.
_UNSEEN = re.compile(
    "[\u034f\u200c-\u200f\u202a-\u202e\u2061-\u2069\ufe00-\ufe0f\U000e0000-\U000e01ef]"
)
_PRIVATE = range(0xF0000, 0xFFFFE)
_KEYCAP = "\ufe0f\u20e3"
_CONTROL_PICTURES = 0x2400
_SEAM = re.compile(r"(?<=\w[._/,=(])(?=\w)|(?<=\w::)(?=\w)")
_LONG_WORD = 24


def escape(text: str, *, any_font: bool = False) -> str:
    """`any_font` is for where xeCJK is off: CJK characters then look for a font as others do."""
    plain = partial(_characters, any_font=any_font)
    return "".join(latex or plain(piece) for piece, latex in _pieces(text, plain, is_code=False))


def shaped(latex: str) -> str:
    """Sphinx writes its own labels as they are, with no call to the translator's `encode`."""
    if r"\proofbookword" in latex:
        return latex
    # As in code, a phrase must end at a brace.
    return _code(latex, str).replace(r"\proofbookcodephrase", r"\proofbookphrase")


def _code(text: str, plain: Callable[[str], str]) -> str:
    return "".join(latex or plain(piece) for piece, latex in _pieces(text, plain, is_code=True))


def _pieces(text: str, plain: Callable[[str], str], *, is_code: bool) -> Iterable[tuple[str, str]]:
    if text.isascii() or not _MAY_NEED_SHAPING.search(text):
        return [(text, "")]
    from proofbook.formats.pdf.shaping import pieces

    return pieces(text, plain, is_code=is_code)


def _characters(text: str, *, any_font: bool = True) -> str:
    def latex(found: re.Match[str]) -> str:
        character = found[0]
        if character in _SPECIAL:
            return _SPECIAL[character]
        if _IS_CJK.match(character):
            closes = r"\proofbookclose{}" * text.startswith(_CLOSERS, found.end())
            return rf"\proofbookwide{{{character}}}{closes}" if any_font else character
        if character in _SHARED_PUNCTUATION and not any_font:
            return character
        if _UNSEEN.match(character):
            return rf"\proofbookunseen{{{ord(character)}}}"
        return rf"\proofbookchar{{{_visible(character)}}}"

    return _NEEDS_CARE.sub(latex, text)


def activated(verbatim: str, *, any_font: bool) -> str:
    """Lets the rare characters of a verbatim block find a font. Sphinx's allows no commands.

    A word or an emoji gives way to one private character, which is made to print it.
    """
    plain = partial(_characters, any_font=any_font)
    free = (chr(code) for code in _PRIVATE if chr(code) not in verbatim)
    private: dict[str, str] = {}
    text, verbatim = "", verbatim.replace(r"\PYGZsh{}" + _KEYCAP, "#" + _KEYCAP)
    for piece, latex in _pieces(verbatim, plain, is_code=True):
        if latex and latex not in private:
            private[latex] = next(free)
        text += private[latex] if latex else piece
    others = set(text).difference(private.values(), _SPECIAL)
    rare = sorted(each for each in others if not each.isascii())
    meanings = {b: a for a, b in private.items()} | {e: plain(e) for e in rare}
    active = (rf"\proofbookactive{{{ord(a)}}}{{{b}}}" for a, b in meanings.items() if a != b)
    return "".join(active) + text


def exact(text: str) -> str:
    """With a glyph for each space, so that a copy of the text has every one."""
    spaced = re.sub("[\n\t\N{NO-BREAK SPACE}]", " ", text)
    return _code(spaced, lambda piece: _characters(piece).replace(" ", r"\proofbookspace{}"))


def prose(text: str, *, any_font: bool) -> str:
    """A word too long for a line may break, with no hyphen that would seem a part of it."""
    parts = re.split(f"([!-~]{{{_LONG_WORD},}})", text)
    return "".join(
        _seamed(part) if index % 2 else escape(part, any_font=any_font)
        for index, part in enumerate(parts)
    )


def breakable(code: str) -> str:
    """Code or an address, which runs from the left in any edition."""
    return rf"\proofbookltr{{{_code(code, _seamed)}}}"


def _seamed(code: str) -> str:
    """It breaks at its seams, and anywhere in a long run that has none."""

    def run(text: str) -> str:
        pieces = text if max(map(len, text.split(" "))) > _LONG_WORD else [text]
        return r"\proofbookcut{}".join(map(_characters, pieces))

    return r"\proofbookseam{}".join(map(run, _SEAM.split(code)))


def rows(line: str, width: int) -> Iterator[str]:
    """The line, cut wherever it reaches the width."""
    start = index = used = 0
    for cluster in _clusters(line) if columns(line) > width else ():
        if (used := used + columns(cluster)) > width and index > start:
            yield line[start:index]
            start, used = index, columns(cluster)
        index += len(cluster)
    yield line[start:]


def _clusters(text: str) -> Iterable[str]:
    """A letter stays with its marks, and an emoji in one piece."""
    if not _MAY_NEED_SHAPING.search(text):
        return text
    import regex

    return regex.findall(r"\X", text)


def pdf_name(text: str) -> str:
    """A PDF text string, in hexadecimal."""
    return f"<FEFF{text.encode('utf-16-be').hex().upper()}>"


def _visible(character: str) -> str:
    if ord(character) < ord(" "):
        return chr(_CONTROL_PICTURES + ord(character))
    return "\N{REPLACEMENT CHARACTER}" if unicodedata.category(character) == "Cc" else character
