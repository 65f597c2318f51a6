"""Where a book's parts are. It is read from conf.py without Sphinx, whose import is dear."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofbook.base import kinds
from proofbook.base.cache import Cache
from proofbook.base.faults import BookError, Fault
from proofbook.base.languages import ENGLISH, Language, find_language, no_language
from proofbook.book.assets import Asset, named_assets, tex_paths
from proofbook.book.conf import run_conf, settings_digest
from proofbook.book.overrides import Overrides
from proofbook.book.source_language import SETTING, source_language

if TYPE_CHECKING:
    from proofbook.measuring import Proofs

_CONF_FOLDERS = (".", "source", "docs", "docs/source", "doc", "doc/source", "src", "book")
_NO_OVERRIDES = Overrides()


@dataclass(frozen=True)
class Book:
    root: Path  # holds build/
    conf_dir: Path
    source: Path
    project: str  # the title in the source's language
    locale_dirs: tuple[Path, ...]
    proofs_dir: Path
    python: str | None  # runs the proofs; None is the interpreter that runs Sphinx
    source_language: Language
    latex_engine: str | None = None  # the author's own choice
    english_numbers: bool = False
    suppress_warnings: tuple[str, ...] = ()
    #: Known only to `open`: the values that conf.py set, and the author's modules that it loads.
    settings_digest: str = ""
    conf_imports: tuple[Path, ...] = ()
    assets: tuple[Asset, ...] = ()
    tex_paths: tuple[str, ...] = ()
    overrides: Overrides = _NO_OVERRIDES

    @classmethod
    def open(cls, root: Path, overrides: Overrides = _NO_OVERRIDES) -> Book:
        """The book whose root is this folder."""
        root = root.resolve()
        for folder in _CONF_FOLDERS:
            conf_dir = (root / folder).resolve()
            if (conf_dir / "conf.py").is_file():
                break
        else:
            message = "not found; run this in a book's folder, or start one with `proofbook init`"
            raise BookError(Fault(root / "conf.py", 0, message))
        settings, imports = run_conf(conf_dir / "conf.py", overrides.tags)
        settings = overrides.applied_to(settings)
        if "proofbook" not in settings.get("extensions", ()):
            raise BookError(Fault(conf_dir / "conf.py", 0, 'add "proofbook" to `extensions`'))
        source = conf_dir / "source" if (conf_dir / "source").is_dir() else conf_dir
        book = cls.from_settings(conf_dir, source, settings.get, root)
        return replace(
            book,
            # A first catalog can change the source's language, while no setting changes.
            settings_digest=settings_digest({**settings, SETTING: book.source_language.folder}),
            conf_imports=imports,
            overrides=overrides,
            assets=named_assets(conf_dir, settings.get),
            tex_paths=tex_paths(conf_dir, settings.get),
        )

    @classmethod
    def from_settings(
        cls, conf_dir: Path, source: Path, setting: Callable[[str], Any], root: Path | None = None
    ) -> Book:
        """`setting` gives what the author set in conf.py, or None."""
        # In Sphinx's own layout conf.py is inside source/, and build/ is beside that folder.
        home = conf_dir.parent if conf_dir == source and source.name == "source" else conf_dir

        def beside_conf(name: str) -> Path:
            above = home / name
            return above if above.is_dir() and not (conf_dir / name).is_dir() else conf_dir / name

        locale_dirs = []
        for name in setting("locale_dirs") or ():
            # Sphinx starts from the source folder, and sphinx-intl from that of conf.py.
            from_sphinx = source / name
            locale_dirs.append(from_sphinx if from_sphinx.is_dir() else conf_dir / name)
        if not locale_dirs:
            stock = source / "locales"
            locale_dirs.append(stock if stock.is_dir() else beside_conf("locale"))
        proofs_dir = setting("proofbook_proofs_dir")
        python = os.environ.get("PROOFBOOK_PYTHON") or setting("proofbook_python")
        if python and len(Path(python).parts) > 1:
            python = conf_dir / python  # not resolved: a venv's python is a link out of it
        language = source_language(conf_dir / "conf.py", setting, locale_dirs)
        book = cls(
            root=root or home,
            conf_dir=conf_dir,
            source=source,
            project=str(setting("project") or "Book"),
            locale_dirs=tuple(path.resolve() for path in locale_dirs),
            proofs_dir=(conf_dir / proofs_dir).resolve() if proofs_dir else beside_conf("proofs"),
            python=str(python) if python else None,
            source_language=language or ENGLISH,
            latex_engine=setting("latex_engine"),
            english_numbers=bool(setting("proofbook_english_numbers")),
            suppress_warnings=kinds.names_in(setting(kinds.SETTING)),
        )
        if language is None:
            message = no_language(repr(setting(SETTING)))
            raise BookError(Fault(conf_dir / "conf.py", book.line_in_conf(SETTING), message))
        return book

    def marks_language(self, language: Language) -> Language:
        """The one whose decimal and grouping marks an edition's numbers have."""
        return ENGLISH if self.english_numbers else language

    def reads_catalogs(self, language: Language) -> bool:
        """A source that is not in English has some too, for the tool's words and Sphinx's."""
        return language != self.source_language or language.base != "en"

    @property
    def build(self) -> Path:
        return self.root / "build"

    @property
    def workshop(self) -> Path:
        """Everything that is built on the way to an edition."""
        return self.build / "cache"

    @property
    def scratch(self) -> Path:
        """Where a file is written before it takes the place of one that people see."""
        return self.workshop / "unfinished"

    @cached_property
    def tex_files(self) -> list[Path]:
        """The files outside its folder that the author's own LaTeX names."""
        found = list[Path]()
        for name in self.tex_paths:
            # TeX works two folders below the workshop, and adds a suffix where there is none.
            path = Path(os.path.normpath(self.workshop / "a" / "b" / os.path.expanduser(name)))
            with contextlib.suppress(OSError):
                found += [
                    path,
                    *path.glob("[!.]*"),
                    *path.parent.glob(f"{glob.escape(path.name)}.*"),
                ]
        return sorted(p for p in found if os.path.isfile(p) and self.workshop not in p.parents)

    @property
    def cache(self) -> Cache:
        return Cache(self.workshop / "values")

    @property
    def slug(self) -> str:
        return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", self.project.lower()))) or "book"

    @cached_property
    def proofs(self) -> Proofs:
        from proofbook.measuring import Proofs

        return Proofs(self.proofs_dir.parent, self.proofs_dir, self.python)

    def line_in_conf(self, text: str) -> int:
        """The first line of conf.py that holds this text, or 0."""
        path = self.conf_dir / "conf.py"
        lines = decode_source(path.read_bytes()).splitlines() if path.is_file() else []
        return next((number for number, line in enumerate(lines, 1) if text in line), 0)

    @cached_property
    def languages(self) -> list[Language]:
        """The source's, then one for each catalog folder that names a language."""
        found = {find_language(folder.name) for folder in self._catalog_folders.values()}
        translated = [each for each in found if each and each.code != self.source_language.code]
        return [self.source_language, *sorted(translated, key=lambda each: each.folder)]

    def language_faults(self) -> list[Fault]:
        faults, first = [], dict[str, str]()
        for folder in dict.fromkeys(self._catalog_folders.values()):
            if (language := find_language(folder.name)) is None:
                faults.append(Fault(folder, 0, no_language("this folder")))
            elif (other := first.setdefault(language.code, folder.name)) != folder.name:
                message = f"{other} is the same language, and each is an edition; keep one folder"
                faults.append(kinds.warning(folder, 0, message, "catalog"))
        return faults

    def language(self, code: str) -> Language | None:
        """The book's language with this code, however its folder is spelled or linked to."""
        if (wanted := find_language(code)) is None or wanted.code == self.source_language.code:
            return wanted and self.source_language
        folders = sorted(self._catalog_folders, key=lambda folder: folder.name != code)
        named = (f for f in folders if (its := find_language(f.name)) and its.code == wanted.code)
        return next((find_language(self._catalog_folders[each].name) for each in named), None)

    @cached_property
    def _catalog_folders(self) -> dict[Path, Path]:
        """Each with itself, or if it is a link to another of them, with that one."""
        folders = [
            folder
            for locale_dir in self.locale_dirs
            for folder in sorted(locale_dir.glob("[!._]*"))
            # Projects keep other things here too, such as a folder of .pot templates.
            if folder.is_dir() and _is_for_catalogs(folder)
        ]
        real = {folder.resolve(): folder for folder in folders if not folder.is_symlink()}
        return {folder: real.setdefault(folder.resolve(), folder) for folder in folders}


def _is_for_catalogs(folder: Path) -> bool:
    return (
        (folder / "LC_MESSAGES").is_dir()
        or any(folder.rglob("[!.]*.po"))
        or not any(folder.iterdir())
    )
