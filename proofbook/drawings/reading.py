"""Which files a drawing reads as it runs, since its code cannot tell."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from proofbook.base.files import is_installed
from proofbook.book import Book

_watching: list[set[str]] = []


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
