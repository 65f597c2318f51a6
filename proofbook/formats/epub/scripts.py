"""The appendix of scripts. Each has a page, with its helpers and a way back to the text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from pygments.lexers import find_lexer_class_for_filename
from sphinx.builders.html import StandaloneHTMLBuilder

from proofbook.base.faults import BookError
from proofbook.base.files import decode
from proofbook.formats.epub.readback import LARGEST_PRINTED
from proofbook.formats.epub.translator import hang_lines, script_page
from proofbook.formats.shared.contents import Item
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of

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
        files = [(paths[0].name, _listing(builder, script.source, script.kind.language))]
        for path in paths[1:]:
            files.append(
                (Path(os.path.relpath(path, paths[0].parent)).as_posix(), _companion(builder, path))
            )
        body = render("script.xhtml", files=files, returns=returns, not_printed=not_printed)
        yield page, paths[0].name, body


def _companion(builder: StandaloneHTMLBuilder, path: Path) -> str:
    """The listing of a helper or an input, unless it is data."""
    try:
        text = decode(path.read_bytes(), path) if path.stat().st_size <= LARGEST_PRINTED else "\0"
    except BookError:
        return ""
    if "\0" in text:
        return ""
    if path.suffix == ".py":  # asking Pygments would load its plugins
        return _listing(builder, text, "python")
    lexer = find_lexer_class_for_filename(path.name)
    return _listing(builder, text, lexer.aliases[0] if lexer else "none")


def _listing(builder: StandaloneHTMLBuilder, text: str, language: str) -> str:
    return hang_lines(builder.highlighter.highlight_block(text, language, force=True))
