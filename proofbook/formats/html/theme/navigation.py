"""Which lines of the contents a page holds. A large book's pages share the rest, in one file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from proofbook.base.languages import Language
from proofbook.formats.shared.contents import Item

SHARED = "contents.js"  # JavaScript, because a page on file:// may not fetch
WHOLE = 40  # lines, up to which every page holds them all
NEAR = 2  # lines on either side of a page's own
GAP = Item("")  # stands for the lines that are left out

#: A line, by its toctree, and its place in that.
_Step = tuple[Item, int]


class Navigation:
    def __init__(self, toctrees: list[Item], *, is_one_page: bool = False) -> None:
        self.toctrees, self._is_one_page = toctrees, is_one_page

    @cached_property
    def _ways(self) -> list[tuple[_Step, ...]]:
        return list(_ways_through(self.toctrees, ()))

    @cached_property
    def _way_to(self) -> dict[str, tuple[_Step, ...]]:
        """To its first line, if a page has several."""
        return {_line(way[-1]).page: way for way in reversed(self._ways)}

    @property
    def is_large(self) -> bool:
        return len(self._ways) > WHOLE and not self._is_one_page

    def around(self, page: str) -> tuple[list[Item], Item | None]:
        """The toctrees that a page shows, and its own line in them.

        In a large book these are the lines above it, beside it, and the first below it.
        """
        way = self._way_to.get(page)
        if not self.is_large:
            return self.toctrees, _line(way[-1]) if way else None
        if not way:
            return _opening(self.toctrees), None
        own = line = replace(_line(way[-1]), children=_opening(_line(way[-1]).children))
        trees = [_part(*way[-1], line, NEAR)]
        for step in reversed(way[:-1]):
            line = replace(_line(step), children=trees)
            trees = [_part(*step, line, 0)]
        return trees, own

    def script(self, source: Language) -> str:
        """It puts the whole contents in the place of those lines."""
        given = {"trees": _plain(self.toctrees), "lang": source.tag, "dir": source.direction}
        code = Path(__file__).with_name(SHARED).read_text("utf-8")
        data = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
        return f'(() => {{\n"use strict";\nconst book = {data};\n{code}}})();\n'


def _line(step: _Step) -> Item:
    tree, place = step
    return tree.children[place]


def _ways_through(trees: list[Item], above: tuple[_Step, ...]) -> Iterator[tuple[_Step, ...]]:
    for tree in trees:
        for place, line in enumerate(tree.children):
            yield (way := (*above, (tree, place)))
            yield from _ways_through(line.children, way)


def _part(tree: Item, place: int, line: Item, near: int) -> Item:
    """The toctree with this line in its place, and only so many on either side."""
    start, end = max(place - near, 0), place + near + 1
    lines = [replace(each, children=[]) for each in tree.children[start:end]]
    lines[place - start] = line
    return replace(tree, children=[GAP] * (start > 0) + lines + [GAP] * (end < len(tree.children)))


def _opening(trees: list[Item]) -> list[Item]:
    if not trees:
        return []
    first = _part(trees[0], 0, replace(trees[0].children[0], children=[]), 2 * NEAR)
    if len(trees) > 1 and first.children[-1] is not GAP:
        first.children.append(GAP)
    return [first]


def _plain(trees: list[Item]) -> list[object]:
    return [
        [
            tree.title,
            [
                [e.page, e.href, e.number, e.title, int(e.untranslated), _plain(e.children)]
                for e in tree.children
            ],
        ]
        for tree in trees
    ]
