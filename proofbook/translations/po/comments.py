"""Changing the translator's comments of some entries, and no other byte of their catalog."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from proofbook.base.faults import BookError, Fault, errors
from proofbook.translations.po import Entry
from proofbook.translations.po.read import parse_catalog


def first_line(entry: Entry) -> int:
    """Of the entry as it was typed, with its comments."""
    lines = entry.source.split("\n")
    return entry.line - next(n for n, e in enumerate(lines) if e.lstrip().startswith("msgid"))


def with_comments(path: Path, entries: Iterable[Entry]) -> bytes:
    """The entries were read from this file, and have other `comments` now. Raises BookError."""
    catalog = parse_catalog(data := path.read_bytes(), path)
    if faults := errors(catalog.faults):
        raise BookError(*faults)
    saved, known = catalog.saved, {entry.line: entry for entry in catalog.entries}
    text = data[len(saved.mark) :].decode(saved.encoding)
    gap = "\n" if "\n" in text else "\r"
    lines = text.split(gap)
    for entry in sorted(entries, key=lambda each: -each.line):
        if not (old := known.get(entry.line)) or old.source != entry.source:
            raise BookError(Fault(path, entry.line, "this entry was changed meanwhile; try again"))
        start, end = first_line(old) - 1, "\r" * lines[entry.line - 1].endswith("\r")
        head = lines[start : entry.line - 1]
        own = [n for n, line in zip(count(), head, strict=False) if _is_comment(line)]
        gone = {n for n, c in zip(own, old.comments, strict=True) if c not in entry.comments}
        added = [f"# {each}{end}" for each in entry.comments if each not in old.comments]
        after = own[-1] + 1 if own else 0
        kept = [line for n, line in enumerate(head[:after]) if n not in gone]
        lines[start : start + after] = kept + added
    return saved.mark + gap.join(lines).encode(saved.encoding)


def _is_comment(line: str) -> bool:
    line = line.strip()
    return line.startswith("#") and line[1:2] not in {*":.|~,=!"}
