"""Where a value stands in what its proof printed. A script does not say, so it goes by digits."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

# Not a piece of a name or of a version. A minus that follows a word or a digit is a hyphen.
_NUMBER = re.compile(
    r"(?<![A-Za-z_\d.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?%?(?!\.?\d)"
)
_WORD = re.compile(r"[^\W_]+")
_MOST = 12  # places; a value that stands in more says nothing by being marked
_DECIMALS = range(18)


class Spot(NamedTuple):
    line: int
    text: str
    earlier: int  # times that the line holds this text before; columns move in a translation


class Output:
    def __init__(self, text: str) -> None:
        self._lines = text.strip("\n").split("\n")
        self._words: dict[int, set[str]] = {}

    @cached_property
    def _numbers(self) -> dict[str, list[tuple[int, re.Match[str]]]]:
        numbers: dict[str, list[tuple[int, re.Match[str]]]] = {}
        for index, line in enumerate(self._lines):
            for found in _NUMBER.finditer(line):
                numbers.setdefault(found[0].replace(",", ""), []).append((index, found))
        return numbers

    def spots(self, key: str, value: Any, printed: str) -> list[Spot]:
        """`printed` has English marks. Lines that hold words of the key win over others."""
        if isinstance(value, int | float) and not isinstance(value, bool):
            hits = self._of_number(value, printed.strip().lstrip("+").replace(",", ""))
        else:
            hits = self._of_text(printed.strip())
        if len(hits) > 50 * _MOST:
            return []
        words = set(_WORD.findall(key.lower()))
        scores = [len(words & self._words_of(index)) for index, _ in hits]
        top = max(scores, default=0)
        best = [hit for hit, score in zip(hits, scores, strict=True) if score == top]
        return [
            Spot(index, found[0], found.string.count(found[0], 0, found.start()))
            for index, found in (best if len(best) <= _MOST else ())
        ]

    def _of_number(self, value: float, printed: str) -> list[tuple[int, re.Match[str]]]:
        if printed in self._numbers:
            return self._numbers[printed]
        # The script may round otherwise than the prose. One digit alone would match by chance.
        spellings = []
        with suppress(OverflowError):
            spellings = [f"{value:.{n}{kind}}" for n in reversed(_DECIMALS) for kind in "fe%"]
        for each in spellings:
            digits = re.sub(r"\D", "", each.partition("e")[0]).lstrip("0")
            is_alike = each.endswith("%") == printed.endswith("%") or not each.endswith("%")
            if each in self._numbers and len(digits) > 1 and is_alike:
                return self._numbers[each]
        return self._numbers.get(f"{printed}%", [])

    def _of_text(self, text: str) -> list[tuple[int, re.Match[str]]]:
        pattern = re.compile(rf"(?<![A-Za-z\d_]){re.escape(text)}(?![A-Za-z\d_])")
        lines = ((index, line) for index, line in enumerate(self._lines) if text and text in line)
        return [(index, found) for index, line in lines for found in pattern.finditer(line)]

    def _words_of(self, index: int) -> set[str]:
        if index not in self._words:
            self._words[index] = set(_WORD.findall(self._lines[index].lower().replace(",", "")))
        return self._words[index]
