"""What differs between writing systems: their characters, widths, fonts and order."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, cmp_to_key
from typing import Any

from proofbook.base.languages import Language

# These are the insides of regular expressions' character classes.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u30ff\u31f0-\u31ff"
HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
WIDE_PUNCTUATION = "\u3001-\u303f\ufe30-\ufe4f\uff01-\uff65"
#: All that is set in a Chinese or Japanese font, with radicals, symbols and full-width forms.
CJK_BLOCKS = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"

# Compiling a class this large takes milliseconds, so a character is looked up by its range.
_UNSPACED = tuple(re.findall("(.)-(.)", HAN + KANA + WIDE_PUNCTUATION))
_WIDE = tuple(re.findall("(.)-(.)", WIDE_PUNCTUATION))
_CJK = (*_UNSPACED, *re.findall("(.)-(.)", HANGUL))

# Han characters are shaped differently in each region.
_CJK_FONTS = {
    "zh_CN": ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"),
    "zh_TW": ("Noto Sans CJK TC", "Source Han Sans TC", "PingFang TC", "Microsoft JhengHei"),
    "ja": ("Noto Sans CJK JP", "Source Han Sans", "Hiragino Sans", "Yu Gothic"),
    "ko": ("Noto Sans CJK KR", "Source Han Sans K", "Apple SD Gothic Neo", "Malgun Gothic"),
}

#: Letters that follow every word in their plain letter, where Unicode's default sees an accent.
_OWN_LETTERS = {"es": "ñ", "cs": "čřšž", "pl": "ąćęńóśźż", "ro": "ăâîșț", "tr": "çğöşü"}
_ASCII_ORDER = {ord(c): n for n, c in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$")}
_VOWELS = dict(zip("AIUEO", "あいうえお", strict=True))


def _within(character: str, ranges: tuple[tuple[str, str], ...]) -> bool:
    return character >= "\u1100" and any(first <= character <= last for first, last in ranges)


def is_cjk(character: str) -> bool:
    return _within(character, _CJK)


def joins_without_space(before: str, after: str) -> bool:
    """Whether a line break between these two characters stands for nothing."""
    if _within(before, _WIDE) or _within(after, _WIDE):
        return True
    unspaced = [_within(character, _UNSPACED) for character in (before, after)]
    shared = [character in set("“”‘’…—") for character in (before, after)]
    return all(unspaced) or (any(unspaced) and any(shared))


def columns(text: str, ambiguous: int = 1) -> int:
    """The width in a terminal. A control character takes one column, as its picture does."""
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(1 if c < "\xa0" else wcwidth(c, ambiguous_width=ambiguous) for c in text)


def cjk_fonts(language: Language) -> tuple[str, ...]:
    """Sans families, Noto's first. A language that is not CJK gets the Simplified Chinese."""
    return _CJK_FONTS.get(language.sphinx) or _CJK_FONTS.get(language.base) or _CJK_FONTS["zh_CN"]


def noto_region(language: Language) -> str:
    return cjk_fonts(language)[0].split()[-1]


def spelling(text: str, language: Language) -> list[str]:
    """The text as a dictionary files it. Chinese is a list of pinyin syllables."""
    text = unicodedata.normalize("NFC", text.lower())
    if language.base == "zh" and not text.isascii():
        from pypinyin import lazy_pinyin

        # pypinyin reads 重 as "heavy" in these terms of computing, where it means "again".
        return list(lazy_pinyin(re.sub("重(?=载|分发|编译|计算|排|试)", "虫", text)))
    for letter in _OWN_LETTERS.get(language.base, ""):
        text = text.replace(letter, "\U0010fffd".join(unicodedata.normalize("NFD", letter)))
    # A mark of length repeats the vowel before it, with which the kana's name ends.
    return [
        re.sub("([ぁ-ヶ])ー", lambda m: m[1] + _VOWELS.get(unicodedata.name(m[1])[-1], ""), text)
    ]


def sort_key(text: str, language: Language) -> list[Any]:
    """By the Unicode Collation Algorithm."""
    return list(map(cmp_to_key(_compare), spelling(text, language)))


def _compare(*texts: str) -> int:
    # The collator takes 0.15 s to load, and its order of ASCII is known without it.
    is_ascii = all(map(str.isascii, texts))
    one, other = (text.translate(_ASCII_ORDER) if is_ascii else _weights(text) for text in texts)
    return (one > other) - (one < other)


@cache
def _weights(text: str) -> Any:
    return _collator().sort_key(text)


@cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0  # type: ignore[import-untyped]

    return Collator_10_0_0()
