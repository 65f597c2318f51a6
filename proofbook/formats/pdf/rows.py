"""Tables. LaTeX's own can end a page only between rows, and only outside any box."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from docutils import nodes
from sphinx.util.nodes import traverse_parent
from sphinx.writers.latex import Table

from proofbook.formats.pdf.outline import OutlineTranslator
from proofbook.formats.pdf.tables import Layout, lay_out, lines_of
from proofbook.formats.shared.stand_ins import warn_of_loss

_TALLEST_CELL = 18  # lines
_TALLEST_HEAD = 10
_SMALLEST_TYPE = 0.4  # of the usual size
_ALIGNED = {"text-right": r"\proofbookflushright ", "text-center": r"\centering "}


class TableTranslator(OutlineTranslator):
    _room = 1.0  # the share of the text block that the open cell has

    def visit_table(self, node: nodes.Element) -> None:
        layout = lay_out(node, self._room)
        if layout.scale < _SMALLEST_TYPE:
            warn_of_loss(node, "this table is so wide that the PDF has it in type under 4 pt")
        self.number_item(node)
        self.body.append(f"\n\\begin{{proofbooktable}}{{{layout.scale:.3f}}}")
        if self._needs_strips(node, layout):
            self.next_table_colspec = None
            self._write_rows(node, layout.shares)
            self.body.append("\\end{proofbooktable}\n")
            raise nodes.SkipNode
        if not self.next_table_colspec and not layout.is_as_given:
            shares = (rf"\Y{{{int(share * 1000) / 1000}}}" for share in layout.shares)
            self.next_table_colspec = "".join(shares)
        if layout.is_long:
            node["classes"].append("longtable")
        super().visit_table(node)

    def depart_table(self, node: nodes.Element) -> None:
        super().depart_table(node)
        self.body.append("\\end{proofbooktable}\n")

    def visit_entry(self, node: nodes.Element) -> None:
        super().visit_entry(node)
        if alignment := _alignment(node):
            self.bodystack[-1].append(alignment)

    def _needs_strips(self, node: nodes.Element, layout: Layout) -> bool:
        is_boxed = self.no_latex_floats or self.in_minipage or self.in_footnote
        is_boxed = is_boxed or any(traverse_parent(node, (nodes.figure, nodes.footnote)))
        is_nested = self.table or node.next_node(nodes.table)
        is_long = layout.is_long or "longtable" in node["classes"]
        # A cell that spans rows would not end with the page, but hang below it.
        is_rigid = is_boxed or any(cell.get("morerows") for cell in node.findall(nodes.entry))
        return bool(is_nested or layout.tallest > _TALLEST_CELL or (is_rigid and is_long))

    def _write_rows(self, node: nodes.Element, shares: list[float]) -> None:
        self.body.append("\\begin{proofbookrows}")
        if isinstance(node[0], nodes.title):
            self.body.append(r"\proofbookrowscaption{")
            self.in_caption += 1
            self._write(node[0].children)
            self.in_caption -= 1
            self.body.append(self.hypertarget_to(node) + "}")
        elif node["ids"]:
            self.body.append(self.hypertarget_to(node, anchor=True))
        self.tables.append(Table(node))  # what a cell holds is written as in any table
        group = next(node.findall(nodes.tgroup))
        stubs = sum("stub" in each for each in group.children if isinstance(each, nodes.colspec))
        parts = [each for each in group.children if isinstance(each, nodes.thead | nodes.tbody)]
        # Sphinx puts the notes of the head and the caption among the rows.
        self._write([each for part in parts for each in part if not isinstance(each, nodes.row)])
        repeats = isinstance(parts[0], nodes.thead) and lines_of(parts[0]) <= _TALLEST_HEAD
        if not repeats:
            self.body.append("\\proofbooktoprule\n")
        for part in parts:
            is_head = isinstance(part, nodes.thead)
            self.body.append("\\begin{proofbookhead}" * (is_head and repeats))
            for index, row in enumerate(_grid(part, len(shares))):
                self.body.append("\\proofbooknextrow\n" * bool(index))
                self._write_row(row, shares, len(shares) if is_head else stubs)
            self.body.append("\\end{proofbookhead}" * (is_head and repeats))
        self.tables.pop()
        self.body.append("\\end{proofbookrows}")

    def _write_row(self, row: list[nodes.Element | None], shares: list[float], heads: int) -> None:
        room = self._room
        for cell, run in groupby(range(len(row)), row.__getitem__):
            columns = list(run)
            share = sum(shares[column] for column in columns)
            self.body.append(rf"\proofbookcell{{{int(share * 1000) / 1000}}}")
            if cell is not None:
                self._room = room * share
                self.body += [_alignment(cell), r"\sphinxstyletheadfamily " * (columns[0] < heads)]
                self._write(cell.children)
            self.body.append("\\proofbookendcell\n")
        self._room = room
        self.body.append("\\proofbookendrow\n")

    def _write(self, children: list[nodes.Node]) -> None:
        for child in children[:]:
            child.walkabout(self)


def _alignment(cell: nodes.Element) -> str:
    return next(filter(None, map(_ALIGNED.get, cell["classes"])), "")


def _grid(part: nodes.Element, count: int) -> Iterator[list[nodes.Element | None]]:
    """The cell in each column of each row. One that spans rows is in the first of them."""
    taken = [0] * count  # for how many more rows
    for row in (each for each in part.children if isinstance(each, nodes.row)):
        cells: list[nodes.Element | None] = [None] * count
        free = (column for column in range(count) if not taken[column])
        entries = (each for each in row.children if isinstance(each, nodes.entry))
        for cell, first in zip(entries, free, strict=False):
            for column in range(first, min(count, first + 1 + cell.get("morecols", 0))):
                cells[column], taken[column] = cell, 1 + cell.get("morerows", 0)
        taken = [max(0, each - 1) for each in taken]
        yield cells
