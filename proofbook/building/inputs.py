"""Digests of what an edition is made from, cheap enough to take before deciding to build."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from proofbook.base.cache import tool_digest
from proofbook.base.files import digest, file_digest, files_below
from proofbook.base.languages import Language
from proofbook.book import Book

_PAGES = {".md", ".rst"}
_ENVIRONMENT = ("SOURCE_DATE_EPOCH", "PROOFBOOK_PYTHON")


def dependencies_hold(dependencies: Mapping[str, str]) -> bool:
    return all(file_digest(path) == known for path, known in dependencies.items())


class Inputs:
    """Take each digest before building, so that an edit made meanwhile is seen next time."""

    def __init__(self, book: Book) -> None:
        self._book = book

    @cached_property
    def _source_files(self) -> list[Path]:
        book = self._book
        beside_conf = [book.conf_dir / name for name in ("_static", "_templates")]
        folders = [book.source, *beside_conf] if book.source != book.conf_dir else [book.source]
        return list(files_below(folders, [book.build, book.proofs_dir, *book.locale_dirs]))

    @cached_property
    def setup(self) -> str:
        """What can change any page, though no page names it: settings, code, templates, styles."""
        book, drawings = self._book, self._book.source / "drawings"
        files = [book.conf_dir / "conf.py", book.conf_dir / "docutils.conf", *book.conf_imports]
        files += [p for p in self._source_files if p.suffix not in _PAGES and p.parent != drawings]
        environment = repr([os.environ.get(name) for name in _ENVIRONMENT])
        return digest(tool_digest(), environment, book.settings_digest, _digest_of(files))

    @cached_property
    def layout(self) -> str:
        """Which pages and languages there are."""
        languages = [language.folder for language in self._book.languages]
        return digest(self.setup, *map(str, self._source_files), *languages)

    @cached_property
    def sources(self) -> str:
        """All that the English messages come from."""
        return digest(self.setup, _digest_of([*self._source_files, *self._book.proofs.modules]))

    @cached_property
    def _records(self) -> str:
        proofs = self._book.proofs
        fresh = [name for name in proofs.names() if proofs.record(name)]
        return _digest_of(map(proofs.record_path, fresh))

    def of(self, language: Language) -> str:
        folders = [folder / language.folder for folder in self._book.locale_dirs]
        return digest(self.layout, self.sources, self._records, _digest_of(files_below(folders)))


def _digest_of(paths: Iterable[Path]) -> str:
    return digest(*(f"{path}:{file_digest(path)}" for path in paths))
