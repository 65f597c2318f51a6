"""The order in which each language's dictionaries file words, and their letters, by CLDR."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from proofbook.base.languages import Language

#: Syllables are filed under a row or a consonant, also in an index of another language.
_SYLLABARIES = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko"}
_KANA = re.compile("[ぁ-ゖァ-ヺ][ぁ-ゖァ-ー ]*")


class Letter(NamedTuple):
    """A group of an index. Groups compare in their order."""

    rank: tuple[int, bytes]
    label: str  # none for symbols and digits


def sort_key(text: str, language: Language) -> list[bytes]:
    collator = _collator(_rules(language))
    return [collator.getSortKey(part) for part in _spelling(text, language)]


def letter_of(text: str, language: Language) -> Letter:
    spelled = "".join(_spelling(text, language))
    letters = (c for c in unicodedata.normalize("NFKD", spelled) if unicodedata.category(c) != "Cf")
    if not (first := next(letters, "")).isalpha():
        return Letter((-1, b""), "")
    rules = _rules(language)
    place, label = _bucket(spelled, rules)
    if not label:  # a script that is not the language's
        script = unicodedata.name(first, "").partition(" ")[0]
        label = _bucket(first, _SYLLABARIES[script])[1] if script in _SYLLABARIES else ""
        label = label or ("漢字" if script == "CJK" else first.upper())
    return Letter((place, _collator(rules).getSortKey(label)), label)


def is_reading(key: str | None, language: Language) -> bool:
    """Whether a term's key says how it is pronounced, as Japanese needs, and is no heading."""
    return language.base == "ja" and bool(key and _KANA.fullmatch(key))


def _is_pinyin(language: Language) -> bool:
    return language.sphinx == "zh_CN"


def _rules(language: Language) -> str:
    return "en" if _is_pinyin(language) else language.tag


def _spelling(text: str, language: Language) -> list[str]:
    """CLDR knows one reading of each character, and so would file 重载 and 重量 together."""
    text = unicodedata.normalize("NFC", text)
    if not _is_pinyin(language) or text.isascii():
        return [text.lower() if _is_pinyin(language) else text]
    from pypinyin import lazy_pinyin

    # pypinyin reads 重 as "heavy" in these terms of computing, where it means "again".
    return list(lazy_pinyin(re.sub("重(?=载|分发|编译|计算|排|试)", "虫", text.lower())))


def _bucket(text: str, tag: str) -> tuple[int, str]:
    place = _alphabet(tag).getBucketIndex(text)
    label, is_other_script = _alphabet(tag).getBucket(place)
    return place, "" if is_other_script else label


@cache
def _collator(tag: str) -> Any:
    import icu

    return icu.Collator.createInstance(icu.Locale.forLanguageTag(tag))


@cache
def _alphabet(tag: str) -> Any:
    """With the Latin letters, which most indexes need."""
    import icu

    index = icu.AlphabeticIndex(icu.Locale.forLanguageTag(tag))
    index.addLabels(icu.Locale("en"))
    index.maxLabelCount = 500  # above its limit of 99, ICU leaves letters out
    return index.buildImmutableIndex()
