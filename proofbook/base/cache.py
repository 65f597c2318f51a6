"""The one disk cache. A value that is stale, damaged or cannot be written costs only time."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from proofbook.base.files import digest, files_below, own_folders, remove, write_atomically

T = TypeVar("T")


@cache
def tool_digest() -> str:
    """Changes when proofbook does, or any package is installed beside it."""
    files = files_below([Path(__file__).parent.parent])
    stats = [(path.name, stat.st_size, stat.st_mtime_ns) for path in files if (stat := path.stat())]
    packages = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    return digest(sys.version, repr(stats), *sorted(map(os.fspath, packages)))


@dataclass(frozen=True)
class Cache:
    """Each name holds one value, which is good only for its key and for this `tool_digest`."""

    folder: Path
    must_keep: bool = False  # then a value that cannot be written raises OSError

    def get(self, name: str, key: str = "") -> Any:
        """None unless the value is there, whole."""
        with contextlib.suppress(OSError):
            seal, _, data = (self.folder / digest(name)).read_bytes().partition(b"\n")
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
