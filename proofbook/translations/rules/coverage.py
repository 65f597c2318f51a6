"""All of a message is translated: little of it is dropped, and none is left as it was."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from proofbook.base.languages import Language
from proofbook.base.writing_systems import script_of
from proofbook.translations.inline.spans import GAP
from proofbook.translations.rules.said import QUOTED, Said, excerpt, words_in

#: How many Latin letters say as much as one character of these scripts.
_WEIGHTS = {
    ("\u3400", "\u9fff"): 2.8,  # Han
    ("\u3041", "\u30ff"): 1.2,  # kana
    ("\uac00", "\ud7af"): 2.2,  # Hangul
    ("\u1200", "\u137f"): 1.7,  # Ethiopic
    ("\u0590", "\u06ff"): 1.25,  # Hebrew and Arabic
}
_WEIGHTLESS = bytes(code for code in range(128) if not chr(code).isalnum())
_HAN = re.compile("[\u4e00-\u9fff]+")
_SENTENCE_END = re.compile(r"(?<=[.!?:;])[\"'’”)]*\s+|[。！？：；।።؟]\s*")
_TWO_LATIN = re.compile(r"[A-ÿ] [a-zà-ÿ]")
_PLAIN_WORD = re.compile(r"[A-Za-zÀ-ԯ]{3,}")
_SHORT, _LONG = 30, 60  # letters. A short sentence may well be said in half as many
_SHARED = {"vs", "etc", "et", "al", "ctrl", "alt", "cmd"}  # by many languages
COPY = "the translation is a copy of the source"
_RUN = 3  # words in a row that show a copy


def omissions(ours: Said, theirs: Said) -> Iterator[str]:
    if len(ours.text) < _SHORT / 3 or (whole := _length(ours.text)) < _SHORT:
        return
    if (share := _length(theirs.text) / whole) >= 0.6:
        return
    has_fewer = len(_sentences(theirs.text)) < len(_sentences(ours.text))
    with_fewer, with_as_many = (0.58, 0.42) if whole >= _LONG else (0.45, 0.25)
    if share < (with_fewer if has_fewer else with_as_many):
        yield f"much of the source seems to be dropped; the translation is {share:.0%} as long"


def _length(text: str) -> float:
    if (text := text.replace(GAP, "")).isascii():
        return len(text.encode().translate(None, _WEIGHTLESS))
    rest = _HAN.sub("", text)
    return (len(text) - len(rest)) * _weight("一") + sum(map(_weight, rest))


@cache
def _weight(character: str) -> float:
    if unicodedata.category(character)[0] not in "LMN":
        return 0
    return next((w for (first, last), w in _WEIGHTS.items() if first <= character <= last), 1)


def _sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if each.strip()]


def left_as_it_was(ours: Said, theirs: Said) -> Iterator[str]:
    """Names, titles and quotations are often kept, so only ordinary words count."""
    if ours.language.base == theirs.language.base:
        return
    if ours.text.split() == theirs.text.split():
        fewest = 1 if ours.language.cjk and not theirs.language.cjk else 2
        if _ordinary(words_in(QUOTED.sub(" ", ours.own)), ours, theirs) >= fewest:
            yield COPY
        return
    given = QUOTED.sub(" ", theirs.own)
    if theirs.language.cjk and _is_latin(ours.language) and not _TWO_LATIN.search(given):
        return  # as most do, and soon
    runs, ends = set(_runs(words_in(given.casefold()))), set(map(str.strip, _sentences(given)))
    for sentence in _sentences(QUOTED.sub(" ", ours.own)):
        words = words_in(sentence)
        kept = [each in runs for each in _runs([word.casefold() for word in words])]
        if any(kept):
            copied = [w for n, w in enumerate(words) if any(kept[max(n - _RUN + 1, 0) : n + 1])]
            enough = 2 if all(kept) else max(6, len(words) / 2)
        elif len(words) == 2 and sentence.endswith(".") and sentence[0].isupper():
            copied, enough = words * (f"{' '.join(words)}." in ends), 1  # "Try it."
        else:
            continue
        if _ordinary(copied, ours, theirs) >= enough:
            yield f"this is left in {ours.language.english_name}: {excerpt(sentence)}"
            return


@cache
def _is_latin(language: Language) -> bool:
    return language.base == "en" or script_of(language) == "Latn"


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(_RUN)), strict=False)


def _ordinary(words: list[str], ours: Said, theirs: Said) -> float:
    """How many are of the source's language, and neither names nor code."""
    is_latin = _is_latin(ours.language)

    def weight(word: str) -> float:
        if (word < "\u0370") != is_latin or word in _SHARED:
            return 0
        if len(word) == 1:  # Chinese and Japanese share words, but not whole sentences
            return 0 if word < "\u0e00" else 0.2 if theirs.language.unspaced and word > "ヿ" else 1
        return word == word.lower() and not re.search(r"[\d_./-]", word)

    return sum(map(weight, words))


def short_copies(copies: Sequence[Said], pairs: Iterable[tuple[str, str]]) -> Iterator[bool]:
    """For each entry of a word or two that is as its source: whether it is left, or is a name.

    The page's other entries tell: it is left if they have its word in lower case and never keep it.
    """
    ours, theirs = ("\n".join(side) for side in zip(("", ""), *pairs, strict=True))
    translated = set(_PLAIN_WORD.findall(ours)) - set(_PLAIN_WORD.findall(theirs.lower()))
    for copy in copies:
        words = words_in(QUOTED.sub(" ", copy.own))
        plain = [w.lower() for w in words if w[1:].islower()]
        yield bool(plain) and translated.issuperset(plain)
