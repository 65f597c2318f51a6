"""Each catalog's faults and progress, remembered by content so that only an edited one is read."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.faults import Fault, errors
from proofbook.base.files import digest, file_digest, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import catalog_files, catalog_paths, terms_path
from proofbook.translations.message import GLOSSARY_TERM, Message
from proofbook.translations.po.read import read_catalog
from proofbook.translations.rules.glossary import term_problems
from proofbook.translations.rules.terms import Term, read_terms
from proofbook.translations.words import shipped

if TYPE_CHECKING:
    from proofbook.translations.message import Extraction

STATES = ("translated", "outdated", "missing", "faulty")


def no_counts() -> dict[str, int]:
    return dict.fromkeys(STATES, 0)


@dataclass
class Verdict:
    """Plain data that names no path, so that it survives JSON and a moved book."""

    #: The catalog's place among those of its name, the line, the message, and whether a warning.
    faults: list[tuple[int, int, str, bool]] = field(default_factory=list)
    messages: dict[str, int] = field(default_factory=no_counts)
    words: dict[str, int] = field(default_factory=no_counts)  # of the English
    headwords: dict[str, str] = field(default_factory=dict)  # of glossaries
    term_uses: list[tuple[int, int, str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class PageReport:
    path: Path
    faults: list[Fault]
    messages: dict[str, int]
    words: dict[str, int]


@dataclass(frozen=True)
class LanguageReport:
    pages: dict[str, PageReport]
    faults: list[Fault]  # those of the pages too

    @property
    def messages(self) -> dict[str, int]:
        return {s: sum(page.messages[s] for page in self.pages.values()) for s in STATES}

    @property
    def words(self) -> dict[str, int]:
        return {s: sum(page.words[s] for page in self.pages.values()) for s in STATES}


def percent_translated(counts: dict[str, int]) -> int:
    """Rounded down, so that 100 means all."""
    total = sum(counts.values())
    return 100 * counts["translated"] // total if total else 100


class Judge:
    def __init__(self, book: Book, extraction: Extraction) -> None:
        self.book = book
        self.extraction = extraction

    def english_faults(self) -> list[Fault]:
        """Numbers that the author typed where a role belongs."""
        from proofbook.translations.rules.style import prose, typed_numbers

        return [
            Fault(message.path, message.line, warning, warning=True)
            for messages in self.extraction.catalogs.values()
            for message in messages
            if any(digit in message.text for digit in "0123456789")
            for warning in typed_numbers(prose(message.text, message.kind), message.kind)
        ]

    def report(self, language: Language) -> LanguageReport:
        terms, faults = read_terms(terms_path(self.book, language))
        paths = {name: catalog_paths(self.book, language, name) for name in self._english}
        verdicts = {name: self._verdict(language, name, paths[name], terms) for name in paths}
        glossary = self._glossary(verdicts.values())
        pages = {name: _page(paths[name], verdicts[name], glossary) for name in paths}
        faults += [fault for page in pages.values() for fault in page.faults]
        for path in set(catalog_files(self.book, language)) - set(chain(*paths.values())):
            faults += errors(read_catalog(path).faults)
            # sphinx.po holds Sphinx's own words.
            name = path.with_suffix("").as_posix().rpartition("/LC_MESSAGES/")[2]
            if name != "sphinx":
                unused = "no page uses this catalog; `proofbook update` carries over what it can"
                faults.append(Fault(path, 0, f"{unused}, and then it may be deleted", True))
        return LanguageReport(pages, sorted(faults))

    def _glossary(self, verdicts: Collection[Verdict]) -> dict[str, str]:
        messages = (each for page in self.extraction.catalogs.values() for each in page)
        english = {each.text: each.text for each in messages if each.comment == GLOSSARY_TERM}
        return english | dict(pair for verdict in verdicts for pair in verdict.headwords.items())

    @cached_property
    def _english(self) -> dict[str, str]:
        """For each catalog, a digest of all that its verdict depends on in every language."""
        rules = [
            f"{path.name} {path.stat().st_mtime_ns}" for path in Path(__file__).parent.glob("*.py")
        ]
        shared = digest(*sorted(rules), *self.extraction.myst_extensions)
        catalogs = self.extraction.catalogs
        return {name: _digest(shared, messages) for name, messages in catalogs.items()}

    def _verdict(
        self, language: Language, name: str, paths: list[Path], terms: list[Term]
    ) -> Verdict:
        messages = self.extraction.catalogs[name]
        words = shipped(language) if any(each.is_interface for each in messages) else {}

        def judge() -> Verdict:
            from proofbook.translations.judging import judge_catalog

            extensions = self.extraction.myst_extensions
            return judge_catalog(
                list(map(read_catalog, paths)), messages, language, terms, words, extensions
            )

        contents = (file_digest(path) or str(path.exists()) for path in paths)
        key = digest(self._english[name], *contents, repr(terms), *words)
        return _remembered(
            self.book.workshop / "verdicts" / language.folder / f"{name}.json", key, judge
        )


def _digest(shared: str, messages: Sequence[Message]) -> str:
    texts = "\0".join(f"{each.kind}\0{each.comment}\0{each.text}" for each in messages)
    # A page holds the definitions of its reference-style links.
    pages = sorted({each.path for each in messages if "[" in each.text})
    return digest(shared, texts, *map(file_digest, pages))


def _remembered(path: Path, key: str, judge: Callable[[], Verdict]) -> Verdict:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        return Verdict(**json.loads(path.read_bytes())[key])
    verdict = judge()
    with contextlib.suppress(OSError):  # a book that cannot be written to can still be checked
        write_atomically(path, json.dumps({key: vars(verdict)}))
    return verdict


def _page(paths: list[Path], verdict: Verdict, glossary: dict[str, str]) -> PageReport:
    faults = [Fault(paths[place], line, text, mild) for place, line, text, mild in verdict.faults]
    messages, words = dict(verdict.messages), dict(verdict.words)
    for place, line, english, translation in verdict.term_uses:
        if problems := term_problems(english, translation, glossary):
            faults += [Fault(paths[place], line, problem) for problem in problems]
            for counts, size in ((messages, 1), (words, len(english.split()))):
                counts["translated"] -= size
                counts["faulty"] += size
    return PageReport(paths[0], faults, messages, words)
