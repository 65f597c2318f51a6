"""The one disk cache. A value that is stale, damaged or cannot be written costs only time."""

from __future__ import annotations

import contextlib
import glob
import os
import pickle
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from proofbook.base.files import digest, names_below, own_folders, remove, write_atomically

T = TypeVar("T")


@cache
def tool_digest() -> str:
    """Changes when proofbook does, or any package is installed beside it."""
    stats = ((name, os.stat(name)) for name in names_below([Path(__file__).parent.parent]))
    files = [(os.path.basename(name), stat.st_size, stat.st_mtime_ns) for name, stat in stats]
    packages = glob.glob(f"{glob.escape(sysconfig.get_path('purelib'))}/*.dist-info")
    return digest(sys.version, repr(files), *sorted(packages))


@dataclass(frozen=True)
class Cache:
    """Each name holds one value, which is good only for its key and for this `tool_digest`."""

    folder: Path
    must_keep: bool = False  # then a value that cannot be written raises OSError

    def get(self, name: str, key: str = "") -> Any:
        """None unless the value is there, whole."""
        with contextlib.suppress(OSError), open(f"{self.folder}/{digest(name)}", "rb", 0) as file:
            seal, _, data = file.read().partition(b"\n")
            if seal == digest(tool_digest(), key, data).encode():
                return pickle.loads(data)
        return None

    def put(self, name: str, key: str, value: object) -> None:
        data = pickle.dumps(value)
        seal = digest(tool_digest(), key, data).encode()
        path, content = self.folder / digest(name), seal + b"\n" + data
        with contextlib.suppress(OSError):
            write_atomically(path, content)
            return
        try:
            own_folders(self.folder.parent, self.folder)
            remove(path)
            write_atomically(path, content)
        except OSError:
            if self.must_keep:  # otherwise a book that cannot be written to can still be checked
                raise

    def remember(self, name: str, key: str, make: Callable[[], T]) -> T:
        value: T | None = self.get(name, key)
        if value is None:
            self.put(name, key, value := make())
        return value
