"""Each language's number marks and plural forms, from CLDR."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import cache
from typing import Any

from proofbook.base.languages import ENGLISH, Language

_MARK = re.compile(r"(?<=[0-9])[.,](?=[0-9])")
_CATEGORIES = "zero", "one", "two", "few", "many", "other"
_USUAL_NUMBERS = [*map(str, [*range(1, 121), 0]), "1.5", "0.5", "0.1", "1.1", "2.2"]


@cache
def marks_of(language: Language) -> dict[str, str]:
    """Those that differ from the English, which Python's formats write."""
    if language == ENGLISH:
        return {}
    from babel.numbers import get_decimal_symbol, get_group_symbol

    marks = {".": get_decimal_symbol(_locale(language)), ",": get_group_symbol(_locale(language))}
    return {english: own for english, own in marks.items() if own != english}


def with_marks(number: str, language: Language) -> str:
    """The digits stay as they are, and where they are."""
    marks = marks_of(language)
    return _MARK.sub(lambda mark: marks.get(mark[0], mark[0]), number) if marks else number


def plural_category(number: Decimal, language: Language) -> str:
    """Its trailing zeros count: English has "1 fault", and "1.0 faults"."""
    return str(_locale(language).plural_form(number))


@cache
def plural_forms(language: Language) -> dict[str, str]:
    """The categories that a word needs a form for, in CLDR's order, each with a number of it."""
    found = {plural_category(Decimal(n), language): n for n in reversed(_USUAL_NUMBERS)}
    return {category: found[category] for category in _CATEGORIES if category in found}


def all_plural_forms(language: Language) -> list[str]:
    """With those that only millions take, as in Spanish and French."""
    used = {*_locale(language).plural_form.tags, "other"}
    return [category for category in _CATEGORIES if category in used]


@cache
def _locale(language: Language) -> Any:
    from babel import Locale

    return Locale.parse(language.tag.removesuffix("-valencia"), sep="-")
