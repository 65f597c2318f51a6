"""Column widths that fit the text block. LaTeX's own choice can run into the margin."""

from __future__ import annotations

import re
from dataclasses import dataclass

from docutils import nodes
from sphinx.util.nodes import traverse_parent

from proofbook.base.writing_systems import CJK_BLOCKS, HANGUL, columns
from proofbook.sphinxext.directives.nodes import measured

_LINE = 80.0  # average characters across the text block, in a table's type
_GUTTER = 2.6
_CODE = 1.15  # a character of code, against an average one
_FIGURE = 1.2  # digits and capitals, which fill short words, are wider than average
_LONGEST_WORD = 25
_LINES_KEPT_TOGETHER = 13
_PICTURE_LINES = 8
_SQUEEZE = 0.75  # a long word's width is reckoned generously
_SHORT = 9
#: The characters that a cell needs for one of these, whatever its words.
_ROOM: dict[type, int] = {nodes.Admonition: 18, nodes.math_block: 18, nodes.option_list: 30}
_ROOM |= {nodes.list_item: 10, nodes.definition: 14}


@dataclass
class Layout:
    shares: list[float]  # of the line, for each column
    scale: float  # of the type
    is_long: bool  # enough to be let across pages
    is_as_given: bool  # the author has given widths, and the words fit them
    tallest: float  # of the cells, in lines


def lay_out(table: nodes.Element, room: float = 1) -> Layout:
    """`room` is the share of the text block that it has."""
    line = _LINE * room
    group = next(table.findall(nodes.tgroup))
    cells = [list(row.children) for row in group.findall(nodes.row) if row.parent.parent is group]
    count = group["cols"]
    # A row with a spanning cell says little about any one column.
    whole = [row for row in cells if len(row) == count]
    least = [max((_least(row[n]) for row in whole), default=8) + _GUTTER for n in range(count)]
    most = [max((_most(row[n]) for row in whole), default=30) + _GUTTER for n in range(count)]
    most = [max(pair) for pair in zip(least, most, strict=True)]
    scale = min(1.0, line / sum(least))
    if sum(most) <= line:
        widths = [each * line / sum(most) for each in most]
    elif scale < 1:
        widths = least
    else:
        widths = _shared_out(least, most, line)
    is_as_given = False
    if "colwidths-given" in table["classes"]:
        parts = [each.get("colwidth", 1) or 1 for each in group if isinstance(each, nodes.colspec)]
        given = [each * line / sum(parts) for each in parts]
        pairs = list(zip(given, least, strict=False))
        if is_as_given := all(width > _squeezed(needed) for width, needed in pairs):
            widths = given
        elif scale == 1 and len(given) == count:
            widths = _shared_out(least, [max(pair) + 0.2 for pair in pairs], line)
    heights = [
        max((lines_of(cell, width) for cell, width in zip(row, widths, strict=False)), default=1)
        for row in cells
    ]
    shares = [each / sum(widths) for each in widths]
    return Layout(
        shares, scale, sum(heights) > _LINES_KEPT_TOGETHER, is_as_given, max(heights, default=0)
    )


def lines_of(node: nodes.Node, width: float = _LINE) -> float:
    """About how tall it prints, in a column of so many characters."""
    if isinstance(node, nodes.image):
        return _PICTURE_LINES
    if isinstance(node, nodes.literal_block | nodes.doctest_block | nodes.math_block):
        return 1 + sum(columns(each) * _CODE // width + 1 for each in node.astext().split("\n"))
    if isinstance(node, nodes.TextElement):
        breaks = sum(1 for _ in node.findall(nodes.raw))
        return _most(node) // width + 1 + breaks
    if isinstance(node, nodes.row):
        return max((lines_of(cell, width / len(node)) for cell in node.children), default=1)
    is_spaced = isinstance(node, nodes.list_item | nodes.Admonition)
    return sum(lines_of(child, width) for child in node.children) + is_spaced / 2


def _squeezed(width: float) -> float:
    return max(width * _SQUEEZE, min(width, _SHORT))


def _shared_out(least: list[float], most: list[float], line: float) -> list[float]:
    """Short columns get all that they want, and long ones share the rest."""
    wanted = [(b - a) ** 0.5 for a, b in zip(least, most, strict=True)]
    widths = list(least)
    while (spare := line - sum(widths)) > 0.1:
        open_ = [n for n in range(len(widths)) if widths[n] < most[n]]
        for n in open_:
            widths[n] = min(most[n], widths[n] + spare * wanted[n] / sum(wanted[m] for m in open_))
    return widths


def _most(cell: nodes.Node) -> float:
    return sum(columns(text) * _weight(text) for text in cell.findall(nodes.Text))


def _least(cell: nodes.Node) -> float:
    """A table inside it needs room for all its columns."""
    rows = (
        row
        for row in cell.findall(nodes.row)
        if next(iter(traverse_parent(row, nodes.entry))) is cell
    )
    widest = max((sum(_least(each) + _GUTTER for each in row.children) for row in rows), default=2)
    widest = max([widest, *(room for kind, room in _ROOM.items() if cell.next_node(kind))])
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
