"""Which records and files a drawing reads as it runs, since its code cannot tell."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from proofbook.base.files import is_installed
from proofbook.book import Book
from proofbook.measuring import Proofs
from proofbook.measuring.quoting import measured_values

EVERY_NAME = ""
_watching: list[set[str]] = []


class WatchedRecords(Mapping[str, Mapping[str, Any]]):
    """Remembers what was looked at."""

    def __init__(self, proofs: Proofs) -> None:
        self._proofs = proofs
        self.read: set[str] = set()
        self.given: list[dict[str, Any]] = []

    def __getitem__(self, name: str) -> Mapping[str, Any]:
        self.read.add(name)
        # A copy, so that one drawing cannot change what another sees.
        values: dict[str, Any] = json.loads(json.dumps(measured_values(self._proofs, name)))
        self.given.append(values)
        return values

    def __contains__(self, name: object) -> bool:
        self.read.add(str(name))
        return self._proofs.record(str(name)) is not None

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        self.read.add(EVERY_NAME)
        return (name for name in self._proofs.names() if self._proofs.record(name))

    def __len__(self) -> int:
        return sum(1 for _name in self)


@contextmanager
def files_read(book: Book) -> Iterator[set[Path]]:
    """Filled at the end, with the book's files that were opened and the author's modules."""
    _listen()
    found = set[Path]()
    _watching.append(opened := set[str]())
    try:
        yield found
    finally:
        _watching.pop()
    for path in (Path(name) for name in opened if not is_installed(name)):
        # Records are compared by their values, which a new run may leave as they were.
        is_made = "__pycache__" in path.parts or {book.build, book.proofs_dir} & {*path.parents}
        if book.root in path.parents and not is_made:
            found.add(path)
    # A module that is already loaded is not opened again.
    files = (str(getattr(each, "__dict__", {}).get("__file__")) for each in [*sys.modules.values()])
    found.update(Path(file) for file in files if file.endswith(".py") and not is_installed(file))


@cache
def _listen() -> None:
    """An audit hook cannot be taken away, so only a process that draws gets one."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _watching and not isinstance(arguments[0], int):
            file, _mode, flags = arguments
            if not flags & (os.O_WRONLY | os.O_RDWR):
                _watching[-1].add(os.path.abspath(os.fsdecode(file)))

    sys.addaudithook(note)
