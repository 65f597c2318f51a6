"""A translation has the numbers of its source, in digits or in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from proofbook.base.languages import Language
from proofbook.base.number_words import month_names, number_words
from proofbook.translations.rules.counting import Number, numbers_in
from proofbook.translations.rules.said import Said, excerpt

#: Words that stand for a number and are in no table of ICU's, as patterns.
_ALSO = {
    "en": {
        "0": r"\bno\b|none|nothing",
        "1": r"\ban?\b|once|single|each|every|\bper\b",
        "2": "both|twice|pair|doubl|couple|either|between|each other|half|halv|binary|dual|square",
        "3": "thrice|tripl|cube",
        "4": "quarter|quad",
        "12": "dozen",
    },
    "zh": {"1": "[单單每首]", "2": "[双雙俩倆半]|一[对對]|平方|翻倍|加倍|彼此", "3": "立方"},
    "ja": {"1": "ひと|最初|単", "2": "[両双半]|ふた|どちら|いずれ|ペア", "0": "ゼロ"},
    "es": {"2": r"amb[oa]s|dobl|\bpar\b|dupl", "3": "tri[pd]", "4": "cu[aá]dr", "12": "docena"},
    "pt": {"2": r"amb[oa]s|dobr|\bpar\b|dupl", "3": "tri[pd]", "4": "qu[aá]dr", "12": "dúzia"},
    "it": {"2": "entramb|doppi|coppia", "3": "tri[pd]", "4": "quadr"},
    "fr": {"2": "doubl|paire|second", "3": "tri[pd]", "4": "quadr"},
    "am": {"3": "ሶስ"},
    "de": {"2": "beide|doppel|paar"},
    "ru": {"2": r"\bоб[аео]|дв[оа]|пар", "3": "тр[ёо]"},
}
_CHANGED = "the source has {}, and the translation {}"
_MOST = 20  # numbers of one entry that are looked into
#: Others may have a dual, or words for "both" that are not listed above.
_WELL_KNOWN = {"en", "zh", "ja", "es", "pt", "it", "fr", "de", "ru"}


def faults(ours: Said, theirs: Said) -> Iterator[str]:
    if not (wanted := numbers_in(ours.text, ours.language)):
        return
    given = numbers_in(theirs.text, theirs.language)
    if _but_articles(wanted) == _but_articles(given):
        return
    lost, added = _spare(wanted, given), _spare(given, wanted)
    added = [each for each in added if each.is_digits or each.value != "1"]
    in_source, in_translation = _values(wanted, ours, theirs), _values(given, theirs, ours)
    new = [each for each in added if not _is_in(each, ours, in_source)]
    for number in lost:
        is_gone = not _is_in(number, theirs, in_translation)
        if not (is_gone or number.is_sure) and number.value in {"2", "3"}:
            # Whether "two" or "second" is left over is chance.
            number = next((n for n in wanted if n.is_sure and n.value == number.value), number)
        if other := _replacement(number, is_gone, new, added):
            added.remove(other)
            new = [each for each in new if each is not other]
            yield _CHANGED.format(excerpt(number.typed), excerpt(other.typed))
        elif is_gone and _is_missed(number, theirs.language):
            yield f"the number {excerpt(number.typed)} is not in the translation"
    for number, other in _hidden(wanted, given, lost, added, new):
        yield _CHANGED.format(excerpt(number.typed), excerpt(other.typed))


def _hidden(
    wanted: list[Number],
    given: list[Number],
    lost: list[Number],
    added: list[Number],
    new: list[Number],
) -> Iterator[tuple[Number, Number]]:
    """The changes where an article, or another word, has stood in for the source's number."""
    if not (extra := {each.value for each in added} - {"1"}):
        return
    ours, theirs = ([each for each in side if each.is_digits] for side in (wanted, given))
    gone = (each for each in _spare(ours, theirs) if each not in lost)
    yield from zip(gone, (n for n in _spare(theirs, ours) if n.value in extra), strict=False)
    if not lost:  # a translation often spells out a two that its source implies
        ones = (n for n in wanted if n.value == "1" and not (n.is_digits or n.is_ordinal))
        more = (n for n in new if n.is_sure and not n.is_digits and n.value != "2")
        yield from zip(ones, more, strict=False)


