"""The appendix of scripts. Each has a page, with its helpers and a way back to the text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sphinx.builders.html import StandaloneHTMLBuilder

from proofbook.formats.epub.translator import hang_lines, script_page
from proofbook.formats.shared.contents import Item
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.extraction import catalog_name
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of
from proofbook.translations.code.files import file_listing, finder, script_listing
from proofbook.translations.message import Listing

INDEX = "_scripts"


def script_pages(
    builder: StandaloneHTMLBuilder, chapters: dict[str, Item]
) -> Iterator[tuple[str, str, str]]:
    """The name, title and body of the appendix's first page, then of each script's."""
    edition, pages = edition_of(builder.config), pages_of(builder.env)
    _, proofs = edition.words, edition.book.proofs
    shown_on: dict[str, dict[str, str]] = {}
    listed = []
    for docname, chapter in chapters.items():
        names = dict.fromkeys(use.name for use in pages[docname].proofs)
        for name in names:
            shown_on.setdefault(name, {})[docname] = chapter.title
        if links := [(builder.get_target_uri(script_page(n)), proofs.file_name(n)) for n in names]:
            listed.append((" · ".join(filter(None, [chapter.number, chapter.title])), links))
    if not listed:
        return
    title = _("The scripts")
    introduction = _("These are the scripts that the book's numbers come from, in full.")
    body = render("scripts.xhtml", title=title, introduction=introduction, chapters=listed)
    yield INDEX, title, body
    not_printed = _("This file is data, and is not printed. It is in the book's source.")
    for name, places in shown_on.items():
        page, paths = script_page(name), proofs.files(name)
        returns = [
            (
                f"{builder.get_relative_uri(page, docname)}#{proof_id(name)}",
                _("Back to the text: {title}").replace("{title}", chapter_title),
            )
            for docname, chapter_title in places.items()
        ]
        script = proofs.get(name)
        assert script
        show = partial(_listing, builder, next(iter(places)))
        files = [(paths[0].name, show(script_listing(script)))]
        for path in paths[1:]:
            listing = file_listing(path)
            file = Path(os.path.relpath(path, paths[0].parent)).as_posix()
            files.append((file, show(listing) if listing else ""))
        is_translated = any(name in pages[docname].reworded for docname in places)
        record = proofs.record(name) if is_translated else None
        body = render(
            "script.xhtml",
            files=files,
            returns=returns,
            not_printed=not_printed,
            has_comments=edition.translated and builder.config.proofbook_translate_comments,
            proof=name,
            output=record and show(Listing(record.output, "none")),
            as_printed=_("The output as printed"),
        )
        yield page, paths[0].name, body


def _listing(builder: StandaloneHTMLBuilder, docname: str, listing: Listing) -> str:
    """Its comments are messages of that page."""
    edition, text = edition_of(builder.config), listing.code
    if edition.translated and builder.config.proofbook_translate_comments:
        from proofbook.translations.code.listings import translated

        messages = pages_of(builder.env)[docname].messages
        find = partial(edition.translations.find, catalog_name(builder.env, docname))
        translate = finder(lambda message: find(message).text, messages)
        text = translated(listing, translate).text
    return hang_lines(builder.highlighter.highlight_block(text, listing.language, force=True))
