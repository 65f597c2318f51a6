"""`proofbook audit`"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import groupby

import click

from proofbook.auditing.audit import audit_editions
from proofbook.auditing.comparison import Tally
from proofbook.auditing.files import file_of, shared_faults
from proofbook.base.faults import Fault
from proofbook.book import Book
from proofbook.building.stamps import Edition
from proofbook.cli.options import chosen_editions, format_option, language_option, table
from proofbook.cli.sphinx_options import Voice, always_keeps_going, sphinx_options

_MOST_SHOWN = 20  # faults of one edition; a stale one can have hundreds


@click.command()
@language_option
@format_option
@always_keeps_going
@sphinx_options
def audit(book: Book, voice: Voice, codes: tuple[str, ...], formats: tuple[str, ...]) -> None:
    """Confirm that the finished files agree with the sources and records."""
    editions = chosen_editions(book, codes, formats)
    built = [edition for edition in editions if file_of(edition).exists()]
    tallies = audit_editions(book, built) if built else {}
    problems = []
    for spoiled, fault in shared_faults(book, editions):
        if spoiled in tallies:
            tallies[spoiled].faults.insert(0, fault)
        else:
            problems.append(str(fault))
    voice.progress("\n".join(_table(editions, tallies)))

    problems += [line for edition in built for line in _fault_lines(edition, tallies[edition])]
    for edition in editions if codes or formats or not built else ():
        if edition not in tallies:
            command = f"proofbook build -l {edition.language.folder} -f {edition.format.name}"
            problems.append(str(Fault(edition.output, 0, f"not built; run `{command}`")))
    if problems:
        voice.fault("\n".join(["", *problems]))
        sys.exit(1)


def _table(editions: list[Edition], tallies: dict[Edition, Tally]) -> Iterator[str]:
    rows = [list(row) for _, row in groupby(editions, lambda edition: edition.language)]
    cells = [["", *(edition.format.name for edition in rows[0])]]
    cells += [[row[0].language.folder, *(_cell(tallies.get(e)) for e in row)] for row in rows]
    yield from table(cells)
    if any(not tally.faults for tally in tallies.values()):
        yield "In brackets: the values, outputs and internal links that were confirmed."
    for edition in editions:
        if edition in tallies and (count := tallies[edition].unread):
            yield f"Not confirmed in {edition}: {count} passages that cannot be read back from it."


def _cell(tally: Tally | None) -> str:
    if tally is None:
        return "not built"
    if count := len(tally.faults):
        return f"{count} FAULT{'S' * (count > 1)}"
    return f"ok ({tally.values}, {tally.outputs}, {tally.links})"


def _fault_lines(edition: Edition, tally: Tally) -> Iterator[str]:
    yield from map(str, tally.faults[:_MOST_SHOWN])
    if (rest := len(tally.faults) - _MOST_SHOWN) > 0:
        yield f"… and {rest} more in {edition}"
