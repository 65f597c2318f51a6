"""Gives Sphinx's LaTeX builder the book's design, wherever the author has not chosen otherwise."""

from __future__ import annotations

import json
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.util.osutil import make_filename_from_project
from sphinx.util.typing import ExtensionMetadata

from proofbook.base.files import write_atomically
from proofbook.formats.pdf.text import escape
from proofbook.formats.pdf.typeset import MANIFEST
from proofbook.sphinxext.compat import default, has_translator, set_by_author
from proofbook.sphinxext.state import edition_of

_ELEMENTS = {
    "pointsize": "11pt",
    "extraclassoptions": "openany",
    "geometry": r"\usepackage{proofbookpaper}",
    # Sphinx's own would load xeCJK for Chinese, with a font that lacks rare characters.
    "fontenc": r"\usepackage{fontspec}\defaultfontfeatures[\rmfamily,\sffamily,\ttfamily]{}",
    "fontpkg": r"\usepackage{proofbookfonts}",
    # Sphinx has every language's labels already, so no language needs TeX packages of its own.
    "babel": "",
    "polyglossia": "",
    "fncychap": "",
    "makeindex": "",
    "maketitle": r"\proofbookcover",
    "transition": "\n\n\\proofbooktransition\n\n",
}
_ON_AUTHORS_PAPER = r"\usepackage[keepsize]{proofbookpaper}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", _set_defaults)
    app.connect("builder-inited", _use_design)
    app.connect("write-started", _draw_cover, priority=30)
    app.connect("write-started", _write_support)
    app.connect("build-finished", _write_colours)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _set_defaults(app: Sphinx, config: Config) -> None:
    default(config, "latex_engine", "xelatex")
    if config.latex_engine != "xelatex":
        return
    default(config, "latex_docclass", {})
    default(config, "latex_use_xindy", False)
    default(config, "latex_table_style", ["booktabs"])
    default(config, "latex_documents", [_document(config)])
    elements = dict(_ELEMENTS)
    if "papersize" in config.latex_elements or "papersize" in config.latex_theme_options:
        elements["geometry"] = _ON_AUTHORS_PAPER
    if "pointsize" in config.latex_theme_options:
        del elements["pointsize"]
    config.latex_elements = elements | config.latex_elements


def _document(config: Config) -> tuple[str, ...]:
    """Named by the English title: Sphinx would call a Chinese book sphinx.tex."""
    edition = edition_of(config)
    file = f"{make_filename_from_project(edition.book.project)}.tex"
    author = config.author if set_by_author(config, "author") else ""
    names = (escape(each, any_font=not edition.language.cjk) for each in (config.project, author))
    return config.root_doc, file, *names, config.latex_theme


def _is_designed(app: Sphinx) -> bool:
    return app.builder.format == "latex" and app.config.latex_engine == "xelatex"


def _use_design(app: Sphinx) -> None:
    if app.builder.format == "latex":
        from proofbook.formats.pdf.svg import ConvertSvg

        app.add_post_transform(ConvertSvg)
    if not _is_designed(app):
        return
    from proofbook.formats.pdf.translator import BookTranslator

    app.add_latex_package("proofbook", after_hyperref=True)
    if not has_translator(app, app.builder.name):
        app.set_translator(app.builder.name, BookTranslator)


def _draw_cover(app: Sphinx, builder: Builder) -> None:
    """Before the output is touched, so that a fault leaves it whole."""
    if _is_designed(app):
        from proofbook.formats.pdf.preamble import cover_art

        cover_art(app.config)


def _write_support(app: Sphinx, builder: Builder) -> None:
    if builder.format != "latex":
        return
    config, folder = app.config, Path(app.outdir)
    documents = [entry[1] for entry in config.latex_documents]
    manifest = {"engine": config.latex_engine, "documents": documents}
    write_atomically(folder / MANIFEST, json.dumps(manifest))
    if not _is_designed(app):
        return
    from proofbook.formats.pdf.charter import charter_files
    from proofbook.formats.pdf.preamble import COVER_FILE, cover_art, identity

    for style in sorted((Path(__file__).parent / "tex").glob("*.sty")):
        write_atomically(folder / style.name, style.read_bytes())
    edition = edition_of(config)
    fonts = charter_files(edition.cache.folder)
    for name, content in fonts.items():
        write_atomically(folder / name, content)
    write_atomically(folder / "proofbook.cfg", identity(config, edition, has_charter=bool(fonts)))
    if art := cover_art(config):
        write_atomically(folder / COVER_FILE, art)


def _write_colours(app: Sphinx, error: Exception | None) -> None:
    if error or not _is_designed(app) or set_by_author(app.config, "pygments_style"):
        return
    from sphinx.highlighting import PygmentsBridge

    colours = PygmentsBridge("latex", "proofbook.formats.pdf.listing.PrintStyle").get_stylesheet()
    write_atomically(Path(app.outdir) / "sphinxhighlight.sty", colours)
