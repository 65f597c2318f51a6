"""Which editions are out of date: digests of their inputs, held against each one's stamp."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from proofbook.base.cache import tool_digest
from proofbook.base.files import digest, file_digest, files_below, write_atomically
from proofbook.base.languages import Language
from proofbook.book import Book
from proofbook.formats import FORMATS, Format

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


@dataclass
class Stamp:
    """It is not in the cache, as it must name an orphan after proofbook itself has changed."""

    inputs: str = ""
    layout: str = ""
    dependencies: dict[str, str] = field(default_factory=dict)
    name: str = ""  # of the output
    outputs: str = ""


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
    def outdir(self) -> Path:
        """Where Sphinx writes."""
        return self.output if self.format.is_site else self.workshop / self.format.builder

    @property
    def _stamp_path(self) -> Path:
        return self.workshop / f"{self.format.name}.json"

    def stamp(self) -> Stamp:
        """Empty unless the output is still as the last build left it."""
        stamp = _read(self._stamp_path)
        return stamp if stamp.outputs == _outputs(self.output) else Stamp()

    def is_current(self, inputs: str) -> bool:
        stamp = self.stamp()
        return stamp.inputs == inputs and dependencies_hold(stamp.dependencies)

    def mark(self, stamp: Stamp) -> None:
        stamp.name, stamp.outputs = self.output.name, _outputs(self.output)
        write_atomically(self._stamp_path, json.dumps(asdict(stamp)))


def orphans(book: Book) -> dict[Path, Path]:
    """Editions of a language that is gone or a title that has changed, by their stamps."""
    wanted = {kind.output(book, each) for each in book.languages for kind in FORMATS.values()}
    stamps = (path for kind in FORMATS for path in book.workshop.glob(f"*/{kind}.json"))
    built = {path: book.build / path.stem / name for path in stamps if (name := _read(path).name)}
    return {stamp: output for stamp, output in built.items() if output not in wanted}


def remove_orphans(book: Book) -> None:
    for stamp, output in orphans(book).items():
        if output.is_dir():
            shutil.rmtree(output)
        output.unlink(missing_ok=True)
        stamp.unlink()


def _read(path: Path) -> Stamp:
    try:
        return Stamp(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return Stamp()


def _outputs(output: Path) -> str:
    paths = [os.path.join(parent, name) for parent, _, names in os.walk(output) for name in names]
    stats = {path: os.stat(path) for path in paths + [str(output)] * output.is_file()}
    return digest(*sorted(f"{path}:{s.st_size}:{s.st_mtime_ns}" for path, s in stats.items()))
