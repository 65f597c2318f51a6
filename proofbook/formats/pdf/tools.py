"""The programs, TeX packages and fonts that a language's PDF needs."""

from __future__ import annotations

import shutil
import subprocess
from functools import cache

from proofbook.base.fonts import has_font
from proofbook.base.languages import Language
from proofbook.base.writing_systems import SHAPED, noto_fonts, script_of
from proofbook.book import Book

_TEX_FILES = {
    "framed.sty": "texlive-latex-extra",
    "bchr8a.pfb": "texlive-fonts-recommended",
    "fontspec.sty": "texlive-latex-recommended",
}
_CJK_FILES = {"xeCJK.sty": "texlive-xetex", "ctexhook.sty": "texlive-lang-chinese"}
_FONTS = {
    "DejaVu Sans Mono": "fonts-dejavu-core",
    "FreeSerif": "fonts-freefont-otf",
    "Noto Sans CJK JP": "fonts-noto-cjk",
}
_LUA_FILES = {"luaotfload.sty": "texlive-luatex"}
_ADVICE = "run `proofbook tools --install`, or install Debian's"


def engine_for(book: Book, language: Language) -> str:
    """Only LuaTeX orders text of both directions, but only XeTeX has xeCJK, and it is faster."""
    quotes_backward = book.source_language.right_to_left and not language.cjk
    return "lualatex" if language.right_to_left or quotes_backward else "xelatex"


def missing_tools(book: Book, language: Language) -> str | None:
    """What has to be installed before this language can be typeset."""
    files, fonts = _TEX_FILES | (_CJK_FILES if language.cjk else {}), dict(_FONTS)
    name, programs = "XeLaTeX", dict.fromkeys(("xelatex", "xdvipdfmx"), "texlive-xetex")
    if book.latex_engine in {None, "xelatex"} and engine_for(book, language) == "lualatex":
        name, programs, files = "LuaLaTeX", {"lualatex": "texlive-luatex"}, files | _LUA_FILES
    if (script := script_of(language)) in SHAPED:
        fonts[noto_fonts(script)[1]] = "fonts-noto-core"
    if not all(map(shutil.which, (*programs, "kpsewhich"))):
        packages = dict.fromkeys([*programs.values(), *files.values(), *fonts.values()])
        return f"a PDF needs {name} and some fonts; {_ADVICE} {', '.join(packages)}"
    found = _said("kpsewhich", *files)
    lacking = [package for file, package in files.items() if file not in found]
    if shutil.which("fc-list"):
        lacking += [package for family, package in fonts.items() if not has_font(family)]
    if lacking:
        return (
            f"a PDF in {language.english_name} needs more packages; {_ADVICE} {', '.join(lacking)}"
        )
    return None


@cache
def _said(*command: str) -> str:
    return subprocess.run(command, capture_output=True, check=False, errors="replace").stdout