def _but_articles(numbers: list[Number]) -> list[str]:
    return sorted(each.value for each in numbers if each.is_digits or each.value != "1")


def _spare(these: list[Number], those: list[Number]) -> list[Number]:
    """The ones that the other side has no more of. Digits are paired first."""
    left, unpaired = Counter(v for each in those for v in _all_values(each)), []
    for number in sorted(these, key=lambda each: (not each.is_digits, not each.is_sure)):
        readings = [(number.value,), *number.others]
        if reading := next((r for r in readings if all(left[v] > 0 for v in r)), None):
            left.subtract(reading)
        else:
            unpaired.append(number)
    return unpaired[:_MOST]


def _all_values(number: Number) -> list[str]:
    if not number.others:
        return [number.value]
    most = Counter([number.value])
    for reading in number.others:
        most |= Counter(reading)
    return list(most.elements())


def _values(numbers: list[Number], text: Said, other: Said) -> set[str]:
    """With those in code that only this side has, since a translator may add code marks."""
    if pieces := " ".join({*text.pieces} - {*other.pieces}):
        numbers = [*numbers, *numbers_in(pieces, text.language)]
    return {value for each in numbers for value in _all_values(each)}


def _is_in(number: Number, text: Said, values: set[str]) -> bool:
    def has(value: str) -> bool:
        pattern = "" if value in values else _hints(text.language, value)
        return value in values or bool(pattern and re.search(pattern, text.text.lower()))

    readings = [(number.value,), *number.others]
    if re.fullmatch("[1-9]{2}", number.value) and text.language.base not in _WELL_KNOWN:
        readings.append((f"{number.value[0]}0",))  # its words may be joined in any manner
    return any(all(map(has, each[:_MOST])) for each in readings)


@lru_cache(maxsize=1000)
def _hints(language: Language, value: str) -> str:
    """A pattern for the number's words as they are inflected, or stand in longer words."""
    hints = [_ALSO.get(language.base, {}).get(value, "")]
    if not language.unspaced:
        names = (*number_words(language), month_names(language))
        words = {word for each in names for word, its in each.items() if str(its) == value}
        is_english = language.base == "en"
        hints += [rf"\b{re.escape(w)}" if is_english else _stem(w) for w in sorted(words)]
    return "|".join(filter(None, hints))


def _stem(word: str) -> str:
    """Some languages put a prefix before a number, and many change its end."""
    if word > "\u0590":
        word = re.sub("^[أإا]ل?", "", word) if len(word) > 4 else word
        return re.escape(word[: max(len(word) - 1, 2)])
    if len(word) <= 3:
        return rf"\b{re.escape(word)}\b"
    return re.escape(word[: max(len(word) - 2, 4)])


def _replacement(
    number: Number, is_gone: bool, new: list[Number], added: list[Number]
) -> Number | None:
    """Each side may have a number to spare for reasons of style, so it takes some evidence."""
    for other in added:
        is_new = any(other is each for each in new)
        if other.value == "1" and not number.is_digits:
            continue  # an article
        if (
            not other.is_digits
            and other.value == "10"
            and re.fullmatch("1[1-9]", number.value)
            and not is_gone
        ):
            continue  # half of the words for a number that is there
        if number.is_digits and other.is_digits and (is_gone or is_new or other.value != "1"):
            return other
        if number.is_ordinal:
            if is_new and other.is_ordinal:
                return other
        elif is_new and number.is_sure + is_gone + other.is_sure >= 2:
            return other
    return None


def _is_missed(number: Number, language: Language) -> bool:
    if not number.is_sure or number.is_known:
        return False
    if number.value == "2" and language.base not in _WELL_KNOWN:
        return number.is_digits and language.base not in {"ar", "he"}
    has_words = language.unspaced or number_words(language).cardinals
    if number.is_digits:
        return bool(has_words) or not re.fullmatch(r"\d|1\d|\d0+", number.value)
    return bool(has_words)
