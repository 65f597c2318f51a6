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
from proofbook.translations.words import is_by_model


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

    def by_model(language: Language) -> bool:
        return is_by_model(book, found.outline.by_model, language)

    if as_json:
        data = {
            language.folder: _data(progress, by_model(language))
            for language, progress in reports.items()
        }
        click.echo(json.dumps({"proofs": proofs, "languages": data, "reasons": reasons}, indent=2))
        return
    click.echo("\n".join(_proof_lines(proofs)))
    for name, reason in reasons.items():
        click.echo(f"    {name}: {reason}")
    for language, progress in reports.items():
        click.echo("\n".join(["", *_language_lines(language, progress, by_model(language))]))


def _data(progress: Progress, by_model: bool) -> dict[str, object]:
    data: dict[str, object] = {
        "messages": progress.messages,
        "words": progress.words,
        "errors": len(errors(progress.faults)),
        "reviewed": {"messages": progress.reviewed, "words": progress.reviewed_words},
        "only_model_translated_words": _unreviewed(progress) if by_model else 0,
    }
    if progress.pages:
        data["pages"] = {name: _data(page, by_model) for name, page in progress.pages.items()}
    return data


def _unreviewed(progress: Progress) -> int:
    return progress.words["translated"] - progress.reviewed_words


def _proof_lines(proofs: dict[str, str]) -> Iterator[str]:
    states = list(proofs.values())
    yield f"Proofs: {states.count('fresh')} of {len(states)} fresh"
    for state in sorted(set(states) - {"fresh"}):
        yield f"  {state}: {', '.join(name for name in proofs if proofs[name] == state)}"


def _language_lines(language: Language, progress: Progress, by_model: bool) -> Iterator[str]:
    rows = [*progress.pages.items(), ("all", progress)]
    width = max(len("page"), *(len(name) for name, _ in rows))
    yield f"{language.folder} ({language.name})"
    columns = [*STATES, *["reviewed"] * bool(progress.reviewed)]
    yield f"  {'page':{width}}{''.join(f'{each:>12}' for each in columns)}  words translated"
    for name, row in rows:
        counts = "".join(f"{row.messages.get(each, row.reviewed):12,}" for each in columns)
        words = f"{row.words['translated']:,} of {sum(row.words.values()):,}"
        yield f"  {name:{width}}{counts}  {row.percent:3}%  {words}"
    if (by_model or progress.reviewed) and (total := progress.words["translated"]):
        what = "Still only model-translated" if by_model else "Not reviewed"
        share = f"{progress.unreviewed_percent}%, {_unreviewed(progress):,} of {total:,}"
        yield f"  {what}: {share} translated words."
    if progress.unsealed:
        command = f"`proofbook review -l {language.folder}`"
        yield f"  Bare `# reviewed` marks, which count once {command} is run: {progress.unsealed}."
    if errors(progress.faults):
        yield f"  It has errors: `proofbook check -l {language.folder}` lists them."
