"""The order in which each language's dictionaries file words."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, cmp_to_key
from typing import Any

from proofbook.base.languages import Language

#: Letters that follow every word in their plain letter, where Unicode's default sees an accent.
_OWN_LETTERS = {"es": "ñ", "cs": "čřšž", "pl": "ąćęńóśźż", "ro": "ăâîșț", "tr": "çğöşü"}
_ASCII_ORDER = {ord(c): n for n, c in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$")}
_VOWELS = dict(zip("AIUEO", "あいうえお", strict=True))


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
