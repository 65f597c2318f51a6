"""The formats' uses of Sphinx's private parts."""

from __future__ import annotations

from docutils import nodes
from jinja2 import BytecodeCache
from sphinx.application import Sphinx
from sphinx.builders import Builder, epub3
from sphinx.jinja2glue import BuiltinTemplateLoader


def cache_theme_templates(builder: Builder, cache: BytecodeCache) -> None:
    if isinstance(builder.templates, BuiltinTemplateLoader):
        builder.templates.environment.bytecode_cache = cache


def prefer_own_visitors(translator: nodes.NodeVisitor, *classes: type) -> None:
    """Sphinx lends every HTML builder the site's visitors, which would hide those of `classes`."""
    for name in (name for each in classes for name in vars(each)):
        if name.startswith(("visit_", "depart_")):
            vars(translator).pop(name, None)


def allow_empty_epub_settings(app: Sphinx) -> None:
    """Sphinx warns of an empty version or copyright, which our package simply leaves out."""
    for listener in list(app.events.listeners["builder-inited"]):
        if listener.handler is epub3.validate_config_values:
            app.disconnect(listener.id)
