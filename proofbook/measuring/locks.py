"""A book's two locks. The system frees them when their holder dies.

One is held while proofs run. The other is shared by builders, and taken whole for timed proofs.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from proofbook.base.files import digest

Progress = Callable[[str], None]
_BUILDING = "PROOFBOOK_BUILDING"


class Busy(Exception):
    """Waiting would never end, since the build that asks is among those it would wait for."""

    def __str__(self) -> str:
        return "it has no fresh record and cannot run in the middle of a build; build again"


class Locks:
    def __init__(self, folder: Path) -> None:
        self._key = digest(os.path.normcase(os.path.realpath(folder)))

    def running(self, progress: Progress) -> contextlib.AbstractContextManager[None]:
        return self._exclusive("run", progress, "waiting for another build's proofs")

    def alone(self, progress: Progress) -> contextlib.AbstractContextManager[None]:
        return self._exclusive("machine", progress, "waiting for other builds, to time proofs")

    @contextlib.contextmanager
    def building(self) -> Iterator[None]:
        with self._open("machine") as file:
            _lock(file, shared=True, wait=True)
            before = os.environ.get(_BUILDING)
            os.environ[_BUILDING] = self._key  # child processes are part of this build
            try:
                yield
            finally:
                if before is None:
                    os.environ.pop(_BUILDING, None)
                else:
                    os.environ[_BUILDING] = before

    @contextlib.contextmanager
    def _exclusive(self, name: str, progress: Progress, why: str) -> Iterator[None]:
        with self._open(name) as file:
            if not _lock(file, shared=False, wait=False):
                if os.environ.get(_BUILDING) == self._key:
                    raise Busy
                progress(why)
                _lock(file, shared=False, wait=True)
            yield

    @contextlib.contextmanager
    def _open(self, name: str) -> Iterator[int]:
        folder = _lock_folder()
        folder.mkdir(mode=0o700, exist_ok=True)
        file = os.open(folder / f"{self._key}.{name}", os.O_RDWR | os.O_CREAT, 0o600)
        owner = os.getpid()
        try:
            yield file
        finally:
            if os.getpid() == owner:
                _unlock(file)
            os.close(file)


if sys.platform == "win32":
    import msvcrt
    import tempfile

    _SLOTS = 256

    def _lock_folder() -> Path:
        return Path(tempfile.gettempdir(), "proofbook-locks")

    def _lock(file: int, *, shared: bool, wait: bool) -> bool:
        # msvcrt has no shared locks: each sharer takes one byte, and a sole holder takes all.
        while True:
            for slot in range(_SLOTS if shared else 1):
                os.lseek(file, slot, os.SEEK_SET)
                with contextlib.suppress(OSError):
                    msvcrt.locking(file, msvcrt.LK_NBLCK, 1 if shared else _SLOTS)
                    return True
            if not wait:
                return False
            time.sleep(0.2)

    def _unlock(file: int) -> None:
        for length in (1, _SLOTS):
            with contextlib.suppress(OSError):
                msvcrt.locking(file, msvcrt.LK_UNLCK, length)

else:
    import fcntl

    def _lock_folder() -> Path:
        # /tmp before TMPDIR, which two builders of one book need not agree on.
        if os.access("/tmp", os.W_OK):
            return Path(f"/tmp/proofbook-locks-{os.getuid()}")
        import tempfile

        return Path(tempfile.gettempdir(), f"proofbook-locks-{os.getuid()}")

    def _lock(file: int, *, shared: bool, wait: bool) -> bool:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        try:
            fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(file: int) -> None:
        fcntl.flock(file, fcntl.LOCK_UN)  # closing is not enough while a fork has the file open
