"""What differs between writing systems: their characters, widths and fonts."""

from __future__ import annotations

import re
from itertools import pairwise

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


def unbreakable(text: str) -> list[str]:
    """The text, cut wherever a line may end. ICU has dictionaries for Thai and its kin."""
    import icu

    breaks, units = icu.BreakIterator.createLineInstance(icu.Locale("")), icu.UnicodeString(text)
    breaks.setText(units)
    return [str(units[start:end]) for start, end in pairwise([0, *breaks])]


def cjk_fonts(language: Language) -> tuple[str, ...]:
    """Sans families, Noto's first. A language that is not CJK gets the Simplified Chinese."""
    return _CJK_FONTS.get(language.sphinx) or _CJK_FONTS.get(language.base) or _CJK_FONTS["zh_CN"]


def noto_region(language: Language) -> str:
    return cjk_fonts(language)[0].split()[-1]


#: By ISO 15924 code: the scripts whose letters join, stack or change places, or run from the right.
#: Only Noto's fonts set all of them right.
SHAPED = {"Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm", "Rohg", "Thai", "Laoo", "Khmr", "Mymr"}
SHAPED |= {"Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym", "Sinh", "Tibt"}
#: These have no spaces between words, and a line breaks where a dictionary says.
BROKEN_BY_DICTIONARY = {"Thai", "Laoo", "Khmr", "Mymr"}
_NOTO_NAMES = {"Nkoo": "NKo"}


def script_of(language: Language) -> str:
    """Its ISO 15924 code."""
    from babel.core import get_global, parse_locale

    likely = get_global("likely_subtags")
    tag = language.tag.replace("-", "_")
    usual = likely.get(tag) or likely.get(language.base) or "en"
    return parse_locale(tag)[2] or parse_locale(usual)[2] or "Latn"


def noto_fonts(script: str) -> tuple[str, str]:
    """The serif and the sans family. Not every script has a serif."""
    from fontTools.unicodedata import script_name

    name = _NOTO_NAMES.get(script) or script_name(script, default="")
    return "Noto Naskh Arabic" if script == "Arab" else f"Noto Serif {name}", f"Noto Sans {name}"
