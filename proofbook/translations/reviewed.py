"""A person's mark on an entry that they have read. It holds for one source text."""

from __future__ import annotations

import re
from dataclasses import replace

from proofbook.base.files import digest
from proofbook.translations.po import Entry, single_spaced

_MARK = re.compile(r"\s*reviewed\s*:\s*([0-9a-f]{8})\s*")


def is_reviewed(entry: Entry) -> bool:
    marks = (_MARK.fullmatch(comment) for comment in entry.comments)
    return entry.translated and any(mark and mark[1] == _seal(entry) for mark in marks)


def with_review(entry: Entry, reviewed: bool) -> Entry:
    """With the mark for its present source, or with none."""
    others = tuple(comment for comment in entry.comments if not _MARK.fullmatch(comment))
    return replace(entry, comments=(*others, f"reviewed: {_seal(entry)}") if reviewed else others)


def _seal(entry: Entry) -> str:
    return digest(single_spaced(entry.key))[:8]
