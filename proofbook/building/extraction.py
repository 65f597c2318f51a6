"""A book's messages. Sphinx is imported only when the sources have changed."""

from __future__ import annotations

from proofbook.base.faults import Fault
from proofbook.base.files import digest
from proofbook.book import Book
from proofbook.building.stamps import Inputs, dependencies_hold
from proofbook.measuring.quoting import QuoteError, proof_name, quote, unknown_proof
from proofbook.translations.inline import has_parser
from proofbook.translations.message import Extraction


def extract(book: Book) -> Extraction:
    key = Inputs(book).sources
    found: Extraction | None
    known = None if book.overrides.fresh_env else book.cache.get("messages", key)
    found, dependencies = known or (None, {})
    messages = (each for page in found.catalogs.values() for each in page) if found else ()
    if not (found and dependencies_hold(dependencies) and all(map(has_parser, messages))):
        from proofbook.building.sphinx_run import read_source

        found, dependencies = read_source(book)
        found.key = digest(key, repr(sorted(dependencies.items())))
        book.cache.put("messages", key, (found, dependencies))
    found.faults = sorted({*found.faults, *_quote_faults(book, found)})
    return found


def _quote_faults(book: Book, found: Extraction) -> list[Fault]:
    """Checked on every call, as a record may change while the pages do not."""
    faults, proofs = [], book.proofs
    for expression, path, line in (use for uses in found.quotes.values() for use in uses):
        name = proof_name(expression)
        try:
            if proofs.get(name) is None:
                raise QuoteError(unknown_proof(proofs, name))
            # The keys of a proof that has yet to run are unknown, but not wrong.
            if proofs.state(name) in {"fresh", "unavailable"}:
                quote(proofs, expression)
        except QuoteError as error:
            faults.append(Fault(path, line, str(error)))
    return faults
