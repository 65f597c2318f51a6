"""What `update` would write for one language."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from unicodedata import normalize

from proofbook.base.faults import Fault, errors
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import book_path, catalog_files, catalog_path, terms_path
from proofbook.translations.inline import parse
from proofbook.translations.inline.spans import bare_spans, split_target
from proofbook.translations.lookup import Translations
from proofbook.translations.message import INTERFACE, WORDS, Message
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.merge import merge, same_entries
from proofbook.translations.po.read import read_catalog
from proofbook.translations.po.write import catalog_bytes
from proofbook.translations.words import shipped

_NEW_TERMS = Path(__file__).with_name("terms.toml")
_LINKS = {
    "cite": "a citation",
    "doc": "a link to a page",
    "eq": "a formula's number",
    "numref": "the number of a figure or table",
    "ref": "a link to a section",
}
_KINDS = {
    **dict.fromkeys(("literal", "html", "raw"), "Code: translate only its comments and strings."),
    "math": "A formula: translate only what is inside \\text{...}.",
    "rst": "This text is reStructuredText.",
}


@dataclass(frozen=True)
class Change:
    path: Path
    content: bytes
    summary: str
    #: Only the tool's own phrases differ, as after an upgrade, which must fail no book's check.
    is_optional: bool = False


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # their catalogs are left alone


def plan_update(book: Book, language: Language, source: Mapping[str, Sequence[Message]]) -> Plan:
    plan, translations = Plan(), Translations(book, language, book.cache)
    existing = catalog_files(book, language)
    if is_source := language == book.source_language:
        source = {WORDS: [each for each in source.get(WORDS, ()) if each.is_interface]}
    if any(each.home for messages in source.values() for each in messages):
        translations.learn_glossary(source)
    names = {catalog_path(book, language, name): name for name in source}
    catalogs = {path: read_catalog(path) for path in [*existing, *names]}
    given = {path: _given(translations, name, source[name]) for path, name in names.items()}
    templates = {
        path: _template(book, source[name], catalogs[path], given[path])
        for path, name in names.items()
    }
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
            is_optional = path.is_file() and _same_but_for_tool(entries, catalog.entries)
            plan.changes.append(Change(path, content, _summary(entries, given[path]), is_optional))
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


def _same_but_for_tool(new: Sequence[Entry], old: Sequence[Entry]) -> bool:
    tools = {
        entry.key
        for entry in (*new, *old)
        if entry.extracted and all(note.startswith(INTERFACE) for note in entry.extracted)
    }
    return same_entries(*([e for e in each if e.key not in tools] for each in (new, old)))


def _template(
    book: Book, messages: Sequence[Message], catalog: Catalog, given: set[str]
) -> list[Entry]:
    """A blank entry for each distinct message. Places have no line, which every edit would move."""
    blanks: dict[str, Entry] = {}
    places = {path: book_path(book, path).split() for path in {each.path for each in messages}}
    left_out = given - {entry.key for entry in catalog.entries}
    for message in messages:
        text = normalize("NFC", message.text)
        if not text.strip() or message.key in left_out:
            continue
        blank = blanks.setdefault(message.key, Entry(text, context=message.context))
        blank.extracted = tuple(dict.fromkeys([*blank.extracted, *_notes(message)]))
        blank.references = tuple(dict.fromkeys([*blank.references, *places[message.path]]))
    return list(blanks.values())


@cache
def _notes(message: Message) -> list[str]:
    """None of them holds a measured value, so measuring again changes no catalog."""
    notes = [*map(str.strip, message.comment.splitlines()), _KINDS.get(message.kind, "")]
    if message.kind in {"markdown", "rst", "alt"} and "`" in message.text:
        for span in parse(message):
            for role in bare_spans(span.text) if span.kind == "title" else [span]:
                if role.kind == "role" and (meaning := _meaning(role.name, role.text)):
                    notes.append(" ".join(f"{role.typed} is {meaning}.".split()))
    return list(filter(None, notes))


def _meaning(name: str, content: str) -> str:
    target = split_target(content)[1]
    if name == "measured" and content.lstrip().startswith("="):
        return "a value that is worked out from measurements: copy it unchanged"
    if name == "plural" and "|" in content:
        return "a word that fits the number: give your language's forms, or a plain word"
    if name == "choice" and "=" in content:
        return "the words for each value: translate only what follows each ="
    if name == "measured":
        proof, _, key = content.partition(":")[0].partition(".")
        return f'the value "{key}" that the proof {proof} measured: copy it unchanged'
    if name == "constant":
        return "a fixed quantity: keep the number, and translate the unit if need be"
    if name == "term":
        return f"a link to the glossary: write `your words <{target or content}>`"
    if name in _LINKS:
        advice = f"translate the words and keep <{target}>" if target else "copy it unchanged"
        return f"{_LINKS[name]}: {advice}"
    return ""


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
