"""What a command line asks of Sphinx, in the terms of sphinx-build's options."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofbook.book.assets import COPIED

#: The settings that are read without Sphinx and hold a list, which -D writes with commas.
_LISTS = {
    *COPIED,
    "extensions",
    "locale_dirs",
    "suppress_warnings",
    "templates_path",
    "html_theme_path",
    "latex_additional_files",
    "latex_theme_path",
    "bibtex_bibfiles",
}


@dataclass(frozen=True)
class Overrides:
    settings: tuple[tuple[str, str | int], ...] = ()  # -D, -A and -n; never the language
    tags: tuple[str, ...] = ()
    fail_on_warning: bool = False
    fresh_env: bool = False
    write_all: bool = False
    jobs: int = 0  # 0 is one a core
    verbosity: int = 0
    show_traceback: bool = False

    @property
    def key(self) -> str:
        """Those that can change an edition, or whether it passes."""
        return repr((sorted(dict(self.settings).items()), sorted(self.tags), self.fail_on_warning))

    def applied_to(self, conf: dict[str, Any]) -> dict[str, Any]:
        """The names of conf.py as Sphinx will have them."""
        conf = dict(conf)
        for name, value in self.settings:
            name, _, key = name.partition(".")
            if key:
                held = conf.get(name)
                conf[name] = {**(held if isinstance(held, dict) else {}), key: value}
            else:
                conf[name] = str(value).split(",") if name in _LISTS else value
        return conf
