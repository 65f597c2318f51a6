"""One process at a time works in a folder of the cache."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from proofbook.base.files import own_folders, remove


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Yields whether it had to wait."""
    own_folders(folder)
    if (path := folder / "lock").is_dir() or path.is_symlink():
        remove(path)
    lock = FileLock(path)
    try:
        held, has_waited = lock.acquire(blocking=False), False
    except Timeout:
        held, has_waited = lock.acquire(), True
    with held:
        yield has_waited
