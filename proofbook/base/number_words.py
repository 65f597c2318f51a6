"""Each language's words for numbers, from ICU's rules for spelling them out."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from proofbook.base.languages import Language

_NUMBERS = (*range(101), *range(200, 1000, 100), *(10**n for n in (3, 4, 5, 6, 7, 8, 9, 12)))
_ORDINALS = (*range(1, 20), *range(20, 100, 10))


class NumberWords(NamedTuple):
    """In lower case. Both are empty for a language that ICU has no rules for."""

    cardinals: dict[str, int]
    ordinals: dict[str, int]


#: The usual source's, so that most builds need not load ICU. A test holds them to ICU's.
_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
    " hundred thousand million billion trillion",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth"
    " fiftieth sixtieth seventieth eightieth ninetieth",
)


@cache
def number_words(language: Language) -> NumberWords:
    """Single words only: "twenty-one" is two of them, and "veintiuno" one."""
    if language.tag != "en":
        return _spelled_out(language)
    numbers = (0, *_ORDINALS, 100, 10**3, 10**6, 10**9, 10**12), _ORDINALS
    tables = zip(map(str.split, _ENGLISH), numbers, strict=True)
    return NumberWords(*(dict(zip(*each, strict=True)) for each in tables))


def _spelled_out(language: Language) -> NumberWords:
    import icu

    words, locale = NumberWords({}, {}), icu.Locale.forLanguageTag(language.tag)
    rules = icu.RuleBasedNumberFormat(icu.URBNFRuleSetTag.SPELLOUT, locale)
    actual = rules.getLocale(icu.ULocDataLocaleType.ACTUAL_LOCALE).getLanguage()
    if actual != language.base and (actual, language.base) != ("no", "nb"):
        return words
    for name in map(rules.getRuleSetName, range(rules.getNumberOfRuleSetNames())):
        if re.search("year|days|financial|verbose", name):
            continue
        rules.setDefaultRuleSet(name)
        is_ordinal = "ordinal" in name
        known = words.ordinals if is_ordinal else words.cardinals
        for number in _ORDINALS if is_ordinal else _NUMBERS:
            parts = re.split(r"[\s-]+", rules.format(number).replace("\xad", "").lower())
            if number >= 100 and len(parts) == 2:  # "one hundred", "milioni moja"
                parts = [part for part in parts if known.get(part) != 1]
            if len(parts) == 1:
                known.setdefault(parts[0], number)
        for scale in () if is_ordinal else (10**3, 10**6, 10**9):
            for times in (2, 5):  # "dos millones", "пять тысяч"
                first, *rest = rules.format(times * scale).lower().split()
                if len(rest) == 1 and known.get(first) == times:
                    known.setdefault(rest[0], scale)
    return words


@cache
def month_names(language: Language) -> dict[str, int]:
    from babel import Locale

    forms = Locale.parse(language.tag.removesuffix("-valencia"), sep="-").months
    names = (forms[use][width] for use in forms for width in ("wide", "abbreviated"))
    return {name.lower().rstrip("."): month for each in names for month, name in each.items()}
