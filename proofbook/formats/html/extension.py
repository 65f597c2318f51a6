"""The web edition: a theme of our own, and what a book needs in any other theme."""

from __future__ import annotations

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats.html import addresses, neighbours, previews, publishing, search, setups
from proofbook.formats.html.context import THEME, PageContext
from proofbook.formats.html.review import extension as review
from proofbook.formats.html.site import IN_SITE
from proofbook.formats.html.spare_core import share_rewriting
from proofbook.formats.html.translator import translator_for
from proofbook.formats.shared.templating import CompiledTemplates, keep_compiled
from proofbook.sphinxext.compat import (
    cache_theme_templates,
    default,
    set_by_author,
    write_only_what_is_due,
)
from proofbook.sphinxext.compat.assets import forget_checksums
from proofbook.sphinxext.state import edition_of

# EPUB, the help files and the serialisers are "html" builders too, and no business of ours.
_BUILDERS = {"html", "dirhtml", "singlehtml"}


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_html_theme(THEME, str(Path(__file__).with_name("theme")))
    app.add_config_value(IN_SITE, False, "")
    app.connect("config-inited", _set_defaults)
    app.connect("config-inited", addresses.set_defaults)
    app.connect("doctree-read", neighbours.note_targets)
    app.connect("builder-inited", _join_builder, priority=900)  # after a theme's own translator
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _set_defaults(app: Sphinx, config: Config) -> None:
    # Options with no theme named are options for Sphinx's default theme.
    if not (config.html_theme_options or config.html_sidebars):
        default(config, "html_theme", THEME)
    if config.html_theme == THEME:
        default(config, "html_title", config.project)
        default(config, "html_copy_source", False)
        default(config, "html_secnumber_suffix", " ")


def _join_builder(app: Sphinx) -> None:
    builder = app.builder
    if builder.name not in _BUILDERS or not isinstance(builder, StandaloneHTMLBuilder):
        return
    base = builder.get_translator_class()
    app.set_translator(builder.name, translator_for(base, _wants_mathml(builder)), override=True)
    cache = edition_of(app.config).cache
    keep_compiled(cache)
    cache_theme_templates(builder, CompiledTemplates(cache))
    forget_checksums()
    app.add_css_file("proofbook/content.css", priority=400)
    app.add_js_file("proofbook/text.js", loading_method="defer")
    app.add_js_file("proofbook/reading.js", loading_method="defer")
    setups.join_builder(app)
    previews.join_builder(app)

    pages = PageContext(app, builder)
    app.connect("write-started", pages.copy_assets, priority=950)  # once the review has started
    app.connect("write-started", publishing.copy_scripts, priority=950)
    review.join_builder(app)
    share_rewriting(app)
    if _is_all_ours(app.config):
        app.connect("write-started", write_only_what_is_due, priority=999)
    if builder.search:
        builder.search = False  # Sphinx's index is slow to make, and finds only whole words
        app.connect("env-get-updated", search.pages_not_noted)
        app.connect("html-page-context", search.note_page, priority=100)
        app.connect("html-collect-pages", search.search_page)
        app.connect("build-finished", search.write_index)
    app.connect("html-page-context", pages.add, priority=200)
    app.connect("html-collect-pages", pages.contents_page)
    if app.config.html_baseurl:
        addresses.join_builder(app)
    if addresses.is_public(app.config):
        from proofbook.formats.html import social

        app.connect("html-page-context", social.add_tags, priority=900)  # after other extensions


def _is_all_ours(config: Config) -> bool:
    """Then the stamps and `freshness` know all that the site is made from."""
    has_others = config.setup or set(config.extensions) - {"proofbook", "myst_parser"}
    return bool(config[IN_SITE] and config.html_theme == THEME and not has_others)


def _wants_mathml(builder: StandaloneHTMLBuilder) -> bool:
    """An author who has chosen a way to show math keeps it."""
    config = builder.config
    settings = ("html_math_renderer", "mathjax_path", "mathjax3_config", "mathjax4_config")
    chosen = "sphinx.ext.mathjax" in config.extensions or any(
        set_by_author(config, name) for name in settings
    )
    return builder.math_renderer_name == "mathjax" and not chosen
