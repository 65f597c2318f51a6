"""A language's faults and progress. `check` prints this report, and a build stops on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest
from proofbook.base.segments import split_words
from proofbook.book import Book
from proofbook.translations.contexts import stray_contexts
from proofbook.translations.folders import catalog_files, translated_source
from proofbook.translations.inline import parse
from proofbook.translations.lookup import STATES, Translations
from proofbook.translations.message import SPHINX_WORDS, WORDS, Extraction, Message
from proofbook.translations.po.read import read_catalog
from proofbook.translations.rules.style import half_width, prose, typed_numbers


@dataclass
class Progress:
    """Of one catalog, or of a language and each of its catalogs."""

    faults: list[Fault] = field(default_factory=list)
    #: By state: how many messages, and how many words but for those that the tool ships.
    messages: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    words: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    pages: dict[str, Progress] = field(default_factory=dict)
    key: str = ""  # changes with anything that a catalog's report is made from

    @property
    def percent(self) -> int:
        """Of the words. Rounded down, so that 100 means all."""
        total = sum(self.words.values())
        return 100 * self.words["translated"] // total if total else 100


def report(translations: Translations, extraction: Extraction) -> Progress:
    if translations.language == (source := translations.book.source_language):
        return _source_report(translations, extraction)
    translations.learn_glossary(extraction.catalogs)
    terms, faults = translations.terms
    whole, shared = Progress(list(faults)), repr([terms, translations.glossary, source])
    for name, messages in extraction.catalogs.items():
        names = [name, *sorted({each.home for each in messages if each.home})]
        key = digest(shared, *map(translations.digest, names), _digest(messages))
        make = partial(_catalog_report, translations, name, messages, key)
        slot = f"report {translations.language.folder} {name}"
        page = whole.pages[name] = translations.cache.remember(slot, key, make)
        whole.faults += page.faults
        for state in STATES:
            whole.messages[state] += page.messages[state]
            whole.words[state] += page.words[state]
    for path, name in catalog_files(translations.book, translations.language).items():
        if name == SPHINX_WORDS and name not in whole.pages:
            whole.faults += _catalog_report(translations, name, [], "").faults
        elif name not in whole.pages or path not in translations.paths(name):
            whole.faults += _unused(path)
    whole.faults = sorted(set(whole.faults))
    return whole


def _source_report(translations: Translations, extraction: Extraction) -> Progress:
    """Of the words that a source gives the tool and Sphinx."""
    words = [each for each in extraction.catalogs.get(WORDS, ()) if each.is_interface]
    pages = {WORDS: words, SPHINX_WORDS: []}
    reports = (_catalog_report(translations, name, each, "") for name, each in pages.items())
    return Progress(sorted({fault for each in reports for fault in each.faults}))


def _digest(messages: Sequence[Message]) -> str:
    dialects = {dialect: n for n, dialect in enumerate({each.dialect: 0 for each in messages})}
    texts = (f"{m.kind}\0{dialects[m.dialect]}\0{m.comment}\0{m.home}\0{m.key}" for m in messages)
    return digest(repr(dialects), "\0".join(texts))


def _catalog_report(
    translations: Translations, name: str, messages: Sequence[Message], key: str
) -> Progress:
    catalogs = translations.catalogs(name)
    page = Progress([fault for catalog in catalogs for fault in catalog.faults], key=key)
    states: dict[str, str] = {}
    absent, needed = set(), set()
    for message in messages:
        found, text = translations.find(name, message), message.key
        page.faults += found.faults
        states[text] = "faulty" if states.get(text) == "faulty" else found.state
        if found.state == "missing" and found.entry is None:
            absent.add(text)
        if not found.is_shipped:  # or a language that nobody has begun would be half done
            needed.add(text)
    if absent and catalogs[0].entries and not errors(catalogs[0].faults):
        behind = f"it lacks {len(absent)} of the source's messages; run `proofbook update`"
        page.faults.append(Fault(catalogs[0].path, 1, behind, warning=True))
    page.faults += stray_contexts(catalogs, messages, absent)
    for text, state in states.items():
        page.messages[state] += 1
        page.words[state] += len(split_words(text)) if text in needed else 0
    # A theme or an extension may ask for any phrase of these two.
    for entry in (e for each in catalogs for e in each.entries if name in {WORDS, SPHINX_WORDS}):
        if not entry.obsolete and entry.msgid not in states:
            found = translations.find(name, Message(entry.msgid))
            for fault in errors(found.faults):
                is_unsafe = found.verdict.is_unsafe
                page.faults.append(fault if is_unsafe else _mild(fault, "the entry is not used"))
    translations.keep_verdicts(name)
    page.faults = list(dict.fromkeys(page.faults))
    return page


def _unused(path: Path) -> Iterator[Fault]:
    yield from (
        _mild(each, "no page uses this catalog") for each in errors(read_catalog(path).faults)
    )
    unused = "no page uses this catalog; `proofbook update` carries over what it can"
    yield Fault(path, 0, f"{unused}, and then it may be deleted", warning=True)


def _mild(fault: Fault, why: str) -> Fault:
    return replace(fault, message=f"{fault.message} ({why})", warning=True)


def source_faults(book: Book, extraction: Extraction) -> list[Fault]:
    """Numbers that the author typed where a role belongs, and faults in the source's catalogs."""
    language = book.source_language

    def problems(message: Message) -> Iterator[str]:
        words = prose(parse(message), message.kind)
        yield from typed_numbers(words, message.kind)
        yield from half_width(words, language)

    def typed(messages: list[Message]) -> list[Fault]:
        return [
            Fault(message.path, message.line, warning, warning=True)
            for message in messages
            if language.unspaced or re.search(r"\d", message.text)
            for warning in problems(message)
        ]

    faults = translated_source(book)
    if book.reads_catalogs(language):
        faults += report(Translations(book, language, book.cache), extraction).faults
    for name, messages in extraction.catalogs.items():
        places = {f"{each.path}:{each.line}": 0 for each in messages}
        key = digest(language.tag, _digest(messages), *places)
        faults += book.cache.remember(f"typed numbers {name}", key, partial(typed, messages))
    return faults
