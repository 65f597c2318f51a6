"""A language's faults and progress. `check` prints this report, and a build stops on it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest
from proofbook.base.kinds import warning
from proofbook.base.segments import split_words
from proofbook.book import Book
from proofbook.translations.contexts import stray_contexts
from proofbook.translations.folders import catalog_files, terms_path, translated_source
from proofbook.translations.inline import parse
from proofbook.translations.inline.spans import BLOCKS
from proofbook.translations.labels import Labels, labels_of
from proofbook.translations.lookup import STATES, Found, Translations
from proofbook.translations.message import GLOSSARY_TERM, SPHINX_WORDS, WORDS, Extraction, Message
from proofbook.translations.po.read import read_catalog
from proofbook.translations.reviewed import awaits_seal, is_reviewed
from proofbook.translations.rules.consistency import Rendering, headings_differ, words_shared
from proofbook.translations.rules.coverage import COPY, short_copies
from proofbook.translations.rules.glossary import printed
from proofbook.translations.rules.said import said
from proofbook.translations.rules.style import half_width, prose, typed_numbers


@dataclass
class Progress:
    """Of one catalog, or of a language and each of its catalogs."""

    faults: list[Fault] = field(default_factory=list)
    #: By state: how many messages, and how many words but for those that the tool ships.
    messages: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    words: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    #: Of the translated: the messages that a person has reviewed, and their words.
    reviewed: int = 0
    reviewed_words: int = 0
    unsealed: int = 0  # entries with a bare `# reviewed`, which does not count yet
    pages: dict[str, Progress] = field(default_factory=dict)
    key: str = ""  # changes with anything that a catalog's report is made from
    #: Kept with a catalog's report, so that the checks across catalogs read none of them again.
    headings: list[Rendering] = field(default_factory=list)
    headwords: list[Rendering] = field(default_factory=list)
    labels: Labels = field(default_factory=dict)

    @property
    def percent(self) -> int:
        """Of the words. Rounded down, so that 100 means all."""
        total = sum(self.words.values())
        return 100 * self.words["translated"] // total if total else 100

    @property
    def unreviewed_percent(self) -> int:
        """Of the translated words. 0 means none, and 100 all."""
        total = self.words["translated"]
        if self.reviewed_words in {0, total}:
            return 0 if self.reviewed_words else 100
        return min(99, max(1, round(100 - 100 * self.reviewed_words / total)))


def report(translations: Translations, extraction: Extraction) -> Progress:
    if translations.language == translations.book.source_language:
        return _source_report(translations, extraction)
    whole, off = Progress(list(translations.terms[1])), translations.switched_off
    whole.pages = catalog_reports(translations, extraction, extraction.catalogs)
    for page in whole.pages.values():
        whole.faults += page.faults
        whole.reviewed += page.reviewed
        whole.reviewed_words += page.reviewed_words
        whole.unsealed += page.unsealed
        for state in STATES:
            whole.messages[state] += page.messages[state]
            whole.words[state] += page.words[state]
    for path, name in catalog_files(translations.book, translations.language).items():
        if name == SPHINX_WORDS and name not in whole.pages:
            whole.faults += _catalog_report(translations, name, [], "").faults
        elif name not in whole.pages or path not in translations.paths(name):
            whole.faults += _unused(path)
    whole.faults += _across_catalogs(translations, list(whole.pages.values()))
    # Not through a set: they are nearly in order, and paths are slow to compare.
    whole.faults = sorted(dict.fromkeys(each for each in whole.faults if each.kind not in off))
    return whole


def catalog_reports(
    translations: Translations, extraction: Extraction, names: Iterable[str]
) -> dict[str, Progress]:
    """Each is kept, if it has the advice."""
    translations.learn_glossary(extraction.catalogs)
    source, off, pages = translations.book.source_language, translations.switched_off, {}
    shared = repr([translations.terms[0], translations.glossary, source, sorted(off)])
    for name in names:
        messages = extraction.catalogs[name]
        holders = [name, *sorted({each.home for each in messages if each.home})]
        key = digest(shared, *map(translations.digest, holders), _digest(messages))
        slot = f"report {translations.language.folder} {name}"
        page: Progress | None = translations.cache.get(slot, key)
        if page is None:
            page = _catalog_report(translations, name, messages, key)
            if translations.advises:
                translations.cache.put(slot, key, page)
        pages[name] = page
    return pages


def _across_catalogs(translations: Translations, pages: list[Progress]) -> Iterator[Fault]:
    yield from headings_differ(each for page in pages for each in page.headings)
    path = terms_path(translations.book, translations.language)
    listed = (Rendering(t.source, w, path, t.line) for t in translations.terms[0] for w in t.write)
    yield from words_shared([*(each for page in pages for each in page.headwords), *listed])


def _source_report(translations: Translations, extraction: Extraction) -> Progress:
    """Of the words that a source gives the tool and Sphinx."""
    words = [each for each in extraction.catalogs.get(WORDS, ()) if each.is_interface]
    pages = {WORDS: words, SPHINX_WORDS: []}
    reports = (_catalog_report(translations, name, each, "") for name, each in pages.items())
    return Progress(sorted({fault for each in reports for fault in each.faults}))


def _digest(messages: Sequence[Message]) -> str:
    dialects = {dialect: n for n, dialect in enumerate({each.dialect: 0 for each in messages})}
    texts = (f"{m.kind}\0{dialects[m.dialect]}\0{m.comment}\0{m.home}\0{m.key}" for m in messages)
    rare = [(n, m.is_heading, m.note) for n, m in enumerate(messages) if m.is_heading or m.note]
    return digest(repr([dialects, rare, _synonyms(messages)]), "\0".join(texts))


def _synonyms(messages: Sequence[Message]) -> dict[str, list[str]]:
    """The terms of one entry of a glossary stand on lines that follow each other."""
    names, last = dict[str, list[str]](), None
    for term in (each for each in messages if each.comment == GLOSSARY_TERM):
        is_next = last and (last.path, last.line + 1) == (term.path, term.line)
        names[term.key] = names[last.key] if last and is_next else []
        names[term.key].append(term.text)
        last = term
    return names


def _catalog_report(
    translations: Translations, name: str, messages: Sequence[Message], key: str
) -> Progress:
    catalogs = translations.catalogs(name)
    page = Progress([fault for catalog in catalogs for fault in catalog.faults], key=key)
    states: dict[str, str] = {}
    absent, needed, marked = set(), set(), {}
    synonyms = _synonyms(messages)
    page.labels = labels_of(translations, name, messages)
    for message in messages:
        found, text = translations.find(name, message), message.key
        page.faults += found.faults
        states[text] = "faulty" if states.get(text) == "faulty" else found.state
        if found.state == "missing" and found.entry is None:
            absent.add(text)
        if not found.is_shipped:  # or a language that nobody has begun would be half done
            needed.add(text)
        if found.entry and found.entry.comments:
            marked[text] = found.entry
        if found.text and found.entry and not found.entry.deliberate:
            place = found.path, found.entry.line
            if message.is_heading:
                page.headings.append(Rendering((text,), found.text, *place))
            elif message.comment == GLOSSARY_TERM:
                names = printed(found.verdict.source), *synonyms[text]
                page.headwords.append(Rendering(names, printed(found.verdict.spans), *place))
    page.faults += _short_copies(translations, name, messages)
    if absent and catalogs[0].entries and not errors(catalogs[0].faults):
        behind = f"it lacks {len(absent)} of the source's messages; run `proofbook update`"
        page.faults.append(warning(catalogs[0].path, 1, behind, "catalog"))
    page.faults += stray_contexts(catalogs, messages, absent)
    for text, state in states.items():
        page.messages[state] += 1
        page.words[state] += len(split_words(text)) if text in needed else 0
    for text, entry in marked.items():
        if states[text] == "translated" and is_reviewed(entry):
            page.reviewed += 1
            page.reviewed_words += len(split_words(text))
        elif states[text] == "translated":
            page.unsealed += awaits_seal(entry)
    # A theme or an extension may ask for any phrase of these two.
    for entry in (e for each in catalogs for e in each.entries if name in {WORDS, SPHINX_WORDS}):
        if not entry.obsolete and entry.msgid not in states:
            found = translations.find(name, Message(entry.msgid))
            for fault in errors(found.faults):
                is_unsafe = found.verdict.is_unsafe
                page.faults.append(fault if is_unsafe else _mild(fault, "the entry is not used"))
    if translations.advises:
        translations.keep_verdicts(name)
    page.faults = [f for f in dict.fromkeys(page.faults) if f.kind not in translations.switched_off]
    page.headings = list(dict.fromkeys(page.headings))
    return page


def _short_copies(
    translations: Translations, name: str, messages: Sequence[Message]
) -> Iterator[Fault]:
    source = translations.book.source_language
    if source.base == translations.language.base:
        return
    copies, others = list[Found](), list[tuple[str, str]]()
    for message in (each for each in messages if each.kind not in BLOCKS):
        found = translations.find(name, message)
        if found.text and found.text != message.text:
            others.append((message.text, found.text))
        elif found.text and found.entry and not (found.entry.deliberate or found.faults):
            copies.append(found)
    texts = [said(each.verdict.source, source) for each in copies]
    for found, is_left in zip(copies, short_copies(texts, others), strict=False):
        if is_left and found.entry:
            yield warning(found.path, found.entry.line, COPY, "untranslated")


def _unused(path: Path) -> Iterator[Fault]:
    yield from (
        _mild(each, "no page uses this catalog") for each in errors(read_catalog(path).faults)
    )
    unused = "no page uses this catalog; `proofbook update` carries over what it can"
    yield warning(path, 0, f"{unused}, and then it may be deleted", "catalog")


def _mild(fault: Fault, why: str) -> Fault:
    return warning(fault.path, fault.line, f"{fault.message} ({why})", "catalog")


def source_faults(book: Book, extraction: Extraction) -> list[Fault]:
    """Numbers that the author typed where a role belongs, and faults in the source's catalogs."""
    language = book.source_language

    def problems(message: Message) -> Iterator[tuple[str, str]]:
        words = prose(parse(message), message.kind)
        yield from ((each, "typed-number") for each in typed_numbers(words, message.kind))
        yield from ((each, "punctuation") for each in half_width(words, language))

    def typed(messages: list[Message]) -> list[Fault]:
        return [
            warning(message.path, message.line, *problem)
            for message in messages
            if language.unspaced or re.search(r"\d", message.text)
            for problem in problems(message)
        ]

    faults = translated_source(book)
    if book.reads_catalogs(language):
        faults += report(Translations(book, language, book.cache), extraction).faults
    for name, messages in extraction.catalogs.items():
        places = {f"{each.path}:{each.line}": 0 for each in messages}
        key = digest(language.tag, _digest(messages), *places)
        faults += book.cache.remember(f"typed numbers {name}", key, partial(typed, messages))
    return faults
