"""`proofbook status`"""

from __future__ import annotations

import json
from collections.abc import Iterator

import click

from proofbook.base.faults import errors
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.cli.options import language_option
from proofbook.cli.sphinx_options import Voice, always_keeps_going, sphinx_options
from proofbook.measuring.staleness import why_stale
from proofbook.translations.folders import chosen_languages
from proofbook.translations.lookup import STATES, Translations
from proofbook.translations.report import Progress, report


@click.command()
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")
@always_keeps_going
@sphinx_options
def status(book: Book, voice: Voice, codes: tuple[str, ...], as_json: bool) -> None:
    """Show which proofs are fresh, and how far each translation has come."""
    reports = {}
    if languages := chosen_languages(book, codes):
        found = extract(book)
        reports = {each: report(Translations(book, each, book.cache), found) for each in languages}
    proofs = {name: str(book.proofs.state(name)) for name in book.proofs.names()}
    reasons = {name: reason for name in proofs if (reason := why_stale(book.proofs, name))}
    for fault in book.language_faults():
        voice.fault(fault)
    if as_json:
        data = {language.folder: _data(progress) for language, progress in reports.items()}
        click.echo(json.dumps({"proofs": proofs, "languages": data, "reasons": reasons}, indent=2))
        return
    click.echo("\n".join(_proof_lines(proofs)))
    for name, reason in reasons.items():
        click.echo(f"    {name}: {reason}")
    for language, progress in reports.items():
        click.echo("\n".join(["", *_language_lines(language, progress)]))


def _data(progress: Progress) -> dict[str, object]:
    data: dict[str, object] = {
        "messages": progress.messages,
        "words": progress.words,
        "errors": len(errors(progress.faults)),
    }
    if progress.pages:
        data["pages"] = {name: _data(page) for name, page in progress.pages.items()}
    return data


def _proof_lines(proofs: dict[str, str]) -> Iterator[str]:
    states = list(proofs.values())
    yield f"Proofs: {states.count('fresh')} of {len(states)} fresh"
    for state in sorted(set(states) - {"fresh"}):
        yield f"  {state}: {', '.join(name for name in proofs if proofs[name] == state)}"


def _language_lines(language: Language, progress: Progress) -> Iterator[str]:
    rows = [*progress.pages.items(), ("all", progress)]
    width = max(len("page"), *(len(name) for name, _ in rows))
    yield f"{language.folder} ({language.name})"
    yield f"  {'page':{width}}{''.join(f'{state:>12}' for state in STATES)}  words translated"
    for name, row in rows:
        counts = "".join(f"{row.messages[state]:12,}" for state in STATES)
        words = f"{row.words['translated']:,} of {sum(row.words.values()):,}"
        yield f"  {name:{width}}{counts}  {row.percent:3}%  {words}"
    if errors(progress.faults):
        yield f"  It has errors: `proofbook check -l {language.folder}` lists them."
