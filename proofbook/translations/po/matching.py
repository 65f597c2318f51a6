"""Finding the old source that a changed message came from."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from unicodedata import category

from proofbook.base.segments import split_words

_ALIKE_ENOUGH = 0.55
_PLAINLY_ALIKE = 0.75
_SHORT = 40  # below this many characters, whole words are too coarse a measure
_FINALISTS = 3
_CANDIDATES = 15
_VOTES = 600  # the most that one text's phrases may cast
_FIRST_VOTES = 60
_PART = 5_000  # words of a very long text that are aligned at a time


class _Text:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, _words(text)

    @cached_property
    def fingerprint(self) -> set[str]:
        return {*self.words, *[word[:4] for word in self.words]}

    def phrases(self) -> dict[str, None]:
        """Runs of words too, which are rare even where no word is. Their order never varies."""
        words = self.words
        runs = map(" ".join, zip(words, words[1:], words[2:], strict=False))
        return dict.fromkeys([*words, *[word[:4] for word in words], *runs])

    def overlap(self, other: _Text) -> float:
        ours, theirs = self.fingerprint, other.fingerprint
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common, in any order."""
    return _Text(one).overlap(_Text(other))


def closest(wanted: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """For each wanted text, the index of the most similar known one; the first wins a tie."""
    if not wanted or not known:
        return [None] * len(wanted)
    olds, holders = list(map(_Text, known)), defaultdict[str, list[int]](list)
    for index, old in enumerate(olds):
        for phrase in old.phrases():
            holders[phrase].append(index)
    return [_closest(new, olds, holders) for new in map(_Text, wanted)]


def _votes(rarest_first: list[list[int]], left: int) -> Counter[int]:
    """How many of a text's rarest phrases each known text has."""
    votes: list[int] = []
    for voters in rarest_first:
        votes += voters[: left - len(votes)]
        if len(votes) >= left:
            break
    return Counter(votes)


def _closest(new: _Text, olds: list[_Text], holders: dict[str, list[int]]) -> int | None:
    voters = sorted(filter(None, map(holders.get, new.phrases())), key=len)
    # Most rewordings are slight, and the very rarest phrases then all point one way.
    (first, most), (_, next_most), *_ = *_votes(voters, _FIRST_VOTES).most_common(2), (0, 0), (0, 0)
    if most > 3 * max(next_most, 1) and _likeness(new, olds[first]) >= _PLAINLY_ALIKE:
        return first
    size, votes = len(new.fingerprint), _votes(voters, _VOTES)
    shares = {n: count / (size + len(olds[n].fingerprint)) for n, count in votes.items()}
    candidates = sorted(shares, key=shares.__getitem__, reverse=True)[:_CANDIDATES]
    # Overlap of sets is cheap and picks the few that are worth aligning.
    overlaps = {n: new.overlap(olds[n]) for n in sorted(candidates)}
    finalists = [*heapq.nlargest(_FINALISTS, overlaps, key=overlaps.__getitem__), *candidates[:1]]
    scores = {index: _likeness(new, olds[index]) for index in dict.fromkeys(finalists)}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= _ALIKE_ENOUGH else None


def _words(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"\w+", text.lower()) or [text]
    # To `re` the vowel signs of Hindi, Thai or Arabic are no part of a word.
    spaced = " ".join(split_words(text.casefold()))
    letters = (c if c == "_" or category(c)[0] in "LMN" else " " for c in spaced)
    return "".join(letters).split() or [text]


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


def _likeness(new: _Text, old: _Text) -> float:
    ours, theirs = new.words, old.words
    count = max(len(ours), len(theirs)) // _PART + 1
    common = sum(map(_in_common, _parts(ours, count), _parts(theirs, count)))
    by_words = 2 * common / (len(ours) + len(theirs))
    if max(len(new.text), len(old.text)) >= _SHORT:
        return by_words
    by_letters = SequenceMatcher(None, new.text.casefold(), old.text.casefold()).ratio()
    return max(by_words, by_letters - 0.1)
