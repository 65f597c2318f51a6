"""`proofbook update`"""

from __future__ import annotations

import os
import sys

import click

from proofbook.base.faults import Fault, errors, shown_path
from proofbook.base.files import sweep, write_atomically
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.cli.sphinx_options import Voice, always_keeps_going, fail_on_warnings, sphinx_options
from proofbook.translations.folders import chosen_languages, taken_for, translated_source
from proofbook.translations.message import Extraction
from proofbook.translations.update import plan_update


@click.command()
@click.option(
    "-l", "--language", "codes", multiple=True, metavar="LANG", help="Only this one, new or not."
)
@click.option("--check", is_flag=True, help="Change nothing; exit 1 if a catalog is behind.")
@always_keeps_going
@sphinx_options
def update(book: Book, voice: Voice, codes: tuple[str, ...], check: bool) -> None:
    """Bring catalogs up to date with the source, or start a language."""
    languages = chosen_languages(book, codes, new=True)
    faults: list[Fault] = [] if codes else book.language_faults()
    faults += translated_source(book)
    if (source := book.source_language) in map(book.language, codes):
        voice.progress(f"No page needs a catalog in {source.folder}, as {taken_for(source)}.")
    found = extract(book) if languages else Extraction()
    changed = False
    for top in () if check else (book.scratch, *book.locale_dirs):
        for folder, _folders, _names in os.walk(top):
            sweep(folder)
    for language in languages:
        plan = plan_update(book, language, found.catalogs, found.unlisted)
        faults += plan.faults
        for change in plan.changes:
            if check and change.optional:
                news = f"`proofbook update` has new {change.optional} for it"
                click.echo(f"{shown_path(change.path)}: {news}")
                continue
            changed = True
            if not check:
                write_atomically(change.path, change.content, durable=True, scratch=book.scratch)
            verb = "would write" if check else "wrote"
            voice.progress(f"{verb} {shown_path(change.path)}: {change.summary}")
    for fault in faults:
        voice.fault(fault)
    if errors(faults):
        sys.exit("What has an error was left as it was. Mend it, and update again.")
    if not languages:
        voice.progress(
            "There is no translation to update. Start one with `proofbook update -l LANG`."
        )
    elif not changed:
        voice.progress("The catalogs are up to date.")
    elif check:
        sys.exit(1)
    fail_on_warnings(book, faults)
