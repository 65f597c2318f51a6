"""Reads the numbers in a text: digits of any script, words, and mixtures such as 1.5 万."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from proofbook.base.languages import Language
from proofbook.base.number_words import number_words
from proofbook.base.numbers import marks_of

DIGIT = re.compile(r"\d")  # far quicker to look for than a number
_DIGITS = re.compile(
    r"(?=\d)(?:\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,٫٬．]\d+)*)"
)
_LETTERS = r"(?:[^\W\d_]|[\u0900-\u0963\u0970-\u0dff])+"
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d+(?:\.\d+)?")
_HAN = dict(zip("〇一二三四五六七八九十", range(11), strict=True))
_HAN |= {"零": 0, "两": 2, "兩": 2, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4}
_HAN |= {"亿": 10**8, "億": 10**8}
_KOREAN_SCALES = {"백": 100, "천": 1000, "만": 10**4, "억": 10**8}
#: After these a Han numeral counts something, where elsewhere it may be part of a word.
_COUNTERS = re.compile(
    "[个個种種次条條张張件项項步层層行列倍页頁章节節位名人天年秒份块塊组組类類样樣台遍つ回枚本]"
)
_SUFFIXES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
#: Number words that are as often other words, or that a translation may say with no number.
_HOMONYMS = {"it": {"sei"}, "fr": {"neuf", "cent"}, "tr": {"yüz", "altı"}, "fi": {"kuusi"}}
_HOMONYMS |= {"en": {"twice"}}
_HALF = re.compile(r"(?i)(?:half a|medio|meio|demi|halbe|mezzo)[ -]$|半$")
_DEFINITE = re.compile(r"(?i)\b(?:the|its|their|these|those) $")
_SCALES = {Decimal(10**n) for n in range(1, 13)}
_JOINT = re.compile(r"[\s-]?|[ -](?:and|y|e|et|și|i)[ -]")
_LONGEST = 40  # characters of a number that is reckoned with


class Number(NamedTuple):
    typed: str
    value: str
    #: Other ways to read it, each as one number or several: 1,5 or 25.12.2026.
    others: tuple[tuple[str, ...], ...] = ()
    is_digits: bool = False
    #: Whether it surely counts something, unlike "one" in "one of them" or 2 in "md2html".
    is_sure: bool = False
    is_known: bool = False  # "the two", which a translation may as well name
    is_ordinal: bool = False


class _Atom(NamedTuple):
    start: int
    end: int
    value: Decimal | None  # None for digits that are no one number
    is_digits: bool = False
    is_ordinal: bool = False


def numbers_in(text: str, language: Language) -> list[Number]:
    numbers, run = list[Number](), list[_Atom]()
    for atom in _atoms(text, language):
        if run and not _continues(run, atom, text[run[-1].end : atom.start]):
            numbers.append(_number(run, text, language))
            run = []
        run.append(atom)
    return [*numbers, _number(run, text, language)] if run else numbers


@cache
def _words(language: Language) -> dict[str, tuple[Decimal, bool]]:
    """Each with its value, and whether it is an ordinal."""
    cardinals, ordinals = (_HAN, {}) if language.unspaced else number_words(language)
    if language.base == "ko":  # whose words are of one syllable, and mean much else
        cardinals, ordinals = _KOREAN_SCALES, {}
    elif language.base == "fr":
        cardinals = {**cardinals, "quatre-vingt": 80, "quatre-vingts": 80}
    elif language.base == "en":
        cardinals = {**cardinals, "twice": 2}
    values = {**ordinals, **cardinals}
    return {word: (Decimal(value), word not in cardinals) for word, value in values.items()}


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    """Finds what may be a number's word, in lower case."""
    if language.unspaced:
        return re.compile(f"[{''.join(_HAN)}]")
    if language.base == "en":  # the usual source, and it has few: this passes over the rest
        return re.compile(rf"\b(?=[befhmnostz])(?:{'|'.join(_words(language))})\b")
    own = {"ko": r"(?<=\d)[백천만억]", "fr": f"quatre-vingts?|{_LETTERS}"}
    return re.compile(own.get(language.base, _LETTERS))


def _atoms(text: str, language: Language) -> list[_Atom]:
    words, lowered = _words(language), text.replace("İ", "i").lower()  # of the same length
    atoms = [
        _Atom(*found.span(), known[0], False, known[1])
        for found in _pattern(language).finditer(lowered)
        if (known := words.get(found[0]))
    ]
    for found in _DIGITS.finditer(text) if DIGIT.search(text) else ():
        atoms.append(_Atom(*found.span(), _value(found[0], language), is_digits=True))
    return sorted(atoms)


