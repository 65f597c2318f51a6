"""A row that may cross pages is drawn a few lines of each cell at a time. This joins each cell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from proofbook.formats.pdf.content import Run

_Part: TypeAlias = "Run | list[_Part]"


def with_whole_cells(pages: Iterable[list[Run]]) -> list[list[Run]]:
    """All of a cell's text, at the place where it begins."""
    cells: dict[int, list[_Part]] = {}
    gathered: list[list[_Part]] = []
    for page in pages:
        gathered.append([])
        opened = [gathered[-1]]
        for run in page:
            if run.piece is None or run.piece.tag != "Cell":
                opened[-1].append(run)
            elif run.piece.target == "(":
                if run.piece.number not in cells:
                    opened[-1].append(cells.setdefault(run.piece.number, []))
                opened.append(cells[run.piece.number])
            elif len(opened) > 1:
                opened.pop()
    return [list(_flat(page)) for page in gathered]


def _flat(parts: list[_Part]) -> Iterator[Run]:
    for part in parts:
        yield from _flat(part) if isinstance(part, list) else [part]
