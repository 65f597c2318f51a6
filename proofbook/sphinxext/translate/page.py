"""The translations of the page being read: looked up, judged, and ready to parse."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from sphinx.environment import BuildEnvironment
from sphinx.util.i18n import docname_to_domain

from proofbook.base.faults import Fault, errors
from proofbook.sphinxext.compat import myst_settings
from proofbook.sphinxext.freshness import note_file
from proofbook.sphinxext.pages import current_page
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.headwords import headwords
from proofbook.translations.inline.markdown import make_parser, tidy
from proofbook.translations.inline.meaning import as_meant
from proofbook.translations.message import Message
from proofbook.translations.po.read import Catalog, Entry
from proofbook.translations.rules.compare import compare
from proofbook.translations.rules.glossary import term_problems, term_targets, with_english_targets

_KEY = "proofbook_translations"


def catalog_name(env: BuildEnvironment, docname: str) -> str:
    return docname_to_domain(docname, env.config.gettext_compact)


class PageTranslations:
    def __init__(self, env: BuildEnvironment) -> None:
        self._env, self._page = env, current_page(env)
        self._shelf = edition_of(env.config).shelf
        self._judged: dict[tuple[str, str], str | None] = {}
        #: The page's front matter may change these.
        self.myst_extensions = frozenset(myst_settings(env).enable_extensions)
        name = catalog_name(env, env.docname)
        for path in self._shelf.paths(name):
            note_file(env, path)
        self._catalogs = self._shelf.catalogs(name)
        for catalog in self._catalogs:
            self._page.catalog_faults += errors(catalog.faults)

    @classmethod
    def of(cls, env: BuildEnvironment) -> PageTranslations:
        if _KEY not in env.current_document:
            env.current_document[_KEY] = cls(env)
        translations: PageTranslations = env.current_document[_KEY]
        return translations

    def get(self, message: Message) -> str | None:
        """Nothing when the translation is missing, outdated or faulty."""
        key = message.text, message.kind
        if key not in self._judged:
            self._judged[key] = self._judge(message)
        return self._judged[key]

    def _judge(self, message: Message) -> str | None:
        for catalog in self._catalogs:
            if entry := _current_entry(catalog, message.text):
                parser = _parser(self.myst_extensions)
                faults = errors(compare(message, entry, catalog.path, parser))
                text = as_meant(message, entry.msgstr, parser)
                has_roles = not faults and message.kind in {"markdown", "rst"}
                if has_roles and set(term_targets(text)) != set(term_targets(message.text)):
                    glossary = self._glossary()
                    if not entry.deliberate:
                        problems = term_problems(message.text, text, glossary)
                        faults = [Fault(catalog.path, entry.line, each) for each in problems]
                    text = with_english_targets(message.text, text, glossary)
                self._page.catalog_faults += faults
                return None if faults else text
        return None

    def _glossary(self) -> dict[str, str]:
        if self._shelf.glossary is None:
            self._shelf.glossary = self._read_glossary()
        glossary, files = self._shelf.glossary
        for path in files:
            note_file(self._env, path)
        return glossary

    def _read_glossary(self) -> tuple[dict[str, str], set[Path]]:
        glossary, files = {}, set()
        for docname in sorted(self._env.found_docs):
            name = catalog_name(self._env, docname)
            for term, path in headwords(Path(self._env.doc2path(docname)), Path(self._env.srcdir)):
                files |= {path, *self._shelf.paths(name)}
                entries = (_current_entry(each, term) for each in self._shelf.catalogs(name))
                entry = next(filter(None, entries), None)
                glossary[term] = tidy(entry.msgstr, "markdown") if entry else term
        return glossary, files


def _current_entry(catalog: Catalog, msgid: str) -> Entry | None:
    entry = catalog.get(msgid)
    return entry if entry and entry.translated else None


@cache
def _parser(extensions: frozenset[str]) -> MarkdownIt:
    return make_parser(extensions)
