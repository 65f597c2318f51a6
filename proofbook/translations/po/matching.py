"""Finding the old source that a changed message came from."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from unicodedata import category

from proofbook.base.segments import split_words

_ALIKE_ENOUGH = 0.55
_SHORT = 40  # below this many characters, whole words are too coarse a measure
_FINALISTS = 3
_CANDIDATES = 15
_VOTES = 600  # the most that one text's phrases may cast
_LONG = 200  # words, above which difflib is too slow
_PART = 5_000  # words of a very long text that are aligned at a time


def closest(wanted: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """For each wanted text, the index of the most similar known one; the first wins a tie."""
    if not wanted:
        return []
    prints = [_fingerprint(text) for text in known]
    holders: dict[str, list[int]] = {}
    for index, text in enumerate(known):
        for phrase in _phrases(text):
            holders.setdefault(phrase, []).append(index)
    return [_closest(text, known, prints, _votes(text, holders)) for text in wanted]


def _votes(text: str, holders: dict[str, list[int]]) -> Counter[int]:
    """How many of this text's rarest phrases each known text has."""
    votes, left = Counter[int](), _VOTES
    for voters in sorted(filter(None, map(holders.get, _phrases(text))), key=len):
        votes.update(voters[:left])
        if (left := left - len(voters)) <= 0:
            break
    return votes


def _closest(
    text: str, known: Sequence[str], prints: list[set[str]], votes: Counter[int]
) -> int | None:
    ours = _fingerprint(text)
    shares = {n: count / (len(ours) + len(prints[n])) for n, count in votes.items()}
    candidates = sorted(shares, key=shares.__getitem__, reverse=True)[:_CANDIDATES]
    # Overlap of sets is cheap and picks the few that are worth aligning.
    overlaps = {n: len(ours & prints[n]) / (len(ours) + len(prints[n])) for n in sorted(candidates)}
    finalists = [*heapq.nlargest(_FINALISTS, overlaps, key=overlaps.__getitem__), *candidates[:1]]
    scores = {index: _likeness(text, known[index]) for index in dict.fromkeys(finalists)}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= _ALIKE_ENOUGH else None


def _words(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"\w+", text.lower()) or [text]
    # To `re` the vowel signs of Hindi, Thai or Arabic are no part of a word.
    spaced = " ".join(split_words(text.casefold()))
    letters = (c if c == "_" or category(c)[0] in "LMN" else " " for c in spaced)
    return "".join(letters).split() or [text]


def _fingerprint(text: str) -> set[str]:
    words = _words(text)
    return {*words, *(word[:4] for word in words)}


def _phrases(text: str) -> dict[str, None]:
    """Runs of words too, which are rare even where no word is. In an order that never varies."""
    words = _words(text)
    runs = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return dict.fromkeys([*words, *(word[:4] for word in words), *runs])


def _in_common(ours: list[str], theirs: list[str]) -> int:
    """The length of the longest common subsequence, with a row of its table in one integer."""
    places: dict[str, int] = {}
    for place, word in enumerate(ours):
        places[word] = places.get(word, 0) | 1 << place
    row = whole = (1 << len(ours)) - 1
    for word in theirs:
        matched = row & places.get(word, 0)
        row = (row + matched | row - matched) & whole
    return len(ours) - row.bit_count()


def _parts(words: list[str], count: int) -> list[list[str]]:
    return [words[len(words) * n // count : len(words) * (n + 1) // count] for n in range(count)]


def _likeness(new: str, old: str) -> float:
    ours, theirs = _words(new), _words(old)
    if (longest := max(len(ours), len(theirs))) > _LONG:
        count = longest // _PART + 1
        common = sum(map(_in_common, _parts(ours, count), _parts(theirs, count)))
        return 2 * common / (len(ours) + len(theirs))
    by_words = SequenceMatcher(None, ours, theirs, autojunk=False).ratio()
    if max(len(new), len(old)) >= _SHORT:
        return by_words
    return max(by_words, SequenceMatcher(None, new.casefold(), old.casefold()).ratio() - 0.1)
