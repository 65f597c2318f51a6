"""What `update` would write for one language."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from proofbook.base.faults import Fault, errors
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import catalog_files, catalog_path, terms_path
from proofbook.translations.lookup import Translations
from proofbook.translations.message import INTERFACE, WORDS, Message
from proofbook.translations.places import OWN, places_of
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.merge import merge, same_entries
from proofbook.translations.po.read import read_catalog
from proofbook.translations.po.wrapping import wrapping_of
from proofbook.translations.po.write import Layout, catalog_bytes
from proofbook.translations.template import template
from proofbook.translations.words import shipped

_NEW_TERMS = Path(__file__).with_name("terms.toml")
_MODELS = 10  # catalogs of a language that are asked for its style


@dataclass(frozen=True)
class Change:
    path: Path
    content: bytes
    summary: str
    #: All that is new, if no message of the book is: "words" of the tool, as after an upgrade, or
    #: "notes", for which sphinx-intl writes no file. Neither may fail a book's check.
    optional: str = ""


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # their catalogs are left alone


def plan_update(
    book: Book,
    language: Language,
    source: Mapping[str, Sequence[Message]],
    unlisted: Mapping[str, Sequence[Message]] | None = None,
) -> Plan:
    """An `unlisted` message gets no entry, but keeps the one that it has."""
    plan, translations = Plan(), Translations(book, language, book.cache)
    existing = catalog_files(book, language)
    if is_source := language == book.source_language:
        source = {WORDS: [each for each in source.get(WORDS, ()) if each.is_interface]}
    if any(each.home for messages in source.values() for each in messages):
        translations.learn_glossary(source)
    names = {catalog_path(book, language, name): name for name in source}
    catalogs = {path: read_catalog(path) for path in [*existing, *names]}
    given = {path: _given(translations, name, source[name]) for path, name in names.items()}
    models = partial(_models, book, language, source, catalogs)
    places, templates = {}, {}
    for path, name in names.items():
        left_out = given[path] - {entry.key for entry in catalogs[path].entries}
        messages = [each for each in source[name] if not left_out or each.key not in left_out]
        messages[:0] = (m for m in (unlisted or {}).get(name, ()) if catalogs[path].get(m.text))
        places[path] = places_of(book, models(path, name))
        templates[path] = template(book, messages, places[path])
    moved, arrived = _moved(catalogs, templates), _arrived(catalogs, templates)
    for path, blanks in templates.items():
        catalog = catalogs[path]
        if faults := errors(catalog.faults):
            plan.faults += faults
            continue
        entries = merge(catalog.entries, blanks, moved, arrived, places[path] == OWN)
        if not same_entries(entries, catalog.entries):
            wrapping = wrapping_of(model for model, _ in models(path, names[path]))
            updated = replace(
                catalog, header=catalog.header or _header(book, language), entries=entries
            )
            content = catalog_bytes(updated, Layout(wrapping, places[path].one_a_line))
            news = _optional_news(entries, catalog.entries) if path.is_file() else ""
            plan.changes.append(Change(path, content, _summary(entries, given[path]), news))
    terms = terms_path(book, language)
    if not existing and not terms.exists() and not is_source:
        plan.changes.append(Change(terms, _NEW_TERMS.read_bytes(), "a term list to fill in"))
    return plan


def _given(translations: Translations, name: str, messages: Sequence[Message]) -> set[str]:
    """Those that need no entry: the tool ships them, or the page that they are from has them."""
    needed, given = set[str](), set[str]()
    for message in messages:
        if message.home:
            found = translations.find(name, message)
            is_given = found.text is not None and found.path not in translations.paths(name)
        else:
            is_given = message.is_interface and message.text in shipped(translations.language)
        (given if is_given else needed).add(message.key)
    return given - needed


def _models(
    book: Book,
    language: Language,
    source: Mapping[str, Sequence[Message]],
    catalogs: Mapping[Path, Catalog],
    path: Path,
    name: str,
) -> Iterator[tuple[Catalog, Sequence[Message]]]:
    """The catalogs whose style this one follows: itself, then its language's, then the book's."""
    yield catalogs[path], source[name]
    for each in dict.fromkeys([language, *book.languages]):
        for other in islice((other for other in source if other != WORDS), _MODELS):
            file = catalog_path(book, each, other)
            yield catalogs.get(file) or read_catalog(file), source[other]


def _optional_news(new: Sequence[Entry], old: Sequence[Entry]) -> str:
    def bare(entries: Sequence[Entry], but: Set[str] = frozenset()) -> list[Entry]:
        return [replace(e, extracted=(), references=()) for e in entries if e.key not in but]

    is_same = [entry.key for entry in new] == [entry.key for entry in old]
    if is_same and same_entries(bare(new), bare(old)):
        return "notes"
    tools = {
        entry.key
        for entry in (*new, *old)
        if entry.extracted and all(note.startswith(INTERFACE) for note in entry.extracted)
    }
    return "words" if tools and same_entries(bare(new, tools), bare(old, tools)) else ""


def _arrived(catalogs: Mapping[Path, Catalog], templates: Mapping[Path, list[Entry]]) -> set[str]:
    """The messages that are new to some page, and so may have come from another."""
    arrived = set[str]()
    for path, blanks in templates.items():
        arrived |= {blank.key for blank in blanks} - {e.key for e in catalogs[path].entries}
    return arrived


def _moved(
    catalogs: Mapping[Path, Catalog], templates: Mapping[Path, list[Entry]]
) -> dict[str, Entry]:
    """Translations that their own page no longer needs, as after a page is split or renamed."""
    moved: dict[str, Entry] = {}
    for path, catalog in sorted(catalogs.items()):
        needed = {blank.key for blank in templates.get(path, ())}
        for entry in catalog.entries:
            if entry.msgstr and entry.key not in needed:
                earlier = moved.get(entry.key)
                if earlier is None or (earlier.obsolete and not entry.obsolete):
                    moved[entry.key] = entry
    return moved


def _header(book: Book, language: Language) -> Entry:
    from babel.messages.plurals import get_plural

    project = " ".join(book.project.split())
    fields = {
        "Project-Id-Version": project,
        "PO-Revision-Date": time.strftime("%Y-%m-%d %H:%M+0000", time.gmtime()),
        "Last-Translator": "",
        "Language-Team": language.english_name,
        "Language": language.code,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(language.base).plural_forms,
    }
    text = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return Entry("", text, comments=(f"{project}, in {language.english_name}.",))


def _summary(entries: Sequence[Entry], given: set[str]) -> str:
    current = [entry for entry in entries if not entry.obsolete]
    left = [entry for entry in current if not entry.translated and entry.key not in given]
    translated, missing = len(current) - len(left), sum(not e.msgstr.strip() for e in left)
    outdated = len(left) - missing
    return f"{translated} translated, {outdated} outdated, {missing} missing"
