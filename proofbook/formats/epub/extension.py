"""Puts proofbook's EPUB builder in the place of Sphinx's."""

from __future__ import annotations

import uuid
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders.epub3 import validate_config_values
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats.epub.builder import THEME, EpubBuilder
from proofbook.sphinxext.compat import default, set_by_author
from proofbook.sphinxext.state import edition_of


def _set_defaults(app: Sphinx, config: Config) -> None:
    edition = edition_of(config)
    slug, language = edition.book.slug, edition.language
    # A reader's library takes a file with a known identifier for a newer copy of that book.
    identifier = uuid.uuid5(uuid.NAMESPACE_URL, f"proofbook:{slug}:{language.tag}")
    default(config, "epub_identifier", identifier.urn)
    default(config, "epub_basename", f"{slug}-{language.folder}")
    default(config, "epub_language", language.tag)
    default(config, "epub_theme", THEME)
    default(config, "epub_show_urls", "no")
    # Sphinx would print "unknown" and "Author name not set".
    default(config, "epub_author", config.author if set_by_author(config, "author") else "")
    default(config, "epub_description", config.proofbook_subtitle)
    default(config, "epub_publisher", "")
    default(config, "epub_contributor", "")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_builder(EpubBuilder, override=True)
    app.add_html_theme(THEME, Path(__file__).parent / "theme")
    app.connect("config-inited", _set_defaults)
    # Sphinx warns of an empty version or copyright, which the package simply leaves out.
    for listener in list(app.events.listeners["builder-inited"]):
        if listener.handler is validate_config_values:
            app.disconnect(listener.id)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
