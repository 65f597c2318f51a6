"""One process at a time works in a folder of the cache."""

from __future__ import annotations

from pathlib import Path

from filelock import BaseFileLock, FileLock

from proofbook.base.files import own_folders, remove


def locked(folder: Path) -> BaseFileLock:
    own_folders(folder)
    if (path := folder / "lock").is_dir() or path.is_symlink():
        remove(path)
    return FileLock(path)
