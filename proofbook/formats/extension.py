"""Joins every format to Sphinx."""

from __future__ import annotations

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats import FORMATS, format_of
from proofbook.sphinxext.state import edition_of


def _choose_images(app: Sphinx) -> None:
    if format := format_of(app.builder.name, app.builder.format):
        edition_of(app.config).image_suffix = format.image_suffix


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", _choose_images)
    for format in FORMATS.values():
        app.setup_extension(format.extension)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
