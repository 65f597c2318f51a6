"""Gathers the messages that were seen while the pages were read."""

from __future__ import annotations

from collections.abc import Iterable, Set
from pathlib import Path

from sphinx.builders.dummy import DummyBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util.i18n import docname_to_domain

from proofbook.sphinxext.pages import in_book_order, pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.translations.message import WORDS, Extraction, Message
from proofbook.translations.words import interface_messages


class MessageLister(DummyBuilder):
    """Reads the source and writes nothing. It lists what Sphinx's gettext builder would."""

    name = "proofbook-messages"
    epilog = ""

    def write_documents(self, docnames: Set[str]) -> None:
        pass


def catalog_name(env: BuildEnvironment, docname: str) -> str:
    return docname_to_domain(docname, env.config.gettext_compact)


def page_messages(env: BuildEnvironment, order: Iterable[str] = ()) -> dict[str, list[Message]]:
    """By catalog. Any language's environment will do, because each page remembers its source."""
    catalogs, pages = dict[str, list[Message]](), pages_of(env)
    for docname in order or sorted(pages):
        if docname in pages and pages[docname].messages:
            catalogs.setdefault(catalog_name(env, docname), []).extend(pages[docname].messages)
    return catalogs


def list_messages(env: BuildEnvironment) -> Extraction:
    order = in_book_order(env)
    found = Extraction(page_messages(env, order))
    for docname in order:
        if page := pages_of(env).get(docname):
            found.unlisted.setdefault(catalog_name(env, docname), []).extend(page.unlisted)
            found.listings.setdefault(catalog_name(env, docname), []).extend(page.listings)
            found.faults += page.faults
            found.quotes[docname] = [(*use,) for use in page.quotes]
            found.conditions += [(*use,) for use in page.conditions]
            found.wordings += [(role, words, (*use,)) for role, words, use in page.wordings]
            found.proofs[docname] = [use.name for use in page.proofs]
            found.outputs[docname] = page.outputs
            found.drawings += [use.name for use, _labels in page.drawings]
            found.symbols += page.symbols
            if page.examples:
                found.examples[docname] = page.examples
    found.downloads = {str(name): Path(env.srcdir, path) for path, (_, name) in env.dlfiles.items()}
    edition = edition_of(env.config)
    own = edition.settings_messages + interface_messages(edition.book.source_language)
    found.engine = edition.book.latex_engine or "xelatex"
    found.catalogs.setdefault(WORDS, []).extend(own)
    return found