def _continues(run: list[_Atom], atom: _Atom, between: str) -> bool:
    """By the grammar that most languages share: "two hundred and six", but not "two three"."""
    last = run[-1]
    if len(between) > 5 or not _JOINT.fullmatch(between):
        return False
    if last.value is None or atom.value is None or last.is_ordinal or len(run) > 20:
        return False
    if atom.is_digits:  # 1 万 2000
        return not last.is_digits and last.value >= 10**4 > atom.value and run[0].is_digits
    if _is_scale(atom) and last.value < atom.value and len(between) < 2:
        return atom.value >= 100 or not (last.is_digits or between)  # 二十, but not "two ten"
    if last.value == 0:  # 一百零五
        return len(run) > 1
    if last.value in {60, 80} and between and not last.is_digits and 10 <= atom.value < 20:
        return True  # soixante-douze
    is_round = not last.is_digits and last.value % 10 == 0
    return is_round and atom.value < 10 ** last.value.adjusted()


def _is_scale(atom: _Atom) -> bool:
    return atom.value in _SCALES and not (atom.is_digits or atom.is_ordinal)


def _number(run: list[_Atom], text: str, language: Language) -> Number:
    first, end = run[0], run[-1].end
    is_ordinal = run[-1].is_ordinal or text[first.start - 1 : first.start] == "第"
    if len(run) == 1 and first.value == 1 and not first.is_digits:
        return Number(text[first.start : end], "1", is_ordinal=is_ordinal)
    typed, before, after = (
        text[first.start : end],
        text[max(first.start - 8, 0) : first.start],
        text[end : end + 2],
    )
    if first.is_digits and len(run) == 1:
        is_in_name = re.search("[A-Za-z_]-?$", before) or re.match(r"\d[A-Za-z]", typed + after)
        suffix = after[:1] if after[:1] in _SUFFIXES and not after[1:].isalpha() else ""
        return _in_digits(typed, suffix, not is_in_name, language)
    parts = list[Decimal]()
    for atom in run:
        value, smaller = atom.value or Decimal(), Decimal()
        while _is_scale(atom) and parts and parts[-1] < value:
            smaller += parts.pop()
        parts.append(value * (smaller or 1))
    total = sum(parts, Decimal())
    if first.is_digits:
        return Number(typed, _plain(total), ((_plain(first.value or total),),), True, True)
    if language.unspaced:
        is_sure = bool(_COUNTERS.match(after)) and before[-1:] not in {
            *"几数上第",
            *_HAN,
        }  # 五六个 is a guess
    else:
        is_sure = not (is_ordinal or "-" in (before[-1:], after[:1]))
        is_sure &= typed.lower() not in _HOMONYMS.get(language.base, ())
        if len(run) == 1 and total >= 100 and _is_scale(first):  # "several hundred"
            is_sure &= before.lower().endswith(" a ")
    others = [tuple(map(_plain, parts))] if " " in typed and len(parts) > 1 else []
    if total >= 100 and _HALF.search(before):
        others.append((_plain(total / 2),))
    is_sure &= total > 1
    is_known = total == 2 and bool(_DEFINITE.search(before))
    return Number(typed, _plain(total), (*others,), False, is_sure, is_known, is_ordinal)


@lru_cache(maxsize=1000)
def _in_digits(typed: str, suffix: str, is_sure: bool, language: Language) -> Number:
    digits = _latin(typed)
    value, parts = _value(typed, language), tuple(map(_unpadded, re.findall(r"\d+", digits)))
    others: list[tuple[str, ...]] = [(digits,)] * (len(parts) > 1)  # as it may have been copied
    if value is None or " " in digits or re.fullmatch(r"\d+,\d\d?", digits):
        others.append(parts)
    if "." in marks_of(language) and _GROUPED.fullmatch(digits):
        others.append((_unpadded(digits.replace(",", "")),))
    if value is not None and suffix:
        others.append((_plain(value * _SUFFIXES[suffix]),))
    read = digits if value is None else _unpadded(f"{value:f}")
    return Number(typed, read, (*others,), True, is_sure)


def _latin(typed: str) -> str:
    marks = {"٫": ".", "．": ".", "٬": ",", ".": ".", ",": ","}
    return "".join(str(unicodedata.decimal(c, marks.get(c, " "))) for c in typed)


@lru_cache(maxsize=1000)
def _value(typed: str, language: Language) -> Decimal | None:
    """By the language's own marks, or else by the English."""
    digits = _latin(typed)
    readings = [digits.replace(" ", ",")]
    if marks_of(language).get(".") == ",":
        readings.insert(0, digits.translate(str.maketrans(",. ", ".,,")))
    valid = (each for each in readings if len(each) <= _LONGEST and _GROUPED.fullmatch(each))
    return next((Decimal(each.replace(",", "")) for each in valid), None)


def _unpadded(digits: str) -> str:
    """2.0 is 2, but version 3.10 is not 3.1."""
    whole, _, fraction = digits.partition(".")
    return (whole.lstrip("0") or "0") + f".{fraction}" * bool(fraction.strip("0"))


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"
