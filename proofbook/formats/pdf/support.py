"""The files that TeX needs beside the document: styles, fonts, pictures and settings."""

from __future__ import annotations

import json
import re
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.highlighting import PygmentsBridge
from sphinx.locale import _ as sphinx_words

from proofbook.base.files import write_atomically
from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED, noto_region, script_of
from proofbook.formats import PDF
from proofbook.formats.pdf import text
from proofbook.formats.pdf.charter import charter_files
from proofbook.formats.pdf.emoji import write_pictures
from proofbook.formats.pdf.sans import sans_files
from proofbook.formats.pdf.typeset import MANIFEST
from proofbook.formats.shared.identity import accent, cover_drawing
from proofbook.formats.shared.imprint import copyrights, imprint
from proofbook.sphinxext.compat import set_by_author
from proofbook.sphinxext.state import edition_of

_COVER_FILE = "proofbook-cover.pdf"
#: Charter has the letters of these languages, and of the English inside a CJK edition.
_CHARTER = {"en", "af", "da", "de", "es", "eu", "fi", "fr", "gl", "id", "is", "it", "ms", "nb"}
_CHARTER |= {"nl", "nn", "no", "pt", "sv", "sw", "ja", "ko", "zh"}
_ALPHABETS = {"Latn", "Cyrl", "Grek", "Armn", "Geor"}  # which the text faces have
_PATTERNS = {"de": "ngerman", "el": "monogreek", "nb": "bokmal", "nn": "nynorsk", "no": "bokmal"}
_LEADING = {"Hebr": "1.1", "Arab": "1.3", "Khmr": "1.45", "Mymr": "1.55", "Tibt": "1.55"}


def write_support(is_designed: bool, app: Sphinx, builder: Builder) -> None:
    config, folder = app.config, Path(app.outdir)
    documents = [document[1] for document in config.latex_documents]
    manifest = {
        "engine": config.latex_engine,
        "designed": is_designed,
        "documents": documents,
        "forced": config.proofbook_keep_going and not is_designed,
    }
    write_atomically(folder / MANIFEST, json.dumps(manifest))
    if not is_designed:
        return
    edition = edition_of(config)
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


def write_colours(app: Sphinx, error: Exception | None) -> None:
    is_chosen = set_by_author(app.config, "pygments_style") and app.config.pygments_style
    if error or is_chosen:
        return
    colours = PygmentsBridge("latex", "proofbook.formats.pdf.listing.PrintStyle").get_stylesheet()
    write_atomically(Path(app.outdir) / "sphinxhighlight.sty", colours)


def finish(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    write_pictures(Path(app.outdir))
    if (labels := Path(app.outdir, "sphinxmessages.sty")).is_file():
        write_atomically(labels, text.shaped(labels.read_text("utf-8")))
