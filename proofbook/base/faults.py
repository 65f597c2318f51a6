"""What is wrong, and where: the one shape of every message to an author or translator."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Fault:
    path: Path
    line: int
    message: str
    warning: bool = False
    excused: bool = False  # --keep-going lets it pass, as a warning
    kind: str = ""  # of a warning, as Sphinx names them: "proofbook.numeral"

    @property
    def place(self) -> str:
        return f"{shown_path(self.path)}:{self.line}" if self.line else shown_path(self.path)

    def __str__(self) -> str:
        kind = f" [{self.kind}]" if self.kind else ""
        return f"{self.place}: {'warning' if self.warning else 'error'}: {self.message}{kind}"


class BookError(Exception):
    """Faults that stop the work. They are printed without a traceback."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, sorted(self.faults, key=lambda fault: not fault.warning)))


def fault_of(error: OSError, place: Path) -> Fault:
    """At `place` if the error names no file, as that of a full disk does not."""
    return Fault(Path(error.filename or place), 0, error.strerror or str(error))


def shown_path(path: Path) -> str:
    """The path from the working folder when it lies below it, as editors and terminals expect."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def near_miss(word: str, known: Iterable[str]) -> str:
    """A clause to end a message with, or nothing when no known word is close."""
    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def errors(faults: Iterable[Fault]) -> list[Fault]:
    return [fault for fault in faults if not fault.warning]
