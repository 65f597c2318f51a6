"""A person's mark on an entry that they have read. It holds for one source text.

It is a translator's comment, which every editor can write and every merge keeps. So it carries a
seal of its source: a bare mark would outlive a change, once the entry was no longer fuzzy.
"""

from __future__ import annotations

import re
from dataclasses import replace

from proofbook.base.files import digest
from proofbook.translations.po import Entry, single_spaced

_MARK = re.compile(r"\s*reviewed\s*(?:[:：]\s*(?:([0-9a-f]{8})\b.*)?)?", re.IGNORECASE)


def is_reviewed(entry: Entry) -> bool:
    seals = _seals(entry)
    return bool(seals) and entry.translated and seal(entry) in seals


def with_review(entry: Entry, reviewed: bool) -> Entry:
    """With the mark for its present source, or with none."""
    if reviewed and _seals(entry) == [seal(entry)]:
        return entry  # the reviewer may have signed it
    others = tuple(comment for comment in entry.comments if not is_mark(comment))
    return replace(entry, comments=(*others, f"reviewed: {seal(entry)}") if reviewed else others)


def awaits_seal(entry: Entry) -> bool:
    """Whether it has a bare `# reviewed`, and no sign that its source has changed since."""
    return "" in _seals(entry) and entry.translated and entry.previous is None


def is_mark(comment: str) -> bool:
    return bool(_MARK.fullmatch(comment))


def seal(entry: Entry) -> str:
    return digest(single_spaced(entry.key))[:8]


def _seals(entry: Entry) -> list[str]:
    return [(mark[1] or "").lower() for mark in map(_MARK.fullmatch, entry.comments) if mark]
