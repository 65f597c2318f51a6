"""`proofbook verify`: the book's numbers beside this machine's."""

from __future__ import annotations

import json
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from proofbook.base.faults import errors
from proofbook.book import Book
from proofbook.cli.options import install_option
from proofbook.measuring import Machine, Record
from proofbook.measuring.run import Outcome

_ROWS_SHOWN = 40
_CELL_WIDTH = 36


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@install_option
def verify(names: tuple[str, ...], install: bool) -> None:
    """Run proofs and show the book's numbers beside yours.

    The records stay as they are. It fails if a proof or a claim does.
    """
    proofs = Book.open(Path.cwd()).proofs
    machines: dict[str, None] = {}

    def show(outcome: Outcome) -> None:
        name = outcome.proof.name
        if outcome.unmet:
            click.echo(f"{name}: not run: this machine lacks {', '.join(outcome.unmet)}")
            return
        book = proofs.record(name)
        for whose, record in (("book", book), ("yours", outcome.record)):
            if record:
                machines[f"{whose}: {_describe(record.machine)}"] = None
        note = "" if book else f" (the book's record is {proofs.state(name)})"
        click.echo(f"{name}: {'passed' if outcome.record else 'FAILED'}{note}")
        # Named proofs are shown whole.
        for line in (*_table(book, outcome, None if names else _ROWS_SHOWN), *_claims(outcome)):
            click.echo(f"    {line}".rstrip())

    outcomes = proofs.run(names, click.echo, show, keep=False, install=install)
    faults = [fault for outcome in outcomes for fault in outcome.faults]
    for fault in faults:
        click.echo(str(fault), err=True)
    for line in sorted(machines):
        click.echo(line)
    passed = sum(outcome.record is not None for outcome in outcomes)
    skipped = [outcome.proof.name for outcome in outcomes if outcome.unmet]
    click.echo(
        f"{passed} passed, {len(outcomes) - passed - len(skipped)} failed, "
        f"{len(skipped)} cannot run on this machine{': ' if skipped else ''}{', '.join(skipped)}"
    )
    if errors(faults):
        sys.exit(1)


def _describe(machine: Machine) -> str:
    parts = [machine.cpu, f"{machine.cores} cores", machine.gpu, machine.system]
    return ", ".join([*filter(None, parts), f"Python {machine.python}"])


def _claims(outcome: Outcome) -> Iterator[str]:
    for claim in outcome.proof.claims:
        if claim in outcome.broken:
            yield f"FAILED   {claim.text}"
        else:
            yield f"{'held' if claim in outcome.held else 'not run':8} {claim.text}"


def _table(book: Record | None, outcome: Outcome, limit: int | None) -> Iterator[str]:
    theirs = dict(_leaves(book.values)) if book else {}
    yours = dict(_leaves(outcome.values))
    keys = list(theirs | yours)
    if not keys:
        return
    rows = [("", "book", "yours")]
    rows += [(key, _cell(theirs.get(key)), _cell(yours.get(key))) for key in keys[:limit]]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        yield "  ".join(cell + " " * (width - _width(cell)) for cell, width in cells)
    if limit and len(keys) > limit:
        yield f"and {len(keys) - limit} more: `proofbook verify {outcome.proof.name}` shows all"


def _leaves(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each value under the key by which a page would quote it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*place, str(key)))
    else:
        yield ".".join(place), value


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
