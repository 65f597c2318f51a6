"""What holds between entries: a heading has one translation, and a word stands for one term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from proofbook.base.faults import Fault
from proofbook.base.kinds import warning
from proofbook.translations.rules.said import excerpt, words_in


class Rendering(NamedTuple):
    """A heading or a term with its translation, and where that is written."""

    names: tuple[str, ...]  # in the source: a heading's key, or all the names of one term
    text: str
    path: Path
    line: int

    @property
    def place(self) -> str:
        """Short, and the same from any working folder."""
        _, is_catalog, name = self.path.as_posix().rpartition("/LC_MESSAGES/")
        return f"{name if is_catalog else self.path.name}:{self.line}"


def _key(text: str) -> str:
    return "".join(words_in(text.casefold())) or text


def headings_differ(headings: Iterable[Rendering]) -> Iterator[Fault]:
    """The translation that most pages have is taken for the right one."""
    by_source: dict[tuple[str, ...], list[Rendering]] = {}
    for heading in headings:
        by_source.setdefault(heading.names, []).append(heading)
    for same in by_source.values():
        if len({each.text for each in same}) == 1:
            continue
        key = Counter(_key(each.text) for each in same).most_common(1)[0][0]
        usual = next(each for each in same if _key(each.text) == key)
        for other in (each for each in same if _key(each.text) != key):
            problem = f"this heading is {excerpt(other.text)} here, and {excerpt(usual.text)}"
            yield warning(other.path, other.line, f"{problem} at {usual.place}", "heading")


def words_shared(terms: Iterable[Rendering]) -> Iterator[Fault]:
    first: dict[str, Rendering] = {}
    for term in terms:
        other = first.setdefault(" ".join(term.text.casefold().split()), term)
        if other is not term and not _is_one_term(term, other):
            both = f"both {excerpt(term.names[0])} and {excerpt(other.names[0])}"
            problem = f"{excerpt(term.text)} stands for {both} ({other.place})"
            yield warning(term.path, term.line, problem, "same-word")


def _is_one_term(one: Rendering, other: Rendering) -> bool:
    """A term list may name "eager" what a glossary calls "eager mode". A glossary is exact."""
    ours, theirs = ({name.casefold() for name in each.names} for each in (one, other))
    if ours & theirs or (one.path.suffix, other.path.suffix) == (".po", ".po"):
        return bool(ours & theirs)
    pairs = ((_key(a), _key(b)) for a in ours for b in theirs)
    if one.path == other.path:
        return any(a.removesuffix("s") == b.removesuffix("s") for a, b in pairs)
    return any(a in b or b in a for a, b in pairs)
