"""`proofbook diff`"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import click

from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.building.changes import Earlier, changes, records_at
from proofbook.building.extraction import extract
from proofbook.measuring import Record


@click.command()
@click.argument("revision", default="HEAD", metavar="[REV]")
def diff(revision: str) -> None:
    """List what the book prints differently from the records of git's REV, by default HEAD."""
    book = Book.open(Path.cwd())
    say_changes(book, records_at(book, revision))
    if due := [
        n for n in book.proofs.names() if book.proofs.state(n) not in {"fresh", "unavailable"}
    ]:
        click.echo(f"Not measured yet: {', '.join(due)}")


def say_changes(book: Book, records: Mapping[str, Record]) -> None:
    """Also the passages that the new records do not bear out."""
    proofs = book.proofs
    pairs = ((records.get(name), proofs.record(name)) for name in proofs.names())
    found = (
        extract(book) if any(_printed(old) != _printed(new) for old, new in pairs if new) else None
    )
    listed = changes(book, found, Earlier(proofs, records)) if found else []
    for path, line, what, lines in listed:
        click.echo(f"{Fault(path, line, '').place}: {what}".rstrip())
        click.echo("\n".join(f"  {line}" for line in lines))
    for fault in (each for each in found.faults if each.excused) if found else ():
        click.echo(str(fault))
    click.echo(f"{len(listed) or 'No'} change{'s' * (len(listed) != 1)} to what the book prints.")


def _printed(record: Record | None) -> object:
    return record and (record.values, record.output, record.claims)
