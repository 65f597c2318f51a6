"""What `update` would write for one language."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from unicodedata import normalize

from proofbook.base.faults import Fault, errors
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import book_path, catalog_files, catalog_path, terms_path
from proofbook.translations.message import Message
from proofbook.translations.notes import notes_for
from proofbook.translations.po.merge import key, merge, same_entries
from proofbook.translations.po.read import Catalog, Entry, read_catalog
from proofbook.translations.po.write import catalog_bytes
from proofbook.translations.words import shipped

_NEW_TERMS = Path(__file__).with_name("terms.toml")


@dataclass(frozen=True)
class Change:
    path: Path
    content: bytes
    summary: str


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # their catalogs are left alone


def plan_update(book: Book, language: Language, english: Mapping[str, Sequence[Message]]) -> Plan:
    plan = Plan()
    existing = catalog_files(book, language)
    pages = {catalog_path(book, language, name): messages for name, messages in english.items()}
    catalogs = {path: read_catalog(path) for path in [*existing, *pages.keys() - existing]}
    templates = {path: _template(book, language, pages[path], catalogs[path]) for path in pages}
    moved = _moved(catalogs, templates)
    for path, template in templates.items():
        catalog = catalogs[path]
        if faults := errors(catalog.faults):
            plan.faults += faults
            continue
        entries = merge(catalog.entries, template, moved)
        if not same_entries(entries, catalog.entries):
            header = catalog.header or _header(book, language)
            content = catalog_bytes(replace(catalog, header=header, entries=entries))
            plan.changes.append(Change(path, content, _summary(entries)))
    terms = terms_path(book, language)
    if not existing and not terms.exists():
        plan.changes.append(Change(terms, _NEW_TERMS.read_bytes(), "a term list to fill in"))
    return plan


def _template(
    book: Book, language: Language, messages: Sequence[Message], catalog: Catalog
) -> list[Entry]:
    """A blank entry for each distinct message. Places have no line, which every edit would move."""
    blanks: dict[str, Entry] = {}
    places = {path: book_path(book, path).split() for path in {each.path for each in messages}}
    overridden = {key(entry) for entry in catalog.entries}
    for message in messages:
        text = normalize("NFC", message.text)
        is_shipped = message.is_interface and text in shipped(language)
        if not text.strip() or (is_shipped and text not in overridden):
            continue
        blank = blanks.setdefault(text, Entry(text))
        blank.extracted = tuple(dict.fromkeys([*blank.extracted, *notes_for(message)]))
        blank.references = tuple(dict.fromkeys([*blank.references, *places[message.path]]))
    return list(blanks.values())


def _moved(
    catalogs: Mapping[Path, Catalog], templates: Mapping[Path, list[Entry]]
) -> dict[str, Entry]:
    """Translations that their own page no longer needs, as after a page is split or renamed."""
    moved: dict[str, Entry] = {}
    for path, catalog in sorted(catalogs.items()):
        needed = {key(blank) for blank in templates.get(path, ())}
        for entry in catalog.entries:
            if entry.msgstr and key(entry) not in needed:
                earlier = moved.get(key(entry))
                if earlier is None or (earlier.obsolete and not entry.obsolete):
                    moved[key(entry)] = entry
    return moved


def _header(book: Book, language: Language) -> Entry:
    from babel.messages.plurals import get_plural

    project = " ".join(book.project.split())
    fields = {
        "Project-Id-Version": project,
        "PO-Revision-Date": time.strftime("%Y-%m-%d %H:%M+0000", time.gmtime()),
        "Last-Translator": "",
        "Language-Team": language.english_name,
        "Language": language.sphinx,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(language.base).plural_forms,
    }
    text = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return Entry("", text, comments=(f"{project}, in {language.english_name}.",))


def _summary(entries: Sequence[Entry]) -> str:
    current = [entry for entry in entries if not entry.obsolete]
    translated = sum(entry.translated for entry in current)
    missing = sum(not entry.msgstr.strip() for entry in current)
    outdated = len(current) - translated - missing
    return f"{translated} translated, {outdated} outdated, {missing} missing"
