"""Text that cannot be set a character at a time: emoji, and the words of scripts that need shaping.

Each such word names its script, by which TeX finds a font, and carries its text, for copying.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import regex
from fontTools import unicodedata as scripts

from proofbook.base.writing_systems import BROKEN_BY_DICTIONARY, SHAPED, noto_fonts, unbreakable

_PICTURE = r"\p{Extended_Pictographic}"
_EMOJI = (
    r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3"
    rf"|(?:\p{{Emoji_Presentation}}(?!\ufe0e)|{_PICTURE}(?=[\ufe0f\p{{Emoji_Modifier}}]"
    rf"|\u200d{_PICTURE}))(?:[\ufe0f\p{{Emoji_Modifier}}\U000e0020-\U000e007f]|\u200d{_PICTURE})*"
)
#: The text fonts have these, and the punctuation that they share with other scripts.
_USUAL = ["Latn", "Grek", "Cyrl", "Armn", "Geor", "Hani", "Hira", "Kana", "Hang", "Bopo", "Brai"]
_USUAL += ["Zyyy", "Zinh", "Zzzz"]
# Unicode counts Arabic's comma and stretch, and the danda, as common to several scripts.
_SHARED = {"Arab": "\u060c\u061b\u061f\u0640", "Deva": "\u0964\u0965"}
_OWN = "[^{}]".format("".join(rf"\p{{sc={each}}}" for each in _USUAL))
_LETTER = f"(?:{_OWN}|[{''.join(_SHARED.values())}])"
_WORD = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d])*"
_BACKWARD = rf"(?=[\p{{bc=R}}\p{{bc=AL}}]){_WORD}"
#: What may stand between two words of one right-to-left phrase.
_BETWEEN = rf"(?:(?!{_EMOJI})[^\p{{bc=L}}\p{{bc=R}}\p{{bc=AL}}])*+"
_NUMBER = r"[0-9]+(?:[.,:/][0-9]+)*%?"
_PARTS = regex.compile(rf"(?P<emoji>{_EMOJI})|(?P<word>{_WORD})|(?P<number>{_NUMBER})|.", regex.S)
_PROSE, _CODE = (
    regex.compile(
        rf"(?P<emoji>{_EMOJI})|(?P<phrase>{_BACKWARD}(?:{between}{_BACKWARD})*)|(?P<word>{_WORD})"
    )
    # In code, quotes and commas part strings, which stay in the order of the line.
    for between in (_BETWEEN, r"[ 0-9]*+")
)
_CLOSING = {"(": ")", "[": "]", "«": "»"}
_LONGEST_WORD = 40  # characters; a longer one would not fit a narrow column


def pieces(text: str, plain: Callable[[str], str], *, is_code: bool) -> Iterator[tuple[str, str]]:
    """All of the text, and with each piece that needs shaping its LaTeX."""
    start = 0
    while found := (_CODE if is_code else _PROSE).search(text, start):
        yield text[start : found.start()], ""
        piece, start = found[0], found.end()
        if found["phrase"]:
            # A bracket that opens inside the phrase closes inside it.
            while any(
                text.startswith(b, start) and piece.count(a) > piece.count(b)
                for a, b in _CLOSING.items()
            ):
                piece, start = piece + text[start], start + 1
            yield piece, _phrase(piece, plain, is_code)
        else:
            yield piece, _emoji(piece) if found["emoji"] else _words(piece)
    yield text[start:], ""


def picture_name(emoji: str) -> str:
    return "-".join(str(ord(each)) for each in emoji)


def _emoji(emoji: str) -> str:
    characters = emoji.replace("#", r"\#")
    return rf"\proofbookemoji{{{picture_name(emoji)}}}{{{_hex(emoji)}}}{{{characters}}}"


def _phrase(phrase: str, plain: Callable[[str], str], is_code: bool) -> str:
    def part(found: regex.Match[str]) -> str:
        if found["word"]:
            return _words(found[0])
        if found[0].isspace():
            return plain(found[0])
        mirrored = scripts.mirrored(ord(found[0][0]))
        drawn = plain(chr(mirrored) if mirrored else found[0])
        return rf"\proofbookamid{{{_hex(found[0])}}}{{{drawn}}}{{{plain(found[0])}}}"

    return rf"\proofbook{'codephrase' if is_code else 'phrase'}{{{_PARTS.sub(part, phrase)}}}"


def _words(run: str) -> str:
    """Letters with no space between them, which may be several words or of several scripts."""
    parts: list[tuple[str, str]] = []
    for character in run:
        script = scripts.script(character)
        if parts and script in {parts[-1][0], "Zyyy", "Zinh", "Zzzz"}:
            parts[-1] = parts[-1][0], parts[-1][1] + character
        else:
            shared = (name for name, marks in _SHARED.items() if character in marks)
            parts.append((next(shared, script), character))
    return r"\proofbookjoint{}".join(
        rf"\proofbookword{{{_font(script)}}}{{{_hex(word)}}}{{{word}}}"
        for script, part in parts
        for word in _unbreakable(part, script)
    )


def _unbreakable(run: str, script: str) -> Iterator[str]:
    words = [run]
    if script in BROKEN_BY_DICTIONARY or script not in SHAPED or script == "Tibt":
        words = unbreakable(run)
    for word in words:
        if len(word) <= _LONGEST_WORD:
            yield word
        else:
            yield from regex.findall(rf"\X{{1,{_LONGEST_WORD // 4}}}", word)


@cache
def _font(script: str) -> str:
    """OpenType's tag, the direction, and the name that Noto's families end with."""
    tag = scripts.ot_tags_from_script(script)[0].strip()
    direction = scripts.script_horizontal_direction(script, "LTR")[0]
    return f"{tag},{direction},{noto_fonts(script)[1].removeprefix('Noto Sans ')}"


def _hex(text: str) -> str:
    return text.encode("utf-16-be").hex().upper()
