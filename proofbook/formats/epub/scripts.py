"""The appendix of scripts. Each has a page, with its helpers and a way back to the text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pygments.lexers import find_lexer_class_for_filename
from sphinx.builders.html import StandaloneHTMLBuilder

from proofbook.formats.epub.templating import render
from proofbook.formats.epub.translator import hang_lines, script_page
from proofbook.formats.shared.contents import Entry
from proofbook.sphinxext.directives.proof import proof_id
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of

INDEX = "_scripts"
_LARGEST_PRINTED = 64 * 1024  # bytes of a helper or an input; more is data, not reading


@dataclass
class _File:
    name: str
    listing: str


def script_pages(
    builder: StandaloneHTMLBuilder, chapters: dict[str, Entry]
) -> Iterator[tuple[str, str, str]]:
    """The name, title and body of the appendix's first page, then of each script's."""
    edition, pages = edition_of(builder.config), pages_of(builder.env)
    _, proofs = edition.words, edition.book.proofs
    shown_on: dict[str, dict[str, str]] = {}
    listed = []
    for docname, chapter in chapters.items():
        names = dict.fromkeys(use.target for use in pages[docname].proofs)
        for name in names:
            shown_on.setdefault(name, {})[docname] = chapter.title
        if links := [(builder.get_target_uri(script_page(n)), f"{n}.py") for n in names]:
            listed.append((" · ".join(filter(None, [chapter.label, chapter.title])), links))
    if not listed:
        return
    title = _("The scripts")
    introduction = _("These are the scripts that the book's numbers come from, in full.")
    yield (
        INDEX,
        title,
        render("scripts.xhtml", title=title, introduction=introduction, chapters=listed),
    )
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
        files = [_File(paths[0].name, _listing(builder, script.source, "python"))]
        files += [_companion(builder, path, paths[0].parent) for path in paths[1:]]
        body = render("script.xhtml", files=files, returns=returns, not_printed=not_printed)
        yield page, paths[0].name, body


def _companion(builder: StandaloneHTMLBuilder, path: Path, folder: Path) -> _File:
    name = Path(os.path.relpath(path, folder)).as_posix()
    try:
        text = path.read_text("utf-8-sig") if path.stat().st_size <= _LARGEST_PRINTED else "\0"
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        return _File(name, "")
    if path.suffix == ".py":  # asking Pygments would load its plugins
        return _File(name, _listing(builder, text, "python"))
    lexer = find_lexer_class_for_filename(path.name)
    return _File(name, _listing(builder, text, lexer.aliases[0] if lexer else "none"))


def _listing(builder: StandaloneHTMLBuilder, text: str, language: str) -> str:
    return hang_lines(builder.highlighter.highlight_block(text, language, force=True))
