"""Footnotes, figures and boxes in the places and forms that Sphinx's LaTeX does not expect."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, cast

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.latex.nodes import footnotemark, footnotetext
from sphinx.util.nodes import traverse_parent

from proofbook.formats.pdf.panels import PanelTranslator, is_panel
from proofbook.formats.pdf.tables import lines_of
from proofbook.sphinxext.directives.nodes import answer, proof

_FIRST_MARK = 9001
_TALLEST_FLOAT = 24  # lines
_TALLEST_BOX = 500  # TeX can measure nothing over 30 pages tall


class NestingTranslator(PanelTranslator):
    def dispatch_visit(self, node: nodes.Node) -> None:
        if _is_huge_box(node):
            self.body.append("\n\\begingroup\\proofbookconfined ")
        super().dispatch_visit(node)

    def dispatch_departure(self, node: nodes.Node) -> None:
        super().dispatch_departure(node)
        if _is_huge_box(node):
            self.body.append("\\endgroup\n")

    def visit_literal_block(self, node: nodes.Element) -> None:
        lines = node.rawsource.split("\n")
        is_code = node.rawsource == node.astext() and "proof-output" not in node["classes"]
        if len(lines) <= _TALLEST_BOX or not is_code:
            super().visit_literal_block(node)
            return
        given: dict[str, Any] = node.get("highlight_args", {})
        for start in range(0, len(lines), _TALLEST_BOX):
            code = "\n".join(lines[start : start + _TALLEST_BOX])
            part = nodes.literal_block(code, code, **node.attributes)
            part.source, part.line = node.source, node.line
            part["highlight_args"] = given | {
                "linenostart": given.get("linenostart", 1) + start,
                "hl_lines": [line - start for line in given.get("hl_lines", ()) if line > start],
            }
            part["force"] = True  # a part may begin inside a string
            part["ids"], part.parent = (
                ([], nodes.container()) if start else (node["ids"], node.parent)
            )
            with suppress(nodes.SkipNode):
                super().visit_literal_block(part)
        raise nodes.SkipNode

    def visit_hlist(self, node: nodes.Element) -> None:
        """Columns inside a box cannot cross pages, and those inside a cell are too narrow."""
        is_boxed = self.no_latex_floats or self.in_minipage or self.in_footnote
        if not self.table and not (is_boxed and lines_of(node) > _TALLEST_FLOAT):
            super().visit_hlist(node)
            return
        for column in node.children:
            column.walkabout(self)
        raise nodes.SkipNode

    def visit_document(self, node: nodes.Element) -> None:
        """LaTeX takes only numbers for footnotes, so each other mark gets one."""
        super().visit_document(node)
        numbers: dict[str, int] = {}
        for label in list(node.findall(_is_footnote_label)):
            if not (mark := label.astext().strip()).isdecimal() or len(mark) > 9:
                number = numbers.setdefault(mark, _FIRST_MARK + len(numbers))
                cast("nodes.Element", label)[:] = [nodes.Text(str(number))]
        for mark, number in numbers.items():
            self.body.append(rf"\proofbookfootnotemark{{{number}}}{{{self.encode(mark)}}}")

    def visit_footnote(self, node: nodes.Element) -> None:
        super().visit_footnote(node)
        self._confine(node)

    def visit_footnotetext(self, node: nodes.Element) -> None:
        self.in_footnote += 1
        super().visit_footnotetext(node)
        self._confine(node)

    def depart_footnotetext(self, node: nodes.Element) -> None:
        super().depart_footnotetext(node)
        self.in_footnote -= 1

    def _confine(self, note: nodes.Element) -> None:
        if not all(isinstance(each, nodes.paragraph | nodes.label) for each in note.children):
            self.body.append("\\proofbookconfined ")

    def visit_figure(self, node: nodes.Element) -> None:
        """Text can run round a figure only at the top level, and a float cannot cross pages."""
        if not isinstance(node.parent, nodes.section) and node.get("align") in {"left", "right"}:
            node["align"] = "center"
        is_confined = self.in_footnote or any(traverse_parent(node.parent, nodes.figure))
        node["in_place"] = bool(is_confined or lines_of(node) > _TALLEST_FLOAT)
        if node["in_place"]:
            node["align"] = "center"
        self.in_minipage += node["in_place"]
        super().visit_figure(node)

    def depart_figure(self, node: nodes.Element) -> None:
        super().depart_figure(node)
        self.in_minipage -= node["in_place"]

    def visit_image(self, node: nodes.Element) -> None:
        """One that cannot float may shrink, sooner than leave much of a page empty."""
        is_alone = isinstance(node.parent, nodes.section)
        self.body.append("\n\\begin{proofbookpicture}" * is_alone)
        super().visit_image(node)
        self.body.append("\\end{proofbookpicture}\n" * is_alone)

    def visit_admonition(self, node: nodes.Element) -> None:
        if node.children and isinstance(node[0], nodes.title):
            super().visit_admonition(node)
        else:
            self.no_latex_floats += 1
            self.body.append("\n\\begin{proofbookaside}\n")

    def depart_admonition(self, node: nodes.Element) -> None:
        if node.children and isinstance(node[0], nodes.title):
            super().depart_admonition(node)
        else:
            self.no_latex_floats -= 1
            self.body.append("\n\\end{proofbookaside}\n")


def _is_huge_box(node: nodes.Node) -> bool:
    is_box = isinstance(node, nodes.Admonition | nodes.topic | nodes.sidebar | answer | proof)
    is_box = is_box or is_panel(node)
    return is_box and not isinstance(node, addnodes.desc) and lines_of(node) > _TALLEST_BOX


def _is_footnote_label(node: nodes.Node) -> bool:
    is_first = isinstance(node.parent, nodes.footnote | footnotetext)
    return isinstance(node, footnotemark) or (isinstance(node, nodes.label) and is_first)
