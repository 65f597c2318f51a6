"""Sphinx's `gettext` builder, with `update`'s messages, so that no tool undoes another."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sphinx.builders import gettext

from proofbook.book import Book
from proofbook.sphinxext.extraction import catalog_name, list_messages
from proofbook.sphinxext.state import edition_of
from proofbook.translations.folders import catalog_path
from proofbook.translations.message import SPHINX_WORDS, WORDS, Message
from proofbook.translations.places import Places
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.read import read_catalog
from proofbook.translations.po.write import Layout, catalog_bytes
from proofbook.translations.template import template
from proofbook.translations.words import shipped


class TemplateBuilder(gettext.MessageCatalogBuilder):
    """Sphinx's own knows no contexts, notes, skipped text or settings."""

    def finish(self) -> None:
        book, found = edition_of(self.config).book, list_messages(self.env).catalogs
        found[WORDS] = _needed(book, found[WORDS])
        pages = {catalog_name(self.env, docname) for docname in self.env.found_docs}
        source = Path(os.path.relpath(self.srcdir, self.outdir)).as_posix()
        places = Places(f"{source}/", has_lines=True, is_shown=self.config.gettext_location)
        for name in sorted((pages | found.keys()) - {SPHINX_WORDS}):
            path, stock = self.outdir / f"{name}.pot", self.catalogs.pop(name, None)
            if name not in found:  # sphinx-intl would start a catalog that no page uses
                path.unlink(missing_ok=True)
                continue
            entries = template(book, found[name], places)
            if stock and self.config.gettext_uuid:
                uuids = {message.text: message.uuids for message in stock}
                for entry in entries:
                    entry.references += tuple(uuids.get(entry.msgid, ()))
            self._write(path, entries)
        super().finish()  # the words of the book's own HTML templates

    def _write(self, path: Path, entries: list[Entry]) -> None:
        body = catalog_bytes(Catalog(path, entries=entries), Layout(one_place_a_line=True))
        text = f"{self._header}\n\n{body.decode()}"
        if gettext.should_write(path, text):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    @cached_property
    def _header(self) -> str:
        """A project may have its own message.pot.jinja."""
        config = self.config
        folders = [self.srcdir / folder for folder in config.templates_path]
        context = {
            **{name: config[name] for name in ("version", "copyright", "project")},
            **{name: config[f"gettext_{name}"] for name in ("last_translator", "language_team")},
            "ctime": gettext.ctime,
            "messages": [],
        }
        renderer = gettext.GettextRenderer(folders, outdir=self.outdir)
        return renderer.render("message.pot.jinja", context).rstrip()


def _needed(book: Book, messages: Sequence[Message]) -> list[Message]:
    """One of the tool's own phrases only if some language lacks it, or has its own wording."""
    catalogs = {
        language: read_catalog(catalog_path(book, language, WORDS))
        for language in book.languages
        if book.reads_catalogs(language)
    }
    return [
        message
        for message in messages
        if not message.is_interface
        or any(
            message.text not in shipped(language) or catalog.get(message.text)
            for language, catalog in catalogs.items()
        )
    ]
