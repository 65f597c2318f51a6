"""Warns of a comment whose translation only its whole block shows to change the code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from proofbook.base.faults import Fault
from proofbook.base.files import digest
from proofbook.base.kinds import TYPE, warning
from proofbook.translations.code.files import finder
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import Extraction, Listing, Message
from proofbook.translations.report import Progress


def refusal(found: Found, listing: Listing) -> Fault:
    problem = f"in {listing.language} this would change the code, so its source is shown"
    return warning(found.path, found.entry.line if found.entry else 0, problem, "code")


def refusals_in(
    translations: Translations, name: str, listings: Iterable[Listing], messages: Sequence[Message]
) -> list[Fault]:
    """With only these messages of the catalog translated."""
    from proofbook.translations.code.listings import translated

    if f"{TYPE}.code" in translations.switched_off:
        return []
    translate = finder(lambda message: translations.find(name, message).text, messages)
    listed = {(each.key, each.dialect): each for each in messages}  # these know their home
    return [
        refusal(translations.find(name, listed[message.key, message.dialect]), listing)
        for listing in dict.fromkeys(listings)
        for message in translated(listing, translate).refused
    ]


def refusals(
    translations: Translations, extraction: Extraction, reports: Mapping[str, Progress]
) -> Iterator[Fault]:
    """They are not in the report, as a build comes upon them when it shows the code."""
    for name, report in reports.items():
        if listings := extraction.listings.get(name):
            yield from translations.cache.remember(
                f"refusals {translations.language.folder} {name}",
                digest(report.key, repr(listings)),
                partial(refusals_in, translations, name, listings, extraction.catalogs[name]),
            )
