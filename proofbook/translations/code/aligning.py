"""Puts the columns of an output back in line after words in it have changed their width.

Cells that started or ended at one column do so again, and move together.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from proofbook.base.writing_systems import columns

_Edge = tuple[str, int | None]  # "start" or "end", and the column at which it was printed
Marks = tuple[tuple[str, int], ...]  # the phrases around a piece: each passage, and its start
_NUMBER = re.compile(r"[-+]?\d")
_MOST_PASSES = 40


@dataclass
class Piece:
    text: str
    space: int  # before it
    #: As it was printed, unless it is a translation's own: its columns, and the space before it.
    start: int | None = None
    end: int | None = None
    gap: int = 0
    passages: Marks = ()
    is_worded: bool = False  # it ends a translated phrase


@dataclass
class _Cell:
    pieces: list[Piece]
    edges: list[_Edge] = field(default_factory=list)

    @property
    def width(self) -> int:
        return sum(each.space + columns(each.text) for each in self.pieces) - self.pieces[0].space

    @property
    def printed(self) -> range:
        return range(self.pieces[0].start or 0, self.pieces[-1].end or 0)


def aligned(lines: list[list[Piece]]) -> list[list[Piece]]:
    """Sets each piece's `space`."""
    for table in _tables(lines):
        if any(piece.passages for line in table for piece in line):
            _place(_cells(table))
    return lines


def edges_of(piece: Piece) -> list[_Edge]:
    return [edge for edge in (("start", piece.start), ("end", piece.end)) if edge[1] is not None]


def _tables(lines: list[list[Piece]]) -> Iterator[list[list[Piece]]]:
    """An empty line ends one, unless its columns go on."""

    def padded(line: list[Piece]) -> set[_Edge]:
        return {edge for each in line[1:] if each.gap > 1 for edge in edges_of(each)}

    table = list[list[Piece]]()
    for before, line in zip([[], *lines], lines, strict=False):
        if table and line and not before and not padded(line) & padded(table[-1]):
            yield table
            table = []
        table += [line] * bool(line)
    yield table


def _cells(table: list[list[Piece]]) -> list[list[_Cell]]:
    found = [{edge for piece in line for edge in edges_of(piece)} for line in table]
    counts = Counter(edge for line in found for edge in line)
    signs = [{edge for edge in _signs(line) if counts[edge] > 1} for line in table]
    known = set[_Edge]().union(*signs)
    # With no padding, a word may meet a column by chance, so it must be joined to one.
    near = [set[_Edge]() for _ in table]
    for order in range(len(table)), range(len(table))[::-1]:
        for above, at in pairwise(order):
            shared = found[above] & found[at] & (signs[above] | signs[at] | near[above])
            near[above] |= shared
            near[at] |= shared
    rows = [_row(line, known, own) for line, own in zip(table, near, strict=True)]
    for cell in (cell for row in rows for cell in row if len(cell.edges) > 1):
        if cell.width != len(cell.printed):
            cell.edges = [max(cell.edges, key=counts.__getitem__)]
    return rows


def _signs(line: list[Piece]) -> Iterator[_Edge]:
    """The edges that look like those of a column."""
    for before, piece in zip([None, *line], line, strict=False):
        if piece.gap > 1 or (piece.gap and not before):
            yield from edges_of(piece)
        elif not before or (before.is_worded and piece.gap):
            yield "start", piece.start


def _row(line: list[Piece], known: set[_Edge], near: set[_Edge]) -> list[_Cell]:
    cells, was_number = list[_Cell](), False
    for piece in line:
        is_padded = piece.gap > 1 or not cells
        own = known if is_padded else near
        is_number = bool(_NUMBER.match(piece.text)) and ("end", piece.end) in own
        is_column = piece.gap and (("start", piece.start) in own or is_number)
        if is_padded or is_column or was_number:  # a unit must not draw its number out of line
            cells.append(_Cell([]))
        cells[-1].pieces.append(piece)
        was_number = is_number
    for cell in cells:
        first, last = cell.pieces[0], cell.pieces[-1]
        own = known if first.gap > 1 or cell is cells[0] else near if first.gap else set()
        cell.edges = [each for each in (("start", first.start), ("end", last.end)) if each in own]
    return cells


@dataclass
class _Column:
    cells: list[tuple[_Cell | None, _Cell]] = field(default_factory=list)  # with the one before
    shift: int | None = None
    reach: int = 0  # the furthest that anything before it now ends

    @cached_property
    def least_gap(self) -> int:
        return min(cell.pieces[0].gap for _, cell in self.cells)

    @cached_property
    def river(self) -> int:
        """The blank that ran down its left side, as far as it must be kept."""
        reach = max(before.printed.stop if before else 0 for before, _ in self.cells)
        return min(min(cell.printed.start for _, cell in self.cells) - reach, 2)


def _columns(rows: list[list[_Cell]]) -> dict[int, _Column]:
    """By the id of each cell that has one. A cell that has two edges ties them together."""
    groups: dict[_Edge, _Edge] = {}

    def group(edge: _Edge) -> _Edge:
        while edge in groups:
            edge = groups[edge]
        return edge

    for cell in (cell for row in rows for cell in row if len(cell.edges) > 1):
        if group(cell.edges[0]) != group(cell.edges[1]):
            groups[group(cell.edges[0])] = group(cell.edges[1])
    _join_strays(rows, groups)
    found, by_cell = dict[_Edge, _Column](), {}
    for row in rows:
        for before, cell in zip([None, *row], row, strict=False):
            if cell.edges:
                by_cell[id(cell)] = found.setdefault(group(cell.edges[0]), _Column())
                by_cell[id(cell)].cells.append((before, cell))
    return by_cell


def _place(rows: list[list[_Cell]]) -> None:
    """Each column goes as far left as lets every cell keep the least space that the column had."""
    column_of = _columns(rows)
    for _ in range(_MOST_PASSES):
        before = [(each.shift, each.reach) for each in column_of.values()]
        for row in rows:
            end = 0
            for cell in row:
                first = cell.pieces[0]
                if column := column_of.get(id(cell)):
                    column.reach = max(column.reach, end)
                    least = end + max(column.least_gap, min(first.gap, 2) * bool(end))
                    least = max(least, column.reach + column.river) if column.river > 0 else least
                    side, edge = cell.edges[0]
                    start = (edge or 0) - cell.width * (side == "end")
                    if column.shift is None or start + column.shift < least:
                        column.shift = least - start
                    first.space = start + column.shift - end
                end += first.space + cell.width
        if before == [(each.shift, each.reach) for each in column_of.values()]:
            break


def _join_strays(rows: list[list[_Cell]], groups: dict[_Edge, _Edge]) -> None:
    """A heading that shares no edge with its column moves with the cell below or above it."""
    for number, row in enumerate(rows):
        beside = [*rows[number + 1 :][:1], *rows[max(number - 1, 0) : number]]
        placed = [each for line in beside for each in line[1:] if each.edges]
        for cell in (each for each in row if not each.edges and each.pieces[0].gap > 1):
            own = cell.printed
            under = (e for e in placed if own.start < e.printed.stop and e.printed.start < own.stop)
            if other := next(under, None):
                cell.edges = [edge := (f"start of stray {len(groups)}", own.start)]
                groups[edge] = other.edges[0]
