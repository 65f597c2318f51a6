"""What each finished edition was made from, and what it looked like when it was finished."""

from __future__ import annotations

import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from proofbook.base.files import digest, write_atomically
from proofbook.base.languages import Language
from proofbook.book import FORMATS, Book
from proofbook.building.inputs import dependencies_hold


@dataclass
class Stamp:
    inputs: str = ""
    layout: str = ""
    name: str = ""  # of the output
    outputs: str = ""
    dependencies: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Edition:
    book: Book
    language: Language
    format: str

    def __str__(self) -> str:
        return f"{self.language.folder} {self.format}"

    @property
    def output(self) -> Path:
        return self.book.edition(self.language, self.format)

    @property
    def workshop(self) -> Path:
        return self.book.workshop / self.language.folder

    @property
    def _stamp_path(self) -> Path:
        return self.workshop / f"{self.format}.json"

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
    wanted = {book.edition(language, kind) for language in book.languages for kind in FORMATS}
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
