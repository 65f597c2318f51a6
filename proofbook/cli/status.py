"""`proofbook status`"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import click

from proofbook.base.faults import errors
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.cli.options import language_option
from proofbook.translations.folders import chosen_languages
from proofbook.translations.report import (
    STATES,
    Judge,
    LanguageReport,
    PageReport,
    percent_translated,
)


@click.command()
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")
def status(codes: tuple[str, ...], as_json: bool) -> None:
    """Show which proofs are fresh, and how far each translation has come."""
    book = Book.open(Path.cwd())
    reports = {}
    if languages := chosen_languages(book, codes):
        judge = Judge(book, extract(book))
        reports = {language: judge.report(language) for language in languages}
    proofs = {name: str(book.proofs.state(name)) for name in book.proofs.names()}
    for fault in book.language_faults():
        click.echo(fault, err=True)
    if as_json:
        progress = {language.folder: _data(report) for language, report in reports.items()}
        click.echo(json.dumps({"proofs": proofs, "languages": progress}, indent=2))
        return
    click.echo("\n".join(_proof_lines(proofs)))
    for language, report in reports.items():
        click.echo("\n".join(["", *_language_lines(language, report)]))


def _data(report: LanguageReport | PageReport) -> dict[str, object]:
    data: dict[str, object] = {
        "messages": report.messages,
        "words": report.words,
        "errors": len(errors(report.faults)),
    }
    if isinstance(report, LanguageReport):
        data["pages"] = {name: _data(page) for name, page in report.pages.items()}
    return data


def _proof_lines(proofs: dict[str, str]) -> Iterator[str]:
    states = list(proofs.values())
    yield f"Proofs: {states.count('fresh')} of {len(states)} fresh"
    for state in sorted(set(states) - {"fresh"}):
        yield f"  {state}: {', '.join(name for name in proofs if proofs[name] == state)}"


def _language_lines(language: Language, report: LanguageReport) -> Iterator[str]:
    rows: list[tuple[str, PageReport | LanguageReport]] = [*report.pages.items(), ("all", report)]
    width = max(len("page"), *(len(name) for name, _ in rows))
    yield f"{language.folder} ({language.name})"
    yield f"  {'page':{width}}{''.join(f'{state:>12}' for state in STATES)}  words translated"
    for name, row in rows:
        counts = "".join(f"{row.messages[state]:12,}" for state in STATES)
        words = f"{row.words['translated']:,} of {sum(row.words.values()):,}"
        yield f"  {name:{width}}{counts}  {percent_translated(row.words):3}%  {words}"
    if errors(report.faults):
        yield f"  It has errors: `proofbook check -l {language.folder}` lists them."
