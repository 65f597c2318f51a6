"""`proofbook measure` and `verify`: run proofs, to replace their records or to compare them."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from proofbook.base.faults import BookError, shown_path
from proofbook.book import Book
from proofbook.building.changes import stored_record
from proofbook.cli.diff import say_changes
from proofbook.cli.options import install_option, table
from proofbook.measuring import Machine, Record
from proofbook.measuring.run import Outcome

_LINES_SHOWN = 60
_ROWS_SHOWN = 40


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@install_option
@click.option("--ignore-pins", is_flag=True, help="Record even with a version that misses its pin.")
def measure(names: tuple[str, ...], install: bool, ignore_pins: bool) -> None:
    """Run proofs again and replace their records.

    With no NAME it runs them all. A named proof's output and values are shown.
    """

    def show(outcome: Outcome) -> None:
        result = f"recorded in {outcome.record.seconds:.1f} s" if outcome.record else "FAILED"
        _say(outcome, result, _results(outcome) if names else ())

    proofs = (book := Book.open(Path.cwd())).proofs
    replaced = {name: record for name in proofs.names() if (record := stored_record(proofs, name))}
    outcomes = proofs.run(
        names, click.echo, show, keep=True, install=install, ignore_pins=ignore_pins
    )
    passed, failed, skipped = _sum_up(outcomes)
    click.echo(
        f"{passed} recorded in {shown_path(proofs.records_folder)}, "
        f"{failed} failed, {len(skipped)} cannot run on this machine"
    )
    if passed and replaced:
        try:
            say_changes(book, replaced)
        except BookError as error:  # the records are kept, whatever is wrong with the pages
            click.echo(f"What has changed in the pages is not known:\n{error}", err=True)
    if failed or (names and skipped):
        sys.exit(1)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@install_option
def verify(names: tuple[str, ...], install: bool) -> None:
    """Run proofs and show the book's numbers beside yours.

    The records stay as they are. It fails if a proof or a claim does.
    """
    proofs = Book.open(Path.cwd()).proofs
    machines = set[str]()

    def show(outcome: Outcome) -> None:
        name = outcome.proof.name
        book = proofs.record(name)
        for whose, record in (("book", book), ("yours", outcome.record)):
            if record and not outcome.unmet:
                machines.add(f"{whose}: {_describe(record.machine)}")
        note = "" if book else f" (the book's record is {proofs.state(name)})"
        # Named proofs are shown whole.
        details = *_table(book, outcome, None if names else _ROWS_SHOWN), *_claims(outcome)
        _say(outcome, f"{'passed' if outcome.record else 'FAILED'}{note}", details)

    outcomes = proofs.run(names, click.echo, show, keep=False, install=install)
    passed, failed, skipped = _sum_up(outcomes)
    for line in sorted(machines):
        click.echo(line)
    click.echo(
        f"{passed} passed, {failed} failed, "
        f"{len(skipped)} cannot run on this machine{': ' if skipped else ''}{', '.join(skipped)}"
    )
    if failed:
        sys.exit(1)


def _say(outcome: Outcome, result: str, details: Iterable[str]) -> None:
    if outcome.unmet:
        result, details = f"not run: this machine lacks {', '.join(outcome.unmet)}", ()
    click.echo(f"{outcome.proof.name}: {result}")
    for line in details:
        click.echo(f"    {line}".rstrip())


def _sum_up(outcomes: list[Outcome]) -> tuple[int, int, list[str]]:
    """Prints the faults. Returns how many passed and failed, and which could not run."""
    for fault in (fault for outcome in outcomes for fault in outcome.faults):
        click.echo(str(fault), err=True)
    passed = sum(outcome.record is not None for outcome in outcomes)
    skipped = [outcome.proof.name for outcome in outcomes if outcome.unmet]
    return passed, len(outcomes) - passed - len(skipped), skipped


def _results(outcome: Outcome) -> Iterator[str]:
    lines = outcome.output.splitlines()
    yield from (f"| {line[:200]}" for line in lines[:_LINES_SHOWN])
    if len(lines) > _LINES_SHOWN:
        yield f"and {len(lines) - _LINES_SHOWN} more lines"
    for key, value in list(outcome.values.items())[:_LINES_SHOWN]:
        yield f"{key} = {_cell(value, 200)}"


def _describe(machine: Machine) -> str:
    parts = [machine.cpu, f"{machine.cores} cores", machine.gpu, machine.system]
    return ", ".join([*filter(None, parts), *machine.runners])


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
    yield from table(rows)
    if limit and len(keys) > limit:
        yield f"and {len(keys) - limit} more: `proofbook verify {outcome.proof.name}` shows all"


def _leaves(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each value under the key by which a page would quote it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*place, str(key)))
    else:
        yield ".".join(place), value


def _cell(value: Any, width: int = 36) -> str:
    if value is None:
        return "-"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= width else text[: width - 1] + "…"
