"""Joins the review pages to the Sphinx run of a translated site."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from proofbook.formats.html.review import FOLDER, sources_file
from proofbook.formats.html.spare_core import review_in_time
from proofbook.sphinxext.extraction import list_messages
from proofbook.sphinxext.outline import outline_of
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.translations.report import catalog_reports, report


def join_builder(app: Sphinx) -> None:
    if edition_of(app.config).translated:
        app.connect("html-page-context", _name_sources)
        review_in_time(app, _write_review, _advise_on_the_last)


def _name_sources(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Tells reading/bilingual.js what to load, when a reader asks for the source text."""
    pages = pages_of(app.env)
    names = sorted(pages) if app.builder.name == "singlehtml" else [name]
    if doctree and (names := [each for each in names if each in pages and pages[each].messages]):
        root = "../" * app.builder.get_target_uri(name).partition("#")[0].count("/")
        files = " ".join(f"{root}{FOLDER}/{quote(sources_file(each))}" for each in names)
        differs = ' data-translated=""' * any(pages[each].translated for each in names)
        tag = f'<meta name="proofbook-sources" content="{files}"{differs}>'
        context["metatags"] = f"{context.get('metatags', '')}\n{tag}"


def _advise_on_the_last(app: Sphinx) -> None:
    """The review finds these in the cache, when it comes to them."""
    found = list_messages(app.env)
    last = list(found.catalogs)[len(found.catalogs) * 2 // 3 :]
    catalog_reports(edition_of(app.config).translations.advising(), found, last)


def _write_review(app: Sphinx) -> None:
    from proofbook.formats.html.review.writing import write_review

    edition, found, site = edition_of(app.config), list_messages(app.env), Path(app.outdir)
    if not edition.translations.advises:
        edition.report = report(edition.translations.advising(), found)
    found.outline, address = outline_of(app.env), partial(_address, app)
    write_review(edition.translations, found, site, edition.report, address)


def _address(app: Sphinx, page: str) -> str:
    address = app.builder.get_target_uri(page)
    if app.builder.name == "singlehtml":  # which gives a fragment alone
        return f"{quote(app.config.root_doc)}{app.config.html_file_suffix or '.html'}{address}"
    return address
