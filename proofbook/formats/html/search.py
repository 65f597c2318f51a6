"""Search: each page's whole text, which assets/search.js looks through in the browser.

Nothing is cut into words here, so the index and the query cannot be cut differently.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from proofbook.base.files import digest, write_atomically
from proofbook.formats.html.markup import render
from proofbook.formats.html.text import sections
from proofbook.sphinxext.pages import in_book_order
from proofbook.sphinxext.state import edition_of

PAGE = "search"
_INDEX = "searchindex.js"  # a script, because a page on file:// may not fetch


def note_page(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Kept in a file, for later builds and because `-j` writes pages in other processes."""
    if doctree is None:
        return
    hidden = {"nosearch", "no-search"} & app.env.metadata.get(name, {}).keys()
    page = {
        "address": app.builder.get_target_uri(name),
        "title": app.env.titles[name].astext(),
        "sections": [] if hidden else sections(context["body"]),
    }
    write_atomically(_cached(app, name), json.dumps(page, ensure_ascii=False))


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        files = (_cached(app, name) for name in in_book_order(app.env))
        pages = b",\n".join(file.read_bytes() for file in files if file.is_file())
        write_atomically(Path(app.outdir, _INDEX), b"window.proofbookPages = [\n%s\n];\n" % pages)


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """An ordinary page, since a theme's search.html would load Sphinx's own search."""
    _ = edition_of(app.config).words
    root = "../" * app.builder.get_target_uri(PAGE).count("/")
    body = render(
        "search.html",
        title=_("Search"),
        hint=_("A word, a phrase, a name or a number"),
        no_script=_("Search needs JavaScript."),
        none=_("Nothing found."),
        found=_("Sections found: {count}"),
        root=root,
        index=_INDEX,
    )
    robots = '<meta name="robots" content="noindex">'
    yield PAGE, {"title": _("Search"), "body": body, "metatags": robots, "meta": {}}, "page.html"


def _cached(app: Sphinx, name: str) -> Path:
    return Path(app.doctreedir, "search", digest(app.builder.name, str(app.outdir), name))
