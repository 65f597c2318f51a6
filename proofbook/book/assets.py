"""The files and folders that settings name, which a build reads though no page names them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofbook.base.files import files_below

COPIED = ("html_static_path", "html_extra_path")
_SETTINGS = (
    *COPIED,
    "templates_path",
    "html_theme_path",
    "html_logo",
    "html_favicon",
    "latex_logo",
    "latex_additional_files",
    "latex_theme_path",
    "bibtex_bibfiles",
)
_TEX_SUFFIXES = {".tex", ".sty", ".cls", ".cfg", ".def", ".txt"}
_TEX_PATH = re.compile(r'(?:\{|\\input\b)\s*"?((?:/|~/|(?:\.\./)+)[\w.][^{}"\\\n#%]*)')


@dataclass(frozen=True)
class Asset:
    path: Path
    hidden_too: bool = False  # only html_extra_path publishes such files as .htaccess

    def files(self, skip: Iterable[Path]) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        ignored = "._" if self.hidden_too else "."

        def counts(name: str) -> bool:
            return not name.startswith(ignored) and name != "__pycache__"

        return list(files_below([self.path], skip, counts))


def named_paths(conf_dir: Path, value: object) -> list[Path]:
    """Those of one setting, which holds one or a list. A logo may be an address instead."""
    values = value if isinstance(value, list | tuple) else [value]
    names = (os.fspath(each) for each in values if each and isinstance(each, str | os.PathLike))
    return [Path(os.path.normpath(conf_dir / name)) for name in names if "://" not in name]


def named_assets(conf_dir: Path, setting: Callable[[str], Any]) -> tuple[Asset, ...]:
    return tuple(
        Asset(path, name == "html_extra_path")
        for name in _SETTINGS
        for path in named_paths(conf_dir, setting(name))
    )


def tex_paths(conf_dir: Path, setting: Callable[[str], Any]) -> tuple[str, ...]:
    """What looks like a path out of TeX's folder, in the author's own preamble and style files."""
    return tuple(name.strip() for tex in _tex(conf_dir, setting) for name in _TEX_PATH.findall(tex))


def _tex(conf_dir: Path, setting: Callable[[str], Any]) -> Iterator[str]:
    if isinstance(elements := setting("latex_elements"), dict):
        yield from map(str, elements.values())
    files = named_paths(conf_dir, setting("latex_additional_files"))
    for folder in named_paths(conf_dir, setting("templates_path")):
        files += folder.glob("[!.]*.tex[._]*")
    for path in files:
        if (path.suffix in _TEX_SUFFIXES or ".tex" in path.name) and path.is_file():
            yield os.fsdecode(path.read_bytes())  # only its paths are wanted
