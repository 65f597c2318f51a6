"""Column widths that fit the text block. LaTeX's own choice can run into the margin."""

from __future__ import annotations

import re
from dataclasses import dataclass

from docutils import nodes

from proofbook.base.writing_systems import CJK_BLOCKS, HANGUL, columns
from proofbook.sphinxext.directives.nodes import measured

_LINE = 80.0  # average characters across the text block, in a table's type
_GUTTER = 2.6
_CODE = 1.15  # a character of code, against an average one
_FIGURE = 1.2  # digits and capitals, which fill short words, are wider than average
_LONGEST_WORD = 25
_LINES_KEPT_TOGETHER = 13


@dataclass
class Layout:
    shares: list[float]  # of the line, for each column
    scale: float  # of the type
    is_long: bool  # enough to be let across pages


def lay_out(table: nodes.Element) -> Layout:
    group = next(table.findall(nodes.tgroup))
    cells = [list(row.children) for row in group.findall(nodes.row) if row.parent.parent is group]
    count = group["cols"]
    # A row with a spanning cell says little about any one column.
    whole = [row for row in cells if len(row) == count]
    least = [max((_least(row[n]) for row in whole), default=8) + _GUTTER for n in range(count)]
    most = [max((_most(row[n]) for row in whole), default=30) + _GUTTER for n in range(count)]
    most = [max(pair) for pair in zip(least, most, strict=True)]
    scale = min(1.0, _LINE / sum(least))
    if sum(most) <= _LINE:
        widths = [each * _LINE / sum(most) for each in most]
    elif scale < 1:
        widths = least
    else:
        widths = _shared_out(least, most)
    lines = sum(
        max((_most(cell) // width + 1 for cell, width in zip(row, widths, strict=False)), default=1)
        for row in cells
    )
    return Layout([each / sum(widths) for each in widths], scale, lines > _LINES_KEPT_TOGETHER)


def _shared_out(least: list[float], most: list[float]) -> list[float]:
    """Short columns get all that they want, and long ones share the rest."""
    wanted = [(b - a) ** 0.5 for a, b in zip(least, most, strict=True)]
    widths = list(least)
    while (spare := _LINE - sum(widths)) > 0.1:
        open_ = [n for n in range(len(widths)) if widths[n] < most[n]]
        for n in open_:
            widths[n] = min(most[n], widths[n] + spare * wanted[n] / sum(wanted[m] for m in open_))
    return widths


def _most(cell: nodes.Node) -> float:
    return sum(columns(text) * _weight(text) for text in cell.findall(nodes.Text))


def _least(cell: nodes.Node) -> float:
    widest = 2.0
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, measured):
            words = [str(text)]
        else:
            words = re.findall(rf"[^\s{CJK_BLOCKS}{HANGUL}]+", text)
        longest = min(max(map(columns, words), default=0), _LONGEST_WORD)
        widest = max(widest, longest * (_FIGURE if longest < 12 else _CODE))
    return widest


def _weight(text: nodes.Text) -> float:
    return _CODE if isinstance(text.parent, nodes.literal) else 1.0
