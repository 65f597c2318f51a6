"""A page's images and diagrams, in a form that the format can show."""

from __future__ import annotations

from docutils import nodes
from sphinx.application import Sphinx

from proofbook.formats import EPUB, PDF, format_of
from proofbook.sphinxext.compat import remove_stock_fetching

_DIAGRAMS = {"sphinx.ext.graphviz", "sphinxcontrib.mermaid"}


def join_builder(app: Sphinx) -> None:
    if not format_of(app.builder.name, app.builder.format):
        return
    remove_stock_fetching(app)
    # Late, when `only` and `ifconfig` have taken out what this format does not show.
    app.connect("doctree-resolved", _prepare, priority=800)
    if app.builder.format == "latex":
        app.connect("write-started", _prepare_logo)
    if "myst_nb" in app.extensions:
        from proofbook.formats.shared.images.notebooks import PrintOutputs

        app.add_post_transform(PrintOutputs)


def _prepare(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not _DIAGRAMS.isdisjoint(app.extensions):
        from proofbook.formats.shared.images.diagrams import draw_diagrams

        draw_diagrams(app, doctree)
    if "sphinxcontrib.video" in app.extensions and app.builder.name in {EPUB.builder, PDF.builder}:
        from proofbook.formats.shared.images.films import replace_films

        replace_films(doctree)
    if found := [node for node in doctree.findall(nodes.image) if not node.get("drawing")]:
        from proofbook.formats.shared.images.placing import Placer

        Placer(app, docname).place_all(found)


def _prepare_logo(app: Sphinx, builder: object) -> None:
    if app.config.latex_logo:
        from proofbook.formats.shared.images.placing import Placer

        Placer(app, app.config.root_doc).place_logo()
