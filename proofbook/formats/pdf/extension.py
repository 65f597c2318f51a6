"""Gives Sphinx's LaTeX builder the book's design, wherever the author has not chosen otherwise."""

from __future__ import annotations

import json
import re
import shutil
from functools import partial
from logging import LogRecord
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.highlighting import PygmentsBridge
from sphinx.locale import _ as sphinx_words
from sphinx.util import logging
from sphinx.util.osutil import make_filename_from_project
from sphinx.util.typing import ExtensionMetadata

from proofbook.base.files import write_atomically
from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED, noto_region, script_of
from proofbook.formats import PDF
from proofbook.formats.pdf import text
from proofbook.formats.pdf.charter import charter_files
from proofbook.formats.pdf.emoji import write_pictures
from proofbook.formats.pdf.sans import sans_files
from proofbook.formats.pdf.tools import engine_for
from proofbook.formats.pdf.typeset import MANIFEST
from proofbook.formats.shared.identity import accent, cover_drawing
from proofbook.formats.shared.imprint import copyrights, imprint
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
_COVER_FILE = "proofbook-cover.pdf"
#: Charter has the letters of these languages, and of the English inside a CJK edition.
_CHARTER = {"en", "af", "da", "de", "es", "eu", "fi", "fr", "gl", "id", "is", "it", "ms", "nb"}
_CHARTER |= {"nl", "nn", "no", "pt", "sv", "sw", "ja", "ko", "zh"}
_ALPHABETS = {"Latn", "Cyrl", "Grek", "Armn", "Geor"}  # which the text faces have
_PATTERNS = {"de": "ngerman", "el": "monogreek", "nb": "bokmal", "nn": "nynorsk", "no": "bokmal"}
_LEADING = {"Hebr": "1.1", "Arab": "1.3", "Khmr": "1.45", "Mymr": "1.55", "Tibt": "1.55"}


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", _set_defaults)
    app.connect("builder-inited", _use_design)
    app.connect("write-started", _write_support)
    app.connect("build-finished", _write_colours)
    app.connect("build-finished", _finish)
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


def _is_designed(app: Sphinx) -> bool:
    return app.builder.format == PDF.builder and _has_design(app.config)


def _use_design(app: Sphinx) -> None:
    if not _is_designed(app):
        return
    from proofbook.formats.pdf.order import LiftToctrees
    from proofbook.formats.pdf.outline import ReachIndex, WarnOfOrphans
    from proofbook.formats.pdf.translator import BookTranslator

    app.add_post_transform(ReachIndex)
    app.add_post_transform(WarnOfOrphans)
    app.add_post_transform(LiftToctrees)
    app.add_latex_package("proofbook", after_hyperref=True)
    if not has_translator(app, app.builder.name):
        app.set_translator(app.builder.name, BookTranslator)


def _write_support(app: Sphinx, builder: Builder) -> None:
    if builder.format != PDF.builder:
        return
    config, folder = app.config, Path(app.outdir)
    documents = [document[1] for document in config.latex_documents]
    manifest = {
        "engine": config.latex_engine,
        "designed": _is_designed(app),
        "documents": documents,
        "forced": config.proofbook_keep_going and not _is_designed(app),
    }
    write_atomically(folder / MANIFEST, json.dumps(manifest))
    if not _is_designed(app):
        return
    edition = edition_of(config)
    if config.latex_engine != engine_for(edition.book, edition.language):
        problem = (
            f"the PDF ({edition.language.folder}) has its words in the wrong order: only LuaLaTeX"
            f" sets it from the right, and {_xetex_only(config)} needs XeLaTeX;"
            " leave that out of this edition"
        )
        place = f"{edition.book.conf_dir / 'conf.py'}:{edition.book.line_in_conf('latex_elements')}"
        logger.warning("%s", problem, location=place, type="proofbook")
    for style in sorted((Path(__file__).parent / "tex").iterdir()):
        write_atomically(folder / style.name, style.read_bytes())
    fonts = charter_files(edition.cache)
    for name, content in (fonts | sans_files(edition.cache)).items():
        write_atomically(folder / name, content)
    write_atomically(folder / "proofbook.cfg", _definitions(config, has_charter=bool(fonts)))
    if art := cover_drawing(config):
        write_atomically(folder / _COVER_FILE, art)


def _definitions(config: Config, *, has_charter: bool) -> str:
    """What the style files need to know of this book and language."""
    edition = edition_of(config)
    _, language, source = edition.words, edition.language, edition.book.source_language
    script = script_of(language)
    # A script of its own leaves the text face only the Latin words.
    fits = (each.base in _CHARTER or script_of(each) in SHAPED for each in (language, source))
    is_charter = has_charter and all(fits)
    escape = partial(text.escape, any_font=not language.cjk)

    def alone(line: str) -> str:
        return (
            rf"\proofbookalone{{{escape(line)}}}"
            if line and language.right_to_left
            else escape(line)
        )

    definitions = {
        "accent": bytes(accent(config)).hex().upper(),
        "subtitle": alone(config.proofbook_subtitle),
        "copyright": r"\par ".join(map(alone, copyrights(config))),
        "imprint": r"\par ".join(
            r"\newline ".join(map(alone, lines)) for lines in imprint(config, PDF)
        ),
        "art": _COVER_FILE if config.proofbook_cover else "",
        "tag": language.tag,
        "languagename": escape(language.name) if edition.translated else "",
        "patterns": _patterns(language),
        "serif": "charter" if is_charter else "free",
        "region": noto_region(language if language.cjk else source),
        "leading": _leading(language),
        "sourceleading": _leading(source),
        "rtl": ("Arabic" if script == "Arab" else "Hebrew") * language.right_to_left,
        "ownscript": "" if language.cjk or script in _ALPHABETS else "yes",
        "sourcertl": "yes" * source.right_to_left,
        "sourcecjk": source.base if source.cjk else "",
        "sourcepatterns": _patterns(source),
        "confined": "" if edition.book.tex_files else "yes",
        "cjk": language.base if language.cjk else "",
        "contents": escape(str(sphinx_words(_("Contents")))),
        "bibliography": escape(_("Bibliography")),
        "see": escape(str(sphinx_words("see"))),
        "authorsetup": config.latex_elements.get("sphinxsetup", ""),
    }
    return "".join(f"\\def\\pb@{name}{{{value}}}\n" for name, value in definitions.items())


def _leading(language: Language) -> str:
    script = script_of(language)
    return _LEADING.get(script, "1.24" if language.cjk or script in SHAPED else "1.06")


def _patterns(language: Language) -> str:
    """TeX's name for the language's hyphenation."""
    if language.cjk or language.right_to_left:
        return "english"
    if script_of(language) in SHAPED:  # whose words are set whole
        return "none"
    if language.base == "sr" and script_of(language) == "Cyrl":
        return "serbianc"
    return _PATTERNS.get(language.base) or re.split("[^a-z]", language.english_name.lower())[0]


def _write_colours(app: Sphinx, error: Exception | None) -> None:
    is_chosen = set_by_author(app.config, "pygments_style") and app.config.pygments_style
    if error or not _is_designed(app) or is_chosen:
        return
    colours = PygmentsBridge("latex", "proofbook.formats.pdf.listing.PrintStyle").get_stylesheet()
    write_atomically(Path(app.outdir) / "sphinxhighlight.sty", colours)


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error or not _is_designed(app):
        return
    write_pictures(Path(app.outdir))
    if (labels := Path(app.outdir, "sphinxmessages.sty")).is_file():
        write_atomically(labels, text.shaped(labels.read_text("utf-8")))
