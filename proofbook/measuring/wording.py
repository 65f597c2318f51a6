"""Words that depend on a value: `{plural}`, `{choice}`, and a passage under `{expect}`."""

from __future__ import annotations

import re
from decimal import Decimal, InvalidOperation
from pathlib import Path

from proofbook.base.faults import Fault
from proofbook.base.languages import ENGLISH, Language
from proofbook.base.numbers import all_plural_forms, plural_category, plural_forms
from proofbook.measuring.folder import ProofFolder
from proofbook.measuring.quoting import QuoteError, doubt_of, evaluate, printed

ROLES = "plural", "choice"


def word_for(
    proofs: ProofFolder, role: str, words: str, expression: str, language: Language
) -> str:
    """`language` is that of the words."""
    path, value, spec = evaluate(proofs, expression)
    shown = printed(path, value, spec, ENGLISH)
    if role == "choice":
        if (word := choices_of(words).get(shown)) is None:
            raise QuoteError(f"{path} is {shown!r}, and this {{choice}} has no words for that")
        return word
    forms = forms_of(words, language)
    try:
        number = abs(Decimal(re.sub("[,%]| ±.*", "", shown)))
    except InvalidOperation:
        raise QuoteError(f"{{plural}} needs a number, and {path} is {shown!r}") from None
    return forms.get(plural_category(number, language)) or [*forms.values()][-1]


def forms_of(words: str, language: Language) -> dict[str, str]:
    """By category. One form alone stands for all."""
    forms, usual = [form.strip() for form in words.split("|")], plural_forms(language)
    for categories in (usual, all_plural_forms(language), ["other"]):
        if len(forms) == len(categories) and all(forms):
            return dict(zip(categories, forms, strict=True))
    wanted = f"{len(usual)} forms with | between them, as for {' | '.join(usual.values())}"
    wanted = wanted if len(usual) > 1 else "one form"
    raise QuoteError(f"{{plural}} in {language.english_name} takes {wanted}; not {words!r}")


def choices_of(words: str) -> dict[str, str]:
    pairs = [part.partition("=") for part in words.split("|")]
    if not all(sign and word.strip() for _, sign, word in pairs):
        raise QuoteError("{choice} is written as `value = words | value = words <name.key>`")
    return {value.strip(): word.strip() for value, _, word in pairs}


def condition_faults(proofs: ProofFolder, condition: str, path: Path, line: int) -> list[Fault]:
    """One that is false can be `excused`, and one that cannot be read cannot."""
    try:
        values = doubt_of(proofs, condition)
    except QuoteError as error:
        return [Fault(path, line, str(error))]
    problem = f"this run does not bear out `{condition}`: {values}"
    return [Fault(path, line, problem, excused=True)] if values else []
