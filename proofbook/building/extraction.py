"""A book's English messages. Sphinx is imported only when the sources have changed."""

from __future__ import annotations

import pickle

from proofbook.base.faults import Fault
from proofbook.base.files import write_atomically
from proofbook.book import Book
from proofbook.building.inputs import Inputs, dependencies_hold
from proofbook.measuring.quoting import QuoteError, proof_name, quote, unknown_proof
from proofbook.translations.inline import has_parser
from proofbook.translations.message import Extraction


def extract(book: Book) -> Extraction:
    inputs, cache = Inputs(book), book.workshop / "messages.pickle"
    key = inputs.sources
    try:
        cached_key, dependencies, found = pickle.loads(cache.read_bytes())
    except Exception:  # whatever is wrong with a cache, it can be made again
        cached_key = None
    if (
        cached_key != key
        or not dependencies_hold(dependencies)
        or not all(has_parser(m) for ms in found.catalogs.values() for m in ms)
    ):
        from proofbook.building.sphinx_run import read_english

        found, dependencies = read_english(book, inputs)
        write_atomically(cache, pickle.dumps((key, dependencies, found)))
    assert isinstance(found, Extraction)
    found.faults = sorted({*found.faults, *_quote_faults(book, found)})
    return found


def _quote_faults(book: Book, found: Extraction) -> list[Fault]:
    """Judged on every call, as a record may change while the pages do not."""
    faults, proofs = [], book.proofs
    for target, path, line in (use for uses in found.quotes.values() for use in uses):
        name = proof_name(target)
        try:
            if proofs.get(name) is None:
                raise QuoteError(unknown_proof(proofs, name))
            # The keys of a proof that has yet to run are unknown, but not wrong.
            if proofs.state(name) in {"fresh", "unavailable"}:
                quote(proofs, target)
        except QuoteError as error:
            faults.append(Fault(path, line, str(error)))
    return faults
