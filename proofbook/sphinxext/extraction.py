"""Gathers the messages that were seen while the pages were read."""

from __future__ import annotations

from collections.abc import Set

from sphinx.builders.dummy import DummyBuilder
from sphinx.environment import BuildEnvironment

from proofbook.sphinxext.compat import myst_settings
from proofbook.sphinxext.pages import in_book_order, pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.sphinxext.translate.page import catalog_name
from proofbook.translations import words
from proofbook.translations.message import Extraction


class MessageLister(DummyBuilder):
    """Reads the English and writes nothing. It lists what Sphinx's gettext builder would."""

    name = "proofbook-messages"
    epilog = ""

    def write_documents(self, docnames: Set[str]) -> None:
        pass


def list_messages(env: BuildEnvironment) -> Extraction:
    """Any language's environment will do, because each page remembers its English."""
    found = Extraction(
        myst_extensions=sorted(myst_settings(env).enable_extensions),
        repository=env.config.proofbook_repository,
    )
    for docname in in_book_order(env):
        if page := pages_of(env).get(docname):
            if page.messages:
                found.catalogs.setdefault(catalog_name(env, docname), []).extend(page.messages)
            found.faults += page.faults
            found.quotes[docname] = [tuple(use) for use in page.quotes]  # type: ignore[misc]
            found.proofs[docname] = [use.target for use in page.proofs]
    own = edition_of(env.config).settings_messages + words.interface_messages()
    found.catalogs.setdefault(words.CATALOG, []).extend(own)
    return found
