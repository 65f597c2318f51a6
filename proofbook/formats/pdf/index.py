"""The index. It is sorted here, in the language's order, so that no other program runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby

from sphinx.locale import _ as sphinx_words
from sphinx.util.index_entries import split_index_msg

from proofbook.base.collation import Letter, letter_of, sort_key
from proofbook.base.languages import Language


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
            label = encode(letter or str(sphinx_words("Symbols")))
            lines.append(rf"\proofbookletter{{{label}}}")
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

    def _group(self, heading: tuple[str, ...]) -> Letter:
        return letter_of(self._filed_as(heading[0]), self._language)
