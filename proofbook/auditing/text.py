"""Finds words in an edition's text, whatever a typographer or a page break has done to them."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, islice

from proofbook.formats.shared.readback import LINE_END, PAGE_END, SIGNS

_QUOTES = "\"'`‚„「」『』"
_SEED = 8  # characters that a line is sure to hold, unless the words start in its middle
_NEAR = 3  # pages; figures may fill those between the two halves of a paragraph


class _Table(dict[int, str]):
    """For `str.translate`, filled in as characters are met."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_kept = code in SIGNS or character in {LINE_END, PAGE_END}
        parts = unicodedata.normalize("NFKD", character)
        self[code] = character if is_kept else "".join(map(self._rule, parts))
        return self[code]


def _on_screen(character: str) -> str:
    kind = unicodedata.category(character)
    is_dropped = kind[0] in "ZC" or kind in {"Pi", "Pf"} or character in _QUOTES
    return "" if is_dropped or "\u2400" <= character <= "\u2421" else character


def _in_print(character: str) -> str:
    """Hyphens come and go, and a font may draw two look-alike marks with one glyph."""
    is_letter = character.isalnum() and unicodedata.category(character) != "Lm"
    return character.casefold() if is_letter or character in "<=>+%." else ""


_TABLES = {False: _Table(_on_screen), True: _Table(_in_print)}


def fold(words: str, is_printed: bool) -> str:
    """What is left of some words in every right edition."""
    return words.translate(_TABLES[is_printed]).replace(LINE_END, "").replace(PAGE_END, "")


class Text:
    def __init__(self, text: str, is_printed: bool) -> None:
        folded = text.translate(_TABLES[is_printed])
        pages = [page.split(LINE_END) for page in folded.split(PAGE_END)]
        lines = [line for page in pages for line in page if line]
        self._text = "".join(lines)
        self._line_ends = list(accumulate(map(len, lines)))
        self._page_ends = list(accumulate(sum(map(len, page)) for page in pages))

    def end_of(self, words: str, start: int) -> int | None:
        """Where these folded words first end, after `start`."""
        whole = self._text.find(words, start)
        ends = [whole + len(words)] if whole >= 0 else []
        page = bisect_right(self._page_ends, whole) if ends else len(self._page_ends) - 1
        if page:  # they may start on an earlier page, and be cut by its foot and the next head
            places = self._starts(words, start, self._page_ends[page - 1])
            ends += islice(filter(None, (self._across(words, at) for at in places)), 1)
        return min(ends, default=None)

    def _page_end(self, position: int, later: int) -> int:
        page = bisect_right(self._page_ends, position) + later
        return self._page_ends[min(page, len(self._page_ends) - 1)]

    def _starts(self, words: str, start: int, stop: int) -> Iterator[int]:
        near = min(self._page_end(start, _NEAR), stop)
        for seed, at, end in ((words[0], start, near), (words[:_SEED], near, stop)):
            while (at := self._text.find(seed, at, end + len(seed) - 1)) >= 0:
                yield at
                at += 1

    def _across(self, words: str, start: int) -> int:
        """Where words that start here end, if they go on from a line's end to a later page."""
        if self._text.startswith(words, start):
            return start + len(words)
        ends, first = self._line_ends, bisect_right(self._line_ends, start)
        last = first
        while last < len(ends) and words.startswith(self._text[start : ends[last]]):
            last += 1
        # The last line that fits may be a page's number, which happens to be the next word too.
        for cut in reversed(ends[first:last][-2:]):
            low, high = (bisect_left(ends, self._page_end(cut - 1, n)) for n in (0, _NEAR))
            rest = words[cut - start :]
            for line in ends[low:high]:
                if self._text[line] == rest[0] and (end := self._across(rest, line)):
                    return end
        return 0
