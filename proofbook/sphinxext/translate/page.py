"""The translations of the page being read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from proofbook.base.files import digest
from proofbook.sphinxext.compat import registered_roles
from proofbook.sphinxext.directives.measured import MeasuredRole
from proofbook.sphinxext.extraction import catalog_name, page_messages
from proofbook.sphinxext.freshness import note_file, read_again
from proofbook.sphinxext.nesting import included_through
from proofbook.sphinxext.pages import current_page, pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.translations.inline import has_parser, parse
from proofbook.translations.inline.spans import has_words
from proofbook.translations.lookup import Found
from proofbook.translations.message import SPHINX_WORDS, SUBSTITUTION, WORDS, Message

_CATALOG, _GLOSSARY, _HOMES = "proofbook_catalog", "proofbook_glossary", "proofbook_homes"


def find(env: BuildEnvironment, message: Message) -> Found:
    translations, notes = edition_of(env.config).translations, env.current_document
    if _CATALOG not in notes:
        notes[_CATALOG] = catalog_name(env, env.docname)
        for path in translations.paths(notes[_CATALOG]):
            note_file(env, path)
    message = with_home(env, message)
    for path in translations.paths(message.home) if message.home else ():
        note_file(env, path)
    found = translations.find(notes[_CATALOG], message)
    if found.headwords is not None and _GLOSSARY not in notes:
        notes[_GLOSSARY] = current_page(env).glossary = edition_of(env.config).glossary_digest
    return found


def note_words(env: BuildEnvironment) -> None:
    """Any page may show the tool's words, or Sphinx's."""
    edition = edition_of(env.config)
    for name in (WORDS, SPHINX_WORDS) if edition.book.reads_catalogs(edition.language) else ():
        for path in edition.translations.paths(name):
            note_file(env, path)


def with_home(env: BuildEnvironment, message: Message) -> Message:
    """With the catalog of the page that it was included from, if there is one."""
    homes = cast("dict[Path, str]", env.current_document.setdefault(_HOMES, {}))
    if message.path not in homes:
        pages = map(env.path2doc, included_through(env, message.path))
        home = next((catalog_name(env, p) for p in pages if p and p in env.found_docs), "")
        homes[message.path] = "" if home == catalog_name(env, env.docname) else home
    return replace(message, home=homes[message.path]) if homes[message.path] else message


def learn_glossary(app: Sphinx, env: BuildEnvironment, docnames: object = None) -> None:
    """As the pages that have been read give it."""
    if (edition := edition_of(app.config)).translated:
        known = {name: list(filter(has_parser, each)) for name, each in page_messages(env).items()}
        edition.translations.learn_glossary(known)
        edition.glossary_digest = digest(repr(edition.translations.glossary))


def settle_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Reads again the pages that needed what only other pages, or another process, had read."""
    if not (edition := edition_of(app.config)).translated:
        return []
    pages = pages_of(env)
    again = [name for name, page in pages.items() if not all(map(has_parser, page.messages))]
    read_again(app, again)
    learn_glossary(app, env)
    current = {"", edition.glossary_digest}
    stale = [name for name, page in pages.items() if page.glossary not in current]
    read_again(app, stale)
    return again + stale


def value_roles() -> dict[str, str]:
    """A project may have given {measured} other names."""
    names = (name for name, role in registered_roles() if isinstance(role, MeasuredRole))
    return {name: "measured" for name in sorted(names) if name not in {"", "measured"}}


def substitution_value(
    name: str, value: Message, parsed: Iterable[nodes.Node], source: str
) -> nodes.inline | None:
    """Makes a substitution's value a message, which Sphinx would leave untranslated for ever."""
    if not has_words(parse(value)):
        return None
    wrapper = nodes.inline(value.text, "", *parsed, translatable=True, substitution=True)
    wrapper["comment"] = f"{SUBSTITUTION}{name}."
    wrapper.source, wrapper.line = source, value.line
    return wrapper
