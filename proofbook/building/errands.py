"""For `check`: runs what the source's pages ask for. Listing their messages runs nothing."""

from __future__ import annotations

from proofbook.base.faults import BookError, Fault
from proofbook.book import Book
from proofbook.measuring import Progress
from proofbook.measuring.errands.examples import run_examples
from proofbook.measuring.errands.symbols import find_symbols
from proofbook.translations.message import Extraction


def errand_faults(book: Book, found: Extraction, progress: Progress) -> list[Fault]:
    if not found.symbols and not found.examples:
        return []
    proofs = book.proofs
    try:
        with proofs.beside_timed_proofs():
            faults = list(find_symbols(proofs, found.symbols, book.cache, progress).values())
            by_page = run_examples(proofs, found.examples, book.cache, progress)
    except BookError as error:
        return list(error.faults)
    return faults + [fault for page in by_page.values() for fault in page]
