"""Says when a file that the book is made from may have changed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from watchfiles import DefaultFilter, watch

from proofbook.book import Book

_TICK = 250  # milliseconds between looks at the files that lie in the book's root


def changes(book: Book) -> Iterator[None]:
    """Yields once as soon as it is watching, then after each change."""
    while True:
        folders, loose = _survey(book)
        is_first = True
        for changed in watch(
            *folders or [book.conf_dir / "conf.py"],
            watch_filter=DefaultFilter(ignore_paths=[book.build]),
            step=10,
            rust_timeout=_TICK,
            yield_on_timeout=True,
        ):
            now = _survey(book)
            if now[0] != folders:
                break
            if changed or is_first or now[1] != loose:
                is_first, loose = False, now[1]
                yield


def _survey(book: Book) -> tuple[list[Path], list[tuple[str, int]]]:
    """The folders to watch, and the files beside them.

    Watching the root itself would take in the venv, with its tens of thousands of folders.
    """
    folders, loose = {book.source, book.proofs_dir, *book.locale_dirs} - {book.root}, []
    for entry in os.scandir(book.root):
        try:
            if entry.name.startswith(".") or entry.name in {book.build.name, "__pycache__"}:
                continue
            if entry.is_file():
                loose.append((entry.name, entry.stat().st_mtime_ns))
            elif not Path(entry, "pyvenv.cfg").exists():
                folders.add(Path(entry))
        except OSError:  # an editor's temporary file, gone already
            continue
    return sorted(folder for folder in folders if folder.is_dir()), sorted(loose)
