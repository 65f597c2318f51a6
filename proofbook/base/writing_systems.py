"""Which characters belong to the scripts that are written without spaces."""

from __future__ import annotations

import re
import unicodedata

from proofbook.base.languages import Language

# These are the insides of regular expressions' character classes.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u30ff\u31f0-\u31ff"
HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
WIDE_PUNCTUATION = "\u3001-\u303f\ufe30-\ufe4f\uff01-\uff65"

# Compiling a class this large takes milliseconds, so a character is looked up by its range.
_UNSPACED = tuple(re.findall("(.)-(.)", HAN + KANA + WIDE_PUNCTUATION))
_WIDE = tuple(re.findall("(.)-(.)", WIDE_PUNCTUATION))
_CJK = (*_UNSPACED, *re.findall("(.)-(.)", HANGUL))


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


def sort_key(text: str, language: Language) -> list[str]:
    text = unicodedata.normalize("NFD", text.lower())
    if language.base != "zh" or text.isascii():
        return [text]
    from pypinyin import lazy_pinyin

    # pypinyin reads 重 as "heavy" in these terms of computing, where it means "again".
    return list(lazy_pinyin(re.sub("重(?=载|分发|编译|计算|排|试)", "虫", text)))
