"""A language's term list: the agreed renderings, and the forbidden ones."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import decode
from proofbook.base.kinds import warning
from proofbook.base.writing_systems import is_cjk

_KEYS = ("also", "write", "never")
_START = 6  # characters of a rendering, in the index
_FEW = 100  # terms, for which a plain search is quicker


@dataclass(frozen=True)
class Term:
    source: tuple[str, ...]
    write: tuple[str, ...]
    never: tuple[str, ...]
    line: int = field(default=0, compare=False, repr=False)


class TermList(list[Term]):
    """With an index, so that a translation is not searched for every term."""

    @cached_property
    def _by_start(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for number, term in enumerate(self):
            for wrong in term.never:
                index.setdefault(wrong.casefold()[:_START], []).append(number)
        return index

    @cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self._by_start))

    def suspects(self, text: str) -> list[Term]:
        """Those with a forbidden rendering whose start is in this case-folded text."""
        parts = {text[at : at + length] for length in self._lengths for at in range(len(text))}
        numbers = {n for part in parts for n in self._by_start.get(part, ())}
        return [self[number] for number in sorted(numbers)]


def read_terms(path: Path) -> tuple[list[Term], list[Fault]]:
    """Its faults are warnings, since the list only gives warnings and stops no build."""
    try:
        text = normalize("NFC", decode(path.read_bytes(), path)) if path.is_file() else ""
        table = tomllib.loads(text)
    except BookError as error:
        return [], [warning(path, each.line, each.message, "catalog") for each in error.faults]
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = int(place[1]) if place else len(text.splitlines())
        reason = str(error).partition(" (at ")[0]
        return [], [warning(path, line, f"not valid TOML: {reason}", "catalog")]
    terms, faults, lines = TermList(), [], _lines(text)
    for name, value in table.items():
        line = lines.get(name, 0)
        try:
            also, write, never = _lists(value)
            terms.append(Term((name, *also), write, never, line))
        except ValueError as error:
            faults.append(warning(path, line, f"the term {name!r} {error}", "catalog"))
    return terms, faults


def _lines(text: str) -> dict[str, int]:
    """Where each term seems to start. tomllib does not say."""
    lines = reversed(list(enumerate(text.split("\n"), 1)))
    return {each.partition("=")[0].strip(" \t\r[]\"'"): number for number, each in lines}


def _lists(value: object) -> Iterator[tuple[str, ...]]:
    if not isinstance(value, dict):
        raise ValueError('must be a table such as { write = ["..."], never = ["..."] }')
    for unknown in sorted(value.keys() - set(_KEYS)):
        raise ValueError(f"has the unknown key {unknown!r}{near_miss(unknown, _KEYS)}")
    for name in _KEYS:
        words = value.get(name, [])
        words = words if isinstance(words, list) else [words]
        if not all(isinstance(word, str) and word.strip() for word in words):
            raise ValueError(f"needs a list of words for {name!r}")
        yield tuple(words)


def forbidden_renderings(terms: Sequence[Term], source: str, translation: str) -> Iterator[str]:
    """A rendering is wrong only for its term: 图表 is no "graph", but it is a fine "chart"."""
    source, translation = source.casefold(), translation.casefold()
    if isinstance(terms, TermList) and len(terms) > _FEW:
        terms = terms.suspects(translation)
    for term in terms:
        for wrong in term.never:
            if wrong.casefold() not in translation:
                continue
            rest = translation
            for right in term.write:
                if wrong.casefold() in right.casefold():
                    rest = rest.replace(right.casefold(), " ")
            if holds_term(rest, wrong) and any(holds_term(source, form) for form in term.source):
                advice = f"; write {' or '.join(term.write)}" if term.write else ""
                yield f"{wrong} is a forbidden rendering of {term.source[0]!r}{advice}"


def holds_term(text: str, word: str) -> bool:
    if any(map(is_cjk, word)):
        return word.casefold() in text
    pattern = r"[\s-]+".join(map(re.escape, word.casefold().split()))
    return bool(re.search(rf"(?<![a-zà-ÿα-ωа-џ]){pattern}(?:e?[sd]|ing)?(?![a-zà-ÿ])", text))
