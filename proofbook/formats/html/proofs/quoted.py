"""The values that the whole book quotes from each proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sphinx.environment import BuildEnvironment

from proofbook.base.languages import ENGLISH
from proofbook.formats.html.proofs.output import Output, Spot
from proofbook.measuring.quoting import QuoteError, evaluate, printed, proof_names
from proofbook.sphinxext.pages import in_book_order, pages_of
from proofbook.sphinxext.state import EditionState


@dataclass
class Quotes:
    """Of one proof."""

    #: In the book's order, each with the digests of the records that it is made from.
    expressions: dict[str, list[str]] = field(default_factory=dict)
    pages: set[str] = field(default_factory=set)


class Value(NamedTuple):
    expression: str
    key: str
    text: str  # as the prose has it
    spots: list[Spot]


def quotes_by_proof(env: BuildEnvironment) -> dict[str, Quotes]:
    pages, found = pages_of(env), dict[str, Quotes]()
    for docname in in_book_order(env) if any(page.quotes for page in pages.values()) else ():
        for use in pages[docname].quotes if docname in pages else ():
            names = proof_names(use.name)
            records = [pages[docname].records.get(name, "") for name in names]
            for name in names:
                quotes = found.setdefault(name, Quotes())
                quotes.expressions.setdefault(use.name, records)
                quotes.pages.add(docname)
    return found


def values_of(edition: EditionState, name: str, quotes: Quotes) -> Iterator[Value]:
    proofs = edition.book.proofs
    record = proofs.record(name)
    output = Output(record.output if record else "")
    for expression in quotes.expressions:
        try:
            path, value, spec = evaluate(proofs, expression)
            text, english = (
                printed(path, value, spec, e) for e in (edition.marks_language, ENGLISH)
            )
        except QuoteError:
            continue  # the page that quotes it has said so
        is_arithmetic = expression.startswith("=")
        key = path if is_arithmetic else path.removeprefix(f"{name}.")
        yield Value(expression, key, text, output.spots(key, value, english))
