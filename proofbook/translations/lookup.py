"""The one lookup: from a message to its entry, and to what an edition may show of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.base.files import digest, file_digest
from proofbook.base.kinds import TYPE, switched_off, warning
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.translations.folders import catalog_paths, terms_path
from proofbook.translations.inline.spans import Span
from proofbook.translations.message import GLOSSARY_TERM, SUBSTITUTION, WORDS, Message
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.read import read_catalog
from proofbook.translations.rules import Verdict, find_errors, remarks, with_advice
from proofbook.translations.rules.glossary import (
    Glossary,
    make_glossary,
    misnamed_terms,
    resolve_terms,
    term_targets,
)
from proofbook.translations.rules.terms import Term, read_terms
from proofbook.translations.words import for_source, shipped

STATES = ("translated", "outdated", "missing", "faulty")
#: Translates a phrase that belongs to no page.
Words = Callable[[str], str]
_NONE = Entry("")


@dataclass
class Found:
    state: str  # one of STATES
    verdict: Verdict
    path: Path  # of the catalog that has the entry, or that would
    entry: Entry | None
    faults: list[Fault]
    #: For a translation whose {term} roles differ from the source's: where each leads.
    headwords: dict[str, str] | None = None
    is_shipped: bool = False

    @property
    def text(self) -> str | None:
        """What may be published."""
        return self.verdict.text if self.state == "translated" else None


@dataclass
class Translations:
    """One language's catalogs, each read once, straight from its .po file."""

    book: Book
    language: Language
    cache: Cache
    glossary: Glossary = field(default_factory=dict)
    advises: bool = True  # whether what is found has its warnings on meaning and style
    _paths: dict[str, list[Path]] = field(default_factory=dict)
    _digests: dict[str, str] = field(default_factory=dict)
    _catalogs: dict[str, list[Catalog]] = field(default_factory=dict)
    _kept: dict[str, dict[object, Verdict]] = field(default_factory=dict)
    _verdicts: dict[str, dict[object, Verdict]] = field(default_factory=dict)
    _found: dict[object, Found] = field(default_factory=dict)

    @cached_property
    def terms(self) -> tuple[list[Term], list[Fault]]:
        return read_terms(terms_path(self.book, self.language))

    @cached_property
    def switched_off(self) -> frozenset[str]:
        """The kinds of warning that the book does not want in this language."""
        return switched_off(self.book.suppress_warnings, self.language)

    def paths(self, name: str) -> list[Path]:
        if name not in self._paths:
            self._paths[name] = catalog_paths(self.book, self.language, name)
        return self._paths[name]

    def catalogs(self, name: str) -> list[Catalog]:
        """One for each of the book's `locale_dirs`, and empty where there is no file."""
        if name not in self._catalogs:
            self._catalogs[name] = list(map(read_catalog, self.paths(name)))
        return self._catalogs[name]

    def digest(self, name: str) -> str:
        if name not in self._digests:
            states = (f"{path} {file_digest(path) or path.exists()}" for path in self.paths(name))
            self._digests[name] = digest(*states)
        return self._digests[name]

    def find(self, name: str, message: Message) -> Found:
        """In the catalogs of this name, the first entry that is translated, or else the first.

        Included text that they do not translate takes the translation of the page that it is from.
        """
        key = name, message.key, message.kind, message.dialect, message.comment, message.home
        if key not in self._found:
            found = self._find(name, message, name)
            if message.home and found.state in {"missing", "outdated"}:
                # It must hold for this page's parser too. Its faults are told at its own page.
                lent = self._find(name, message, message.home)
                found = replace(lent, faults=[]) if lent.state == "translated" else found
            self._found[key] = found
        return self._found[key]

    def _find(self, name: str, message: Message, holder: str) -> Found:
        entries = [(c.path, c.get(message.text, message.context)) for c in self.catalogs(holder)]
        path, entry = min(
            entries, key=lambda each: (not each[1], not (each[1] or _NONE).translated)
        )
        typed = entry or _NONE
        if not typed.translated and message.is_interface and message.text in shipped(self.language):
            text = shipped(self.language)[message.text]
            verdict = Verdict([Span("text", message.text)], text, [Span("text", text)], [], [])
            return Found("translated", verdict, path, entry, [], is_shipped=True)
        verdict = self._verdict(name, message, typed)
        if not typed.translated:
            return Found(
                "outdated" if verdict.text.strip() else "missing", verdict, path, entry, []
            )
        errors, headwords = verdict.errors, None
        ours, theirs = term_targets(verdict.source), term_targets(verdict.spans)
        if not errors and set(ours) != set(theirs):
            headwords, problems = resolve_terms(ours, theirs, self.glossary)
            errors = [] if typed.deliberate else problems
        warnings = list(verdict.warnings)
        if theirs and not typed.deliberate:
            misnamed = misnamed_terms(verdict.spans, verdict.source, self.glossary)
            warnings += remarks("same-word", misnamed)
        warnings = [each for each in warnings if f"{TYPE}.{each.kind}" not in self.switched_off]
        verdict = verdict._replace(warnings=warnings)
        faults = [Fault(path, typed.line, error) for error in errors]
        faults += [warning(path, typed.line, str(each), each.kind) for each in warnings]
        return Found("faulty" if errors else "translated", verdict, path, entry, faults, headwords)

    def words(self, phrase: str) -> str:
        """Translates a phrase by the book's proofbook.po, and failing that by the package's."""
        return self.exact_words(for_source(phrase, self.book.source_language))

    def words_digest(self) -> str:
        """Changes with anything of the book's that `words` goes by."""
        return digest(self.digest(WORDS), self.book.source_language.folder)

    def exact_words(self, phrase: str) -> str:
        if not self.book.reads_catalogs(self.language):
            return phrase
        return (
            self.find(WORDS, Message(phrase)).text or shipped(self.language).get(phrase) or phrase
        )

    def learn_glossary(self, catalogs: Mapping[str, Sequence[Message]]) -> None:
        """Call it with the book's messages before finding any that has a {term} role."""
        terms = [(n, m) for n in catalogs for m in catalogs[n] if m.comment == GLOSSARY_TERM]
        terms.sort(key=lambda term: (term[0], term[1].text))

        def headword(name: str, message: Message) -> tuple[list[Span], list[Span]]:
            found = self.find(name, message)
            return found.verdict.source, found.verdict.spans if found.text else found.verdict.source

        files = map(self.digest, dict.fromkeys(c for n, m in terms for c in (n, m.home) if c))
        key = digest(*files, repr([(name, each.text, each.kind) for name, each in terms]))
        glossary = self.cache.remember(
            f"glossary {self.language.folder}",
            key,
            lambda: make_glossary(headword(*each) for each in terms),
        )
        if glossary != self.glossary:
            self.glossary, self._found = glossary, {}

    def _verdict(self, name: str, message: Message, entry: Entry) -> Verdict:
        """Kept by content, so that after an edit only the edited entry is parsed."""
        if name not in self._kept:
            self._kept[name] = self.cache.get(*self._slot(name)) or {}
        key = (
            message.text,
            message.kind,
            message.dialect,
            message.comment.startswith((GLOSSARY_TERM, SUBSTITUTION)) and message.comment,
            entry.msgstr,
            entry.fuzzy,
            entry.deliberate,
        )
        verdicts = self._verdicts.setdefault(name, {})
        if key not in verdicts:
            kept = self._kept[name].get(key)
            verdicts[key] = kept or find_errors(message, entry, self.language, name)
        if self.advises and verdicts[key].lacks_advice:
            terms, source = self.terms[0], self.book.source_language
            verdicts[key] = with_advice(verdicts[key], message, self.language, terms, source)
        return verdicts[key]

    def advising(self) -> Translations:
        """A twin that adds the advice, and shares all that has been read and judged."""
        return replace(self, advises=True, _found={})

    def keep_verdicts(self, name: str) -> None:
        self.cache.put(*self._slot(name), self._verdicts.get(name, {}))

    def _slot(self, name: str) -> tuple[str, str]:
        rules = repr([self.terms[0], self.book.source_language])
        return f"verdicts {self.language.folder} {name}", rules
