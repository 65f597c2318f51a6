"""HTML's rows, which may be ragged or overlap, as the full rectangle that LaTeX needs."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from itertools import takewhile

from docutils import nodes

from proofbook.formats.pdf.markup import printed


@dataclass
class Cell:
    blocks: list[nodes.Node]
    width: int = 1
    height: int = 1
    is_head: bool = False
    side: str = ""
    column: int = 0


def table_of(groups: list[tuple[str, list[list[Cell]]]], place: nodes.Node) -> list[nodes.Node]:
    rows = [row for _, group in groups for row in _placed(group)]
    # A column or a row in which no cell starts, as after colspan="100", takes no room.
    starts = sorted({cell.column for row in rows for cell in row})
    kept = [index for index, row in enumerate(rows) if row]
    if not kept:
        return []
    for index, row in enumerate(rows):
        for cell in row:
            cell.height = bisect_left(kept, index + cell.height) - bisect_left(kept, index)
            end = bisect_left(starts, cell.column + cell.width)
            cell.column = bisect_left(starts, cell.column)
            cell.width = end - cell.column
    named = next((sum(map(bool, group)) for kind, group in groups[:1] if kind == "thead"), 0)
    rows = [rows[index] for index in kept]
    heads = _head_rows(rows, named)
    group = nodes.tgroup("", *(nodes.colspec(colwidth=1) for _ in starts), cols=len(starts))
    written = _written(rows, len(starts), heads)
    if heads:
        group += nodes.thead("", *written[:heads])
    group += nodes.tbody("", *written[heads:])
    table = nodes.table("", group, is_html=True)
    table.source, table.line = place.source, place.line
    return [printed.block(table)]


def _placed(rows: list[list[Cell]]) -> list[list[Cell]]:
    busy: dict[int, int] = {}  # each column, and the first row in which it is free
    for index, row in enumerate(rows):
        column = 0
        for cell in row:
            while busy.get(column, 0) > index:
                column += 1
            wanted = range(column, column + min(max(cell.width, 1), 1000))
            free = list(takewhile(lambda each: busy.get(each, 0) <= index, wanted))  # noqa: B023
            left = len(rows) - index
            cell.column, cell.width = column, len(free)
            cell.height = min(cell.height, left) if cell.height > 0 else left
            busy.update(dict.fromkeys(free, index + cell.height))
    return rows


def _head_rows(rows: list[list[Cell]], named: int) -> int:
    """No cell may reach from the head into the body, and the body may not be empty."""
    count = named or len(list(takewhile(lambda row: all(c.is_head for c in row), rows)))
    reach = max((n + cell.height for n, row in enumerate(rows[:count]) for cell in row), default=0)
    return count if reach == count < len(rows) else 0


def _written(rows: list[list[Cell]], columns: int, heads: int) -> list[nodes.row]:
    written, busy = [], [0] * columns
    for index, row in enumerate(rows):
        cells, entries = {cell.column: cell for cell in row}, nodes.row()
        for column in range(columns):
            if busy[column] <= index:
                cell = cells.get(column) or Cell([])
                busy[column : column + cell.width] = [index + cell.height] * cell.width
                entries += _entry(cell, index < heads)
        written.append(entries)
    return written


def _entry(cell: Cell, is_in_head: bool) -> nodes.entry:
    blocks = cell.blocks
    if cell.is_head and not is_in_head:
        blocks = printed.wrapped(blocks, lambda phrase: [nodes.strong("", "", *phrase)])
    entry = nodes.entry("", *blocks, classes=[f"text-{cell.side}"] * bool(cell.side))
    for name, span in (("morecols", cell.width), ("morerows", cell.height)):
        if span > 1:
            entry[name] = span - 1
    return entry
