"""The formats, one record each. Importing this costs no Sphinx."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from proofbook.base.languages import Language
from proofbook.book import Book


@dataclass(frozen=True)
class Format:
    name: str
    builder: str  # Sphinx's
    extension: str  # the Sphinx extension that shapes that builder
    tags: tuple[str, ...]  # what an `only` directive sees
    image_suffix: str  # of a drawing
    is_site: bool = False  # a folder of pages, where the others are one file

    def output(self, book: Book, language: Language) -> Path:
        name = language.folder if self.is_site else f"{book.slug}-{language.folder}.{self.name}"
        return book.build / self.name / name


HTML = Format(
    name="html",
    builder="html",
    extension="proofbook.formats.html.extension",
    tags=("html", "format_html", "builder_html"),
    image_suffix=".svg",
    is_site=True,
)
PDF = Format(
    name="pdf",
    builder="latex",
    extension="proofbook.formats.pdf.extension",
    tags=("latex", "format_latex", "builder_latex"),
    image_suffix=".pdf",
)
EPUB = Format(
    name="epub",
    builder="epub",
    extension="proofbook.formats.epub.extension",
    tags=("html", "epub", "format_html", "builder_epub"),
    image_suffix=".png",
)
FORMATS = {each.name: each for each in (HTML, PDF, EPUB)}


def format_of(builder: str, writes: str) -> Format | None:
    """By a Sphinx builder's `name` and `format`, so that dirhtml and its kin are HTML too."""
    named = (each for each in FORMATS.values() if builder.startswith(each.builder))
    return next(named, None) or next((e for e in FORMATS.values() if e.builder == writes), None)
