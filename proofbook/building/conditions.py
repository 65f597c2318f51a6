"""What the pages ask of the records. It is checked on every call: a record may change alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.measuring.quoting import QuoteError, outdated_runs, proof_names, quote, unknown_proof
from proofbook.measuring.tables import Table
from proofbook.measuring.wording import condition_faults, word_for
from proofbook.translations.message import Extraction


def record_faults(book: Book, found: Extraction) -> Iterator[Fault]:
    proofs = book.proofs

    def faults(
        names: list[str], attempt: Callable[[], object], path: Path, line: int
    ) -> list[Fault]:
        try:
            if unknown := [name for name in names if not proofs.get(name)]:
                raise QuoteError(unknown_proof(proofs, unknown[0]))
            if not _can_wait(book, names):
                attempt()
        except QuoteError as error:
            return [Fault(path, line, str(error))]
        return []

    for expression, path, line in (use for uses in found.quotes.values() for use in uses):
        if table := Table.of(expression):
            yield from faults(table.proofs, partial(_quote_all, book, table), path, line)
        else:
            yield from faults(
                proof_names(expression), partial(quote, proofs, expression), path, line
            )
        yield from (Fault(path, line, w, warning=True) for w in outdated_runs(proofs, expression))
    for role, words, (expression, path, line) in found.wordings:
        attempt = partial(word_for, proofs, role, words, expression, book.source_language)
        yield from faults(proof_names(expression), attempt, path, line)
    for shows in (each for page in found.outputs.values() for each in page):
        if any(each.is_listed for each in shows.phrases) and (record := proofs.record(shows.proof)):
            from proofbook.translations.code.outputs import absent

            yield from absent(record.output, shows)
    for condition, path, line in found.conditions:
        if not _can_wait(book, proof_names(f"={condition}")):
            yield from condition_faults(proofs, condition, path, line)


def _can_wait(book: Book, names: list[str]) -> bool:
    """The keys of a proof that has yet to run are unknown, but not wrong."""
    proofs = book.proofs
    is_due = (proofs.state(name) not in {"fresh", "unavailable"} for name in names)
    return all(map(proofs.get, names)) and any(is_due)


def _quote_all(book: Book, table: Table) -> None:
    for row in table.cells(book.proofs).values():
        for expression in filter(None, row):
            quote(book.proofs, expression)


def open_tables(book: Book, found: Extraction) -> None:
    """Puts the expressions of each table's cells in the place of the table."""

    def opened(expression: str) -> Iterable[str]:
        if (table := Table.of(expression)) is None:
            return [expression]
        try:
            return [each for row in table.cells(book.proofs).values() for each in row if each]
        except QuoteError:
            return []

    for uses in found.quotes.values():
        uses[:] = [(each, path, line) for whole, path, line in uses for each in opened(whole)]
    for names in (names for pages in found.left_out.values() for names in pages.values()):
        names[:] = [each for whole in names for each in opened(whole)]
