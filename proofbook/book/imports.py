"""Which of the author's modules a module can load. It is read from the code, which is not run."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from proofbook.measuring.script import mentioned_modules


def with_imports(files: Iterable[Path], find: Callable[[str], Iterable[Path]]) -> set[Path]:
    """These files and all that they import, at any depth. `find` gives a top-level name's files."""
    found, waiting, asked = set[Path](), list(files), set[str]()
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            if path.suffix == ".py" and path.is_file():
                names = _imported(path.read_bytes()) - asked
                asked |= names
                waiting += (file for name in names for file in find(name))
    return found


@lru_cache(maxsize=1024)
def _imported(code: bytes) -> frozenset[str]:
    tops = (name.lstrip(".").partition(".")[0] for name in mentioned_modules(code))
    return frozenset(filter(str.isidentifier, tops))
