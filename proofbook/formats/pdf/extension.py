"""Gives Sphinx's LaTeX builder the book's design, wherever the author has not chosen otherwise."""

from __future__ import annotations

import re
import shutil
from functools import partial
from logging import LogRecord

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.osutil import make_filename_from_project
from sphinx.util.typing import ExtensionMetadata

from proofbook.formats import PDF
from proofbook.formats.pdf import text
from proofbook.formats.pdf.tools import engine_for
from proofbook.sphinxext.compat import default, has_translator, set_by_author
from proofbook.sphinxext.state import edition_of

logger = logging.getLogger(__name__)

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
_XETEX_ONLY = re.compile(
    r"\b(?:xeCJK|xepersian|xetexko|xecyr|xgreek|xltxtra|xunicode|arabxetex|mathspec|ucharclasses"
    r"|zhspacing|ctex)\b|\\(?:XeTeX|setCJK)[a-z]+"
)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", _set_defaults)
    app.connect("builder-inited", _use_design)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _set_defaults(app: Sphinx, config: Config) -> None:
    edition = edition_of(config)
    if _has_design(config) or not shutil.which("xindy"):
        default(config, "latex_use_xindy", False)
    if not _has_design(config):
        return
    engine = engine_for(edition.book, edition.language)
    config.latex_engine = "xelatex" if engine != "xelatex" and _xetex_only(config) else engine
    for name in ("sphinx.builders.latex", "sphinx.writers.latex"):
        logging.getLogger(name).logger.addFilter(_is_not_about_babel)
    default(config, "latex_docclass", {})
    default(config, "latex_table_style", ["booktabs"])
    default(config, "latex_documents", [_document(config)])
    elements = dict(_ELEMENTS)
    if "papersize" in config.latex_elements or "papersize" in config.latex_theme_options:
        elements["geometry"] = _ON_AUTHORS_PAPER
    if "pointsize" in config.latex_theme_options:
        del elements["pointsize"]
    config.latex_elements = elements | config.latex_elements


def _is_not_about_babel(record: LogRecord) -> bool:
    """Sphinx warns that it has no Babel option for Hindi or Arabic, and the design needs none."""
    return "babel" not in str(record.msg).lower()


def _document(config: Config) -> tuple[str, ...]:
    """Named by the source's title, so that every edition's file has one name."""
    edition = edition_of(config)
    file = f"{make_filename_from_project(edition.book.project)}.tex"
    author = config.author if set_by_author(config, "author") else ""
    names = (
        text.escape(each, any_font=not edition.language.cjk) for each in (config.project, author)
    )
    return config.root_doc, file, *names, config.latex_theme


def _has_design(config: Config) -> bool:
    """An author who asks for XeLaTeX asks for Unicode, and gets LuaLaTeX where it takes that."""
    return edition_of(config).book.latex_engine in {None, "xelatex"}


def _xetex_only(config: Config) -> str:
    """The first thing in the author's LaTeX that LuaTeX cannot run."""
    conf_dir = edition_of(config).book.conf_dir
    files = (conf_dir / name for name in config.latex_additional_files)
    styles = (path for path in files if path.suffix in {".sty", ".tex", ".cls"} and path.is_file())
    texts = *config.latex_elements.values(), *(p.read_text("utf-8", "replace") for p in styles)
    uncommented = re.sub(r"(?<!\\)%.*", "", "\n".join(map(str, texts)))
    return found[0] if (found := _XETEX_ONLY.search(uncommented)) else ""


def _use_design(app: Sphinx) -> None:
    if app.builder.format != PDF.builder:
        return
    # Imported late, so that the other formats do not pay for them.
    from proofbook.formats.pdf import support
    from proofbook.formats.pdf.markup import extension as markup

    markup.join_builder(app)
    app.connect("write-started", partial(support.write_support, _has_design(app.config)))
    if not _has_design(app.config):
        return
    app.connect("write-started", _warn_of_engine)
    app.connect("build-finished", support.write_colours)
    app.connect("build-finished", support.finish)
    from proofbook.formats.pdf.order import LiftToctrees
    from proofbook.formats.pdf.outline import ReachIndex, WarnOfOrphans
    from proofbook.formats.pdf.translator import BookTranslator

    app.add_post_transform(ReachIndex)
    app.add_post_transform(WarnOfOrphans)
    app.add_post_transform(LiftToctrees)
    app.add_latex_package("proofbook", after_hyperref=True)
    if not has_translator(app, app.builder.name):
        app.set_translator(app.builder.name, BookTranslator)


def _warn_of_engine(app: Sphinx, builder: Builder) -> None:
    config = app.config
    edition = edition_of(config)
    if config.latex_engine != engine_for(edition.book, edition.language):
        problem = (
            f"the PDF ({edition.language.folder}) has its words in the wrong order: only LuaLaTeX"
            f" sets it from the right, and {_xetex_only(config)} needs XeLaTeX;"
            " leave that out of this edition"
        )
        place = f"{edition.book.conf_dir / 'conf.py'}:{edition.book.line_in_conf('latex_elements')}"
        logger.warning("%s", problem, location=place, type="proofbook")
