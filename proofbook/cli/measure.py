"""`proofbook measure`: run proofs again and replace their records."""

from __future__ import annotations

import json
import sys
import textwrap
from pathlib import Path

import click

from proofbook.base.faults import errors, shown_path
from proofbook.book import Book
from proofbook.cli.options import install_option
from proofbook.measuring.run import Outcome

_LINES_SHOWN = 60


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@install_option
@click.option("--ignore-pins", is_flag=True, help="Record even with a version that misses its pin.")
def measure(names: tuple[str, ...], install: bool, ignore_pins: bool) -> None:
    """Run proofs again and replace their records.

    With no NAME it runs them all. A named proof's output and values are shown.
    """

    def show(outcome: Outcome) -> None:
        name = outcome.proof.name
        if outcome.unmet:
            click.echo(f"{name}: not run: this machine lacks {', '.join(outcome.unmet)}")
        elif outcome.record:
            click.echo(f"{name}: recorded in {outcome.record.seconds:.1f} s")
        else:
            click.echo(f"{name}: FAILED")
        if names:
            _show_results(outcome)

    proofs = Book.open(Path.cwd()).proofs
    outcomes = proofs.run(
        names, click.echo, show, keep=True, install=install, ignore_pins=ignore_pins
    )
    faults = [fault for outcome in outcomes for fault in outcome.faults]
    for fault in faults:
        click.echo(str(fault), err=True)
    recorded = sum(outcome.record is not None for outcome in outcomes)
    skipped = sum(bool(outcome.unmet) for outcome in outcomes)
    click.echo(
        f"{recorded} recorded in {shown_path(proofs.records_folder)}, "
        f"{len(outcomes) - recorded - skipped} failed, {skipped} cannot run on this machine"
    )
    if errors(faults) or (names and skipped):
        sys.exit(1)


def _show_results(outcome: Outcome) -> None:
    lines = outcome.output.splitlines()
    shown = [f"| {line[:200]}" for line in lines[:_LINES_SHOWN]]
    if len(lines) > _LINES_SHOWN:
        shown.append(f"and {len(lines) - _LINES_SHOWN} more lines")
    for key, value in list(outcome.values.items())[:_LINES_SHOWN]:
        text = json.dumps(value, ensure_ascii=False)
        shown.append(f"{key} = {text if len(text) <= 200 else text[:200] + '…'}")
    if shown:
        click.echo(textwrap.indent("\n".join(shown), "    "))
