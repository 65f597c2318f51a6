"""Glossaries and the general index in the language's order. Sphinx sorts by code point."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import Any

from sphinx import addnodes
from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.locale import _ as sphinx_words
from sphinx.transforms import SphinxTransform

from proofbook.base.collation import is_reading, letter_of, sort_key
from proofbook.sphinxext.state import EDITIONS, edition_of


class SortGlossaries(SphinxTransform):
    default_priority = 501  # after Sphinx's own sorting

    def apply(self, **kwargs: Any) -> None:
        for glossary in self.document.findall(addnodes.glossary):
            if glossary["sorted"]:
                terms: Any = glossary[0]
                terms[:] = sorted(terms, key=self._order)

    def _order(self, item: Any) -> list[bytes]:
        language, index = edition_of(self.config).language, item[0].next_node(addnodes.index)
        key = index["entries"][0][4] if index and index["entries"] else None
        return sort_key(key if key and is_reading(key, language) else item[0].astext(), language)


def sorted_index(create: Callable[..., Any], index: IndexEntries, *args: Any, **kwargs: Any) -> Any:
    """Sphinx's entries in new groups. A key that the author gave an entry stays its heading."""
    made = create(index, *args, **kwargs)
    if index.env.config not in EDITIONS:
        return made
    language = edition_of(index.env.config).language

    def filed(entry: Any) -> tuple[Any, Any]:
        text, (targets, below, key) = entry
        reading = key if is_reading(key, language) else ""
        heading = "" if reading else key or "_" * text.startswith("_")
        letter = letter_of(heading or reading or text, language)
        own = [] if heading in {"", letter.label} else sort_key(heading, language)
        group = letter.rank, own, heading or letter.label or str(sphinx_words("Symbols"))
        below = sorted(below, key=lambda each: sort_key(each[0], language))
        return (group, sort_key(reading or text, language), text), (text, (targets, below, key))

    entries = sorted((filed(e) for _, group in made for e in group), key=lambda each: each[0])
    groups = groupby(entries, lambda each: each[0][0][2])
    return [(label, [entry for _, entry in group]) for label, group in groups]
