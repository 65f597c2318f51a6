"""Where the site will be published: canonical links, alternates and what a sitemap lists."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.config import Config

from proofbook.base.files import write_atomically
from proofbook.base.languages import Language
from proofbook.book.assets import named_paths
from proofbook.formats.html.site import IN_SITE
from proofbook.formats.html.sitemap import SITEMAP, sitemap
from proofbook.sphinxext.compat import default
from proofbook.sphinxext.state import edition_of


def on_read_the_docs() -> bool:
    return os.environ.get("READTHEDOCS") == "True"


def is_public(config: Config) -> bool:
    """A base such as "/book/" serves a canonical link, but no crawler or card."""
    return str(config.html_baseurl).lower().startswith(("http://", "https://"))


def site_address(config: Config) -> str:
    return f"{config.html_baseurl.rstrip('/')}/"


def edition_address(config: Config, base: str = "") -> str:
    base = f"{(base or config.html_baseurl).rstrip('/')}/"
    return f"{base}{quote(edition_of(config).language.folder)}/" if config[IN_SITE] else base


def set_defaults(app: Sphinx, config: Config) -> None:
    if address := os.environ.get("READTHEDOCS_CANONICAL_URL"):
        default(config, "html_baseurl", address)
    # These two extensions take the site for one language's.
    if "sphinxext.opengraph" in app.extensions:
        if config.ogp_site_url or is_public(config):
            config.ogp_site_url = edition_address(config, config.ogp_site_url)
        if getattr(config, "ogp_canonical_url", ""):
            config.ogp_canonical_url = edition_address(config, config.ogp_canonical_url)
    if "sphinx_sitemap" in app.extensions and config[IN_SITE]:
        default(
            config, "sitemap_url_scheme", f"{quote(edition_of(config).language.folder)}/{{link}}"
        )
        default(config, "sitemap_locales", [None])  # the pages name their alternates


def join_builder(app: Sphinx) -> None:
    app.connect("html-page-context", _set_canonical, priority=100)
    if not is_public(app.config):
        return
    if "sphinx_sitemap" in app.extensions:  # which lists only the pages that are written
        app.connect("env-get-updated", lambda app, env: sorted(env.found_docs))
    # Read the Docs has a sitemap of all versions and languages, which this one would replace.
    if not (app.config[IN_SITE] or on_read_the_docs() or _authors_sitemap(app)):
        app.connect("build-finished", _write_sitemap)


def alternates(config: Config, places: Mapping[Language, str], page: str) -> dict[str, str]:
    """By hreflang. `places` are the relative ones, which must do where no address is known."""
    if not is_public(config):
        return {language.tag: place for language, place in places.items()}
    site, _, folder = edition_address(config).rstrip("/").rpartition("/")
    if folder != quote(edition_of(config).language.folder):
        return {}  # this language is published alone
    return {language.tag: f"{site}/{quote(language.folder)}/{page}" for language in places}


def for_site(app: Sphinx) -> dict[str, object]:
    """What the whole site's root page and sitemap need of this language."""
    theirs = _authors_sitemap(app)
    listed = {"sitemap": edition_address(app.config) + theirs} if theirs else {"pages": _pages(app)}
    return {"base": site_address(app.config), **listed}


def _address_of(app: Sphinx, name: str) -> str:
    return edition_address(app.config) + app.builder.get_target_uri(name).partition("#")[0]


def _set_canonical(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    context["pageurl"] = _address_of(app, name)


def _pages(app: Sphinx) -> list[str]:
    return sorted({_address_of(app, name) for name in app.env.found_docs})


def _authors_sitemap(app: Sphinx) -> str:
    if "sphinx_sitemap" in app.extensions:
        return quote(app.config.sitemap_filename)
    extras = named_paths(Path(app.confdir), app.config.html_extra_path)
    is_copied = any(path.name == SITEMAP or (path / SITEMAP).is_file() for path in extras)
    return SITEMAP if is_copied else ""


def _write_sitemap(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        write_atomically(Path(app.outdir, SITEMAP), sitemap(_pages(app)))
