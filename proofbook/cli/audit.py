"""`proofbook audit`"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from proofbook.auditing.audit import audit_editions
from proofbook.auditing.compare import Verdict
from proofbook.base.faults import Fault
from proofbook.book import FORMATS, Book
from proofbook.building.stamps import Edition
from proofbook.cli.options import edition_languages, format_option, language_option

_MOST_SHOWN = 20  # faults of one edition; a stale one can have hundreds


@click.command()
@language_option
@format_option
def audit(codes: tuple[str, ...], formats: tuple[str, ...]) -> None:
    """Confirm that the finished files agree with the records."""
    book = Book.open(Path.cwd())
    wanted = [each for each in FORMATS if each in (formats or FORMATS)]
    languages = edition_languages(book, codes)
    rows = [[Edition(book, language, each) for each in wanted] for language in languages]
    targets = [target for row in rows for target in row]
    built = [target for target in targets if target.output.exists()]
    verdicts = audit_editions(book, built) if built else {}
    click.echo("\n".join(_table(rows, verdicts)))

    problems = [line for target in built for line in _fault_lines(target, verdicts[target])]
    for target in targets if codes or formats or not built else ():
        if target not in verdicts:
            command = f"proofbook build -l {target.language.folder} -f {target.format}"
            problems.append(str(Fault(target.output, 0, f"not built; run `{command}`")))
    if problems:
        click.echo("\n".join(["", *problems]), err=True)
        sys.exit(1)


def _table(rows: list[list[Edition]], verdicts: dict[Edition, Verdict]) -> Iterator[str]:
    cells = [["", *(target.format for target in rows[0])]]
    cells += [[row[0].language.folder, *(_cell(verdicts.get(t)) for t in row)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        yield "  ".join(map(str.ljust, line, widths)).rstrip()
    if any(not verdict.faults for verdict in verdicts.values()):
        yield "In brackets: the values, outputs and internal links that were confirmed."


def _cell(verdict: Verdict | None) -> str:
    if verdict is None:
        return "not built"
    if count := len(verdict.faults):
        return f"{count} FAULT{'S' * (count > 1)}"
    return f"ok ({verdict.values}, {verdict.outputs}, {verdict.links})"


def _fault_lines(target: Edition, verdict: Verdict) -> Iterator[str]:
    yield from map(str, verdict.faults[:_MOST_SHOWN])
    if (rest := len(verdict.faults) - _MOST_SHOWN) > 0:
        yield f"… and {rest} more in {target}"
