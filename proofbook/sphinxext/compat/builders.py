"""Sphinx's builders and their writers."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import Any

from docutils import nodes
from sphinx._cli.util.errors import strip_escape_sequences
from sphinx.application import Sphinx
from sphinx.builders import Builder, epub3
from sphinx.util.logging import getLogger as sphinx_logger


@contextlib.contextmanager
def on_failed_writes(fail: Callable[[str, Exception], None]) -> Iterator[None]:
    """Call `fail` where a builder would only warn that it could not write or copy a file.

    Those warnings are translated and have no type, but each has its exception as an argument.
    """

    def note(record: logging.LogRecord) -> bool:
        for argument in record.args if record.levelno >= logging.WARNING and record.args else ():
            if isinstance(argument, Exception):
                fail(record.getMessage(), argument)
        return True

    builders = "html", "latex", "_epub_base"
    loggers = [sphinx_logger(f"sphinx.builders.{name}").logger for name in builders]
    for logger in loggers:
        logger.addFilter(note)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(note)


def instead_of_writing(builder: Builder, write: Callable[[Any, Set[str]], None]) -> None:
    """`write` gets the builder's own way to write some pages, and all that are due."""
    vars(builder)["write_documents"] = partial(write, builder.write_documents)


def write_only_what_is_due(app: Sphinx, builder: Builder) -> None:
    """For one page, Sphinx writes those that list it again, and copies every static file."""
    env, prepare = builder.env, builder.prepare_writing
    parents, env.files_to_rebuild = env.files_to_rebuild, {}

    def restore(docnames: Set[str]) -> None:
        env.files_to_rebuild = parents
        prepare(docnames)
        if docnames and docnames < env.found_docs:
            vars(builder)["copy_static_files"] = lambda: None

    vars(builder)["prepare_writing"] = restore


def resolve_unwritten(builder: Builder, docnames: Set[str]) -> None:
    """Sphinx's share of pages that another process writes, as under `-j`: it finds their images."""
    for docname in sorted(docnames):
        doctree = builder.env.get_and_resolve_doctree(docname, builder, tags=builder.tags)
        builder.write_doc_serialized(docname, doctree)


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


def without_colours(text: str) -> str:
    """Those of a terminal."""
    return strip_escape_sequences(text)
