"""The formats, one record each. What is dear to import is imported when it is called."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from proofbook.base.cache import Cache
from proofbook.base.faults import Fault
from proofbook.base.files import remove, write_atomically
from proofbook.base.folders import replace_folder
from proofbook.base.languages import Language
from proofbook.book import Book

if TYPE_CHECKING:
    from sphinx.application import Sphinx

    from proofbook.formats.shared.readback import Readback


@dataclass(frozen=True)
class Format:
    name: str
    builder: str  # Sphinx's
    extension: str  # the Sphinx extension that shapes that builder
    tags: tuple[str, ...]  # what an `only` directive sees
    image_suffix: str  # of a drawing
    read: Callable[[Path], Readback]
    page_suffix: str = ""
    is_site: bool = False  # a folder of pages, where the others are one file
    is_printed: bool = False  # the toctree's pages run together, and glyphs stand for their text
    #: Given Sphinx, once it has written, it replaces the output in one step.
    finish: Callable[[Book, Sphinx, Path], None] | None = None
    #: From Sphinx's folder to the output. It is slow, so it starts first and has its own process.
    typeset: Callable[[Book, Language, Path, Path], list[Fault]] | None = None
    missing_tools: Callable[[Book, Language], str | None] | None = None
    #: Puts into the cache what depends on no book, and needs no Sphinx.
    prepare: Callable[[Cache], None] | None = None

    def output(self, book: Book, language: Language) -> Path:
        name = language.folder if self.is_site else f"{book.slug}-{language.folder}.{self.name}"
        return book.build / self.name / name

    def outdir(self, book: Book, language: Language) -> Path:
        """Where Sphinx writes, out of the readers' sight."""
        return book.workshop / language.folder / self.builder


def _prepare_site(cache: Cache) -> None:
    from proofbook.base.plugins import entry_points
    from proofbook.formats.html.shipped import stylesheets
    from proofbook.formats.shared.templating import compile_templates

    entry_points(cache, "sphinx.html_themes")
    stylesheets(cache)
    compile_templates(cache, ".html")


def _prepare_epub(cache: Cache) -> None:
    from proofbook.formats.shared.templating import compile_templates

    compile_templates(cache, ".xhtml", ".opf", ".ncx")


def _publish_site(book: Book, app: Sphinx, output: Path) -> None:
    from proofbook.formats.html.leftovers import remove_leftovers

    stage = Path(app.outdir)
    for folder, files in (("_images", app.env.images), ("_downloads", app.env.dlfiles)):
        remove_leftovers(stage, output, folder, (str(name) for _pages, name in files.values()))
    remove(stage / ".buildinfo.bak")  # which Sphinx leaves when the title is translated anew
    replace_folder(stage, output, book.build)


def _copy_epub(book: Book, app: Sphinx, output: Path) -> None:
    packed = app.outdir / f"{app.config.epub_basename}.epub"
    write_atomically(output, packed.read_bytes(), scratch=book.scratch)


def _typeset(book: Book, language: Language, latex_folder: Path, output: Path) -> list[Fault]:
    from proofbook.formats.pdf.typeset import typeset

    return typeset(book, language, latex_folder, output)


def _missing_tex(book: Book, language: Language) -> str | None:
    from proofbook.formats.pdf.tools import missing_tools

    return missing_tools(book, language)


def _read_site(output: Path) -> Readback:
    from proofbook.formats.html.readback import read_site

    return read_site(output)


def _read_pdf(output: Path) -> Readback:
    from proofbook.formats.pdf.readback import read_pdf

    return read_pdf(output)


def _read_epub(output: Path) -> Readback:
    from proofbook.formats.epub.readback import read_epub

    return read_epub(output)


HTML = Format(
    name="html",
    builder="html",
    extension="proofbook.formats.html.extension",
    tags=("html", "format_html", "builder_html"),
    image_suffix=".svg",
    read=_read_site,
    page_suffix=".html",
    is_site=True,
    finish=_publish_site,
    prepare=_prepare_site,
)
PDF = Format(
    name="pdf",
    builder="latex",
    extension="proofbook.formats.pdf.extension",
    tags=("latex", "format_latex", "builder_latex"),
    image_suffix=".pdf",
    read=_read_pdf,
    is_printed=True,
    typeset=_typeset,
    missing_tools=_missing_tex,
)
EPUB = Format(
    name="epub",
    builder="epub",
    extension="proofbook.formats.epub.extension",
    tags=("html", "epub", "format_html", "builder_epub"),
    image_suffix=".png",
    read=_read_epub,
    page_suffix=".xhtml",
    finish=_copy_epub,
    prepare=_prepare_epub,
)
FORMATS = {each.name: each for each in (HTML, PDF, EPUB)}


def format_of(builder: str, writes: str) -> Format | None:
    """By a Sphinx builder's `name` and `format`, so that dirhtml and its kin are HTML too."""
    named = (each for each in FORMATS.values() if builder.startswith(each.builder))
    return next(named, None) or next((e for e in FORMATS.values() if e.builder == writes), None)
