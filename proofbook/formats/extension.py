"""Joins every format to Sphinx."""

from __future__ import annotations

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats import FORMATS, format_of
from proofbook.formats.shared import identity, images, imprint, titles
from proofbook.sphinxext.compat import before_cleaning_titles
from proofbook.sphinxext.state import edition_of


def _choose_images(app: Sphinx) -> None:
    if format := format_of(app.builder.name, app.builder.format):
        edition_of(app.config).image_suffix = format.image_suffix


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", _choose_images)
    app.connect("builder-inited", lambda app: before_cleaning_titles(titles.as_words))
    app.connect("builder-inited", identity.check_identity, priority=50)  # before any proof runs
    app.connect("builder-inited", imprint.check_isbns, priority=50)
    app.connect("builder-inited", images.join_builder)
    app.setup_extension("proofbook.formats.shared.images.raw")
    app.connect("write-started", identity.draw_cover, priority=30)
    for format in FORMATS.values():
        app.setup_extension(format.extension)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
