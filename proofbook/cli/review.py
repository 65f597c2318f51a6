"""`proofbook review`"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault, errors, near_miss, shown_path
from proofbook.base.files import write_atomically
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.cli.options import language_option
from proofbook.cli.sphinx_options import Voice, always_keeps_going, sphinx_options
from proofbook.translations.folders import chosen_languages
from proofbook.translations.lookup import Found, Translations
from proofbook.translations.message import Extraction
from proofbook.translations.po import Entry
from proofbook.translations.po.edit import first_line, with_comments
from proofbook.translations.reviewed import awaits_seal, with_review


@click.command()
@click.argument("places", nargs=-1, metavar="[PAGE | FILE.po[:LINE]]...")
@language_option
@click.option("--undo", is_flag=True, help="Take the marks off.")
@always_keeps_going
@sphinx_options
def review(
    book: Book, voice: Voice, places: tuple[str, ...], codes: tuple[str, ...], undo: bool
) -> None:
    """Mark pages or entries as read by a person. With none, seal each bare `# reviewed`."""
    if undo and not places:
        raise click.UsageError("name the pages or entries to take the marks off")
    found = extract(book)
    languages = [Translations(book, each, book.cache) for each in chosen_languages(book, codes)]
    for translations in languages:
        translations.learn_glossary(found.catalogs)
    chosen = [each for place in places for each in _named(place, languages, found)]
    for translations in () if places else languages:
        everything = (e for name in found.catalogs for e in _entries(translations, found, name))
        chosen += [each for each in everything if each.entry and awaits_seal(each.entry)]
    changes: dict[Path, dict[int, Entry]] = {}
    passed_over = set()
    for each in chosen:
        if not each.entry or each.is_shipped:
            continue
        if not undo and each.text is None:
            passed_over.add((each.path, each.entry.line))
        elif (marked := with_review(each.entry, not undo)) != each.entry:
            changes.setdefault(each.path, {})[marked.line] = marked
    contents = {path: with_comments(path, entries.values()) for path, entries in changes.items()}
    for path, content in contents.items():
        write_atomically(path, content, durable=True, scratch=book.scratch)
        done = "unmarked" if undo else "marked as reviewed"
        voice.progress(f"wrote {shown_path(path)}: {len(changes[path])} {done}")
    if passed_over:
        voice.progress(f"Not marked, as outdated, missing or faulty: {len(passed_over)}.")
    elif not changes:
        voice.progress("No mark had to change.")


def _entries(translations: Translations, found: Extraction, name: str) -> Iterator[Found]:
    return (translations.find(name, message) for message in found.catalogs.get(name, ()))


def _named(place: str, languages: Sequence[Translations], found: Extraction) -> list[Found]:
    file, _, line = place.rpartition(":")
    file, line = (file, line) if line.isdecimal() and file.endswith(".po") else (place, "")
    if file.endswith(".po"):
        return _in_catalog(Path(file).absolute(), int(line) if line else None, languages, found)
    if len(languages) != 1:
        raise click.UsageError("say with -l in which one language you have read it")
    (translations,), pages = languages, found.outline.pages
    path, source = Path(place).absolute(), translations.book.source
    is_file = path.is_file() and path.is_relative_to(source)
    name = path.relative_to(source).with_suffix("").as_posix() if is_file else place
    if name in found.catalogs:
        return list(_entries(translations, found, name))
    if name not in pages:
        known = {*pages, *found.catalogs}
        raise click.UsageError(f"no page is named {name!r}{near_miss(name, known)}")
    catalog, shown = pages[name].catalog, pages[name].sections  # it shares its catalog with others
    messages = (each for each in found.catalogs.get(catalog, ()) if each.passage in shown)
    return [translations.find(catalog, message) for message in messages]


def _in_catalog(
    path: Path, line: int | None, languages: Sequence[Translations], found: Extraction
) -> list[Found]:
    for translations, name in ((each, name) for each in languages for name in found.catalogs):
        for own in (each for each in translations.paths(name) if each.resolve() == path.resolve()):
            faults = (f for each in translations.catalogs(name) for f in errors(each.faults))
            if broken := [fault for fault in faults if fault.path == own]:
                raise BookError(*broken)
            entries = [each for each in _entries(translations, found, name) if each.path == own]
            if line is None:
                return entries
            chosen = [each for each in entries if each.entry and line in _lines(each.entry)]
            if not chosen:
                raise BookError(Fault(own, line, "no entry that the book uses is at this line"))
            return chosen
    raise BookError(Fault(path, 0, "no page uses this catalog"))


def _lines(entry: Entry) -> range:
    start = first_line(entry)
    return range(start, start + entry.source.count("\n") + 1)
