"""How Sphinx finds pages and images."""

from __future__ import annotations

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from docutils import nodes
from sphinx import project
from sphinx.application import Sphinx
from sphinx.builders.latex import LaTeXBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors import asset
from sphinx.transforms.post_transforms.images import DataURIExtractor, ImageDownloader
from sphinx.util import i18n

from proofbook.sphinxext.compat.wrapping import wrap_method


def around_file_names(
    *,
    pages: Callable[..., Any],
    path: Callable[..., Any],
    localized: Callable[..., Any],
    latex_target: Callable[..., Any],
) -> None:
    """Wraps how Sphinx lists pages, finds a file or a localized image, and links to a page."""
    wrap_method(project, "get_matching_files", pages)
    wrap_method(BuildEnvironment, "relfn2path", path)
    wrap_method(LaTeXBuilder, "get_target_uri", latex_target)
    for module in (i18n, asset):
        wrap_method(module, "get_image_filename_for_language", localized)


def image_name_in(code: str, name_of: Callable[..., str], file: str, env: BuildEnvironment) -> str:
    """What Sphinx's `name_of` would give if this were its language."""
    pattern = env.config.figure_language_filename
    config = SimpleNamespace(language=code, figure_language_filename=pattern)
    return name_of(file, SimpleNamespace(config=config, current_document=env.current_document))


def remove_stock_fetching(app: Sphinx) -> None:
    """It waits for a server for ever, and ends the build at a damaged data: address."""
    stock = ImageDownloader, DataURIExtractor
    app.registry.post_transforms[:] = [t for t in app.registry.post_transforms if t not in stock]


def inheritance_source(diagram: nodes.Element, config: Config) -> str:
    """An inheritance diagram, in Graphviz's language."""
    return str(diagram["graph"]._generate_dot("inheritance", config=config))


def stream_from(address: str, config: Config, timeout: float) -> Any:
    """A response, asked for with the book's user agent and TLS settings."""
    from sphinx.util import requests

    agent, tls = config.user_agent, (config.tls_verify, config.tls_cacerts)
    return requests.get(address, stream=True, timeout=timeout, _user_agent=agent, _tls_info=tls)
