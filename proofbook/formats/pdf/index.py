"""The index. It is sorted here, so that Chinese is in pinyin order and no other program runs."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import groupby

from sphinx.locale import _ as sphinx_words
from sphinx.util.index_entries import split_index_msg

from proofbook.base.collation import sort_key, spelling
from proofbook.base.languages import Language

_KANA_ROWS = "あかさたなはまやらわ"


class Index:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._places: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._see: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._readings: dict[str, str] = {}
        self._count = 0

    def add(self, kind: str, value: str, main: bool, reading: str | None = None) -> str:
        """Takes one of Sphinx's index marks, and returns the LaTeX that marks its place."""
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
        headings = {*self._places, *self._see}
        headings |= {heading[:1] for heading in headings}
        lines = []
        for (_rank, letter), group in groupby(sorted(headings, key=self._order), self._group):
            lines.append(rf"\proofbookletter{{{encode(letter)}}}")
            for heading in group:
                see = (rf"\proofbooksee{{{encode(other)}}}" for other in self._see.get(heading, ()))
                places = "".join([*self._places.get(heading, ()), *see])
                depth, term = len(heading) - 1, encode(heading[-1])
                lines.append(rf"\proofbookterm{{{depth}}}{{{term}}}{{{places}}}")
        return "\n".join(lines)

    def _order(self, heading: tuple[str, ...]) -> tuple[object, ...]:
        keys = [(sort_key(self._filed_as(part), self._language), part) for part in heading]
        return self._group(heading), keys

    def _filed_as(self, text: str) -> str:
        text = self._readings.get(text, "") + text
        return text.lstrip("_.") or text

    def _group(self, heading: tuple[str, ...]) -> tuple[int, str]:
        spelled = spelling(self._filed_as(heading[0]), self._language)
        first = unicodedata.normalize("NFD", spelled[0])[:1]
        if not first.isalpha():
            return 0, str(sphinx_words("Symbols"))
        if "ぁ" <= first <= "ゖ" or "ァ" <= first <= "ヺ":
            key = partial(sort_key, language=self._language)
            # Alone, a small kana would come before the large one that heads its row.
            return 1, max(row for row in _KANA_ROWS if key(row) < key(first * 2))
        if unicodedata.name(first, "").startswith("CJK"):  # with no reading to file it under
            return 2, "漢字"
        return 1, unicodedata.normalize("NFKC", first.upper())
