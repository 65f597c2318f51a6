"""The index. It is sorted here, so that Chinese is in pinyin order and no other program runs."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from sphinx.locale import _ as sphinx_words
from sphinx.util.index_entries import split_index_msg

from proofbook.base.languages import Language
from proofbook.base.writing_systems import sort_key

_KANA_ROWS = "あかさたなはまやらわ"
_KATAKANA_OFFSET = ord("ア") - ord("あ")


class Index:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._places: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._see: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._readings: dict[str, str] = {}
        self._count = 0

    def add(self, kind: str, value: str, main: bool, reading: str | None = None) -> str:
        """Takes one of Sphinx's index entries, and returns the LaTeX that marks its place."""
        parts = split_index_msg(kind, value)
        if reading:
            self._readings[parts[0]] = reading
        if kind in {"see", "seealso"}:
            self._see[parts[0],].append(parts[1])
            return ""
        headings: list[tuple[str, ...]] = [tuple(parts)]
        if kind == "pair":
            headings.append((parts[1], parts[0]))
        elif kind == "triple":
            a, b, c = parts
            headings = [(a, f"{b} {c}"), (b, f"{c}, {a}"), (c, f"{a} {b}")]
        self._count += 1
        label = f"proofbook:index:{self._count}"
        for heading in headings:
            self._places[heading].append(rf"\proofbook{'main' if main else ''}page{{{label}}}")
        return rf"\proofbookindexed{{{label}}}"

    def latex(self, encode: Callable[[str], str]) -> str:
        entries = {*self._places, *self._see}
        entries |= {entry[:1] for entry in entries}
        lines: list[str] = []
        for (_rank, letter), group in groupby(sorted(entries, key=self._order), self._group):
            lines.append(rf"\proofbookletter{{{encode(letter)}}}")
            lines.extend(self._lines(list(group), encode))
        return "\n".join(lines)

    def _lines(self, entries: list[tuple[str, ...]], encode: Callable[[str], str]) -> Iterator[str]:
        for entry in entries:
            see = (rf"\proofbooksee{{{encode(other)}}}" for other in self._see.get(entry, ()))
            places = "".join([*self._places.get(entry, ()), *see])
            yield rf"\proofbookentry{{{len(entry) - 1}}}{{{encode(entry[-1])}}}{{{places}}}"

    def _order(self, entry: tuple[str, ...]) -> tuple[object, ...]:
        return self._group(entry), [(self._key(part), part) for part in entry]

    def _key(self, text: str) -> list[str]:
        text = self._readings.get(text, "") + text
        kana = (chr(ord(c) - _KATAKANA_OFFSET) if "ァ" <= c <= "ヶ" else c for c in text)
        return sort_key("".join(kana).lstrip("_.") or text, self._language)

    def _group(self, entry: tuple[str, ...]) -> tuple[int, str]:
        first = unicodedata.normalize("NFD", self._key(entry[0])[0])[:1]
        if not first.isalpha():
            return 0, str(sphinx_words("Symbols"))
        if "ぁ" <= first <= "ゖ":
            return 1, max(row for row in _KANA_ROWS if ord(row) <= ord(first) + _small(row))
        if unicodedata.name(first, "").startswith("CJK"):  # with no reading to file it under
            return 2, "漢字"
        return 1, unicodedata.normalize("NFKC", first.upper())


def _small(row: str) -> int:
    """These rows begin with a small kana, one code point before the large one."""
    return int(row in "あやわ")
