"""The programs, TeX packages and fonts that a language's PDF needs."""

from __future__ import annotations

import shutil
import subprocess
from functools import cache

from proofbook.base.languages import Language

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


def missing_tools(language: Language) -> str | None:
    """What has to be installed before this language can be typeset."""
    if not all(map(shutil.which, ("xelatex", "xdvipdfmx", "kpsewhich"))):
        return "a PDF needs XeLaTeX and the Noto CJK fonts; `make tools` installs them"
    files = _TEX_FILES | (_CJK_FILES if language.cjk else {})
    found = _said("kpsewhich", *files)
    packages = [package for name, package in files.items() if name not in found]
    if shutil.which("fc-list"):
        found = _said("fc-list", ":", "family")
        packages += [package for name, package in _FONTS.items() if name not in found]
    if packages:
        return f"a PDF needs {', '.join(packages)} (Debian's names); `make tools` installs them"
    return None


@cache
def _said(*command: str) -> str:
    return subprocess.run(command, capture_output=True, check=False, errors="replace").stdout
