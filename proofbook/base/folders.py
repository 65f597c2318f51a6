"""Replaces or removes a whole folder in one step. The caller holds the build's lock."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import sys
from pathlib import Path

from proofbook.base.files import remove

_NEW, _OLD = ".proofbook-new", ".proofbook-old"
_AT_FDCWD, _EXCHANGE = -100, 2  # Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP are both 2
_PIECE = 1 << 18  # bytes


def replace_folder(source: Path, target: Path, scratch: Path) -> None:
    """Make `target` a copy of `source` that shares no file with it."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _replace(source, target, scratch)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _replace(source, target, target.parent)


def _replace(source: Path, target: Path, scratch: Path) -> None:
    new, old = (scratch / f".{target.name}{suffix}" for suffix in (_NEW, _OLD))
    try:
        remove(new)
        _fill(str(source), str(new), str(target))
        if not target.exists():
            new.rename(target)
        elif not _exchange(new, target):
            _move_aside(target, old)
            new.rename(target)
    finally:
        _settle(old, target)
        remove(new)


def _fill(source: str, new: str, target: str) -> None:
    """A file that has not changed is linked to the target's, which nothing writes to."""
    os.mkdir(new)
    for entry in list(os.scandir(source)):
        copy, published = f"{new}/{entry.name}", f"{target}/{entry.name}"
        if entry.is_symlink():
            os.symlink(os.readlink(entry), copy)
        elif entry.is_dir():
            _fill(entry.path, copy, published)
        elif not _link_if_same(entry.path, published, copy):
            try:
                shutil.copy(entry, copy)
            except OSError as error:
                raise OSError(error.errno, error.strerror, published) from None


def _link_if_same(source: str, published: str, link: str) -> bool:
    if os.path.islink(published):
        return False
    with contextlib.suppress(OSError), open(source, "rb", 0) as a, open(published, "rb", 0) as b:
        while (piece := a.read(_PIECE)) == b.read(_PIECE):
            if not piece:
                os.link(published, link)
                return True
    return False


def _exchange(one: Path, other: Path) -> bool:
    """Whether the system could swap the two in one step."""
    if sys.platform not in {"linux", "darwin"}:
        return False
    import ctypes

    libc, a, b = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(_AT_FDCWD, a, _AT_FDCWD, b, _EXCHANGE)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(a, b, _EXCHANGE)


def _move_aside(target: Path, old: Path) -> None:
    try:
        target.rename(old)
    except OSError as error:
        # An overlay file system cannot rename a folder of its lower layer, even in place.
        if error.errno != errno.EXDEV or old.parent != target.parent:
            raise
        shutil.move(target, old)


def _settle(old: Path, target: Path) -> None:
    """After the first of two renames the old folder goes back, and after the second it goes."""
    if old.exists() and not target.exists():
        shutil.move(old, target)
    elif old.exists():
        remove_folder(old, old.parent)


def remove_folder(folder: Path, scratch: Path) -> None:
    """Its name goes first, so that half of it is never taken for the whole."""
    aside = scratch / f".{folder.name}{_NEW}"
    remove(aside)
    with contextlib.suppress(OSError):  # it is on another file system
        folder = folder.rename(aside)
    remove(folder)


def leftovers(parent: Path, scratch: Path) -> list[Path]:
    """What killed replacements of the folders in `parent` left behind."""
    hidden = (path for folder in (scratch, parent) for path in folder.glob(".*"))
    return [path for path in hidden if path.suffix in {_NEW, _OLD}]


def recover(parent: Path, scratch: Path) -> None:
    for path in leftovers(parent, scratch):
        if path.suffix == _OLD:
            _settle(path, parent / path.stem[1:])
        else:
            remove(path)
