"""The words of a text, also in scripts that put no spaces between them."""

from __future__ import annotations

import re
from functools import cache
from itertools import pairwise
from typing import Any

from proofbook.base.writing_systems import HAN, KANA, WIDE_PUNCTUATION

_BY_DICTIONARY = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_SPACED = re.compile(r"\S+\s*")


def split_words(text: str) -> list[str]:
    """Each with the space after it. A Chinese or Japanese character is a word, as editors count."""
    if text.isascii() or max(text) < "\u0e00":
        return _SPACED.findall(text)
    words = list[str]()
    for found in _pattern().finditer(text):
        if found["run"]:
            words += _by_dictionary(found["run"])
        elif words and not found["character"] and _is_mark(found[0], words[-1]):
            words[-1] += found[0]
            continue
        else:
            words.append(found[0].rstrip())
        words[-1] += found["space"]
    return words


def _is_mark(text: str, before: str) -> bool:
    return not before[-1].isspace() and not any(map(str.isalnum, text))


@cache
def _pattern() -> re.Pattern[str]:
    other = rf"[^\s{HAN}{KANA}{_BY_DICTIONARY}{WIDE_PUNCTUATION}]+|\S"
    return re.compile(
        rf"(?:(?P<character>[{HAN}{KANA}])|(?P<run>[{_BY_DICTIONARY}]+)|{other})(?P<space>\s*)"
    )


def _by_dictionary(run: str) -> list[str]:
    _breaker().setText(run)
    return [run[start:end] for start, end in pairwise([0, *_breaker()])]


@cache
def _breaker() -> Any:
    import icu

    return icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
