"""Finding the old English that a changed message came from."""

from __future__ import annotations

import heapq
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

_ALIKE_ENOUGH = 0.55
_SHORT = 40  # below this many characters, whole words are too coarse a measure
_FINALISTS = 3


def closest(wanted: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """For each wanted text, the index of the most similar known one; the first wins a tie."""
    if not wanted:
        return []
    prints = [_fingerprint(text) for text in known]
    return [_closest(text, known, prints) for text in wanted]


def _closest(text: str, known: Sequence[str], prints: list[set[str]]) -> int | None:
    # Overlap of sets is cheap and picks the few that are worth aligning.
    ours = _fingerprint(text)
    overlaps = [len(ours & theirs) / (len(ours) + len(theirs)) for theirs in prints]
    finalists = heapq.nlargest(_FINALISTS, range(len(known)), key=overlaps.__getitem__)
    scores = {index: _likeness(text, known[index]) for index in finalists if overlaps[index]}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= _ALIKE_ENOUGH else None


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold()) or [text]


def _fingerprint(text: str) -> set[str]:
    words = _words(text)
    return {*words, *(word[:4] for word in words)}


def _likeness(new: str, old: str) -> float:
    by_words = SequenceMatcher(None, _words(new), _words(old), autojunk=False).ratio()
    if max(len(new), len(old)) >= _SHORT:
        return by_words
    return max(by_words, SequenceMatcher(None, new.casefold(), old.casefold()).ratio() - 0.1)
