"""A translation's `{plural}` and `{choice}` roles: its own words, for the source's values."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.base.languages import Language
from proofbook.measuring.quoting import QuoteError
from proofbook.measuring.wording import ROLES, choices_of, forms_of
from proofbook.translations.inline.spans import Span, split_target


def faults(source: list[Span], translation: list[Span], language: Language) -> Iterator[str]:
    if not any(span.name in ROLES for span in translation):
        return
    ours = list(_with_values(source))
    if any(span.name in ROLES and not value for span, _, value in ours):
        return  # the book's own role of that name
    for span, words, value in _with_values(translation):
        if span.name == "measured":
            continue
        same = [(other.name, theirs) for other, theirs, each in ours if each == value]
        try:
            if not same:
                yield f"{span.typed} must follow a {{measured}} role, or name its <value>"
            elif span.name == "plural":
                forms_of(words, language)
            elif not any(
                name == "choice" and choices_of(each).keys() == choices_of(words).keys()
                for name, each in same
            ):
                yield f"in {span.typed} each value before an = must stay as the source has it"
        except QuoteError as error:
            yield str(error)


def _with_values(spans: list[Span]) -> Iterator[tuple[Span, str, str]]:
    last = ""
    for span in (each for each in spans if each.kind == "role"):
        if span.name == "measured":
            yield span, "", (last := span.text.strip())
        elif span.name in ROLES:
            words, value = split_target(span.text)
            yield span, words, value or last
