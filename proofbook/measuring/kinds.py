"""The languages that a proof can be written in."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Kind:
    language: str  # as Pygments names it
    comment: str


PYTHON = Kind("python", "#")
_CPP = Kind("cpp", "//")
KINDS = {
    ".py": PYTHON,
    ".c": Kind("c", "//"),
    ".cpp": _CPP,
    ".cc": _CPP,
    ".cxx": _CPP,
    ".rs": Kind("rust", "//"),
    ".sh": Kind("bash", "#"),
}
_MARK = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?://|#) (?:/// script|\[tool\.proofbook\])[ \t\r]*$")


def is_proof(path: Path) -> bool:
    """Any file but a Python one is only an input, unless it has a header."""
    try:
        return path.suffix == ".py" or (path.is_file() and bool(_MARK.search(path.read_bytes())))
    except OSError:
        return False
