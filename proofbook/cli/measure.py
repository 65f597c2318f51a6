"""`proofbook measure` and `verify`: run proofs, to replace their records or to compare them."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault, shown_path
from proofbook.book import Book
from proofbook.cli.diff import say_changes
from proofbook.cli.options import install_option
from proofbook.cli.outcomes import Ticker, cell, claims, describe, side_by_side
from proofbook.measuring.run import Outcome
from proofbook.measuring.setups_saving import Saver, trying_every_claim

_LINES_SHOWN = 60
_ROWS_SHOWN = 40
_ROWS_OF_A_FAILURE = 8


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
    replaced = {name: record for name in proofs.names() if (record := proofs.stored_record(name))}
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
@click.option("-v", "--verbose", is_flag=True, help="Show the proofs that passed too.")
@click.option("--save", "setup", metavar="SETUP", help="Keep this run in proofs/setups/SETUP/.")
@install_option
def verify(names: tuple[str, ...], verbose: bool, setup: str | None, install: bool) -> None:
    """Run proofs, and say which claims fail on this machine.

    A proof that fails or is named shows the book's numbers beside yours. The records stay as they
    are. It fails if a proof or a claim does, and saves the run all the same.
    """
    proofs = Book.open(Path.cwd()).proofs
    saver = None if setup is None else Saver(proofs, setup)
    shows_all, machines, unsaved = verbose or bool(names), set[str](), list[Fault]()
    progress = Ticker(shows_all)

    def show(outcome: Outcome) -> None:
        progress.clear()
        name = outcome.proof.name
        book = proofs.record(name)
        for whose, record in (("book", book), ("yours", outcome.record)):
            if record and not outcome.unmet:
                machines.add(f"{whose}: {describe(record.machine)}")
        if saver and (fault := saver.save(outcome)):
            unsaved.append(fault)
        if shows_all or not (outcome.record or outcome.unmet):
            note = "" if book else f" (the book's record is {proofs.state(name)})"
            limit = None if names else _ROWS_SHOWN if verbose else _ROWS_OF_A_FAILURE
            details = *side_by_side(book, outcome, limit), *claims(outcome, shows_all)
            _say(outcome, f"{'passed' if outcome.record else 'FAILED'}{note}", details)

    # Other versions are what a set-up is for, so installing must leave them be.
    with trying_every_claim() if saver else contextlib.nullcontext():
        outcomes = proofs.run(
            names, progress, show, keep=False, install=install, ignore_pins=bool(saver)
        )
    passed, failed, skipped = _sum_up(outcomes)
    for line in sorted(machines):
        click.echo(line)
    click.echo(
        f"{passed} passed, {failed} failed, "
        f"{len(skipped)} cannot run on this machine{': ' if skipped else ''}{', '.join(skipped)}"
    )
    for fault in unsaved:
        click.echo(str(fault), err=True)
    if saver:
        click.echo(f"{saver.saved} saved in {shown_path(saver.folder)}")
    elif not shows_all:
        click.echo("To see the book's numbers beside yours, name a proof or add -v.")
    if failed or unsaved:
        sys.exit(1)


def _say(outcome: Outcome, result: str, details: Iterable[str]) -> None:
    if outcome.unmet:
        result, details = f"not run: this machine lacks {', '.join(outcome.unmet)}", ()
    click.echo(f"{outcome.proof.name}: {result}")
    for line in details:
        click.echo(f"    {line}".rstrip())


def _sum_up(outcomes: list[Outcome]) -> tuple[int, int, list[str]]:
    """Prints the faults. Returns how many passed and failed, and which could not run."""
    for fault in _each_once(outcomes):
        click.echo(str(fault), err=True)
    passed = sum(outcome.record is not None for outcome in outcomes)
    skipped = [outcome.proof.name for outcome in outcomes if outcome.unmet]
    return passed, len(outcomes) - passed - len(skipped), skipped


def _each_once(outcomes: list[Outcome]) -> Iterator[Fault]:
    """A missed pin is a warning of every proof that uses the package."""
    shared: dict[Fault, list[str]] = {}
    for outcome in outcomes:
        name = outcome.proof.name
        for fault in outcome.faults:
            if fault.warning and fault.path != outcome.proof.path:
                message = fault.message.removeprefix(f"proof {name}: ")
                shared.setdefault(replace(fault, message=message), []).append(name)
            else:
                yield fault
    for fault, names in shared.items():
        whose = f"proof {names[0]}" if len(names) == 1 else f"{len(names)} proofs"
        yield replace(fault, message=f"{whose}: {fault.message}")


def _results(outcome: Outcome) -> Iterator[str]:
    lines = outcome.output.splitlines()
    yield from (f"| {line[:200]}" for line in lines[:_LINES_SHOWN])
    if len(lines) > _LINES_SHOWN:
        yield f"and {len(lines) - _LINES_SHOWN} more lines"
    for key, value in list(outcome.values.items())[:_LINES_SHOWN]:
        yield f"{key} = {cell(value, 200)}"
