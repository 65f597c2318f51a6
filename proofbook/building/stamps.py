"""Which editions are out of date: digests of their inputs, held against each one's stamp."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from proofbook.base.cache import tool_digest
from proofbook.base.files import (
    digest,
    file_digest,
    files_below,
    remove,
    state_of,
    write_atomically,
)
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.book.assets import Asset
from proofbook.formats import Format
from proofbook.measuring.setups import setups_of

_PAGES = {".md", ".rst"}
_ENVIRONMENT = ("SOURCE_DATE_EPOCH", "PROOFBOOK_PYTHON", "READTHEDOCS_CANONICAL_URL")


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
        files += [*book.tex_files, *(p for each in book.assets for p in _files_of(book, each))]
        environment = repr([os.environ.get(name) for name in _ENVIRONMENT])
        settings = book.settings_digest, book.overrides.key
        return digest(tool_digest(), environment, *settings, _digest_of(dict.fromkeys(files)))

    @cached_property
    def layout(self) -> str:
        """Which pages and languages there are."""
        languages = [language.folder for language in self._book.languages]
        return digest(self.setup, *map(str, self._source_files), *languages)

    @cached_property
    def sources(self) -> str:
        """All that the messages come from."""
        return digest(self.setup, _digest_of([*self._source_files, *self._book.proofs.sources]))

    @cached_property
    def _records(self) -> str:
        proofs = self._book.proofs
        fresh = [name for name in proofs.names() if proofs.record(name)]
        return digest(_digest_of(map(proofs.record_path, fresh)), setups_of(proofs).digest())

    def of(self, language: Language) -> str:
        folders = [folder / language.folder for folder in self._book.locale_dirs]
        return digest(self.layout, self.sources, self._records, _digest_of(files_below(folders)))


def _files_of(book: Book, asset: Asset) -> list[Path]:
    """A folder such as "." holds the pages too, and an edit to one must not build them all."""
    if asset.path == book.source:
        return []
    return asset.files([book.build, book.source, book.proofs_dir / "records", *book.locale_dirs])


def asset_digest(book: Book, path: str) -> str:
    return _digest_of(_files_of(book, Asset(Path(path))))


def _digest_of(paths: Iterable[Path]) -> str:
    return digest(*(f"{path}:{file_digest(path)}" for path in paths))


@dataclass
class Stamp:
    inputs: str = ""
    layout: str = ""
    dependencies: dict[str, str] = field(default_factory=dict)
    assets: dict[str, str] = field(default_factory=dict)  # those that extensions added
    outdir: str = ""  # the state of Sphinx's folder
    outputs: str = ""

    def distrust(self) -> None:
        """The next build writes every page again, and so repeats the warnings."""
        self.inputs = self.layout = ""

    def assets_hold(self, book: Book) -> bool:
        return all(asset_digest(book, path) == known for path, known in self.assets.items())


@dataclass(frozen=True)
class Edition:
    book: Book
    language: Language
    format: Format

    def __str__(self) -> str:
        return f"{self.language.folder} {self.format.name}"

    @property
    def output(self) -> Path:
        return self.format.output(self.book, self.language)

    @property
    def workshop(self) -> Path:
        return self.book.workshop / self.language.folder

    @property
    def doctrees(self) -> Path:
        return self.workshop / "doctrees"

    @property
    def outdir(self) -> Path:
        return self.format.outdir(self.book, self.language)

    @property
    def _stamp_path(self) -> Path:
        return self.workshop / f"{self.format.name}.json"

    def stamp(self) -> Stamp:
        """Empty unless the output is still as the last build left it."""
        stamp = _read(self._stamp_path)
        return stamp if stamp.outputs == state_of(self.output, strict=False) else Stamp()

    def is_current(self, inputs: str) -> bool:
        stamp = self.stamp()
        is_same = stamp.inputs == inputs and dependencies_hold(stamp.dependencies)
        return is_same and stamp.assets_hold(self.book)

    def mark(self, stamp: Stamp) -> None:
        stamp.outputs = state_of(self.output, strict=False)
        fields = asdict(stamp)
        remove(self._stamp_path)
        sealed = json.dumps([digest(json.dumps(fields)), fields])
        write_atomically(self._stamp_path, sealed, scratch=self.book.scratch)


def _read(path: Path) -> Stamp:
    try:
        seal, fields = json.loads(path.read_bytes())
        return Stamp(**fields) if seal == digest(json.dumps(fields)) else Stamp()
    except (OSError, ValueError, TypeError, RecursionError):
        return Stamp()
